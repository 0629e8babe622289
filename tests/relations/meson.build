test_relations = executable('test-relations',
  files(
    '../modules/fixture.c',
    'command.c',
    'despawn.c',
    'exact.c',
    'family.c',
    'link.c',
    'load.c',
    'misuse.c',
    'model.c',
    'model_play.c',
  ),
  c_args: ['-DSANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int())],
  dependencies: [keel_game_dep, criterion],
)

test('relations', test_relations, timeout: 600)
