# shellcheck shell=bash disable=SC2154 # the variables come from release.sh
# Keel as a Meson subproject, which Meson clones from a URL.

# The game's line and the wrap are the manual's, but for the URL.
user_with_wrap() {
    mkdir -p user/subprojects
    cp "$release/tests/packaging/subproject/meson.build" "$release"/examples/{world,pipeline,game}.c user
    manual_block meson >>user/meson.build
    manual_block ini | sed "s|^url = .*|url = file://$repository|" >user/subprojects/keel.wrap
}

# Of Keel it links only libraries, apart from what the build itself runs, and has not looked for what games and
# tests need.
has_only_libraries() {
    [[ -d user/subprojects/keel/.git ]]
    ninja -C build -t targets all | sed -n 's/^\(subprojects\/keel\/.*\): [a-zA-Z_]*LINKER$/\1/p' >linked
    grep -q libkeel-game linked
    same '' "$(grep -vE '^subprojects/keel/(world|scheduler|game)/.*\.(a|so[.0-9]*)$' linked)"
    same '' "$(grep -iE 'dependency (sdl2|criterion|stb|libenet)' build/meson-logs/meson-log.txt)"
    same '' "$(meson introspect build --tests | grep -o '"name"')"
}

serves_with_only_cglm() {
    local name
    user_with_wrap
    only_packages cglm
    CXX=false meson setup build user -Dkeel:default_library=static
    has_only_libraries
    ninja -C build
    for name in world pipeline game; do
        prints_as_promised "user/$name.c" "build/$name"
        is_linked "build/$name" "$name" static
    done
    has_exported_flags build/compile_commands.json world.c
    has_exported_flags build/compile_commands.json game.c
}
check 'a subproject builds and runs with no package but cglm, and passes on its flags' serves_with_only_cglm

offers_every_addon() {
    local addon
    user_with_wrap
    for addon in "${addons[@]}"; do
        echo "assert(dependency('keel-$addon').type_name() == 'internal')" >>user/meson.build
        grep -q "^dependency_names = .*keel-$addon" user/subprojects/keel.wrap || fail "the wrap lacks $addon"
    done
    meson setup build user --force-fallback-for keel
    has_only_libraries
}
check 'with every package at hand, a subproject offers the add-ons and still has only libraries' offers_every_addon
