# SDL_RenderGeometry came in 2.0.18.
sdl = dependency('sdl2', version: '>=2.0.18', include_type: 'system', required: examples_option)
stb = dependency('stb', include_type: 'system', required: examples_option)
with_games = sdl.found() and stb.found()
if not with_games
  subdir_done()
endif

kit_include = include_directories('..')

kit_lib = static_library('kit',
  files(
    'backend_sdl.c',
    'backend_software.c',
    'canvas.c',
    'flags.c',
    'font.c',
    'host.c',
    'image.c',
    'notice.c',
    'paint.c',
    'quicksave.c',
    'rewind.c',
    'window.c',
  ),
  include_directories: kit_include,
  dependencies: [keel_game_dep, sdl, stb],
)

kit_dep = declare_dependency(
  link_with: kit_lib,
  include_directories: kit_include,
  dependencies: [keel_game_dep, sdl],
)
