if example_programs.length() > 0
  test('examples', find_program('examples.sh'), args: example_programs, timeout: 120)
endif

if not meson.is_cross_build()
  commands = []
  foreach name : ['keel_command', 'flying_sword', 'block_eater', 'duel']
    commands += get_variable(name, [])
  endforeach
  test('flags', find_program('flags.sh'), args: commands)
endif

# The rest compile with GCC and with Clang, or read the libraries with the tools for ELF.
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
foreach name : ['macros', 'tools']
  test(name, find_program(name + '.sh'), timeout: 900, priority: 1)
endforeach

# Counting coverage adds globals and exports of its own.
if get_option('default_library') == 'static' or get_option('b_coverage')
  subdir_done()
endif

shared_libraries = []
layers_arguments = []
foreach name : built_libraries
  built = get_variable('keel_@0@_lib'.format(name))
  shared = get_option('default_library') == 'both' ? built.get_shared_lib() : built
  objects = static_library(name + '-objects', objects: shared.extract_all_objects(recursive: true))
  shared_libraries += shared
  layers_arguments += [name, shared, objects]
endforeach
test('layers', find_program('layers.sh'), args: layers_arguments, timeout: 300)
