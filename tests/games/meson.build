# Many of these tests give the game a tuning file.
if not with_json or not is_variable('sword_tuning_dep')
  subdir_done()
endif
subdir('rules')

if not get_variable('with_games', false)
  subdir_done()
endif

games_arguments = ['-D_GNU_SOURCE', '-DFLYING_SWORD="@0@"'.format(flying_sword.full_path())]
foreach tool : ['Xvfb', 'xdotool']
  found = find_program(tool, required: false)
  games_arguments += '-D@0@="@1@"'.format(tool.to_upper(), found.found() ? found.full_path() : '')
endforeach

games_fixtures = static_library('games-fixtures', 'arena.c', 'program.c',
  c_args: games_arguments,
  include_directories: include_directories('..'),
  dependencies: [sword_view_dep, criterion],
)

# Each test that draws paints the art afresh, so they are spread over several programs.
foreach name, sources : {
  'games': files('command_line.c', 'replays.c'),
  'games-keys': files('controls.c', 'keyboard.c'),
  'games-view': files('determinism.c', 'rewind.c', 'view.c'),
  'games-window': files('window.c'),
}
  test_games = executable('test-' + name, sources,
    c_args: games_arguments,
    include_directories: include_directories('..'),
    link_with: games_fixtures,
    dependencies: [sword_view_dep, stb, criterion],
  )
  test(name, test_games, depends: flying_sword, timeout: 900)
endforeach
