save_test_sources = files(
  'crafted.c',
  'damage.c',
  'evolution.c',
  'file.c',
  'list.c',
  'out_of_memory.c',
  'round_trip.c',
  'sample.c',
  'sections.c',
  'support.c',
  'version_1.c',
)
save_test_args = ['-D_GNU_SOURCE', '-DSAVES_FOLDER="@0@"'.format(meson.current_source_dir())]
save_test_dependencies = [keel_world_dep, criterion]
save_test_programs = []

if with_game
  save_test_sources += files('game.c')
  save_test_dependencies += keel_game_dep
endif

save_test_json = dependency('json-c', required: with_command ? tests_option : false)
if with_command and save_test_json.found()
  save_test_sources += files('command.c')
  save_test_args += '-DKEEL_COMMAND_PATH="@0@"'.format(keel_command.full_path())
  save_test_dependencies += save_test_json
  save_test_programs += keel_command
endif

test_save = executable('test-save', save_test_sources,
  c_args: save_test_args,
  link_depends: save_test_programs,
  dependencies: save_test_dependencies,
)

test('save', test_save, timeout: 600)
