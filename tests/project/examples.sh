#!/usr/bin/env bash
# Each example of this build prints what its first comment says: examples.sh PROGRAM...
# shellcheck source=tests/runner/tap.sh
source "$(dirname -- "$0")/../runner/tap.sh"

for program; do
    name=${program##*/}
    check "$name prints what it says" prints_as_promised "$root/examples/${name%.exe}.c" "$(absolute "$program")"
done
finish
