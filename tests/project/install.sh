#!/usr/bin/env bash
# Installs a release in a temporary prefix, and builds and runs programs against it.
# shellcheck source=tests/project/common.sh
source "$(dirname -- "$0")/common.sh"
prefix=$scratch/prefix

check 'a release builds and installs' \
    install_keel "$root" "$scratch" --buildtype=release -Dexamples=disabled -Dtests=disabled -Djson=enabled
((failures == 0)) || exit

# builds_and_runs SOURCE PACKAGE LINKING COMPILER
builds_and_runs() {
    silently compile_against "$prefix" "$2" "$3" "$4" -O2 "$1" -o program
    if [[ $3 == shared ]]; then
        grep "^lib$2\.so\.[0-9]" <<<"$(needed program)"
        export LD_LIBRARY_PATH=$prefix/lib
    else
        same '' "$(needed program | grep keel)"
    fi
    prints_as_promised "$1" ./program
}

for compiler in "${c_compilers[@]}"; do
    for linking in shared static; do
        for pair in world:world game:game pipeline:scheduler scene:json; do
            check "examples/${pair%:*}.c is silent and runs: $compiler, $linking" \
                builds_and_runs "$root/examples/${pair%:*}.c" "keel-${pair#*:}" "$linking" "$compiler"
        done
    done
done

for compiler in "${all_compilers[@]}"; do
    for program in "$programs"/*_macros.c; do
        name=$(basename "$program" _macros.c)
        case $name in
        world | list) name=world ;;
        *) [[ -d $root/game/addons/$name ]] || name=game ;;
        esac
        check "${program##*/} takes positional values: $compiler" \
            builds_and_runs "$program" "keel-$name" shared "$compiler"
    done
    check "macros take 32 items: $compiler" builds_and_runs "$programs/many_items.c" keel-game shared "$compiler"
done
for compiler in "${c_compilers[@]}"; do
    check "literals may name some fields and omit the rest: $compiler" \
        builds_and_runs "$programs/omitted_fields.c" keel-game shared "$compiler"
done

command_reads_a_scene() {
    "$prefix/bin/keel" dump "$root/tests/json/version-1.json" >dump.json
    silently "$prefix/bin/keel" diff dump.json "$root/tests/json/version-1.json"
}
check 'the installed keel command finds its libraries, and reads a scene' command_reads_a_scene

headers_stand_alone() {
    local header
    for header in $(cd "$root/$(folder_of "$1")/include" && find keel -name '*.h'); do
        printf '#include <%s>\n#include <%s>\nint main(void) { return 0; }\n' "$header" "$header" >alone.c
        silently compile_against "$prefix" "keel-$1" none "$2" -fsyntax-only alone.c || fail "$header"
    done
    [[ -f alone.c ]]
}

for compiler in "${all_compilers[@]}"; do
    for library in world scheduler game "${addons[@]}"; do
        check "each installed header of lib$library compiles alone: $compiler" \
            headers_stand_alone "$library" "$compiler"
    done
done

# vectorises NAME PACKAGE COMPILER INSTRUCTION
vectorises() {
    silently compile_against "$prefix" "$2" none "$3" -O2 -S "$programs/$1.c" -o promised.s
    grep -qE "$4" promised.s || fail "there is no $4"

    sed 's/KEEL_SIMD_ROWS/KEEL_ROWS/' "$programs/$1.c" >ordinary.c
    silently compile_against "$prefix" "$2" none "$3" -O2 -S ordinary.c -o ordinary.s
    compile "$3" -w -I"$prefix/include" -O2 -S "$programs/$1.c" -o without_flags.s
    ! grep -E "$4" ordinary.s without_flags.s || fail 'a loop that should be scalar is not, so this shows nothing'
}

case $(uname -m) in
aarch64) multiply='fmul\s+v[0-9]+\.4s' square_root='fsqrt\s+v[0-9]+\.4s' ;;
*) multiply='mulps' square_root='sqrtps' ;;
esac
for compiler in "${c_compilers[@]}"; do
    check "a loop over six columns is vectorised at -O2: $compiler" \
        vectorises vector_columns keel-world "$compiler" "$multiply"
    check "a loop with sqrtf is vectorised at -O2: $compiler" \
        vectorises vector_roots keel-world "$compiler" "$square_root"
    check "a batch system is vectorised at -O2: $compiler" vectorises vector_system keel-game "$compiler" "$multiply"
done

# shellcheck source=tests/project/layers.sh
source "$root/tests/project/layers.sh"
finish
