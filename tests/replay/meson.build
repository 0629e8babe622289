if not is_variable('keel_command')
  subdir_done()
endif

test_replay = executable('test-replay',
  files('command.c', 'damage.c', 'fixture.c', 'playback.c', 'recording.c'),
  c_args: [
    '-D_POSIX_C_SOURCE=200809L',
    '-DSAMPLE_REPLAY="@0@"'.format(meson.current_source_dir() / 'version-1.replay'),
    '-DKEEL_COMMAND_PATH="@0@"'.format(keel_command.full_path()),
  ],
  dependencies: [keel_game_dep, criterion],
)

test('replay', test_replay, depends: keel_command, timeout: 1200)
