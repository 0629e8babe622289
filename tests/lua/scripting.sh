#!/usr/bin/env bash
# The example that mixes C and Lua prints what its first comment says: scripting.sh PROGRAM
# shellcheck source=tests/runner/tap.sh
source "$(dirname -- "$0")/../runner/tap.sh"

check 'scripting reloads its rules and passes the sync test' \
    prints_as_promised "$root/examples/scripting/scripting.c" "$(absolute "$1")"
finish
