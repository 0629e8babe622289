# shellcheck shell=bash disable=SC2154 # the variables come from release.sh
# CMake's find_package(Keel), on a copy of the installation in another place, with a space in its name.

# user_project SOURCE...
user_project() {
    local source library
    [[ -d 'moved prefix' ]] || cp -R "$prefix" 'moved prefix'
    mkdir -p user
    cp "$release/tests/packaging/cmake/CMakeLists.txt" user
    for source; do
        library=$(library_for "$source")
        mkdir -p "user/sources/$library"
        cp "$source" "user/sources/$library"
    done
}

# configure LANGUAGE ARGUMENTS_OF_FIND_PACKAGE [CMAKE_OPTION...]: leaves what CMake said in `said`, on one line.
configure() {
    local status=0
    cmake -S user -B build -G Ninja -Werror=dev -DCMAKE_PREFIX_PATH="$PWD/moved prefix" -DLANGUAGE="$1" \
        -DREQUEST="${2// /;}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:3}" >output 2>&1 || status=$?
    cat output
    tr -s ' \n' ' ' <output >said
    return "$status"
}

# all_run shared|static: with nothing in the environment to find the libraries by.
all_run() {
    local source name
    cmake --build build
    ! grep -F "$prefix/" build/build.ninja || fail 'the build uses the place that the installation came from'
    for source in user/sources/*/*; do
        name=${source##*/}
        is_linked "build/${name%.*}" "$(library_for "$source")" "$1"
        prints_as_promised "$source" "build/${name%.*}"
        [[ $source == */scheduler/* ]] || has_exported_flags build/compile_commands.json "$name"
    done
}

# every_component_works shared|static [CMAKE_OPTION...]
every_component_works() {
    local library
    for library in "${libraries[@]}"; do
        write_every_symbol "$library" "all_of_$library.c"
    done
    user_project all_of_*.c "$release"/examples/{world,pipeline,game,scene}.c
    configure C "$version REQUIRED COMPONENTS ${libraries[*]}" "${@:2}"
    all_run "$1"
}
check 'CMake: every component builds and runs, with its flags: shared' every_component_works shared
check 'CMake: every component builds and runs, with its flags: static' \
    every_component_works static -DKeel_USE_STATIC_LIBS=ON

manual_lines_work() {
    mkdir user
    cp "$release/examples/scene.c" user
    {
        printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(user C)' 'add_executable(my_game scene.c)'
        manual_block cmake
    } >user/CMakeLists.txt
    cmake -S user -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
    cmake --build build
    prints_as_promised user/scene.c build/my_game
}
check "CMake: the manual's lines build a game" manual_lines_work

# Clang 14 would take it for C++14.
cpp_project_works() {
    user_project "$release/tests/packaging/programs/fleet.cpp"
    rm 'moved prefix'/lib/libkeel-*.so*
    configure CXX REQUIRED -DCMAKE_CXX_COMPILER=clang++
    all_run static
}
check 'CMake: a project with only C++ gets C++17, and static libraries where there are no others' cpp_project_works

world_needs_nothing() {
    user_project "$release"/examples/{world,pipeline}.c
    configure C 'REQUIRED COMPONENTS world scheduler' -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
    same "1 $version Keel::scheduler;Keel::world " "$(<build/found)"
    all_run shared
}
check 'CMake: world and scheduler need neither cglm nor pkg-config' world_needs_nothing

# refused ARGUMENTS_OF_FIND_PACKAGE REASON [CMAKE_OPTION...]
refused() {
    ! configure C "$1" "${@:3}" || fail "find_package(Keel $1) succeeded"
    grep -qF "$2" said || fail "CMake does not say: $2"
}

missing_parts_are_named() {
    user_project
    only_packages
    refused 'REQUIRED COMPONENTS physics' 'Keel has no component physics here. It was built with: world scheduler game'
    refused 'REQUIRED COMPONENTS json' 'Keel::game needs cglm, which was not found'

    configure C 'REQUIRED COMPONENTS world OPTIONAL_COMPONENTS game'
    grep -qF 'Leaving out Keel::game' said
    [[ $(<build/found) == "1 $version "*'Keel::world FALSE' ]]

    rm 'moved prefix/lib/libkeel-world.a'
    refused REQUIRED 'Keel::world needs libkeel-world.a, which is not installed' -DKeel_USE_STATIC_LIBS=ON
}
check 'CMake: what is missing is named, and fails only a call that requires it' missing_parts_are_named

versions_are_compared() {
    local major=${version%%.*} request
    user_project
    for request in "$major" "$version EXACT" "$major...$version" "$major...<$((major + 1))"; do
        configure C "$request REQUIRED COMPONENTS world"
    done
    for request in "$major.999" "$((major + 1))" "$major.0.0.1 EXACT" "0...<$version"; do
        refused "$request REQUIRED COMPONENTS world" "KeelConfig.cmake, version: $version"
    done
}
check 'CMake: this release serves for earlier ones of its major version, and for no later' versions_are_compared
