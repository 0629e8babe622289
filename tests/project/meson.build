if example_programs.length() > 0
  test('examples', find_program('examples.sh'), args: example_programs, timeout: 120)
endif

# The rest make builds of their own, with GCC and with Clang, and read them with the tools for ELF.
if sanitizers != 'none' or not with_game or host_machine.system() != 'linux' or meson.is_cross_build()
  subdir_done()
endif
foreach program : ['gcc', 'g++', 'clang', 'clang++', 'nm', 'readelf']
  if not find_program(program, required: false).found()
    warning('The tests of the project as a whole need @0@, and are left out.'.format(program))
    subdir_done()
  endif
endforeach

# They take longest, so they start first.
foreach name : ['install', 'macros', 'packaging', 'tools']
  test(name, find_program(name + '.sh'), timeout: 900, priority: 1)
endforeach
