# NAME.c, under the library that it needs. The tests check that each prints what its first comment says.
examples = {
  'world': ['inventory', 'world'],
  'scheduler': ['pipeline'],
  'game': [
    'assets',
    'collisions',
    'game',
    'hello',
    'hierarchy',
    'own-module',
    'pools',
    'reactions',
    'modes',
    'prefabs',
    'rewind',
    'transforms',
  ],
  'json': ['scene'],
}

foreach library, names : examples
  if get_variable('with_' + library)
    foreach name : names
      example_programs += executable(name, name + '.c', dependencies: get_variable('keel_@0@_dep'.format(library)))
    endforeach
  endif
endforeach

with_games = false
if with_game
  subdir('embed')
  subdir('kit')
  subdir('block-eater')
  subdir('flying-sword')
  subdir('duel')
endif
if with_lua
  subdir('scripting')
endif
