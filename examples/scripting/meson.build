scripting_example = executable('scripting', 'scripting.c',
  c_args: '-DSCRIPT_FOLDER="@0@"'.format(meson.current_source_dir()),
  dependencies: keel_lua_dep,
)
