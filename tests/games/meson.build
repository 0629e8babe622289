# Many of these tests give the game a tuning file.
if not with_json or not is_variable('sword_tuning_dep')
  subdir_done()
endif
short_runs = get_option('b_sanitize') == 'none' ? [] : '-DSHORT_RUNS'
subdir('rules')

if not get_variable('with_games', false)
  subdir_done()
endif

games_fixtures = static_library('games-fixtures', 'rules/field.c', 'watched.c',
  dependencies: [sword_view_dep, kit_fixtures],
)

# Each test that draws paints the art afresh, so they are spread over several programs.
foreach name, sources : {
  'games': files('command_line.c', 'replays.c'),
  'games-keys': files('controls.c', 'keyboard.c'),
  'games-view': files('determinism.c', 'rewind.c', 'view.c'),
  'games-window': files('window.c'),
}
  test_games = executable('test-' + name, sources,
    c_args: ['-DGAME="@0@"'.format(flying_sword.full_path()), short_runs],
    link_with: games_fixtures,
    dependencies: [sword_view_dep, kit_fixtures],
  )
  test(name, test_games, depends: flying_sword, timeout: 900)
endforeach
