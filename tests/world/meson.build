world_test_sources = files(
  'bulk.c',
  'changed.c',
  'copy.c',
  'declare.c',
  'each.c',
  'edit.c',
  'entity.c',
  'fixture.c',
  'hash.c',
  'hooks.c',
  'list.c',
  'listener.c',
  'loop.c',
  'managed.c',
  'memory.c',
  'model.c',
  'model_compare.c',
  'model_play.c',
  'order.c',
  'out_of_memory.c',
  'query.c',
  'shortcut.c',
  'splice.c',
  'threads.c',
  'toggle.c',
  'type.c',
  'value.c',
)
world_test_args = ['-D_GNU_SOURCE']
world_test_modules = []

if cc.has_header('dlfcn.h')
  plugin = shared_module('world-plugin', 'plugin.c', dependencies: keel_world_dep)
  world_test_sources += files('unload.c')
  world_test_args += '-DPLUGIN_PATH="@0@"'.format(plugin.full_path())
  world_test_modules += plugin
endif

test_world = executable('test-world', world_test_sources,
  c_args: world_test_args,
  link_depends: world_test_modules,
  dependencies: [keel_world_dep, criterion, dependency('threads'), cc.find_library('dl', required: false)],
)

test('world', test_world, timeout: 600)
