#!/usr/bin/env bash
# The code in README.md and docs/ works: code.sh BUILD_FOLDER LUA [PAGE...]
#
# A page's blocks of C, in order, are one file, which must compile in silence after <keel/game.h>, <stdio.h>,
# <stdlib.h> and <string.h>. So are its blocks of C++. Its blocks of Lua are one script, which is run, and each
# block of JSON is loaded as a scene. Comments, which a reader does not see, say the rest:
#
#   <!-- from examples/world.c -->     The next block is lines of that file, at any indentation, and needs no
#                                      other check. A line of /* ... */, or of # ..., skips some.
#   <!-- given keel_game *game -->     The next block is the body of a function with these parameters. To call it
#                                      from later code, end with "as NAME".
#   <!-- c KEEL_TAG(Frozen); -->       Code that later blocks need, on any number of lines; also cpp and lua.
#   <!-- prints -->                    The page's C or C++ is a program, which is run and prints the next block.
#   <!-- afresh -->                    The C and C++ below are another file.
#   <!-- file rules.lua -->            The next block is a script of that name, for the page's other Lua to run.
#   <!-- json "components": {} -->     The next scene has these members too.
#   <!-- tuning -->                    The next block is flying-sword's tuning.
#
# A block of Meson, CMake or INI must be an excerpt, but for those of getting-started.md, which tests/packaging builds.
read -ra cc <<<"${CC:-cc}"
read -ra cxx <<<"${CXX:-c++}"
# shellcheck source=tests/project/common.sh
source "$(dirname -- "$0")/../project/common.sh"
shopt -s nullglob
build=$(realpath -- "$1")
lua=$2
pages=("$root/README.md" "$root"/docs/*.md)
(($# == 2)) || mapfile -t pages < <(realpath -- "${@:3}")
export PKG_CONFIG_PATH=$build/meson-uninstalled:${PKG_CONFIG_PATH-} LUA_CPATH_5_4="$build/game/addons/lua/?.so"
export LD_LIBRARY_PATH=$build/world:$build/scheduler:$build/game:$build/game/addons/json

# A fragment need not use what it declares.
flags=(-Wall -Wextra -Wpedantic -Werror -Wno-unused-{function,parameter,variable,const-variable,but-set-variable})
read -ra others <<<"$(pkg-config --cflags keel-game sdl2)"
flags+=(-pthread "${public_includes[@]}" -I"$root/examples" "${others[@]}")
read -ra libraries <<<"$(pkg-config --libs keel-json)"

# Reading these headers is most of a page's cost, so for C it is done once.
printf '#include <%s>\n' keel/game.h stdio.h stdlib.h string.h | tee "$scratch/prelude.hpp" >"$scratch/prelude.h"
"${cc[@]}" -std=c11 "${flags[@]}" -x c-header "$scratch/prelude.h" -o "$scratch/prelude.h.gch" || exit

# compiles FILE COMPILER...
compiles() {
    if [[ -f $1-output ]]; then
        "${@:2}" "${flags[@]}" "$1" "${libraries[@]}" -o program
        ./program >printed 2>&1 || fail "the program ended with status $?: $(<printed)"
        same "$(<"$1-output")" "$(<printed)"
    else
        "${@:2}" "${flags[@]}" -fsyntax-only "$1"
    fi
}

works() {
    local file
    awk -v root="$root" -f "$root/tests/docs/blocks.awk" "$1"
    for file in [0-9]*.*; do
        case $file in
        *.c) compiles "$file" "${cc[@]}" -std=c11 -include "$scratch/prelude.h" ;;
        *.cpp) compiles "$file" "${cxx[@]}" -std=c++17 -include "$scratch/prelude.hpp" ;;
        *.lua) "$lua" "$file" ;;
        *.scene) "$build/tools/keel/keel" info "$file" ;;
        *.tuning) "$build/examples/flying-sword/flying-sword" --headless --ticks 1 --tuning "$file" ;;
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
check 'other output is found' refused 'but got' \
    "'''c" 'int main(void) { puts("1"); }' "'''" '<!-- prints -->' "'''text" 2 "'''"
check 'an excerpt that differs is found' refused 'page.md:5: examples/world.c does not have' \
    '<!-- from examples/world.c -->' "'''c" 'int main(void)' '/* ... */' '#include <keel/world.h>' "'''"
check 'Lua that fails is found, at its line' refused 'lua:3:.*Missing' \
    "'''lua" 'local world = require("keel").world()' 'world:spawn { Missing = true }' "'''"
check 'a bad scene is found' refused 'Missing' "'''json" '{"entities": [{"Missing": {}}]}' "'''"
check 'bad tuning is found' refused 'missing' '<!-- tuning -->' "'''json" '{"missing": 1}' "'''"
check 'a block of Meson that is no excerpt is refused' refused 'mark it as an excerpt' "'''meson" 'subdir(x)' "'''"
check 'a block with no language is refused' refused 'name the block' "'''" 'int x;' "'''"
check 'an indented block is refused' refused 'three backticks' 'Text.' '' '    int x;'
check 'a block that never ends is refused' refused 'never closed' "'''c" 'int x;'
finish
