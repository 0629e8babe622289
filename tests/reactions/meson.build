test_reactions = executable('test-reactions',
  files(
    '../modules/fixture.c',
    'exact.c',
    'misuse.c',
    'observer.c',
    'reactive.c',
  ),
  dependencies: [keel_game_dep, criterion],
)

test('reactions', test_reactions, timeout: 600)
