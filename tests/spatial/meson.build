test_spatial = executable('test-spatial',
  files(
    '../modules/fixture.c',
    'brute_force.c',
    'contact.c',
    'misuse.c',
    'query.c',
    'scene.c',
    'source.c',
    'state.c',
  ),
  dependencies: [keel_game_dep, criterion],
)

test('spatial', test_spatial, timeout: 600)
