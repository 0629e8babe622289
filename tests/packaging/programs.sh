# shellcheck shell=bash disable=SC2154 # the variables come from release.sh
# The programs that are installed, run with no help from the environment.

# away_from_home COMMAND...: the installation has moved to ./moved, and its source and build are gone.
away_from_home() (
    mv "$prefix" moved
    mv "$release" "$scratch/build" .
    # shellcheck disable=SC2064 # the folder is the present one
    trap "cd '$PWD' && mv moved '$prefix' && mv release build '$scratch'" EXIT
    "$@"
)

sword_plays() {
    moved/bin/flying-sword --headless --ticks 240 --seed 1 --threads 1 --record run.replay >played
    grep -q "^ticks=240 .* hash=" played
    moved/bin/flying-sword --headless --replay run.replay --threads 2 --screenshot field.png >replayed
    same "$(grep -o "^ticks=.* hash=[0-9a-f]*" played)" "$(grep -o "^ticks=.* hash=[0-9a-f]*" replayed)"
    same PNG "$(head -c 4 field.png | tail -c 3)"
    moved/bin/keel info run.replay
}
check 'the installed flying-sword plays, replays and draws, wherever it is moved' away_from_home sword_plays

command_reads_a_scene() {
    moved/bin/keel dump release/tests/json/version-1.json >dump.json
    silently moved/bin/keel diff dump.json release/tests/json/version-1.json
}
check 'the installed keel command reads a scene, wherever it is moved' away_from_home command_reads_a_scene

interpreter_loads_the_module() {
    LUA_CPATH_5_4='moved/lib/lua/5.4/?.so' lua5.4 - >output <<'END'
local world <close> = require("keel").world()
world:component("Health", { "int32 points" })
print(world:get(world:spawn({ Health = { points = 30 } }), "Health").points)
END
    same 30 "$(<output)"
}
check 'the stock Lua interpreter loads the installed module, wherever it is moved' \
    away_from_home interpreter_loads_the_module

# Only the command is compiled again.
command_does_without_addons() {
    local addon command=$scratch/build/tools/keel/keel options=(-Dexamples=disabled)
    for addon in "${addons[@]}"; do
        options+=("-D$addon=disabled")
    done
    meson configure "$scratch/build" "${options[@]}"
    ninja -C "$scratch/build" tools/keel/keel
    grep -q '"kind": "save"' <<<"$("$command" dump "$release/tests/save/world-1.save")"
    ! "$command" dump "$release/tests/json/version-1.json" 2>errors || fail 'it read a scene'
    grep -q 'built without the JSON add-on' errors
}
check 'without the JSON add-on, the keel command dumps saves and says why it reads no scene' \
    command_does_without_addons
