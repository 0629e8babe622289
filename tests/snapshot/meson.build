snapshot_test_sources = files(
  '../world/fixture.c',
  '../world/model.c',
  '../world/model_compare.c',
  'admit.c',
  'capture.c',
  'diff.c',
  'failure.c',
  'list.c',
  'moved_tables.c',
  'section.c',
  'skipping.c',
  'timelines.c',
  'watch.c',
)
if with_game
  snapshot_test_sources += files('colony.c', 'game.c', 'game_play.c', 'game_watch.c')
endif

test_snapshot = executable('test-snapshot', snapshot_test_sources,
  dependencies: [with_game ? keel_game_dep : keel_world_dep, criterion],
)

test('snapshot', test_snapshot, timeout: 600)
