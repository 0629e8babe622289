#!/usr/bin/env bash
# The layering rules, read off the sources and off the libraries of this build:
#
#   layers.sh [NAME SHARED_LIBRARY ARCHIVE_OF_ITS_OBJECTS]...
# shellcheck source=tests/project/common.sh
source "$(dirname -- "$0")/common.sh"

built=()
declare -A shared archive
while (($# >= 3)); do
    built+=("$1")
    shared[$1]=$(absolute "$2")
    archive[$1]=$(absolute "$3")
    shift 3
done

# A copy of the code without its #error lines, which would object to other projects' headers being left out.
tree=$(absolute "$scratch/tree")
mkdir "$tree"
cp -R "$root"/{world,scheduler,game,examples} "$tree"
grep -rlZ '^# *error' "$tree" | xargs -0r sed -i '/^# *error/d'

# includes_only FOLDER ALLOWED...
# Asks the compiler which of the project's files FOLDER's code reaches, with every public header on offer.
includes_only() {
    local sources reached allowed
    mapfile -t sources < <(find "$tree/$1" -name '*.[ch]')
    ((${#sources[@]} > 0))
    gcc -MM -MG -D_GNU_SOURCE "${public_includes[@]/"$root"/"$tree"}" -I"$tree/game" "${sources[@]}" >rules
    # Without -r, read undoes the escapes in make's rules.
    # shellcheck disable=SC2162
    while read -a reached; do
        realpath -q -e --relative-base="$tree" "${reached[@]:1}" || true
    done <rules | { grep -v '^/' || true; } | sort -u >files
    allowed=$(IFS='|' && echo "$*")
    grep -q "^$1/" files
    ! grep -vE "^($allowed)/" files || fail "$1 must not include these"
}

public='(world|scheduler|game)/include'
check 'libworld includes only its own headers' includes_only world
check 'libscheduler includes only its own headers' includes_only scheduler
check "libgame includes only the others' public headers" includes_only game "$public"
check "libgame's public headers include only public headers" includes_only game/include "$public"
check 'modules include only public headers and game/support' includes_only game/modules "$public" game/support
check 'game/support includes only public headers' includes_only game/support "$public"
for addon in "${addons[@]}"; do
    check "the $addon add-on includes only public headers and game/support" \
        includes_only "game/addons/$addon" "$public" game/support 'game/addons/[a-z]+/include'
done
check 'libgame includes nothing of the add-ons' includes_only game/src "$public" game/support
check 'examples include only public headers' includes_only examples "$public" 'game/addons/[a-z]+/include'

support_is_headers() {
    same '' "$(find "$root/game/support" -type f ! -name '*.h')"
}
check 'game/support holds only headers' support_is_headers

# Whether or not this build has it.
addon_is_listed() {
    grep -q "^foreach name : \[.*'$1'" "$root/meson.build" || fail "built_libraries in meson.build must offer $1"
}
for addon in "${addons[@]}"; do
    check "the $addon add-on is known to the build" addon_is_listed "$addon"
done

exports_are_declared() {
    exports_of "${shared[$1]}" >exports
    [[ -s exports ]]
    ! grep -v '^keel_' exports || fail 'these lack the prefix'
    grep -rhoE 'keel_[a-z0-9_]+' "$root/$(folder_of "$1")/include" | sort -u >declared
    same '' "$(comm -23 exports declared)"
}

# Each type remembers its key in a word of its own, which only ever takes one value.
has_no_mutable_globals() {
    nm --format=sysv "${archive[$1]}" | tr -d ' ' >table
    grep -q '|FUNC|' table
    same '' "$(awk -F'|' '$4 == "TLS" || ($4 == "OBJECT" && $7 !~ /^\.(rodata|data\.rel\.ro)/ &&
        $1 !~ /^keel_key_of_/) { print $1 }' table)"
}

stands_on_libc() {
    symbols --undefined-only "${archive[$1]}" >used
    symbols --defined-only "${archive[$1]}" >defined
    needed "${shared[$1]}" >libraries
    [[ -s used && -s libraries ]]
    same '' "$(comm -23 used defined | grep '^keel_')"
    same '' "$(grep -vE "^($2|ld-linux[^.]*)\.so" libraries)"
}

for library in "${built[@]}"; do
    check "lib$library exports only keel_* symbols that its headers declare" exports_are_declared "$library"
    check "lib$library has no thread-local and no mutable global" has_no_mutable_globals "$library"
done
check 'libworld needs only libc' stands_on_libc world libc
check 'libscheduler needs only libc and threads' stands_on_libc scheduler 'libc|libm|libpthread'

# qsort may allocate.
imports_nothing_unruly() {
    symbols --undefined-only "${archive[$1]}" >used
    [[ -s used ]]
    same '' "$(grep -xE 'qsort|abort|exit|__assert_fail' used)"
}
for library in world scheduler game; do
    check "lib$library never aborts, nor sorts behind its allocator" imports_nothing_unruly "$library"
done

# As a unity build compiles it.
is_one_unit() {
    find "$root/$1/src" -name '*.c' -printf '#include "%p"\n' >all.c
    [[ -s all.c ]]
    gcc -std=c11 -D_GNU_SOURCE -Werror -fsyntax-only -fopenmp-simd -I"$root/$1"/{include,src} all.c
}
check 'libworld compiles as one file' is_one_unit world
check 'libscheduler compiles as one file' is_one_unit scheduler

no_symbol_is_shared() {
    local library
    for library in "${built[@]}"; do
        symbols --extern-only --defined-only "${archive[$library]}"
    done >all
    [[ -s all ]]
    same '' "$(sort all | uniq -d)"
}
check 'no two libraries define the same symbol' no_symbol_is_shared

# symbols_in_game FOLDER NM_ARGUMENT...: of the objects that were compiled from game/FOLDER.
symbols_in_game() {
    nm --portability "${@:2}" "${archive[game]}" |
        awk -v object="[[/]$1_[^/]*:\$" '/:$/ { wanted = $0 ~ object; next } wanted { print $1 }' | sort -u
}

modules_call_only_exports() {
    symbols_in_game modules --undefined-only >used
    symbols_in_game src --extern-only --defined-only >core
    exports_of "${shared[game]}" >exports
    comm -12 used core >used_of_core
    [[ -s used_of_core ]]
    same '' "$(comm -23 used_of_core exports)"
}
check 'modules call only what libgame exports' modules_call_only_exports

game_needs_no_addon() {
    needed "${shared[game]}" >libraries
    grep -q keel-world libraries
    same '' "$(grep -vE '^(libkeel-world|libkeel-scheduler|libcglm|libc|libm|libpthread|ld-linux[^.]*)\.so' libraries)"
}
check 'libgame needs no add-on, nor what they stand on' game_needs_no_addon

scheduler_has_no_ecs_word() {
    local words='ecs|entity|entities|components?|archetypes?|worlds?|query|queries|chunks?|(de)?spawn(s|ed)?|games?'
    grep -rq scheduler "$root/scheduler"
    # An underscore ends a word too.
    ! grep -rniE "(^|[^a-z])($words)([^a-z]|\$)" "$root/scheduler" || fail 'the scheduler must not know of these'
}
check 'libscheduler has no ECS word' scheduler_has_no_ecs_word

top_level_is_tidy() {
    local path
    for path in "$root"/*; do
        # What a user has left there, such as a save or a log, is no part of the project.
        [[ ${path##*/} =~ ^(world|scheduler|game)$ || -n $(git -C "$root" ls-files "$path" 2>/dev/null) ]] || continue
        case ${path##*/} in
        meson.build | meson_options.txt | README.md | LICENSE) ;;
        world | scheduler | game) [[ -d $path/include/keel && -d $path/src ]] || fail "$path lacks a part" ;;
        examples | tests | docs | tools) ;;
        *) fail "$path does not belong at the top level" ;;
        esac
    done
}
check 'the top level holds only the libraries, examples, tests, docs and tools' top_level_is_tidy

examples_are_listed() {
    local path
    for path in "$root"/examples/*.c; do
        grep -qE "\[.*'$(basename "$path" .c)'|^ +'$(basename "$path" .c)'," "$root/examples/meson.build" ||
            fail "$path is not in examples/meson.build"
    done
}
check 'every example is built' examples_are_listed
finish
