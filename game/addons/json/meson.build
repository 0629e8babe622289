json_include = include_directories('include')
json_private_include = include_directories('src', '../..')

# The keel command writes saves and replays with these too, whether or not there is json-c.
json_output_sources = files('src/output.c', 'src/write_value.c')

json_c = dependency('json-c', version: '>=0.15', required: get_option('json'))
with_json = json_c.found()
if not with_json
  subdir_done()
endif

keel_json_lib = library('keel-json', json_output_sources,
  files(
    'src/arena.c',
    'src/assets.c',
    'src/borrow.c',
    'src/cast.c',
    'src/catalogue.c',
    'src/commit.c',
    'src/document.c',
    'src/file.c',
    'src/links.c',
    'src/load.c',
    'src/parts.c',
    'src/read_scalar.c',
    'src/read_shape.c',
    'src/read_value.c',
    'src/refer.c',
    'src/report.c',
    'src/roster.c',
    'src/save.c',
    'src/scan.c',
    'src/selection.c',
    'src/value.c',
    'src/write_shape.c',
  ),
  include_directories: [json_include, json_private_include],
  dependencies: [keel_game_dep, json_c],
  c_args: library_args,
  gnu_symbol_visibility: 'hidden',
  soversion: abi_version,
  install: true,
  install_rpath: host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN',
)

keel_json_dep = declare_dependency(
  link_with: keel_json_lib,
  include_directories: json_include,
  dependencies: keel_game_dep,
)
meson.override_dependency('keel-json', keel_json_dep)

install_subdir('include/keel', install_dir: get_option('includedir'))

pkgconfig.generate(keel_json_lib,
  name: 'keel-json',
  description: 'Scenes and values as JSON',
  requires: [keel_game_lib],
)
