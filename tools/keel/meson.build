keel_command = executable('keel',
  files(
    'json.c',
    'main.c',
    'replay.c',
    'save.c',
    'save_dump.c',
    'save_info.c',
    'value.c',
  ),
  dependencies: keel_game_dep,
  install: true,
  # The dynamic linker does not search every prefix.
  install_rpath: get_option('prefix') == '/usr' ? '' : get_option('prefix') / get_option('libdir'),
)
