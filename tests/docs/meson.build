if sanitizers != 'none' or meson.is_cross_build()
  subdir_done()
endif
test('docs', find_program('references.sh'), timeout: 120)

if not (with_json and with_lua and with_games and lua_interpreter.found() and find_program('c++', required: false).found())
  warning('The test of the code in the docs needs c++, lua5.4, the add-ons and the games, and is left out.')
  subdir_done()
endif
test('docs', find_program('code.sh'),
  args: [keel_command, flying_sword, lua_interpreter.full_path(), keel_lua_module],
  timeout: 300,
)
