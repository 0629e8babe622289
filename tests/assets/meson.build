test_assets = executable('test-assets',
  files(
    '../modules/fixture.c',
    'loader.c',
    'object_pool.c',
    'reference.c',
    'sheet.c',
    'state.c',
  ),
  dependencies: [keel_game_dep, criterion, dependency('threads')],
)

test('assets', test_assets, timeout: 600)
