# shellcheck shell=bash disable=SC2154 # the variables come from release.sh
# libworld alone and libscheduler alone, on a machine that has a C compiler and nothing else.

# cglm's headers are among the system's, so each gets a double that comes first and does not compile.
hide_cglm() {
    local folder header
    folder=$(pkg-config --variable includedir cglm)
    for header in $(cd "$folder" && find cglm -name '*.h'); do
        mkdir -p "hidden/${header%/*}"
        echo '#error cglm is not installed' >"hidden/$header"
    done
    export CPATH=$PWD/hidden
    ! gcc -fsyntax-only "${public_includes[@]}" "$release/examples/game.c" 2>errors || fail 'cglm is still there'
    grep -q 'cglm is not installed' errors
}

# stands_alone LIBRARY EXAMPLE: the source lacks the other libraries too.
stands_alone() {
    local linking
    hide_cglm
    only_packages
    mkdir source
    cp -R "$release"/{meson.build,meson_options.txt,examples,tests,tools,"$1"} source
    CXX=false meson setup build source --prefix "$PWD/alone" --libdir lib --buildtype plain -Dlibraries="$1"
    meson install -C build

    same "keel-$1.pc" "$(ls alone/lib/pkgconfig)"
    same "$1"$'\n'"$1.h" "$(ls alone/include/keel)"
    for linking in shared static; do
        [[ $linking == shared ]] || rm alone/lib/libkeel-*.so*
        silently compile_against "$PWD/alone" "$1" "$linking" gcc "source/examples/$2.c" -o program
        is_linked program "$1" "$linking"
        prints_as_promised "source/examples/$2.c" env LD_LIBRARY_PATH="$PWD/alone/lib" ./program
    done
}

check 'libworld builds, installs and runs with only a C compiler, and no cglm' stands_alone world world
check 'libscheduler builds, installs and runs with only a C compiler' stands_alone scheduler pipeline
