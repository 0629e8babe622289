#include "model.h"

#include <criterion/criterion.h>
#include <string.h>

model now;
hearing predicted;
size_t predicted_cycles;
uint64_t predicted_skips;

static bool doomed[MOST_ACTORS];

static ends *ends_of(int actor, relation relation)
{
    return &now.actors[actor].ends[relation];
}

void model_record(line line)
{
    cr_assert_lt(now.pending_count, MOST_LINES);
    now.pending[now.pending_count++] = line;
}

static void hear(keel_notice_kind kind, int subject, int actor)
{
    if (predicted.count < MOST_HEARD)
        predicted.items[predicted.count] = (heard){kind, subject, now.actors[actor].handle};
    predicted.count++;
    if (kind == KEEL_NOTICE_ADDED && subject == LINK + FOLLOWS)
        model_record((line){.verb = SET, .actor = actor, .points = -1});
}

/* The list's length if it is not there. */
static int place_of(const ends *list, int actor)
{
    int place = 0;
    while (place < list->count && list->sources[place] != actor)
        place++;
    return place;
}

static void take_out(ends *list, int actor)
{
    int place = place_of(list, actor);
    memmove(list->sources + place, list->sources + place + 1, (size_t)(--list->count - place));
}

static void put_in(ends *list, int actor, int before)
{
    int place = place_of(list, before);
    memmove(list->sources + place + 1, list->sources + place, (size_t)(list->count++ - place));
    list->sources[place] = (uint8_t)actor;
}

static void leave(int actor, relation relation, int target)
{
    ends *list = ends_of(target, relation);
    take_out(list, actor);
    hear(KEEL_NOTICE_SET, LIST + (int)relation, target);
    if (!list->count && !doomed[target]) {
        hear(KEEL_NOTICE_REMOVING, LIST + (int)relation, target);
        list->has_list = false;
    }
}

static void reorder(ends *list, line line)
{
    const ends old = *list;
    if (line.before == line.actor)
        return;
    take_out(list, line.actor);
    put_in(list, line.actor, line.before);
    if (memcmp(old.sources, list->sources, (size_t)old.count) != 0)
        hear(KEEL_NOTICE_SET, LIST + (int)line.relation, line.target);
}

static void relink(line line)
{
    int old = ends_of(line.actor, line.relation)->target;
    ends *list = ends_of(line.target, line.relation);
    ends_of(line.actor, line.relation)->target = line.target;
    if (line.target && line.target == old) {
        reorder(list, line);
        return;
    }
    if (line.target) {
        if (!list->has_list)
            hear(KEEL_NOTICE_ADDED, LIST + (int)line.relation, line.target);
        hear(old ? KEEL_NOTICE_SET : KEEL_NOTICE_ADDED, LINK + (int)line.relation, line.actor);
        if (list->has_list)
            hear(KEEL_NOTICE_SET, LIST + (int)line.relation, line.target);
        list->has_list = true;
        put_in(list, line.actor, line.before);
    } else if (old) {
        hear(KEEL_NOTICE_REMOVING, LINK + (int)line.relation, line.actor);
    }
    if (old)
        leave(line.actor, line.relation, old);
}

static bool makes_cycle(line line)
{
    int above = line.relation == PARENT ? line.target : 0;
    while (above && above != line.actor)
        above = ends_of(above, PARENT)->target;
    return above;
}

static void doom(int actor, int *order, int *count)
{
    if (doomed[actor])
        return;
    doomed[actor] = true;
    for (relation relation = PARENT; relation < RELATIONS; relation++)
        for (int place = 0; relation != FOLLOWS && place < ends_of(actor, relation)->count; place++)
            doom(ends_of(actor, relation)->sources[place], order, count);
    order[(*count)++] = actor;
}

static void bury(int dying)
{
    static const int by_name[] = {LIST + FOLLOWS, LINK + FOLLOWS, HEALTH,       LINK + TIED,
                                  LIST + TIED,    LIST + PARENT,  LINK + PARENT};
    actor *self = &now.actors[dying];
    hear(KEEL_NOTICE_DESPAWNING, ENTITY, dying);
    for (const int *subject = by_name; subject < by_name + ENTITY; subject++)
        if (*subject == HEALTH ? self->has_health
            : *subject < LIST  ? self->ends[*subject].target != 0
                               : self->ends[*subject - LIST].has_list)
            hear(KEEL_NOTICE_REMOVING, *subject, dying);

    for (relation relation = PARENT; relation < RELATIONS; relation++) {
        const ends *own = &self->ends[relation];
        if (own->target)
            leave(dying, relation, own->target);
        while (own->count)
            relink((line){.verb = RELINK, .relation = relation, .actor = own->sources[0]});
    }
    *self = (actor){.handle = self->handle};
}

void model_despawn(const int *actors, int count)
{
    int order[MOST_ACTORS];
    int dying = 0;
    for (int index = 0; index < count; index++)
        doom(actors[index], order, &dying);
    for (int index = 0; index < dying; index++)
        bury(order[index]);
    memset(doomed, 0, sizeof doomed);
}

bool model_allows(line line)
{
    if (line.verb != RELINK)
        return line.verb == SPAWN || now.actors[line.actor].alive;
    return now.actors[line.actor].alive && (!line.target || now.actors[line.target].alive) &&
           (!line.before || (line.target && ends_of(line.before, line.relation)->target == line.target)) &&
           !makes_cycle(line);
}

void model_apply(line line)
{
    actor *self = &now.actors[line.actor];
    if (line.verb == RELINK) {
        relink(line);
    } else if (line.verb == DESPAWN) {
        model_despawn(&line.actor, 1);
    } else if (line.verb == REMOVE) {
        if (self->has_health)
            hear(KEEL_NOTICE_REMOVING, HEALTH, line.actor);
        self->has_health = false;
    } else {
        hear(self->has_health ? KEEL_NOTICE_SET : KEEL_NOTICE_ADDED, HEALTH, line.actor);
        self->alive = self->has_health = true;
        self->points = line.points;
    }
}

static void apply_link(line line)
{
    if (!now.actors[line.actor].alive) {
        predicted_skips++;
        return;
    }
    if (line.target && !now.actors[line.target].alive) {
        line.target = 0;
        if (line.relation != FOLLOWS)
            model_record((struct line){.verb = DESPAWN, .actor = line.actor});
    }
    if (makes_cycle(line))
        predicted_cycles++;
    else
        relink(line);
}

/* Applies the last of an actor's lines from `first` to the next link, and marks them done. Returns whether
 * they despawn it instead. */
static bool apply_merged(line *first, const line *end)
{
    const int actor = first->actor;
    bool exists = first->verb == SPAWN || now.actors[actor].alive;
    line last = *first;
    for (line *next = first; next < end && next->verb != RELINK; next++) {
        if (next->actor != actor)
            continue;
        bool skipped = !exists || (next != first && last.verb == DESPAWN);
        predicted_skips += skipped;
        last = skipped ? last : *next;
        next->actor = 0;
    }
    if (exists && last.verb != DESPAWN) {
        now.actors[actor].alive = true;
        model_apply(last);
    }
    return now.actors[actor].alive && last.verb == DESPAWN;
}

static void apply_group(line *lines, int count)
{
    int last_link = -1;
    for (int index = 0; index < count; index++)
        last_link = lines[index].verb == RELINK ? index : last_link;

    int waiting[MOST_LINES];
    int waiting_count = 0;
    for (int index = 0; index < count; index++) {
        int actor = lines[index].actor;
        if (lines[index].verb == RELINK)
            apply_link(lines[index]);
        else if (actor && apply_merged(&lines[index], lines + count))
            waiting[waiting_count++] = actor;
        for (int next = 0; index >= last_link && next < waiting_count; next++) {
            if (now.actors[waiting[next]].alive)
                model_despawn(&waiting[next], 1);
            else
                predicted_skips++;
        }
        waiting_count = index >= last_link ? 0 : waiting_count;
    }
}

void model_flush(void)
{
    while (now.pending_count) {
        line group[MOST_LINES];
        int count = now.pending_count;
        memcpy(group, now.pending, sizeof group);
        now.pending_count = 0;
        apply_group(group, count);
    }
}
