# programs/NAME.c, under the library that it needs. See docs/compatibility.md before changing one.
compatibility_programs = {
  'world': ['changes', 'entities', 'list_macros', 'reflection', 'saves', 'snapshots', 'world_macros'],
  'scheduler': ['schedules'],
  'inspector': ['inspected'],
  'game': [
    'asset_macros',
    'command_lists',
    'game_macros',
    'hosting',
    'late_assets',
    'many_items',
    'mode_macros',
    'numbers',
    'omitted_fields',
    'own_module',
    'pointer_macros',
    'prefab_macros',
    'relation_macros',
    'rollback',
    'spatial_macros',
    'tool',
    'trees',
  ],
  'json': ['json_scenes'],
  'lua': ['lua_macros'],
}

compatibility_executables = []
foreach library, names : compatibility_programs
  foreach name : library in built_libraries ? names : []
    compatibility_executables += executable(name, 'programs' / name + '.c',
      dependencies: get_variable('keel_@0@_dep'.format(library)),
    )
  endforeach
endforeach
test('compatibility', find_program('programs.sh'), args: compatibility_executables, timeout: 120)

if is_variable('shared_libraries')
  test('interface', find_program('interface.sh'), args: shared_libraries, timeout: 300)
endif
