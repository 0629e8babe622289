#!/usr/bin/env bash
# The other ways to get Keel: one library alone, and as a Meson subproject.
# shellcheck source=tests/project/common.sh
source "$(dirname -- "$0")/common.sh"

# stands_alone LIBRARY EXAMPLE
# The copy lacks the other libraries, and the build can find no package and no C++ compiler.
stands_alone() {
    copy_project source "$1" examples tests
    mkdir no_packages
    export PKG_CONFIG_LIBDIR=$PWD/no_packages PKG_CONFIG_PATH='' CMAKE=false CXX=false
    install_keel source "$PWD" --buildtype=debug -Dlibraries="$1"

    same "keel-$1.pc" "$(ls prefix/lib/pkgconfig)"
    same "$1"$'\n'"$1.h" "$(ls prefix/include/keel)"
    silently compile_against "$PWD/prefix" "keel-$1" shared gcc "source/examples/$2.c" -o program
    prints_as_promised "source/examples/$2.c" env LD_LIBRARY_PATH="$PWD/prefix/lib" ./program
}

check 'libworld builds, installs and runs with only a C compiler' stands_alone world world
check 'libscheduler builds, installs and runs with only a C compiler' stands_alone scheduler pipeline

# The copy lacks examples and tests, which a subproject must not ask for.
serves_as_subproject() {
    copy_project user/subprojects/keel world scheduler game
    cp "$root"/examples/{world,pipeline,game}.c user
    cat >user/subprojects/keel.wrap <<'END'
[wrap-file]
directory = keel

[provide]
dependency_names = keel-world, keel-scheduler, keel-game
END
    cat >user/meson.build <<'END'
project('user', 'c', default_options: ['warning_level=3', 'werror=true'])
executable('world', 'world.c', dependencies: dependency('keel-world'))
executable('pipeline', 'pipeline.c', dependencies: dependency('keel-scheduler'))
executable('game', 'game.c', dependencies: dependency('keel-game'))
END
    meson setup build user --force-fallback-for=keel
    ninja -C build

    local name flag
    for name in world pipeline game; do
        prints_as_promised "user/$name.c" "build/$name"
    done
    for name in world game; do
        for flag in -ffp-contract=off -fopenmp-simd -fno-math-errno; do
            grep -q -- "$flag.* -c ../user/$name.c" build/compile_commands.json || fail "$name.c lacks $flag"
        done
    done
}

check "a subproject provides the three libraries and their flags" serves_as_subproject

command_does_without_json() {
    meson setup build "$root" --buildtype=plain -Ddefault_library=static -Djson=disabled -Dexamples=disabled \
        -Dtests=disabled
    ninja -C build tools/keel/keel
    grep -q '"kind": "save"' <<<"$(build/tools/keel/keel dump "$root/tests/save/world-1.save")"
    ! build/tools/keel/keel dump "$root/tests/json/version-1.json" 2>errors || fail 'it read a scene'
    grep -q 'built without the JSON add-on' errors
}

check 'without the JSON add-on, the keel command dumps saves and says why it reads no scene' command_does_without_json
finish
