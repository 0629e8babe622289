if not with_game
  error('The benchmark needs libgame: add "game" to -Dlibraries.')
endif
if not is_variable('sword_tuning_dep')
  error('The benchmark needs flying-sword\'s rules and tuning: use -Dexamples=auto and install json-c. SDL is not needed.')
endif
add_languages('cpp', native: false)

bench_sources = files(
  'chart.cpp',
  'heap.cpp',
  'judge.cpp',
  'main.cpp',
  'measure.cpp',
  'measure_scene.cpp',
  'report.cpp',
  'scenes.cpp',
  'subjects.cpp',
  'workloads.cpp',
  'rigs/games.cpp',
  'rigs/objects.cpp',
  'rigs/scale.cpp',
  'rigs/systems.cpp',
  'rigs/threads.cpp',
  'rigs/timers.cpp',
  'rigs/toggle.cpp',
  'rigs/transforms.cpp',
  'rigs/unkind.cpp',
  'rigs/worlds.cpp',
  'subjects/flat_columns.c',
  'subjects/flat_structs.c',
  'subjects/keel_game.c',
  'subjects/keel_rollback.c',
  'subjects/keel_scene.c',
  'subjects/keel_world.c',
)

# NDEBUG turns off the peers' assertions. Keel's checks do not depend on it.
bench_args = ['-DNDEBUG']
bench_dependencies = [keel_game_dep, sword_tuning_dep, dependency('threads')]

entt = dependency('entt', version: '>=3.16', method: 'pkg-config', include_type: 'system', required: false)
if entt.found()
  bench_sources += files('subjects/entt.cpp')
  bench_args += '-DBENCH_WITH_ENTT'
  bench_dependencies += entt
endif

flecs = dependency('flecs', version: '>=4.1', method: 'pkg-config', include_type: 'system', required: false)
if flecs.found()
  bench_sources += files('subjects/flecs.c')
  bench_args += '-DBENCH_WITH_FLECS'
  bench_dependencies += flecs
endif

if with_lua
  bench_sources += files('rigs/lua.cpp')
  bench_args += '-DBENCH_WITH_LUA'
  bench_dependencies += keel_lua_dep
endif

bench_build = [cc.get_id(), cc.version(), '-O' + get_option('optimization')] + get_option('c_args') + exported_args
bench_args += '-DBENCH_BUILD="@0@"'.format(' '.join(bench_build))

# C++ compilers warn of fields that an initialiser leaves as zero, and Clang of loops that sanitizers keep scalar.
bench_cpp_quiet = meson.get_compiler('cpp').get_supported_arguments('-Wno-missing-field-initializers', '-Wno-pass-failed')

executable('keel-bench', bench_sources,
  dependencies: bench_dependencies,
  c_args: bench_args,
  cpp_args: bench_args + bench_cpp_quiet,
  override_options: ['cpp_std=c++20'],
)
