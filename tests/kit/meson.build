if not get_variable('with_games', false)
  subdir_done()
endif

test_kit = executable('test-kit',
  files(
    'canvas.c',
  ),
  c_args: '-D_GNU_SOURCE',
  include_directories: include_directories('..'),
  dependencies: [kit_dep, stb, criterion],
)

test('kit', test_kit, timeout: 300)
