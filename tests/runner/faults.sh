#!/usr/bin/env bash
# Shows that this build's test runs can fail: faults.sh FAULTS_PROGRAM SANITIZERS
# shellcheck source=tests/runner/tap.sh
source "$(dirname -- "$0")/tap.sh"
faults=$(absolute "$1")
sanitizers=$2

# counts "PASSED FAILED" EVIDENCE COMMAND...
counts() {
    local status=0 passed failed
    KEEL_TEST_RESULTS=$PWD "$root/tests/runner/record" "${@:3}" >output 2>&1 || status=$?
    cat output ./*.result
    read -r passed failed _ <<<"$(cat ./*.result)"
    same "$1" "$passed $failed"
    same "$((failed > 0))" "$status"
    grep -qE "$2" output ./*.result || fail "nothing says: $2"
}

fault() {
    check "$1 fails the run" counts "$3" "$4" "$faults" --filter "fault/$2"
}

check 'a passing and a skipped case pass' counts '1 0' 'Passing: 1' "$faults" --filter 'sound/*'
check 'a run of no case fails' counts '0 1' 'ran no case' "$faults" --filter 'absent/*'
check 'a plain program is one case' counts '1 0' true true
check 'a plain program fails by its status' counts '0 1' 'status 1' false
check 'a script that stops early fails' counts '1 1' 'having planned none' echo 'ok 1 - first'

fault 'a false assertion' assertion '0 1' 'not ok - fault::assertion'
fault 'a crash' crash '0 1' 'not ok - fault::crash'
fault 'a timeout' timeout '0 1' 'timed out'
fault 'an assertion in .fini' assertion_in_fini '1 1' 'outside the body'
fault 'a crash in .fini' crash_in_fini '1 1' 'teardown'
if [[ $sanitizers == *address* ]]; then
    fault 'a leak' leak '1 1' 'detected memory leaks'
    fault 'a use after free' use_after_free '0 1' 'heap-use-after-free'
fi
if [[ $sanitizers == *undefined* ]]; then
    fault 'undefined behaviour' overflow '0 1' 'not ok - fault::overflow'
fi
if [[ $sanitizers == *thread* ]]; then
    fault 'a data race' race '0 1' 'data race'
fi
finish
