#!/usr/bin/env bash
# Misusing a macro fails to compile, and the first error says why. Each case makes one change to
# programs/correct.c, which is silent as it stands.
# shellcheck source=tests/project/common.sh
source "$(dirname -- "$0")/common.sh"
correct=$root/tests/project/programs/correct.c

syntax() {
    compile "$1" -fsyntax-only -fopenmp-simd "${public_includes[@]}" "$2"
}

change() {
    local text
    text=$(<"$correct")
    [[ $text == *"$1"* ]] || fail "correct.c has no $1"
    echo "${text/"$1"/"$2"}" >changed.c
}

# refused RIGHT WRONG FIRST_ERROR [COMPILER...]
refused() {
    local compiler first compilers=("${@:4}")
    ((${#compilers[@]} > 0)) || compilers=("${all_compilers[@]}")
    change "$1" "$2"
    for compiler in "${compilers[@]}"; do
        ! syntax "$compiler" changed.c 2>errors || fail "$compiler accepts it"
        first=$(grep -m 1 -o 'error: .*' errors)
        grep -qE "$3" <<<"$first" || fail "$compiler should say $3, but says: $first"
    done
}

# warned RIGHT WRONG WARNING
warned() {
    local compiler
    change "$1" "$2"
    for compiler in "${all_compilers[@]}"; do
        syntax "$compiler" changed.c 2>errors || true
        grep -qE "(warning|error): .*($3)" errors || fail "$compiler does not say: $3"
    done
}

for compiler in "${all_compilers[@]}"; do
    check "the correct program is silent: $compiler" silently syntax "$compiler" "$correct"
done

check 'a wrong option is named' refused 'toggleable' 'togglable' 'unknown option togglable: expected'
check 'a wrong modifier is named' refused 'transient' 'transent' 'modifier_transent'
check 'a wrong term is named' refused '(without, Frozen)' '(not, Frozen)' 'unknown term not: expected'
check 'a wrong parameter is named' refused '(query, Moving' '(querry, Moving' 'unknown parameter querry: expected'
check 'a tag cannot have fields' refused 'toggleable' '(float, x)' 'the tag Frozen cannot have fields'

check "a field's unknown type is named" refused '(int, points' '(Pointz, points' 'Pointz'
check 'a type of several words is refused' refused '(int, points' '(unsigned int, points' 'must be one word'
check "a field's forgotten comma is named" refused '(int, points' '(int points' 'needs a comma'
check 'a component with no field is sent to KEEL_TAG' refused 'Door, (bool, open), (int, key)' Door 'use KEEL_TAG'
check 'a term without its name is named' refused 'Velocity, velocity)' 'Velocity)' 'takes a component and a name'
check 'a filter with a name is named' refused 'without, Frozen' 'without, Frozen, cold' 'one component and no name'
check 'a parameter without its name is named' refused '(world, world)' '(world)' 'needs a name'
check "a term's unknown component is named" refused '(without, Frozen)' '(without, Frozn)' 'type_of_Frozn'
check "a value's unknown field is named" refused 'Position, y, 4' 'Position, z, 4' "'z'"
check "an existing struct's fields must match" refused '(float, mass)' '(int, mass)' 'field mass has another type'
check 'getting into another type is refused' refused 'Position, &position)' 'Position, &velocity)' 'Velocity'
check 'setting from another type is refused' refused 'Velocity, &velocity)' 'Velocity, &position)' 'Position'
check 'getting a field into another type is refused' refused 'x, &position.x)' 'x, &entity)' 'keel_entity'
check 'a column that the query lacks is refused' refused 'batch.position.x' 'batch.body.x' "no member named 'body'"

check 'an array in C style is refused' refused '(int, points)' '(int, points[3])' 'points|Score'
check 'another handle in place of the world is refused' refused '(world, world)' '(game, world)' 'keel_game'
check 'a component in place of a query is refused' refused '(query, Moving' '(query, Position' 'keel_type'
check 'a query in place of a component is refused' refused '(lookup_write, Velocity' '(lookup_write, Heavy' 'keel_query_type'
check 'a world that is only read cannot be changed' refused '(world, world)' '(world_read, world)' 'const keel_world'

check 'a pointer in place of fields is refused' refused 'keel_set_from(world, entity, Door' \
    'keel_set(world, entity, Door' 'Door ?\*|or_use_the_from_macro'
check 'so it is where the first field is an integer' refused 'keel_set_from(world, entity, Lock' \
    'keel_set(world, entity, Lock' 'Lock ?\*|or_use_the_from_macro'
check 'types in place of values are refused' refused 'KEEL_VALUE(Position, 1)' \
    'KEEL_VALUE(Position, 1), KEEL_TYPE(Frozen), KEEL_TYPE(Door)' 'KEEL_VALUE_or_KEEL_DEFAULT|keel_value|keel_m_first'
check 'a C++ component must be trivially copyable' refused '    float mass;' \
    '    float mass; struct Own { ~Own() {} } own;' 'not trivially copyable' g++ clang++

# items FORMAT: 33 of them, numbered.
items() {
    # shellcheck disable=SC2046,SC2059 # a word for each number
    printf "$1" $(seq 33)
}
check '33 fields are too many' refused ', (int, points)' "$(items ', (int, f%d)')" 'too many items'
check '66 enumerators are too many' refused ', CALM' "$(items ', A%d')$(items ', B%d')" 'too many items'
check '33 terms are too many' refused ', (write, Body, body)' "$(items ', (read, Body, b%d)')" 'too many items'
check '33 parameters are too many' refused ', (world, world)' "$(items ', (world, w%d)')" 'too many items'
check '33 edits are too many' refused ', KEEL_WITHOUT(Frozen)' "$(items ', KEEL_VALUE(Body, %d)')" 'up_to_32_edits'

fast_math_warns() {
    local include=(gcc -fsyntax-only -ffast-math "${public_includes[@]}" -include keel/game.h -x c /dev/null)
    "${include[@]}" 2>&1 | grep 'warning: .*breaks replays'
    silently "${include[@]}" -DKEEL_ALLOW_FAST_MATH
}
check '-ffast-math warns, unless it is allowed' fast_math_warns

constant='read-only|const-qualified'
check 'a read term cannot be written' refused '(write, Position,' '(read, Position,' "$constant"
check 'a read term of whole structs cannot be written' refused '(write, Body,' '(read, Body,' "$constant"
check 'a read state cannot be written' refused '(write, Score,' '(read, Score,' "$constant"
check 'a resource cannot be written' refused '(write, Score,' '(resource, Score,' "$constant"
check 'a shared service cannot be written' refused '(service_write,' '(service,' "$constant"
check 'a read lookup cannot be written' refused '(lookup_write,' '(lookup,' 'const keel_lookup'

check "the user's own omitted fields still warn" warned 'velocity = {1, 2}' 'velocity = {1}' 'missing'
check 'a value with too many fields warns' warned 'Position, 3, 4' 'Position, 3, 4, 5' 'excess|too many'

every_macro_is_tried() {
    local macro
    grep -rhoE '^#define (keel|KEEL)_[A-Za-z0-9_]+\(' "$root"/{world,scheduler,game,game/addons/*}/include |
        sed -E -e 's/^#define //' -e 's/^KEEL_(M_TERM|M_OPTION|PARAMETER)_([a-z_]+)\(/\2[,(]/' -e 's/\($/[(]/' |
        grep -viE '^keel_(m_|field_modifier_)' >macros
    [[ -s macros ]]
    while read -r macro; do
        grep -qE "\b$macro" "$root"/tests/compatibility/programs/*_macros.c || echo "${macro%%\[*}"
    done <macros >untried
    [[ ! -s untried ]] || fail "use these in one of tests/compatibility/programs/*_macros.c: $(xargs <untried)"
}

check 'the compatibility programs use every public macro and keyword' every_macro_is_tried
finish
