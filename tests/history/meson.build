test_history = executable('test-history',
  files(
    '../modules/fixture.c',
    'confirmed.c',
    'fixture.c',
    'recording.c',
    'rewind.c',
    'rollback.c',
    'sync_test.c',
  ),
  c_args: '-D_GNU_SOURCE',
  dependencies: [keel_game_dep, criterion],
)

test('history', test_history, timeout: 600)

if get_variable('with_duel', false)
  test('duel', find_program('duel.sh'), args: duel, timeout: 300)
endif
