# shellcheck shell=bash disable=SC2154 # the variables come from release.sh
# The installed release through pkg-config: static and shared, from C11 and C++17, with GCC and Clang.

# builds_and_runs SOURCE shared|static COMPILER [FLAG...]
builds_and_runs() {
    local library
    library=$(library_for "$1")
    compile_installed "$library" "$2" "${@:3}" "$1" -o program
    is_linked program "$library" "$2"
    prints_as_promised "$1" env LD_LIBRARY_PATH="$prefix/lib" ./program
}

# links_whole LIBRARY shared|static COMPILER
links_whole() {
    write_every_symbol "$1" every_symbol.c
    builds_and_runs every_symbol.c "$2" "$3"
}

has_the_version() {
    same "$version" "$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig:${PKG_CONFIG_PATH-} pkg-config --modversion "keel-$1")"
}

manual_command_works() {
    cp -R "$release/." .
    manual_block sh | grep '^cc ' >typed
    prints_as_promised examples/game.c \
        env PKG_CONFIG_PATH="$prefix/lib/pkgconfig" LD_LIBRARY_PATH="$prefix/lib" sh typed
}
check "the manual's command builds and runs a game, in the project's folder" manual_command_works

for library in "${libraries[@]}"; do
    check "keel-$library has the release's version" has_the_version "$library"
    check "all of lib$library links: gcc, static" links_whole "$library" static gcc
    check "all of lib$library links: clang++, shared" links_whole "$library" shared clang++
done

for compiler in "${c_compilers[@]}"; do
    for linking in shared static; do
        for name in world pipeline game scene; do
            check "examples/$name.c is silent and runs: $compiler, $linking" \
                builds_and_runs "$release/examples/$name.c" "$linking" "$compiler" -O2
        done
    done
done
for name in world pipeline; do
    check "examples/$name.c runs with no shared library at all" \
        builds_and_runs "$release/examples/$name.c" static gcc -static
done

# The ordinary tests build these as C.
for compiler in g++ clang++; do
    for program in "$release"/tests/compatibility/programs/{*_macros,many_items}.c; do
        check "${program##*/} takes positional values: $compiler" builds_and_runs "$program" shared "$compiler" -O1
    done
done
for pair in g++:static clang++:shared; do
    check "a C++17 program is silent and runs: ${pair/:/, }" \
        builds_and_runs "$release/tests/packaging/programs/fleet.cpp" "${pair#*:}" "${pair%:*}" -O2
done

# headers_stand_alone LIBRARY COMPILER...: each compiler runs beside the others.
headers_stand_alone() {
    local header compiler jobs=() job status=0
    for header in $(headers_of "$1"); do
        printf '#include <%s>\n#include <%s>\nint main(void) { return 0; }\n' "$header" "$header" >"${header//\//_}.c"
    done
    for compiler in "${@:2}"; do
        compile_installed "$1" none "$compiler" -fsyntax-only keel_*.c &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do
        wait "$job" || status=1
    done
    return "$status"
}

for library in "${libraries[@]}"; do
    check "each installed header of lib$library compiles alone, as C11 and C++17" \
        headers_stand_alone "$library" "${all_compilers[@]}"
done

# vectorises NAME COMPILER INSTRUCTION
vectorises() {
    local source=$release/tests/packaging/programs/$1.c library
    library=$(library_for "$source")
    compile_installed "$library" none "$2" -O2 -S "$source" -o promised.s
    grep -qE "$3" promised.s || fail "there is no $3"

    sed 's/KEEL_SIMD_ROWS/KEEL_ROWS/' "$source" >ordinary.c
    compile_installed "$library" none "$2" -O2 -S ordinary.c -o ordinary.s
    compile "$2" -w -I"$prefix/include" -O2 -S "$source" -o without_flags.s
    ! grep -E "$3" ordinary.s without_flags.s || fail 'a loop that should be scalar is not, so this shows nothing'
}

case $(uname -m) in
aarch64) multiply='fmul\s+v[0-9]+\.4s' square_root='fsqrt\s+v[0-9]+\.4s' ;;
*) multiply='mulps' square_root='sqrtps' ;;
esac
for compiler in "${c_compilers[@]}"; do
    check "a loop over six columns is vectorised at -O2: $compiler" vectorises vector_columns "$compiler" "$multiply"
    check "a loop with sqrtf is vectorised at -O2: $compiler" vectorises vector_roots "$compiler" "$square_root"
    check "a batch system is vectorised at -O2: $compiler" vectorises vector_system "$compiler" "$multiply"
done
