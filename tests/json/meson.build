json_test_args = ['-D_GNU_SOURCE', '-DSCENES_FOLDER="@0@"'.format(meson.current_source_dir())]
json_test_sources = files(
  'asset.c',
  'fixture.c',
  'limits.c',
  'memory.c',
  'mistakes.c',
  'prefab.c',
  'refusals.c',
  'scene.c',
  'text.c',
  'value.c',
)
json_test_programs = []

if with_command
  json_test_sources += files('command.c')
  json_test_args += '-DKEEL_COMMAND_PATH="@0@"'.format(keel_command.full_path())
  json_test_programs += keel_command
endif

test_json = executable('test-json', json_test_sources,
  c_args: json_test_args,
  link_depends: json_test_programs,
  dependencies: [keel_json_dep, criterion],
)

test('json', test_json, timeout: 600)
