# Distributions name Lua's pkg-config file in several ways.
lua = dependency('lua5.4', 'lua-5.4', 'lua54', 'lua', version: ['>=5.4.4', '<5.5'], required: get_option('lua'))
with_lua = lua.found()
if not with_lua
  subdir_done()
endif

lua_include = include_directories('include')
lua_origin = host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN'

keel_lua_lib = library('keel-lua',
  files(
    'src/builder.c',
    'src/cell.c',
    'src/column.c',
    'src/commands.c',
    'src/embed.c',
    'src/errand.c',
    'src/game.c',
    'src/held.c',
    'src/library.c',
    'src/lookup.c',
    'src/loop.c',
    'src/object.c',
    'src/parameter.c',
    'src/plain.c',
    'src/push.c',
    'src/query.c',
    'src/random.c',
    'src/read.c',
    'src/realm.c',
    'src/row.c',
    'src/sandbox.c',
    'src/script.c',
    'src/service.c',
    'src/snapshot.c',
    'src/system.c',
    'src/timers.c',
    'src/tree.c',
    'src/type.c',
    'src/world.c',
  ),
  include_directories: [lua_include, include_directories('../..')],
  dependencies: [keel_game_dep, lua],
  c_args: library_args,
  gnu_symbol_visibility: 'hidden',
  soversion: abi_version,
  install: true,
  install_rpath: lua_origin,
)

keel_lua_dep = declare_dependency(
  link_with: keel_lua_lib,
  include_directories: lua_include,
  dependencies: [keel_game_dep, lua],
)
meson.override_dependency('keel-lua', keel_lua_dep)

install_subdir('include/keel', install_dir: get_option('includedir'))
install_data('library/keel.lua', install_dir: get_option('datadir') / 'keel/lua')

pkgconfig.generate(keel_lua_lib,
  name: 'keel-lua',
  description: 'Lua scripts in a game',
  requires: [keel_game_lib, lua],
)

# The same objects for the stock interpreter, which has Lua inside it. It looks in lib/lua/5.4 whatever libdir is.
# A game's threads may outlive the interpreter, so the module is never unloaded.
lua_module_folder = 'lib/lua/5.4'
lua_libdir = get_option('libdir')
keel_lua_module = shared_module('keel', 'src/entry.c',
  name_prefix: '',
  name_suffix: host_machine.system() == 'windows' ? 'dll' : 'so',
  objects: keel_lua_lib.extract_all_objects(recursive: false),
  include_directories: lua_include,
  dependencies: keel_game_dep,
  c_args: library_args,
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'),
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: lua_module_folder,
  install_rpath: lua_libdir.startswith('/') ? lua_libdir : lua_origin / '../../..' / lua_libdir,
)
