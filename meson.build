project('keel', 'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized', 'default_library=both'],
)

cc = meson.get_compiler('c')
pkgconfig = import('pkgconfig')
abi_version = '1'

with_game = 'game' in get_option('libraries')
with_world = with_game or 'world' in get_option('libraries')
with_scheduler = with_game or 'scheduler' in get_option('libraries')

# Every program that uses libworld is compiled with these. The first keeps results the same on processors
# with and without fused multiply-add; the others let KEEL_SIMD_ROWS loops vectorise, square roots included.
exported_args = ['-ffp-contract=off', '-fopenmp-simd', '-fno-math-errno']

# Calls within one library need not go through the dynamic linker, nor calls to another through a stub.
library_args = cc.get_supported_arguments('-fno-semantic-interposition', '-fno-plt', '-Wshadow=local', '-Wmissing-prototypes')

# Clang warns of each KEEL_SIMD_ROWS loop that it leaves scalar, and a sanitizer's checks make that all of them.
if get_option('b_sanitize') != 'none' and cc.get_id() == 'clang'
  add_project_arguments('-Wno-pass-failed', language: 'c')
endif

# Installed programs find the libraries from their own place, so that a prefix can be moved.
fs = import('fs')
if fs.is_absolute(get_option('bindir')) or fs.is_absolute(get_option('libdir'))
  program_rpath = get_option('prefix') / get_option('libdir')
else
  program_rpath = host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN'
  foreach level : get_option('bindir').split('/')
    program_rpath = program_rpath / (level == '.' ? '.' : '..')
  endforeach
  program_rpath = program_rpath / get_option('libdir')
endif
if get_option('prefix') == '/usr'
  program_rpath = ''
endif

if with_world
  subdir('world')
endif
if with_scheduler
  subdir('scheduler')
endif
with_json = false
with_lua = false
with_inspector = false
if with_game
  subdir('game')
  subdir('game/addons/json')
  subdir('game/addons/lua')
  subdir('game/addons/inspector')
endif

# Those that this build has. Each NAME comes with keel_NAME_lib, keel_NAME_dep and keel-NAME.pc.
built_libraries = []
foreach name : ['world', 'scheduler', 'game', 'json', 'lua', 'inspector']
  if get_variable('with_' + name)
    built_libraries += name
  endif
endforeach
subdir('tools/cmake')

with_command = with_game and not meson.is_subproject()
if with_command
  subdir('tools/keel')
endif

# A subproject builds the libraries alone, unless it is asked for more.
examples_option = get_option('examples').disable_auto_if(meson.is_subproject())
tests_option = get_option('tests').disable_auto_if(meson.is_subproject())

example_programs = []
if examples_option.allowed()
  subdir('examples')
endif
if tests_option.allowed()
  subdir('tests')
endif
if get_option('bench').enabled()
  subdir('tools/benchmarks')
endif
