#!/usr/bin/env bash
# All that symbols.txt and declarations.txt list is still there, unchanged. More may have come since.
#
#   interface.sh SHARED_LIBRARY...
# shellcheck source=tests/compatibility/describe.sh
source "$(dirname -- "$0")/describe.sh"

# keeps LIST LINE_START DESCRIBE_COMMAND...
keeps() {
    "${@:3}" | sort >present
    [[ -s present ]]
    { grep "^$2" "$1" || true; } | sort | comm -23 - present >lost
    [[ ! -s lost ]] || fail "gone or changed:"$'\n'"$(head -n 25 lost)"$'\n'"If that is meant, see docs/compatibility.md."
}

keeps_symbols() {
    keeps "$1" "libkeel-$(library_name "$2")\." describe_symbols "$2"
}

keeps_declarations() {
    keeps "$1" "$2 " describe_declarations "$2" || return
    new_members "$1" present >lost
    [[ ! -s lost ]] || fail "a struct has grown, so raise abi_version and refresh the lists:"$'\n'"$(<lost)"
}

for library; do
    library=$(absolute "$library")
    check "lib$(library_name "$library") exports every listed symbol" \
        keeps_symbols "$compatibility/symbols.txt" "$library"
done
for name in "${libraries[@]}"; do
    check "the headers of lib$name have every listed declaration" \
        keeps_declarations "$compatibility/declarations.txt" "$name"
done

# A build may lack an add-on, but the project may not.
libraries_remain() {
    sed -E 's/^libkeel-([a-z_]+)\..*/\1/' "$compatibility/symbols.txt" | sort -u >listed
    same '' "$(printf '%s\n' "${libraries[@]}" | sort | comm -13 - listed)"
    same 'game scheduler world' "$(grep -xE 'world|scheduler|game' listed | xargs)"
    same "$(<listed)" "$(cut -d ' ' -f 1 "$compatibility/declarations.txt" | sort -u)"
}
check 'every listed library is still part of the project' libraries_remain

# The check itself, on a tiny library.
miniature() {
    mkdir -p world/include/keel
    cat >world/include/keel/world.h <<'END'
#define keel_twice(x) ((x) * 2)
typedef enum keel_side { KEEL_LEFT = 4, KEEL_RIGHT } keel_side;
typedef struct keel_desc { int first; int second; } keel_desc;
int keel_open(const keel_desc *desc);
END
    echo 'int keel_open; int keel_close;' >world.c
    echo 0 >abi
    root=$PWD public_includes=(-Iworld/include)
    link_miniature
    describe_symbols ./libkeel-world.so >symbols
    describe_declarations world >declarations
}

link_miniature() {
    gcc -shared -fPIC -Wl,-soname,"libkeel-world.so.$(<abi)" world.c -o libkeel-world.so
}

# after_change SED_SCRIPT LOST: LOST is the first line that the check should miss, or nothing.
after_change() {
    miniature
    sed -i "$1" world.c world/include/keel/world.h abi
    link_miniature
    if (keeps_symbols symbols ./libkeel-world.so && keeps_declarations declarations world); then
        same "$2" ''
    else
        same "${2:-a pass}" "$(head -n 1 lost)"
    fi
}

check 'a removed symbol fails' after_change 's/int keel_close;//' 'libkeel-world.so.0 keel_close'
check 'another soname fails' after_change 's/^0$/1/' 'libkeel-world.so.0 keel_close'
check 'a removed macro fails' after_change '/keel_twice/d' 'world macro keel_twice()'
check 'another signature fails' after_change 's/(const /(/' 'world function keel_open: int (const keel_desc *)'
check 'a member in the middle fails' after_change 's/int first;/& char new;/' 'world member keel_desc.second at 1: int'
check 'a renumbered constant fails' after_change 's/KEEL_RIGHT/KEEL_UP, &/' 'world constant KEEL_RIGHT: 5'
check 'a longer struct fails' after_change 's/int second;/& int third;/' 'world member keel_desc.third at 2: int'
check 'a new symbol, struct and last constant pass' after_change \
    's/int keel_close;/& int keel_new;/; s/^int keel_open(/struct keel_more { int one; }; &/; s/KEEL_RIGHT/&, KEEL_UP/' ''
finish
