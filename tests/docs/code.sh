#!/usr/bin/env bash
# The code in README.md and docs/ works: code.sh KEEL FLYING_SWORD LUA KEEL_SO [PAGE...]
#
# A page's blocks of C, in order, are one file, which must compile in silence after <keel/game.h>, <stdio.h>,
# <stdlib.h> and <string.h>. So are its blocks of C++. Its blocks of Lua are one script, which is run, and each
# block of JSON is loaded as a scene. Comments, which a reader does not see, say the rest:
#
#   <!-- from examples/world.c -->     The next block is lines of that file, at any indentation, and needs no
#                                      other check. A line of /* ... */ skips some. Show whole programs so.
#   <!-- given keel_game *game -->     The next block is the body of a function with these parameters.
#   <!-- c KEEL_TAG(Frozen); -->       Code that later blocks need, on any number of lines; also cpp and lua.
#   <!-- afresh -->                    The C and C++ below are another file.
#   <!-- file rules.lua -->            The next block is a script of that name, for the page's other Lua to run.
#   <!-- json "components": {} -->     The next scene has these members too.
#   <!-- tuning -->                    The next block is flying-sword's tuning.
compilers=("${CC:-cc}" "${CXX:-c++}")
# shellcheck source=tests/project/common.sh
source "$(dirname -- "$0")/../project/common.sh"
shopt -s nullglob
keel=$(absolute "$1")
flying_sword=$(absolute "$2")
lua=$3
LUA_CPATH_5_4="$(dirname -- "$(absolute "$4")")/?.so"
export LUA_CPATH_5_4
pages=("$root/README.md" "$root"/docs/*.md)
(($# == 4)) || mapfile -t pages < <(realpath -- "${@:5}")

# A fragment need not use what it declares.
read -ra flags <<<"$(pkg-config --cflags cglm sdl2) -Wall -Wextra -Wpedantic -Werror -fopenmp-simd -Wno-unused-function \
    -Wno-unused-parameter -Wno-unused-variable -Wno-unused-const-variable -Wno-unused-but-set-variable"
flags+=("${public_includes[@]}" -I"$root/examples")
prelude=$scratch/prelude.h
printf '#include <%s>\n' keel/game.h stdio.h stdlib.h string.h >"$prelude"
cp "$prelude" "${prelude}pp"
# Reading these headers is most of a page's cost, so it is done once.
# shellcheck disable=SC2086 # CC may be several words
${compilers[0]} -std=c11 "${flags[@]}" -x c-header "$prelude" -o "$prelude.gch" || exit

# shellcheck disable=SC2086 # as above
works() {
    local file
    awk -v root="$root" -f "$root/tests/docs/blocks.awk" "$1"
    for file in [0-9]*.*; do
        case $file in
        *.c) ${compilers[0]} -std=c11 "${flags[@]}" -include "$prelude" -fsyntax-only "$file" ;;
        *.cpp) ${compilers[1]} -std=c++17 "${flags[@]}" -include "${prelude}pp" -fsyntax-only "$file" ;;
        *.lua) "$lua" "$file" ;;
        *.scene) "$keel" info "$file" ;;
        *.tuning) "$flying_sword" --headless --ticks 1 --tuning "$file" ;;
        esac
    done
}

for page in "${pages[@]}"; do
    check "the code in ${page#"$root"/} works" works "$page"
done

# refused COMPLAINT LINE...: a page of those lines, with ' for a backtick, fails for that reason.
refused() {
    local status
    printf '%s\n' "${@:2}" | tr "'" '`' >page.md
    set +e
    (
        set -e
        works page.md
    ) >output 2>&1
    status=$?
    set -e
    ((status != 0)) || fail 'it was accepted'
    grep -qE "$1" output || fail "it should say $1, but says: $(<output)"
}

check 'a wrong call is found, at its line' refused 'page.md:3:.*keel_game_tock' \
    '<!-- given keel_game *game -->' "'''c" 'keel_game_tock(game);' "'''"
check 'a warning in C++ is found' refused 'page.md:2:.*sign' "'''cpp" 'bool f(int a, unsigned b) { return a < b; }' "'''"
check 'an excerpt that differs is found' refused 'page.md:5: examples/world.c does not have' \
    '<!-- from examples/world.c -->' "'''c" 'int main(void)' '/* ... */' '#include <keel/world.h>' "'''"
check 'Lua that fails is found, at its line' refused 'lua:3:.*Missing' \
    "'''lua" 'local world = require("keel").world()' 'world:spawn { Missing = true }' "'''"
check 'a bad scene is found' refused 'Missing' "'''json" '{"entities": [{"Missing": {}}]}' "'''"
check 'bad tuning is found' refused 'missing' '<!-- tuning -->' "'''json" '{"missing": 1}' "'''"
check 'a block with no language is refused' refused 'name the block' "'''" 'int x;' "'''"
check 'an indented block is refused' refused 'three backticks' 'Text.' '' '    int x;'
check 'a block that never ends is refused' refused 'never closed' "'''c" 'int x;'
finish
