test_transforms = executable('test-transforms',
  files(
    '../modules/fixture.c',
    'model.c',
    'pose.c',
    'reparent.c',
    'scene.c',
    'state.c',
  ),
  dependencies: [keel_game_dep, criterion],
)

test('transforms', test_transforms, timeout: 600)
