game_sources += files(
  'commands/flush.c',
  'commands/list.c',
  'commands/module.c',
  'commands/record.c',
  'core.c',
  'math.c',
)
