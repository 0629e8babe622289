#!/usr/bin/env bash
# The duel example, on loopback: duel.sh PROGRAM. Every port is one that the system gave to a host started here.
# shellcheck source=tests/runner/tap.sh
source "$(dirname -- "$0")/../runner/tap.sh"
duel=$(absolute "$1")

# side NAME FLAG...: starts a scripted player, whose output goes to NAME.out and NAME.err. Sets `started`.
side() {
    : >"$1.out"
    "$duel" --autoplay "${@:2}" >"$1.out" 2>"$1.err" </dev/null &
    started=$!
    trap 'kill -KILL $(jobs -p) 2>/dev/null || true' EXIT
}

# eventually COMMAND...: tries for a minute.
eventually() {
    local tries
    for ((tries = 0; tries < 600; tries++)); do
        ! "$@" || return 0
        sleep 0.1
    done
    fail "this never came true: $*"
}

# start_host FLAG...: sets `host` and `port`.
start_host() {
    side host --port 0 "$@"
    host=$started
    eventually grep -q '^waiting at 127.0.0.1 port [1-9]' host.out
    port=$(sed -n 's/^waiting at .* port //p' host.out)
}

start_guest() {
    side guest --join 127.0.0.1 --port "$port" "$@"
    guest=$started
}

# ends NAME PROCESS STATUS [MESSAGE]
ends() {
    local status=0
    wait "$2" || status=$?
    same "$3: ${4:+duel: $4}" "$status: $(<"$1.err")"
}

agree() {
    start_host --ticks 400 --timeout 60 "$@"
    start_guest --ticks 400 --timeout 60 "$@"
    ends host "$host" 0
    ends guest "$guest" 0
    cat host.out guest.out
    grep -q '^player 1 rolled back [1-9]' host.out
    grep -q '^player 2 rolled back [1-9]' guest.out
    grep -qE '^score .*, confirmed tick 400, hash [0-9a-f]{16}$' host.out
    same "$(tail -n 1 host.out)" "$(tail -n 1 guest.out)"

    # Each hit was announced once, on both sides.
    grep -q hits host.out
    same "$(grep hits host.out)" "$(grep hits guest.out)"
    grep -q "^score $(grep -c 'player 1 hits' host.out) : $(grep -c 'player 2 hits' host.out)," host.out
}

refuses() {
    side wrong "${@:2}"
    ends wrong "$started" 2 "$1"
}

refuses_bad_flags() {
    refuses "unknown flag '--fast'; --help lists the flags" --fast
    refuses "unknown flag 'host'; --help lists the flags" host
    refuses "unknown flag '--tick'; --help lists the flags" --tick 5
    refuses "--help takes no value, but was given 'yes'" --help=yes
    refuses '--delay needs a value' --delay
    refuses "--loss needs a whole number from 0 to 90, not '-1'" --loss -1
    refuses "--port needs a whole number from 0 to 65535, not '65536'" --port=65536
    refuses "--bind needs an IPv4 address, such as 127.0.0.1, not 'here'" --bind here
    "$duel" --help | grep -q -- --delay
}

names_a_busy_port() {
    start_host
    side second --port "$port"
    ends second "$started" 1 "cannot use 127.0.0.1 port $port: Address already in use; choose another with --port"
}

gives_up_waiting() {
    start_host --timeout 1
    ends host "$host" 1 'nobody joined within 1 s; the other side runs duel --join ADDRESS'
    start_host
    kill -STOP "$host"
    start_guest --timeout 1
    ends guest "$guest" 1 "nobody answered at 127.0.0.1 port $port within 1 s"
}

refuses_another_length() {
    start_host --ticks 500
    start_guest --ticks 600
    ends host "$host" 1 'this side plays 500 ticks and the other 600; give both the same --ticks'
    ends guest "$guest" 1 'this side plays 600 ticks and the other 500; give both the same --ticks'
}

# loses_its_peer SIGNAL MESSAGE
loses_its_peer() {
    start_host
    start_guest --timeout 5
    eventually grep -q hits host.out
    kill "-$1" "$host"
    ends guest "$guest" 1 "$2"
}

check 'with 100 ms of delay and 10% loss, both sides roll back and agree' agree --delay 100 --loss 10
check 'bad flags are named' refuses_bad_flags
check 'a busy port is named' names_a_busy_port
check 'each side gives up on one that never comes' gives_up_waiting
check 'both sides refuse matches of different lengths' refuses_another_length
check 'it notices that the other player has left' loses_its_peer TERM 'the other player left'
check 'it gives up on one that falls silent' loses_its_peer STOP \
    'the other player has gone silent for longer than --timeout'
finish
