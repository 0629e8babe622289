test_replay = executable('test-replay',
  files('damage.c', 'fixture.c', 'playback.c', 'recording.c'),
  c_args: ['-D_POSIX_C_SOURCE=200809L', '-DSAMPLE_REPLAY="@0@"'.format(meson.current_source_dir() / 'version-1.replay')],
  dependencies: [keel_game_dep, criterion],
)

test('replay', test_replay, timeout: 1200)
