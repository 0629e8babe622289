# The rules need libgame alone, so the benchmark can use them without SDL.
sword_simulation_lib = static_library('sword-simulation',
  files(
    'simulation/autoplay.c',
    'simulation/combat.c',
    'simulation/enemies.c',
    'simulation/grid.c',
    'simulation/motion.c',
    'simulation/player.c',
    'simulation/progress.c',
    'simulation/run.c',
    'simulation/scatter.c',
    'simulation/simulation.c',
    'simulation/swords.c',
    'simulation/tuning.c',
    'simulation/waves.c',
  ),
  dependencies: keel_game_dep,
)

sword_simulation_dep = declare_dependency(
  link_with: sword_simulation_lib,
  include_directories: include_directories('.'),
  dependencies: keel_game_dep,
)

if not with_games
  subdir_done()
endif

sword_view_lib = static_library('sword-view',
  files(
    'flying_sword.c',
    'view/art.c',
    'view/art_figures.c',
    'view/camera.c',
    'view/effects.c',
    'view/figures.c',
    'view/ground.c',
    'view/hud.c',
    'view/trails.c',
    'view/view.c',
  ),
  dependencies: [sword_simulation_dep, kit_dep],
)

sword_view_dep = declare_dependency(link_with: sword_view_lib, dependencies: [sword_simulation_dep, kit_dep])

flying_sword = executable('flying-sword', 'main.c',
  dependencies: sword_view_dep,
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
