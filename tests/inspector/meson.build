test_inspector = executable('test-inspector',
  files('client.c', 'edit.c', 'fixture.c', 'read.c', 'refusals.c', 'routes.c', 'server.c', 'time.c'),
  c_args: ['-D_GNU_SOURCE', '-DROUTES_LIST="@0@"'.format(meson.current_source_dir() / '../compatibility/routes.txt')],
  dependencies: [keel_inspector_dep, json_c, criterion],
)

test('inspector', test_inspector, timeout: 600)

# A game of any size, for the suite and for measuring.
executable('inspected-crowd', 'crowd.c', c_args: '-D_GNU_SOURCE', dependencies: keel_inspector_dep)
