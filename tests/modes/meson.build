test_modes = executable('test-modes',
  files(
    '../modules/fixture.c',
    'change.c',
    'exact.c',
    'misuse.c',
    'screens.c',
  ),
  c_args: '-D_GNU_SOURCE',
  dependencies: [keel_game_dep, criterion],
)

test('modes', test_modes, timeout: 600)
