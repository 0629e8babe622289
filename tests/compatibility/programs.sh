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

# Other tests run these programs and load these files. Here they are kept from following a change.
released_files_stand() {
    cd "$root"
    same "$(<"$here/released.txt")" "$(cut -d ' ' -f 3 "$here/released.txt" | xargs cksum)"
}
check 'the first three examples, and the samples of each file format, are as they were released' released_files_stand

version_is_the_projects() {
    local number
    number=$(sed -n "s/^  version: '\(.*\)',\$/\1/p" "$root/meson.build" | awk -F . '{ print $1 * 10000 + $2 * 100 + $3 }')
    grep -qx "#define KEEL_VERSION $number" "$root/world/include/keel/world/base.h"
    grep -qx "#define KEEL_SCHEDULER_VERSION $number" "$root/scheduler/include/keel/scheduler/base.h"
}
check 'the headers have the version that meson.build has' version_is_the_projects

finish
