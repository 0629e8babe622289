# shellcheck shell=bash
# Describes what the libraries offer now, a fact to a line, in the form of the lists in this folder.
# shellcheck source=tests/project/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../project/common.sh"
compatibility=$root/tests/compatibility

# The NAME of a path to libkeel-NAME.so.
library_name() {
    sed -E 's|.*/libkeel-([a-z_]+)\.so[.0-9]*$|\1|' <<<"$1"
}

# describe_symbols SHARED_LIBRARY: "SONAME SYMBOL".
describe_symbols() {
    local soname
    soname=$(readelf --dynamic "$1" | sed -n 's/.*SONAME.*\[\(.*\)\]/\1/p')
    exports_of "$1" | sed "s/^/$soname /"
}

# The public declarations and macros that come with the headers on stdin.
declared_by() {
    local program
    program=$(sed 's/.*/#include <&>/')
    # shellcheck disable=SC2046 # pkg-config gives several words
    set -- -std=c11 -x c "${public_includes[@]}" $(pkg-config --cflags cglm) -
    {
        clang -fsyntax-only -fno-color-diagnostics -Xclang -ast-dump "$@" <<<"$program" |
            awk -f "$compatibility/declarations.awk" &&
            clang -E -dM "$@" <<<"$program" |
            awk '$2 ~ /^(keel|KEEL)_/ && $2 !~ /^(keel_m_|KEEL_M_|keel_type_of_|keel_field_modifier_)|_H$/ {
                sub(/\(.*/, "()", $2)
                print "macro", $2
            }'
    } | sort -u
}

# describe_declarations NAME: "NAME DECLARATION", without what its headers take from the other libraries.
describe_declarations() {
    local own
    own=$(headers_of "$1")
    (cd "$root/$(folder_of "$1")/include" && xargs sed -n 's/^#include <\(keel\/.*\)>$/\1/p' <<<"$own") |
        { grep -vxF "$own" || true; } | declared_by >"$scratch/borrowed" &&
        declared_by <<<"$own" | comm -23 - "$scratch/borrowed" | sed "s/^/$1 /"
}

# new_members LISTED PRESENT: the lines of PRESENT that add a member to a struct of LISTED. Programs that were
# built with the shorter struct need another soname.
new_members() {
    awk '$2 != "member" { next }
        { record = $3; sub(/\..*/, "", record) }
        FILENAME == ARGV[1] { listed[$0]; listed[record]; next }
        record in listed && !($0 in listed)' "$1" "$2"
}

# describe_lua FOLDER_OF_KEEL_SO: "KIND NAME".
describe_lua() {
    LUA_CPATH_5_4="$1/?.so" LUA_PATH_5_4="$root/tests/lua/?.lua" \
        lua5.4 -e 'for name, kind in pairs(require "offered") do print(kind .. " " .. name) end' | sort
}

# describe_routes TEST_INSPECTOR: "METHOD ROUTE", alone or before "takes PARAMETER" or "answers KEY".
describe_routes() {
    KEEL_ROUTES_FILE=$scratch/offered "$1" --filter 'routes/*' >&2 && sort "$scratch/offered"
}

# "METHOD ROUTE" for each in the server's table, which no request can list.
served_routes() {
    sed -nE 's/^ *\{"([A-Z]+)", "([^"]+)".*/\1 \2/p' "$root/game/addons/inspector/src/server/routes.c" | sort
}
