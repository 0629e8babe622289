# shellcheck shell=bash
# What the tests of the project share: compilers, and builds made as a user would make them.
# shellcheck source=tests/runner/tap.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../runner/tap.sh"
unset CC CXX CFLAGS CXXFLAGS LDFLAGS DESTDIR LD_LIBRARY_PATH

# shellcheck disable=SC2034 # for the scripts that source this
{
    programs=$root/tests/project/programs
    c_compilers=(gcc clang)
    all_compilers=(gcc clang g++ clang++)
    public_includes=(-I"$root/world/include" -I"$root/scheduler/include" -I"$root/game/include")
    addons=()
    for folder in "$root"/game/addons/*/; do
        addons+=("$(basename "$folder")")
        public_includes+=(-I"${folder}include")
    done
}

# The folder of a library or an add-on, from the root.
folder_of() {
    if [[ -d $root/game/addons/$1 ]]; then echo "game/addons/$1"; else echo "$1"; fi
}

# compile COMPILER ARGUMENT...: as C11 or, for g++ and clang++, as C++17, with the warnings that must be silent.
compile() {
    local language=(-std=c11 -x c)
    [[ $1 != *++ ]] || language=(-std=c++17 -x c++)
    "$1" "${language[@]}" -Wall -Wextra -Wpedantic "${@:2}"
}

# install_keel SOURCE FOLDER [MESON_OPTION...]: builds in FOLDER/build and installs in FOLDER/prefix.
install_keel() {
    meson setup "$2/build" "$1" --prefix "$2/prefix" --libdir lib "${@:3}"
    meson install -C "$2/build"
}

# compile_against PREFIX PACKAGE shared|static|none COMPILER ARGUMENT...
# Adds nothing but what pkg-config gives. Linking statically takes Keel's archives, and the rest as it comes.
compile_against() {
    local ask=(--cflags) answer flags
    [[ $3 == none ]] || ask+=(--libs)
    [[ $3 != static ]] || ask+=(--static)
    answer=$(PKG_CONFIG_PATH=$1/lib/pkgconfig:${PKG_CONFIG_PATH-} pkg-config "${ask[@]}" "$2") || return
    [[ $3 != static ]] || answer=$(sed -E 's/-l(keel-[a-z]+)/-l:lib\1.a/g' <<<"$answer")
    read -ra flags <<<"$answer"
    compile "${@:4}" "${flags[@]}"
}

# The shared libraries that a file asks for.
needed() {
    readelf --dynamic "$1" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'
}

# copy_project FOLDER PART...: the top-level build files, and those parts.
copy_project() {
    local part
    mkdir -p "$1"
    for part in meson.build meson_options.txt "${@:2}"; do
        cp -R "$root/$part" "$1"
    done
}
