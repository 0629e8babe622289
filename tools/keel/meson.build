keel_command = executable('keel',
  files(
    'main.c',
    'replay.c',
    'save.c',
    'save_dump.c',
    'save_info.c',
    with_json ? 'scene.c' : 'no_scene.c',
  ),
  json_output_sources,
  include_directories: [json_include, json_private_include],
  dependencies: with_json ? keel_json_dep : keel_game_dep,
  install: true,
  # The dynamic linker does not search every prefix.
  install_rpath: get_option('prefix') == '/usr' ? '' : get_option('prefix') / get_option('libdir'),
)
