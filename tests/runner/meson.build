sanitizers = get_option('b_sanitize')
if sanitizers != 'none'
  sanitizer_support = static_library('sanitizer-support', 'sanitizers.c',
    c_args: sanitizers.contains('thread') ? ['-DKEEL_SANITIZE_THREAD'] : [],
  )
  criterion = declare_dependency(dependencies: criterion, link_whole: sanitizer_support)
endif

faults = executable('faults', 'faults.c', dependencies: [criterion, dependency('threads')])
test('runner', find_program('faults.sh'), args: [faults, sanitizers], timeout: 120)
