#!/usr/bin/env bash
# Each program that was written against a release still prints what its first comment says.
#
#   programs.sh PROGRAM...
# shellcheck source=tests/runner/tap.sh
source "$(dirname -- "$0")/../runner/tap.sh"
here=$root/tests/compatibility

# A call that fails says so on stderr, so the programs need not check each one.
with_errors() {
    "$1" 2>&1
}

for program; do
    name=${program##*/}
    check "$name prints what it says" \
        prints_as_promised "$here/programs/${name%.exe}.c" with_errors "$(absolute "$program")"
done

all_are_listed() {
    local path
    for path in "$here"/programs/*.c; do
        grep -q "'$(basename "$path" .c)'" "$here/meson.build" || fail "$path is not in meson.build"
    done
}
check 'every program is built' all_are_listed

# The tests of the examples run these three. Here they are kept from following a change to the API.
first_programs_stand() {
    cd "$root/examples"
    same "$(<"$here/first-programs.txt")" "$(cksum game.c rewind.c world.c)"
}
check 'the first three examples are as they were released' first_programs_stand
finish
