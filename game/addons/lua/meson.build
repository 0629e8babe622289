# Distributions name Lua's pkg-config file in several ways.
lua = dependency('lua5.4', 'lua-5.4', 'lua54', 'lua', version: ['>=5.4.4', '<5.5'], required: get_option('lua'))
with_lua = lua.found()
if not with_lua
  subdir_done()
endif

lua_include = include_directories('include')
lua_origin = host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN'

# bridge/ crosses between Lua and Keel, and values/ converts what crosses. On those stand queries/, building/
# (the builder, scripts and systems) and classes/ (every other object that a script holds).
keel_lua_lib = library('keel-lua',
  files(
    'src/embed.c',
    'src/library.c',
    'src/sandbox.c',
    'src/bridge/errand.c',
    'src/bridge/object.c',
    'src/bridge/realm.c',
    'src/bridge/service.c',
    'src/building/builder.c',
    'src/building/listener.c',
    'src/building/parameter.c',
    'src/building/routine.c',
    'src/building/script.c',
    'src/building/system.c',
    'src/classes/commands.c',
    'src/classes/event_writer.c',
    'src/classes/game.c',
    'src/classes/hierarchy.c',
    'src/classes/lookup.c',
    'src/classes/modes.c',
    'src/classes/prefab.c',
    'src/classes/random.c',
    'src/classes/snapshot.c',
    'src/classes/timers.c',
    'src/classes/world.c',
    'src/queries/column.c',
    'src/queries/loop.c',
    'src/queries/map.c',
    'src/queries/query.c',
    'src/values/cell.c',
    'src/values/components.c',
    'src/values/held.c',
    'src/values/member.c',
    'src/values/path.c',
    'src/values/plain.c',
    'src/values/push.c',
    'src/values/read.c',
    'src/values/row.c',
    'src/values/type.c',
  ),
  include_directories: [lua_include, include_directories('src', '../..')],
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
