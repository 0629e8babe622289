if not get_variable('with_games', false)
  subdir_done()
endif

xvfb = find_program('Xvfb', required: false)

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
    '-D_GNU_SOURCE',
    '-DTESTS_FOLDER="@0@"'.format(meson.current_source_dir()),
    '-DTYPEFACE_FILE="@0@"'.format(kit_typeface),
    '-DXVFB="@0@"'.format(xvfb.found() ? xvfb.full_path() : ''),
  ],
  include_directories: include_directories('..'),
  dependencies: [kit_dep, stb, criterion, cc.find_library('dl', required: false)],
)

test('kit', test_kit, timeout: 300)
