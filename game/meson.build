# Only its headers are used, so a cross build can do with the build machine's.
cglm = dependency('cglm', required: not (meson.is_cross_build() and cc.has_header('cglm/cglm.h')))
libm = cc.find_library('m', required: false)

game_sources = files(
  'src/advice.c',
  'src/builder.c',
  'src/call.c',
  'src/data.c',
  'src/errors.c',
  'src/finish.c',
  'src/fusion.c',
  'src/keep.c',
  'src/lookup.c',
  'src/math.c',
  'src/module.c',
  'src/on_demand.c',
  'src/parameters.c',
  'src/placeholder.c',
  'src/routine.c',
  'src/run.c',
  'src/save.c',
  'src/schedule.c',
  'src/sections.c',
  'src/service.c',
  'src/snapshot.c',
  'src/stage.c',
  'src/system.c',
  'src/trace.c',
  'src/types.c',
)
subdir('modules')

game_include = include_directories('include')
game_dependencies = [keel_world_dep, keel_scheduler_dep, cglm, libm]

keel_game_lib = library('keel-game', game_sources,
  include_directories: [game_include, include_directories('.')],
  dependencies: game_dependencies,
  c_args: library_args,
  gnu_symbol_visibility: 'hidden',
  soversion: abi_version,
  install: true,
  # Its two siblings are beside it, wherever that is.
  install_rpath: host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN',
)

keel_game_dep = declare_dependency(
  link_with: keel_game_lib,
  include_directories: game_include,
  dependencies: game_dependencies,
)
meson.override_dependency('keel-game', keel_game_dep)

install_subdir('include/keel', install_dir: get_option('includedir'))

pkgconfig.generate(keel_game_lib,
  name: 'keel-game',
  description: 'A world and a scheduler together, with commands, states, services and modules',
  requires: [keel_world_lib, keel_scheduler_lib, cglm],
  libraries: [libm],
)
