if is_variable('sword_tuning_dep')
  subdir('rules')
endif

if not get_variable('with_games', false)
  subdir_done()
endif

test_games = executable('test-games',
  files(
    'arena.c',
    'command_line.c',
    'determinism.c',
    'keyboard.c',
    'program.c',
    'replays.c',
    'rewind.c',
    'view.c',
  ),
  c_args: ['-D_GNU_SOURCE', '-DFLYING_SWORD="@0@"'.format(flying_sword.full_path())],
  include_directories: include_directories('..'),
  dependencies: [sword_view_dep, stb, criterion],
)

test('games', test_games, depends: flying_sword, timeout: 600)
