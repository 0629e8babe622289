sanitizers = get_option('b_sanitize')
if sanitizers != 'none'
  sanitizer_support = static_library('sanitizer-support', 'sanitizers.c',
    c_args: sanitizers.contains('thread') ? ['-DKEEL_SANITIZE_THREAD'] : [],
  )
  # Optimising a test's own code would take longer than it saves.
  criterion = declare_dependency(dependencies: criterion, compile_args: '-O0', link_whole: sanitizer_support)
endif

faults = executable('faults', 'faults.c', dependencies: [criterion, dependency('threads')])
test('runner', find_program('faults.sh'), args: [faults, sanitizers], timeout: 120)
