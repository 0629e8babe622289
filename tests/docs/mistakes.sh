#!/usr/bin/env bash
# GCC says what the first table of docs/mistakes.md quotes: mistakes.sh GCC...
# shellcheck source=tests/project/common.sh
source "$(dirname -- "$0")/../project/common.sh"

read -ra flags <<<"$(pkg-config --cflags cglm)"
"$@" -std=c11 -Werror=int-conversion -fsyntax-only "${public_includes[@]}" "${flags[@]}" -x c - 2>&1 <<'END' | tr -d "'" >"$scratch/errors"
#include <keel/game.h>
KEEL_COMPONENT(Position, (float, x));
KEEL_COMPONENT(Door, (bool, open));
KEEL_TAG(Frozen);
KEEL_STATE(Score, (int, points));
KEEL_QUERY(Placed, (read, Position, position));
KEEL_SYSTEM(move, (time, time)) {}

void a(keel_world *world) { keel_add(world, 1, Misspelt); }
void b(keel_builder *builder) { keel_add_system(builder, KEEL_UPDATE, misspelt); }
void c(keel_world *world) { keel_spawn(world, KEEL_VALUE(Frozen, 1)); }
void d(keel_world *world, Door value) { keel_set(world, 1, Door, &value); }
void e(keel_game *game) { keel_despawn(game, 1); }
float f(Placed batch) { return batch.position[0].x; }
void g(Placed batch) { batch.position.x[0] = 1; }
void h(keel_builder *builder) { keel_add_system(builder, KEEL_UPDATE, move, .after = steer); }
KEEL_QUERY(Scored, (read, Score, score));
KEEL_COMPONENT(Size, (float, x, y));
void i(keel_world *world) { keel_spawn(world, KEEL_TYPE(Frozen)); }
void j(keel_world *world) { keel_spawn(world, Position); }
void k(keel_builder *builder) { keel_add_module(builder, &keel_core_module); }
KEEL_COMPONENT(Label, (char, text, array(8)));
void l(keel_world *world, const char *text) { keel_set_field(world, 1, Label, text, text); }
KEEL_QUERY(Counted, (read, Position, count));
KEEL_COMPONENT(Title, (char *, text));
END

quotes=()
# shellcheck disable=SC2016 # the backticks are the page's
while IFS= read -r quote; do
    quotes+=("$quote")
done < <(sed -n '/^| It says/,/^$/p' "$root/docs/mistakes.md" | tail -n +3 |
    sed -n 's/^| \([^|]*\) |.*/\1/p' | sed -e 's/`//g' -e 's/\*/[*]/g' -e 's/…/.*/g')
check 'the table is found' test "${#quotes[@]}" -gt 0
for quote in "${quotes[@]}"; do
    check "GCC says: $quote" grep -q "error: .*$quote" "$scratch/errors"
done
finish
