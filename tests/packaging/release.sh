# shellcheck shell=bash
# The release that the suite's parts share, and ways to use it as a user would.
# shellcheck source=tests/project/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../project/common.sh"

repository=$scratch/repository
release=$scratch/release # the archive, unpacked
prefix=$scratch/prefix
version=$(sed -n "s/^  version: '\(.*\)',$/\1/p" "$root/meson.build")

# Neither the user's settings for Git, nor a repository that a hook is running in, may play a part.
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

make_archive() {
    git init --quiet --bare --initial-branch main "$repository"
    git -C "$root" --git-dir "$repository" --work-tree . add --all
    git -C "$root" --git-dir "$repository" --work-tree . -c user.name=Keel -c user.email= commit --quiet -m Release
    git clone --quiet "$repository" clone

    meson setup build clone -Dlibraries=world -Dexamples=disabled -Dtests=disabled
    meson dist -C build --no-tests --formats gztar
    tar -xf "build/meson-dist/keel-$version.tar.gz"
    diff -r --exclude .git clone "keel-$version"
    mv "keel-$version" "$release"
}

# The build is left in $scratch/build. It is not optimised, which would take most of the suite's time.
install_archive() {
    local addon options=(--prefix "$prefix" --libdir lib --buildtype plain -Dexamples=enabled -Dtests=disabled)
    for addon in "${addons[@]}"; do
        options+=("-D$addon=enabled")
    done
    meson setup "$scratch/build" "$release" "${options[@]}"
    meson install -C "$scratch/build" --destdir "$PWD/staged"
    mv "staged$prefix" "$prefix"
    same '' "$(find staged ! -type d)"
}

# manual_block LANGUAGE: what the manual tells a user to write in it.
manual_block() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$release/docs/getting-started.md" | grep -v '^```'
}

# static_prefix FOLDER: a copy of the installation, as if there had been no shared libraries to install.
static_prefix() {
    cp -R "$prefix" "$1"
    rm "$1"/lib/libkeel-*.so*
    sed -i "s|^prefix=.*|prefix=$1|" "$1"/lib/pkgconfig/*.pc
}
static=$scratch/static

# compile_against PREFIX LIBRARY shared|static|none COMPILER ARGUMENT...
# Adds nothing but what pkg-config gives.
compile_against() {
    local ask=(--cflags) answer flags
    [[ $3 == none ]] || ask+=(--libs)
    [[ $3 != static ]] || ask+=(--static)
    answer=$(PKG_CONFIG_PATH=$1/lib/pkgconfig:${PKG_CONFIG_PATH-} pkg-config "${ask[@]}" "keel-$2") || return
    read -ra flags <<<"$answer"
    compile "${@:4}" "${flags[@]}"
}

# compile_installed LIBRARY shared|static|none COMPILER ARGUMENT...: against the release, and without a word.
compile_installed() {
    if [[ $2 == static ]]; then
        [[ -d $static ]] || static_prefix "$static"
        silently compile_against "$static" "$@"
    else
        silently compile_against "$prefix" "$@"
    fi
}

# is_linked PROGRAM LIBRARY shared|static
is_linked() {
    if [[ $3 == shared ]]; then
        grep "^libkeel-$2\.so\.[0-9]" <<<"$(needed "$1")"
    else
        same '' "$(needed "$1" | grep keel)"
    fi
}

# The highest library whose headers a source includes.
library_for() {
    local addon
    addon=$(sed -n 's|^#include <keel/addons/\([a-z_]*\).*|\1|p' "$1" | head -n 1)
    if [[ -n $addon ]]; then
        echo "$addon"
    elif grep -qE '^#include <keel/(game|modules)' "$1"; then
        echo game
    elif grep -q '^#include <keel/scheduler' "$1"; then
        echo scheduler
    else
        echo world
    fi
}

# write_every_symbol LIBRARY FILE
# A program for any library: it includes all its headers, and needs all its exports, and so all that they need.
write_every_symbol() {
    local exports
    exports=$(exports_of "$prefix/lib/libkeel-$1.so" | grep '^keel_')
    {
        printf '/* Prints:\n *   %d\n */\n' "$(wc -l <<<"$exports")"
        headers_of "$1" | sed 's/.*/#include <&>/'
        printf '#include <stdio.h>\nint main(void)\n{\n    volatile uintptr_t address;\n    int count = 0;\n'
        # shellcheck disable=SC2086 # a line for each word
        printf '    address = (uintptr_t)&%s, count += address != 0;\n' $exports
        printf '    printf("%%d\\n", count);\n    return 0;\n}\n'
    } >"$2"
}

# has_exported_flags COMPILE_COMMANDS SOURCE_NAME
has_exported_flags() {
    local flag
    for flag in -ffp-contract=off -fopenmp-simd -fno-math-errno; do
        grep -q -- "\"command\".* $flag.* -c .*/$2" "$1" || fail "$2 is compiled without $flag"
    done
}

# only_packages PACKAGE...: from now on, builds find no other through pkg-config, and none through CMake.
only_packages() {
    local package
    mkdir packages
    for package; do
        cp "$(pkg-config --variable pcfiledir "$package")/$package.pc" packages
    done
    export PKG_CONFIG_LIBDIR=$PWD/packages PKG_CONFIG_PATH='' CMAKE=false
}
