json_include = include_directories('include')
json_private_include = include_directories('src', '../..')

# The keel command writes saves and replays with these too, whether or not there is json-c.
json_output_sources = files('src/write/output.c', 'src/write/write_value.c')

json_c = dependency('json-c', version: '>=0.15', required: get_option('json'))
with_json = json_c.found()
if not with_json
  subdir_done()
endif

# read/ and write/ know text and values. load/ and save/ stand on them, and know scenes.
keel_json_lib = library('keel-json', json_output_sources,
  files(
    'src/arena.c',
    'src/file.c',
    'src/roster.c',
    'src/value.c',
    'src/load/borrow.c',
    'src/load/cast.c',
    'src/load/catalogue.c',
    'src/load/commit.c',
    'src/load/links.c',
    'src/load/load.c',
    'src/load/parts.c',
    'src/load/refer.c',
    'src/read/assets.c',
    'src/read/document.c',
    'src/read/guess.c',
    'src/read/read_scalar.c',
    'src/read/read_shape.c',
    'src/read/read_value.c',
    'src/read/report.c',
    'src/read/scan.c',
    'src/save/save.c',
    'src/save/selection.c',
    'src/save/usage.c',
    'src/write/write_shape.c',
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
