# This one is plain C, so that it builds for platforms that have no Criterion.
if is_variable('sword_tuning_dep')
  subdir('golden')
endif

criterion = dependency('criterion', required: tests_option)
if not criterion.found()
  subdir_done()
endif

# Criterion quotes each assertion after its macros are expanded.
criterion = declare_dependency(dependencies: criterion, compile_args: '-Wno-overlength-strings')

subdir('runner')
subdir('project')
if with_game
  subdir('compatibility')
endif

if with_world
  subdir('world')
  subdir('save')
  subdir('snapshot')
endif
if with_scheduler
  subdir('scheduler')
endif
if with_game
  subdir('game')
  subdir('modules')
  subdir('assets')
  subdir('modes')
  subdir('relations')
  subdir('reactions')
  subdir('history')
  subdir('replay')
  subdir('spatial')
  subdir('kit')
  subdir('prefabs')
  subdir('transforms')
  subdir('games')
  subdir('block-eater')
endif
if with_json
  subdir('json')
endif
if with_lua
  subdir('lua')
endif
if with_inspector
  subdir('inspector')
endif
if with_game
  subdir('robustness')
  subdir('fuzz')
  subdir('docs')
endif
