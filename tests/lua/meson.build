lua_folder = meson.current_source_dir()
lua_environment = {'KEEL_TEST_SANITIZERS': sanitizers}

test_lua = executable('test-lua', files('embedded.c', 'fixture.c', 'sandbox.c', 'types.c'),
  c_args: ['-D_GNU_SOURCE', '-DTESTS_FOLDER="@0@"'.format(lua_folder)],
  dependencies: [keel_lua_dep, criterion],
)
test('lua', test_lua, env: lua_environment, timeout: 300)

if is_variable('scripting_example')
  test('lua', find_program('scripting.sh'), args: scripting_example, timeout: 120)
endif

lua_interpreter = find_program('lua5.4', 'lua54', required: false)
if not lua_interpreter.found()
  warning('The tests of keel.so need the interpreter lua5.4, and are left out.')
  subdir_done()
endif

# The interpreter is built with no sanitizer, so the runtime that keel.so needs must be loaded into it.
lua_runtime = ''
foreach sanitizer, runtime : {'address': 'asan', 'thread': 'tsan'}
  if sanitizers.contains(sanitizer)
    name = cc.get_id() == 'clang' ? 'libclang_rt.@0@-@1@.so' : 'lib@0@.so'
    lua_runtime = run_command(cc.cmd_array(), '-print-file-name=' + name.format(runtime, host_machine.cpu()),
      check: true,
    ).stdout().strip()
  endif
endforeach
test('lua', find_program('interpreter.sh'),
  args: [lua_interpreter.full_path(), keel_lua_module, lua_runtime],
  env: lua_environment,
  timeout: 300,
)
