#!/usr/bin/env bash
# What README.md, docs/ and the comments of the public headers refer to is there.
# shellcheck source=tests/runner/tap.sh
source "$(dirname -- "$0")/../runner/tap.sh"
pages=("$root/README.md" "$root"/docs/*.md)
headers=()
while read -r header; do
    headers+=("$header")
done < <(find "$root"/{world,scheduler,game,game/addons/*}/include -name '*.h')

broken() {
    awk -f "$root/tests/docs/$1.awk" "${@:2}" | sort
}

none_broken() {
    same '' "$(broken "$@" 2>&1)"
}

check 'every relative link leads to a file, and to its heading' none_broken links "${pages[@]}"
check "every name of Keel's is in a header" none_broken names "${headers[@]}" "${pages[@]}"

links_are_found() {
    printf '%s\n' '# A title' '[a](#a-title) [b](page.md#b) [c](c.md) ![d](page.md)' '<img src="e.png">' >page.md
    same "$(printf 'page.md:%s leads nowhere\n' '2: c.md' '2: page.md#b' '3: e.png')" "$(broken links page.md)"
}
check 'a broken link or anchor is found' links_are_found

names_are_found() {
    printf '%s\n' '/* keel_here, and' ' * keel_gone */ void keel_here(void);' >header.h
    echo 'keel_here, keel_gone, keel_*, KEEL_LOST_*' >page.md
    same "$(printf '%s is in no header\n' 'header.h:2: keel_gone' 'page.md:1: KEEL_LOST_' 'page.md:1: keel_gone')" \
        "$(broken names header.h page.md)"
}
check 'an unknown name is found, in a page or a comment' names_are_found
finish
