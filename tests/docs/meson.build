if sanitizers != 'none' or get_option('b_coverage') or meson.is_cross_build() or not with_command
  subdir_done()
endif
test('docs', find_program('references.sh'), timeout: 120)
if cc.get_id() == 'gcc'
  test('docs', find_program('mistakes.sh'), args: cc.cmd_array(), timeout: 120)
endif

if host_machine.system() != 'linux'
  subdir_done()
endif
if not (with_json and with_lua and is_variable('flying_sword') and lua_interpreter.found())
  warning('The test of the code in the docs needs lua5.4, the add-ons and the games, and is left out.')
  subdir_done()
endif
test('docs', find_program('code.sh'),
  args: [meson.project_build_root(), lua_interpreter.full_path()],
  depends: [keel_command, flying_sword, keel_lua_module],
  timeout: 300,
)
