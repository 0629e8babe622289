world_sources = files(
  'src/array.c',
  'src/base.c',
  'src/batch_list.c',
  'src/bulk.c',
  'src/checksum.c',
  'src/chunk.c',
  'src/component.c',
  'src/copy.c',
  'src/despawn.c',
  'src/diff.c',
  'src/edit.c',
  'src/entity.c',
  'src/file.c',
  'src/format.c',
  'src/hash.c',
  'src/index.c',
  'src/iterator.c',
  'src/listener.c',
  'src/load.c',
  'src/load_convert.c',
  'src/load_match.c',
  'src/load_reader.c',
  'src/load_sections.c',
  'src/load_types.c',
  'src/load_values.c',
  'src/load_world.c',
  'src/map.c',
  'src/mirror.c',
  'src/name.c',
  'src/pool.c',
  'src/query.c',
  'src/query_bulk.c',
  'src/row.c',
  'src/save.c',
  'src/save_blob.c',
  'src/save_encode.c',
  'src/save_inspect.c',
  'src/save_pack.c',
  'src/section.c',
  'src/snapshot.c',
  'src/spawn.c',
  'src/table.c',
  'src/type.c',
  'src/type_copy.c',
  'src/value.c',
  'src/watch.c',
  'src/world.c',
)

world_include = include_directories('include')

keel_world_lib = library('keel-world', world_sources,
  include_directories: world_include,
  c_args: exported_args + library_args,
  gnu_symbol_visibility: 'hidden',
  soversion: abi_version,
  install: true,
)

keel_world_dep = declare_dependency(
  link_with: keel_world_lib,
  include_directories: world_include,
  compile_args: exported_args,
)
meson.override_dependency('keel-world', keel_world_dep)

install_subdir('include/keel', install_dir: get_option('includedir'))

pkgconfig.generate(keel_world_lib,
  name: 'keel-world',
  description: 'Entities, typed column tables and queries',
  extra_cflags: exported_args,
)
