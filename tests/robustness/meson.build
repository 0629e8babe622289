robustness_args = ['-D_GNU_SOURCE', '-DTESTS_FOLDER="@0@"'.format(meson.project_source_root() / 'tests')]
robustness_dependencies = [keel_game_dep, dependency('threads')]
if get_option('b_sanitize') != 'none'
  robustness_args += '-DSANITIZED'
endif
robustness_args += '-DSEEKING_RACES=@0@'.format(get_option('b_sanitize').contains('thread'))
if with_json
  robustness_args += '-DWITH_JSON'
  robustness_dependencies += keel_json_dep
endif

town_dep = declare_dependency(
  link_with: static_library('town', 'audit.c', 'town.c', dependencies: keel_game_dep),
  compile_args: robustness_args,
  dependencies: robustness_dependencies,
)

test_robustness = executable('test-robustness',
  files(
    'allocation.c',
    'disk.c',
    'endurance.c',
    'fixture.c',
    'footprint.c',
    'limits.c',
    'manual.c',
    'misuse.c',
    'threads.c',
  ),
  dependencies: [town_dep, criterion],
)

test('robustness', test_robustness, timeout: 600)
