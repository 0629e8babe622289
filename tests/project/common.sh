# shellcheck shell=bash
# What the tests of the project share: compilers, the list of libraries, and ways to look into them.
# shellcheck source=tests/runner/tap.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../runner/tap.sh"
unset CC CXX CFLAGS CXXFLAGS LDFLAGS DESTDIR LD_LIBRARY_PATH

# shellcheck disable=SC2034 # for the scripts that source this
{
    c_compilers=(gcc clang)
    all_compilers=(gcc clang g++ clang++)
    public_includes=(-I"$root/world/include" -I"$root/scheduler/include" -I"$root/game/include")
    addons=()
    for folder in "$root"/game/addons/*/include; do
        addons+=("$(basename "${folder%/include}")")
        public_includes+=(-I"$folder")
    done
    libraries=(world scheduler game "${addons[@]}")
}

# The folder of a library or an add-on, from the root.
folder_of() {
    if [[ -d $root/game/addons/$1 ]]; then echo "game/addons/$1"; else echo "$1"; fi
}

# A library's public headers, as a program names them.
headers_of() {
    (cd "$root/$(folder_of "$1")/include" && find keel -name '*.h' | sort)
}

# compile COMPILER ARGUMENT...: as C11 or, for g++ and clang++, as C++17, with the warnings that must be silent.
compile() {
    local language=(-std=c11 -x c)
    [[ $1 != *++ ]] || language=(-std=c++17 -x c++)
    "$1" "${language[@]}" -Wall -Wextra -Wpedantic "${@:2}"
}

# The shared libraries that a file asks for.
needed() {
    readelf --dynamic "$1" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'
}

# symbols NM_ARGUMENT...: their names, sorted.
symbols() {
    nm --portability "$@" | awk 'NF > 1 { print $1 }' | sort -u
}

# The symbols that a shared library exports.
exports_of() {
    symbols --dynamic --defined-only "$1"
}

# copy_project FOLDER PART...: the top-level build files, and those parts.
copy_project() {
    local part
    mkdir -p "$1"
    for part in meson.build meson_options.txt "${@:2}"; do
        cp -R "$root/$part" "$1"
    done
}
