# The rules are tested with libgame alone, which also shows that they need nothing else.
if not is_variable('eater_rules_dep')
  subdir_done()
endif

eater_includes = include_directories('..', '../../examples')
test_eater_rules = executable('test-block-eater-rules',
  files('autoplay.c', 'chances.c', 'field.c', 'rules.c'),
  c_args: get_option('b_sanitize') == 'none' ? [] : '-DSHORT_RUNS',
  include_directories: eater_includes,
  dependencies: [eater_rules_dep, criterion],
)
test('block-eater-rules', test_eater_rules, timeout: 300)

if not is_variable('block_eater')
  subdir_done()
endif

test_eater = executable('test-block-eater',
  files('command_line.c', 'field.c', 'view.c', 'window.c'),
  c_args: '-DGAME="@0@"'.format(block_eater.full_path()),
  include_directories: eater_includes,
  dependencies: [eater_view_dep, kit_fixtures],
)
test('block-eater', test_eater, depends: block_eater, timeout: 600)
