test_prefabs = executable('test-prefabs',
  files(
    '../modules/fixture.c',
    'apart.c',
    'command.c',
    'fleet.c',
    'instance.c',
    'many.c',
    'misuse.c',
    'state.c',
  ),
  dependencies: [keel_game_dep, criterion],
)

test('prefabs', test_prefabs, timeout: 600)
