# Only the test that parses a trace needs json-c, and it is skipped without.
trace_parser = dependency('json-c', required: false)

test_scheduler = executable('test-scheduler',
  files(
    'errors.c',
    'executor.c',
    'float_mode.c',
    'inspect.c',
    'loop.c',
    'memory.c',
    'model.c',
    'order.c',
    'pace.c',
    'parameters.c',
    'profile.c',
    'support.c',
    'threads.c',
  ),
  c_args: ['-D_GNU_SOURCE', '-DHAVE_JSON_C=@0@'.format(trace_parser.found().to_int())],
  dependencies: [
    keel_scheduler_dep,
    criterion,
    trace_parser,
    dependency('threads'),
    cc.find_library('m', required: false),
  ],
)

test('scheduler', test_scheduler, timeout: 600)
