# shellcheck shell=bash
# Tests written in shell. A script sources this, calls `check` for each case and ends with `finish`.
# It gets `root`, the project's folder, and `scratch`, a folder that lasts as long as the script.
set -uo pipefail
export LC_ALL=C
unset CRITERION_OUTPUTS

absolute() {
    echo "$(CDPATH='' cd -- "$(dirname -- "$1")" && pwd -P)/${1##*/}"
}

# shellcheck disable=SC2034 # for the scripts that source this
root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd -P)
scratch=$(mktemp -d) || exit 1
trap 'rm -rf "$scratch"' EXIT
cases=0
failures=0

# check BEHAVIOUR COMMAND...
# Runs the command in an empty folder, where the first thing to fail ends the case and shows its output.
check() {
    local status
    cases=$((cases + 1))
    mkdir "$scratch/$cases"
    # As the condition of an `if`, the subshell would ignore `set -e`.
    (
        set -e
        cd "$scratch/$cases"
        "${@:2}"
    ) >"$scratch/log" 2>&1
    status=$?
    if ((status == 0)); then
        echo "ok $cases - $1"
    else
        failures=$((failures + 1))
        echo "not ok $cases - $1"
        { echo "FAILED: $1" && tail -n 30 "$scratch/log" | cut -c -300 | sed 's/^/    /'; } >&2
    fi
}

finish() {
    echo "1..$cases"
    ((failures == 0))
}

fail() {
    echo "$*" >&2
    exit 1
}

# same EXPECTED ACTUAL
same() {
    [[ $1 == "$2" ]] || fail "expected:"$'\n'"$1"$'\n'"but got:"$'\n'"$2"
}

# silently COMMAND...: it succeeds and prints nothing.
silently() {
    local output
    output=$("$@" 2>&1) && [[ -z $output ]] && return
    fail "$*"$'\n'"$(head -n 25 <<<"$output")"
}

# prints_as_promised SOURCE COMMAND...
# The output is what follows "Prints:" in the source's first comment, line for line.
prints_as_promised() {
    local promise output
    promise=$(sed '/\*\//q' "$1" | sed -n '/Prints:/,$p' | sed -e '1s/.*Prints://' -e 's| *\*/$||' -e 's/^ \*//')
    [[ -n $promise ]] || fail "the first comment of $1 does not say what it prints"
    output=$("${@:2}") || fail "${*:2} ended with status $?"
    same "$(sed -e 1d -e 's/^   //' <<<"$promise")" "$output"
}
