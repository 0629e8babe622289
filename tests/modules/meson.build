test_modules = executable('test-modules',
  files(
    'core.c',
    'damaged.c',
    'event.c',
    'fixture.c',
    'listener.c',
    'math.c',
    'memory.c',
    'random.c',
    'scene.c',
    'snapshot.c',
    'time.c',
    'timer.c',
    'timer_model.c',
    'value.c',
  ),
  c_args: ['-DSANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int())],
  dependencies: [keel_game_dep, criterion],
)

test('modules', test_modules, timeout: 1200)
