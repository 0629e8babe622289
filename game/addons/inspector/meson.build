inspector_option = get_option('inspector').require(with_json,
  error_message: 'the inspector needs the JSON add-on, and so json-c',
).require(host_machine.system() not in ['windows', 'emscripten'],
  error_message: 'the inspector needs POSIX sockets and threads',
)
microhttpd = dependency('libmicrohttpd', version: '>=0.9.71', required: inspector_option)
with_inspector = microhttpd.found()
if not with_inspector
  subdir_done()
endif

add_languages('c', native: true)
inspector_page = custom_target(
  input: files(
    'page/api.js',
    'page/app.js',
    'page/chart.js',
    'page/dom.js',
    'page/fields.js',
    'page/format.js',
    'page/icon.svg',
    'page/icons.js',
    'page/index.html',
    'page/plan.js',
    'page/plots.js',
    'page/session.js',
    'page/shell.css',
    'page/timeline.js',
    'page/views.css',
    'page/views/changes.js',
    'page/views/data.js',
    'page/views/entities.js',
    'page/views/entity.js',
    'page/views/events.js',
    'page/views/graph.js',
    'page/views/systems.js',
    'page/views/tables.js',
    'page/widgets.js',
  ),
  output: 'page.c',
  command: [executable('bundle', 'bundle.c', native: true, override_options: ['b_sanitize=none']),
            '@OUTPUT@', '@INPUT@'],
)

inspector_include = include_directories('include')
# server/ takes requests on the network's thread. routes/ answers them on the game's, with the help of values/.
keel_inspector_lib = library('keel-inspector', inspector_page,
  files(
    'src/module.c',
    'src/routes/catalogue.c',
    'src/routes/changes.c',
    'src/routes/edit.c',
    'src/routes/entities.c',
    'src/routes/plot.c',
    'src/routes/systems.c',
    'src/routes/time.c',
    'src/routes/timings.c',
    'src/server/admit.c',
    'src/server/request.c',
    'src/server/routes.c',
    'src/server/server.c',
    'src/server/writer.c',
    'src/values/slot.c',
    'src/values/subject.c',
    'src/values/value.c',
  ),
  include_directories: [inspector_include, include_directories('src', '../..')],
  dependencies: [keel_json_dep, microhttpd, dependency('threads')],
  c_args: [library_args, '-D_GNU_SOURCE'],
  gnu_symbol_visibility: 'hidden',
  soversion: abi_version,
  install: true,
  install_rpath: host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN',
)

keel_inspector_dep = declare_dependency(
  link_with: keel_inspector_lib,
  include_directories: inspector_include,
  dependencies: keel_game_dep,
)
meson.override_dependency('keel-inspector', keel_inspector_dep)

install_subdir('include/keel', install_dir: get_option('includedir'))

pkgconfig.generate(keel_inspector_lib,
  name: 'keel-inspector',
  description: 'A web page that looks inside a running game',
  requires: [keel_game_lib],
)
