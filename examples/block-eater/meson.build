eater_rules_lib = static_library('eater-rules', 'autoplay.c', 'rules.c', dependencies: keel_game_dep)
eater_rules_dep = declare_dependency(link_with: eater_rules_lib, dependencies: keel_game_dep)

if not is_variable('kit_dep')
  subdir_done()
endif

eater_view_lib = static_library('eater-view', 'view.c', dependencies: [eater_rules_dep, kit_dep])
eater_view_dep = declare_dependency(link_with: eater_view_lib, dependencies: [eater_rules_dep, kit_dep])

block_eater = executable('block-eater', 'main.c', dependencies: eater_view_dep)
