#!/usr/bin/env bash
# Each command's --help has the flags and subcommands that flags.txt lists, and no others: flags.sh PROGRAM...
# The programs are those that this build has. The scripts in tools/ are always checked.
# shellcheck source=tests/runner/tap.sh
source "$(dirname -- "$0")/../runner/tap.sh"
list=$root/tests/project/flags.txt

# offered NAME: from the help on stdin, each flag, and each plain word after NAME in a line of usage.
offered() {
    sed -E "s#^(Usage:)? +$1 ([a-z][a-z-]*)#@\\2#" | grep -oE -- '(^@|--)[a-z][a-z0-9-]*' | tr -d @ | sort -u
}

# agrees NAME PROGRAM
agrees() {
    "$2" --help >text || fail "$1 --help ended with status $?"
    offered "$1" <text >found
    awk -v name="$1" '$1 == name { print $2 }' "$list" | sort >listed
    comm -23 listed found | sed "s#.*#$1 has lost &, which a release must keep#" >faults
    comm -13 listed found | sed "s#.*#$1 has gained &: add it to tests/project/flags.txt#" >>faults
    [[ ! -s faults ]] || fail "$(<faults)"
}

scripts() {
    grep -o '^tools/[^ ]*' "$list"
    (cd "$root" && grep -rlx --exclude-dir=node_modules '#!/usr/bin/env bash' tools)
}

for script in $(scripts | sort -u); do
    check "$script has the listed flags" agrees "$script" "$root/$script"
done
for program; do
    name=${program##*/}
    check "$name has the listed flags" agrees "${name%.exe}" "$(absolute "$program")"
done
finish
