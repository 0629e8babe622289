# flying-sword's rules, which need no SDL.
test_rules = executable('test-rules',
  files('attacks.c', 'boss.c', 'determinism.c', 'elements.c', 'enemies.c', 'field.c', 'flow.c', 'progression.c',
    'scatter.c', 'tuning.c', 'upgrades.c'),
  c_args: ['-D_GNU_SOURCE', '-DTUNING_FILE="@0@"'.format(meson.project_source_root() / 'examples/flying-sword/data/tuning.json')],
  include_directories: include_directories('../..'),
  dependencies: [sword_tuning_dep, criterion],
)
test('rules', test_rules, timeout: 600)

test_runs = executable('test-runs', files('field.c', 'runs.c'),
  c_args: short_runs,
  include_directories: include_directories('../..'),
  dependencies: [sword_tuning_dep, criterion],
)
test('runs', test_runs, timeout: 600)
