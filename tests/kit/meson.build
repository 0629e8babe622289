if not get_variable('with_games', false)
  subdir_done()
endif

# For the tests of every game that is built on the kit.
kit_fixtures_arguments = ['-D_GNU_SOURCE']
foreach tool : ['Xvfb', 'xdotool']
  found = find_program(tool, required: false)
  kit_fixtures_arguments += '-D@0@="@1@"'.format(tool.to_upper(), found.found() ? found.full_path() : '')
endforeach
kit_fixtures = declare_dependency(
  link_with: static_library('kit-fixtures',
    files('fixtures/desktop.c', 'fixtures/folder.c', 'fixtures/program.c'),
    c_args: kit_fixtures_arguments,
    dependencies: [kit_dep, criterion],
  ),
  compile_args: '-D_GNU_SOURCE',
  include_directories: include_directories('..'),
  dependencies: [kit_dep, stb, criterion],
)

test_kit = executable('test-kit',
  files(
    'backends.c',
    'canvas.c',
    'devices.c',
    'embed.c',
    'font.c',
    'host.c',
    'profiler.c',
    'sound.c',
    'stage.c',
    'texture.c',
  ),
  embed.process('embed.c'),
  initializer.process('sample.json'),
  c_args: [
    '-DTESTS_FOLDER="@0@"'.format(meson.current_source_dir()),
    '-DTYPEFACE_FILE="@0@"'.format(kit_typeface),
  ],
  dependencies: [kit_fixtures, cc.find_library('dl', required: false)],
)

test('kit', test_kit, timeout: 600)
