#!/usr/bin/env bash
# tools/run and tools/test, on a miniature of the project that builds in a moment.
# shellcheck source=tests/project/common.sh
source "$(dirname -- "$0")/common.sh"

# Its examples print their name, folder and arguments, and exit with the number of arguments.
miniature() {
    copy_project 'a project' tools
    mkdir -p 'a project'/{examples/{embed,flying-sword,kit},tests} elsewhere
    cp -R "$root/tests/runner" 'a project/tests'
    (
        cd 'a project' || exit
        # It needs no library, and a test must not install any.
        echo 'game_packages=(libc6-dev) test_packages=(libc6-dev)' >>tools/lib/setup.sh
        cat >meson.build <<'END'
project('miniature', 'c', default_options: [])
subdir('examples')
if get_option('tests').enabled()
  subdir('tests')
endif
END
        cat >examples/probe.c <<'END'
#if 0
#include <keel/world.h>
#endif
#include <stdio.h>
#include <unistd.h>
int main(int count, char **arguments)
{
    char folder[4096];
    printf("%s in %s:", NAME, getcwd(folder, sizeof folder));
    for (int i = 1; i < count; i++)
        printf(" [%s]", arguments[i]);
    return count - 1;
}
END
        echo "executable('probe', 'probe.c', c_args: '-DNAME=\"probe\"')
              subdir('flying-sword')" >examples/meson.build
        echo "executable('flying-sword', '../probe.c', c_args: '-DNAME=\"sword\"')" \
            >examples/flying-sword/meson.build
        touch examples/{embed,kit}/meson.build tests/meson.build
    )
    project=$(pwd -P)/'a project'
    cd elsewhere || exit
    here=$(pwd -P)
}

# gives STATUS STDOUT COMMAND...: leaves its stderr in the file `errors`.
gives() {
    local status=0 output
    output=$("${@:3}" 2>errors) || status=$?
    cat errors
    same "$1: $2" "$status: $output"
}

runs_the_named_example() {
    miniature
    gives 2 "probe in $here: [--size] [two words]" "$project/tools/run" probe --size 'two words'
    grep -q Linking errors
    [[ ! -e $project/build/release-world/examples/flying-sword/flying-sword ]]
}

runs_the_game_by_default() {
    miniature
    gives 0 "sword in $here:" "$project/tools/run"
    gives 1 "sword in $here: [--headless]" "$project/tools/run" --headless
    gives 0 "sword in $here:" "$project/tools/run" flying-sword
}

lists_the_names() {
    miniature
    gives 2 '' "$project/tools/run" kit
    same "run: there is no example 'kit'. Choose from: flying-sword probe" "$(<errors)"
}

installs_for_an_addon() {
    miniature
    sed -i 's|keel/world.h|keel/addons/json.h|' "$project/examples/probe.c"
    echo 'game_packages=(its-package); need() { echo "$@"; exit; }' >>"$project/tools/lib/setup.sh"
    [[ $("$project/tools/run" probe) == *its-package ]]
}

runs_nothing_old() {
    miniature
    gives 0 "probe in $here:" "$project/tools/run" probe
    echo mistake >>"$project/examples/probe.c"
    gives 1 '' "$project/tools/run" probe
}

# survives COMMAND...: which spoils a build folder, given as $folder.
survives() {
    miniature
    gives 0 "probe in $here:" "$project/tools/run" probe
    folder=$project/build/release-world
    "$@"
    sed -i 's/%s in/%s again in/' "$project/examples/probe.c"
    gives 0 "probe again in $here:" "$project/tools/run" probe
}

moving() {
    mv "$project" "$project moved"
    project+=' moved'
}

garbling() {
    echo nonsense >"$folder/$1"
    touch "$project/meson.build"
}

check "tools/run keeps the caller's folder, flags and status, and builds only that example" runs_the_named_example
check 'tools/run runs flying-sword by default' runs_the_game_by_default
check 'tools/run lists the names when given another' lists_the_names
check "tools/run installs what an add-on's example needs" installs_for_an_addon
check 'tools/run does not run an old program when the build fails' runs_nothing_old
check 'tools/run survives the project being moved' survives moving
check 'tools/run survives a damaged Ninja file' survives garbling build.ninja
check 'tools/run survives a damaged configuration' survives garbling meson-private/coredata.dat

# totals STATUS LAST_LINE MESON_LINE...
totals() {
    local status=0
    miniature
    printf '%s\n' "faults = executable('faults', 'runner/faults.c', dependencies: dependency('criterion'))" \
        "test('sound', faults, args: ['--filter', 'sound/passes'])" "${@:3}" >"$project/tests/meson.build"
    (($# > 2)) || : >"$project/tests/meson.build"
    "$project/tools/test" >output || status=$?
    cat output
    same "$1: $2" "$status: $(tail -n 1 output | sed 's/, [0-9]* skipped$//')"
}

check 'tools/test adds up cases, not programs' totals 0 '4 passed, 0 failed' \
    "test('three', find_program('printf'), args: 'ok 1\nok 2\nok 3\n1..3\n')"
check 'tools/test fails on a crash' totals 1 '1 passed, 1 failed' \
    "test('crash', faults, args: ['--filter', 'fault/crash'])"
check 'tools/test fails on a timeout' totals 1 '1 passed, 1 failed' \
    "test('slow', find_program('sleep'), args: '600', timeout: 1)"
check 'tools/test fails when there is no test' totals 1 '0 passed, 1 failed'

# with_suites NAME:STATUS...: each prints its name and arguments.
with_suites() {
    local suite
    miniature
    for suite; do
        mkdir "$project/tests/${suite%:*}"
        printf '#!/bin/sh\necho suite %s "$@"\nexit %s\n' "${suite%:*}" "${suite#*:}" >"$project/tests/${suite%:*}/suite"
        chmod +x "$project/tests/${suite%:*}/suite"
    done
}

runs_a_suite() {
    with_suites good:0 bad:3
    gives 0 'suite good quickly' "$project/tools/test" --suite good quickly
    gives 3 'suite bad' "$project/tools/test" --suite=bad
    gives 2 '' "$project/tools/test" --suite other
    grep -q 'takes one of: bad good' errors
}

# With no build description, the ordinary tests and the sanitizers fail at once.
runs_every_part() {
    with_suites good:0 bad:3 coverage:0
    rm "$project/meson.build"
    echo 'need() { :; }' >>"$project/tools/lib/setup.sh"
    ! "$project/tools/test" --all >output 2>errors || fail 'it passed'
    same 'suite bad,suite good,' "$(grep '^suite' output | tr '\n' ,)"
    same 'gcc,address,thread,bad,' "$(awk '/^  tools.test/ { printf "%s,", $NF }' errors)"
}

check 'tools/test --suite runs a suite, and names them all for a wrong name' runs_a_suite
check 'tools/test --all goes on after a failure, and names each' runs_every_part

# bare_machine USER_ID PROGRAM...: a PATH with no compiler or build tool, where those programs only say how
# they were called, and fail.
bare_machine() {
    local program
    miniature
    mkdir bin
    for program in bash dirname env grep sort xargs; do
        ln -s "$(command -v "$program")" bin
    done
    printf '#!/bin/sh\necho %s\n' "$1" >bin/id
    chmod +x bin/id
    for program in "${@:2}"; do
        printf '#!/bin/sh\necho %s "$@"\nexit 1\n' "$program" >"bin/$program"
        chmod +x "bin/$program"
    done
    gives 1 '' env PATH="$here/bin" "$project/tools/run" probe
}

wanted='meson ninja-build pkg-config gcc'

installs_as_root() {
    bare_machine 0 apt-get sudo
    same "run: installing with apt-get: libc6-dev $wanted" "$(head -n 1 errors)"
    grep -q "^apt-get .* install .* libc6-dev $wanted\$" errors
    same "run: could not install: libc6-dev $wanted" "$(tail -n 1 errors)"
}

installs_through_sudo() {
    bare_machine 1000 apt-get sudo
    grep -q "^sudo .*apt-get .* install .* $wanted\$" errors
}

asks_for_root() {
    bare_machine 1000 apt-get
    same "run: please run this as root: apt-get install libc6-dev $wanted" "$(<errors)"
}

names_the_packages() {
    bare_machine 0
    same "run: please install these, named here as on Debian: $wanted" "$(<errors)"
}

check 'the tools say what they will install, and stop if that fails' installs_as_root
check 'the tools install through sudo when not root' installs_through_sudo
check 'the tools give the command when there is no sudo' asks_for_root
check 'the tools name the packages where there is no apt-get' names_the_packages
finish
