#!/usr/bin/env bash
# Runs the cases in the stock interpreter: interpreter.sh LUA KEEL_SO SANITIZER_RUNTIME
set -euo pipefail

if command -v readelf >/dev/null && [[ $(readelf --dynamic "$2") == *'[liblua'* ]]; then
    echo "$2 must not link a second copy of Lua" >&2
    exit 1
fi
LUA_CPATH_5_4="$(dirname -- "$2")/?.so" LD_PRELOAD=$3 exec "$1" "$(dirname -- "$0")/main.lua"
