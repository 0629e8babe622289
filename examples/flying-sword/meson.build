# The rules need libgame alone: no SDL, and no add-on.
sword_simulation_lib = static_library('sword-simulation',
  files(
    'simulation/attacks/focus.c',
    'simulation/attacks/formation.c',
    'simulation/attacks/fusion.c',
    'simulation/attacks/recall.c',
    'simulation/attacks/scatter.c',
    'simulation/autoplay.c',
    'simulation/boss.c',
    'simulation/combat.c',
    'simulation/cutting.c',
    'simulation/elements.c',
    'simulation/enemies.c',
    'simulation/flow.c',
    'simulation/golem.c',
    'simulation/motion.c',
    'simulation/orbs.c',
    'simulation/player.c',
    'simulation/progression.c',
    'simulation/simulation.c',
    'simulation/swords.c',
    'simulation/tuning.c',
    'simulation/waves.c',
    'simulation/wraith.c',
  ),
  # A web page is built for size, which would leave these loops scalar.
  c_args: host_machine.system() == 'emscripten' ? ['-O2'] : [],
  dependencies: keel_game_dep,
)

sword_simulation_dep = declare_dependency(
  link_with: sword_simulation_lib,
  include_directories: include_directories('.'),
  dependencies: keel_game_dep,
)

sword_tuning_lib = static_library('sword-tuning', 'data/load_tuning.c', initializer.process('data/tuning.json'),
  c_args: with_json ? ['-DSWORD_HAS_JSON'] : [],
  dependencies: [sword_simulation_dep, with_json ? keel_json_dep : []],
)

sword_tuning_dep = declare_dependency(link_with: sword_tuning_lib, dependencies: sword_simulation_dep)

if not with_games
  subdir_done()
endif

sword_view_lib = static_library('sword-view',
  files(
    'flying_sword.c',
    'view/art/art.c',
    'view/art/boss.c',
    'view/art/cultivator.c',
    'view/art/enemies.c',
    'view/art/icons.c',
    'view/camera.c',
    'view/clock.c',
    'view/effects/effects.c',
    'view/effects/impacts.c',
    'view/effects/numbers.c',
    'view/field/attacks.c',
    'view/field/boss.c',
    'view/field/enemies.c',
    'view/field/ground.c',
    'view/field/orbs.c',
    'view/field/player.c',
    'view/field/swords.c',
    'view/field/trails.c',
    'view/interface/actions.c',
    'view/interface/attack_bar.c',
    'view/interface/hud.c',
    'view/interface/screens.c',
    'view/interface/title.c',
    'view/interface/widgets.c',
    'view/scene.c',
    'view/sound/music.c',
    'view/sound/sounds.c',
    'view/view.c',
  ),
  dependencies: [sword_tuning_dep, kit_dep],
)

sword_view_dep = declare_dependency(link_with: sword_view_lib, dependencies: [sword_tuning_dep, kit_dep])

flying_sword = executable('flying-sword', 'main.c',
  dependencies: sword_view_dep,
  install: true,
  install_rpath: program_rpath,
)
