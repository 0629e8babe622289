enet = dependency('libenet', include_type: 'system', required: examples_option)
with_duel = enet.found() and cc.has_header('termios.h')
if not with_duel
  subdir_done()
endif

duel = executable('duel',
  files('link.c', 'main.c', 'options.c', 'rollback.c', 'rules.c', 'terminal.c'),
  c_args: '-D_DEFAULT_SOURCE',
  dependencies: [keel_game_dep, enet],
)
