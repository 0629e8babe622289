# shellcheck shell=bash
# What the scripts in tools/ share: installing what is missing, and building.
# Sourcing this sets `root`, the project's folder. Nothing here changes folder, and only help goes to stdout.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd -P)

game_packages=(fonts-averia-serif-gwf libcglm-dev libenet-dev libjson-c-dev liblua5.4-dev libmicrohttpd-dev
    libsdl2-dev libstb-dev)
# shellcheck disable=SC2034 # for the scripts that source this
test_packages=("${game_packages[@]}" libcriterion-dev libgl1-mesa-dri locales lua5.4 xdotool xvfb)

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
    say "$@"
    exit 1
}

# takes_no_arguments PURPOSE ARGUMENT...
# Exits if there are any, having answered --help with the purpose or refused the rest.
takes_no_arguments() {
    (($# > 1)) || return 0
    if [[ $2 == -h || $2 == --help ]]; then
        printf 'Usage: %s [--help]\n\n%s\n' "$0" "$1"
        exit
    fi
    say "unknown argument $2; it takes only --help"
    exit 2
}

has_program() {
    command -v "$1" >/dev/null
}

has_library() {
    has_program pkg-config && pkg-config --exists "$1"
}

# Whether the machine has what a Debian package provides, wherever it came from. A package that is not listed
# here can only be looked for on Debian; elsewhere the build says if it is missing.
has_package() {
    case $1 in
    gcc | g++ | clang | clang-format | clang-tidy | git | jq | meson | pkg-config | shellcheck) has_program "$1" ;;
    binutils) has_program nm ;;
    ninja-build) has_program ninja ;;
    libcglm-dev) has_library cglm ;;
    libcriterion-dev) has_library criterion ;;
    libenet-dev) has_library libenet ;;
    libjson-c-dev) has_library json-c ;;
    liblua5.4-dev) has_library lua5.4 ;;
    libmicrohttpd-dev) has_library libmicrohttpd ;;
    libsdl2-dev) has_library sdl2 ;;
    libstb-dev) has_library stb ;;
    *) ! has_program apt-get || [[ $(dpkg-query -W -f '${Status}' "$1" 2>/dev/null) == *'ok installed'* ]] ;;
    esac
}

# need PACKAGE...
# Installs those of the Debian packages that are missing. Where it cannot, it names them and exits.
need() {
    local package missing=()
    for package; do
        has_package "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    has_program apt-get || die "please install these, named here as on Debian: ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    if [[ $(id -u) != 0 ]]; then
        has_program sudo || die "please run this as root: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi

    say "installing with apt-get: ${missing[*]}"
    # One unreachable source fails the update, though the others may hold all that is wanted.
    "${apt[@]}" update >&2 </dev/null || say "apt-get update failed; trying the lists that are here"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null ||
        die "could not install: ${missing[*]}"
}

# need_toolchain [PACKAGE...]
# As `need`, adding Meson, Ninja and a C compiler.
need_toolchain() {
    local compiler=${CC:-cc} packages=(libc6-dev meson ninja-build pkg-config)
    if [[ $compiler == gcc || $compiler == clang ]]; then
        packages+=("$compiler")
    elif [[ $compiler == cc ]] && ! has_program cc; then
        packages+=(gcc)
    fi
    need "${packages[@]}" "$@"
}

# All that decides a build folder's configuration and that Meson would not notice changing.
build_recipe() {
    printf '%s\n' "$root" "$@" "CC=${CC-}" "CXX=${CXX-}" "CFLAGS=${CFLAGS-}" "CXXFLAGS=${CXXFLAGS-}" \
        "LDFLAGS=${LDFLAGS-}" "PKG_CONFIG_PATH=${PKG_CONFIG_PATH-}"
    meson --version
    # shellcheck disable=SC2086 # CC may hold several words
    ${CC:-cc} --version
    cat "$root/meson_options.txt"
    grep default_options "$root/meson.build"
}

# build NAME [MESON_OPTION...] [-- TARGET...]
# Builds the Ninja targets, or everything, in $root/build/NAME. A folder that was made otherwise, or elsewhere,
# or that is damaged, is made afresh. Exits on failure.
build() {
    local folder=$root/build/${1:?} options=() recipe
    shift
    while (($# > 0)) && [[ $1 != -- ]]; do
        options+=("$1")
        shift
    done
    (($# == 0)) || shift
    recipe=$(build_recipe ${options[@]+"${options[@]}"})

    if [[ $(cat "$folder/recipe" 2>/dev/null) != "$recipe" || ! -s $folder/meson-private/coredata.dat ]] ||
        ! { ninja -C "$folder" build.ninja && ninja -C "$folder" -n "$@"; } >/dev/null 2>&1; then
        rm -rf "$folder"
        meson setup "$folder" "$root" ${options[@]+"${options[@]}"} >&2 </dev/null ||
            die "could not configure $folder"
        printf '%s\n' "$recipe" >"$folder/recipe"
    fi
    ninja -C "$folder" "$@" >&2 </dev/null || die "the build failed"
}
