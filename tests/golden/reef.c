/* The reef's tides and crabs: modes, timers, prefabs, links, transforms, contacts, reactions and assets. */
#include "reef.h"

#include <keel/modules/asset.h>
#include <keel/modules/hierarchy.h>
#include <keel/modules/history.h>
#include <keel/modules/prefab.h>
#include <keel/modules/reaction.h>
#include <keel/modules/relation.h>
#include <keel/modules/spatial.h>
#include <keel/modules/transform.h>

enum {
    CRABS = 12,
    REMEMBERED = 3, /* meals */
    REWIND_EVERY = 25,
    REWIND_TICKS = 3,
};

KEEL_ENUM(Temper, CALM, (CROSS, -7));
KEEL_STRUCT(Meal, (keel_string, name), (keel_entity, fish), (int8_t, taste));
KEEL_LIST(Meals, Meal);

/* Its size, padding and offsets depend on the platform. Its text has bytes that are negative in a signed
 * char. */
KEEL_COMPONENT(Crab, (bool, hungry), (Meals, meals), (int16_t, mood), (void, scratch, pointer),
               (uint8_t, legs, array(3)), (int64_t, born_ns), (char, motto, array(13)), (vec4s, color),
               (Temper, temper), (uint16_t, frame, transient), (keel_asset, song), struct_layout);
KEEL_COMPONENT(Appetite, (int32_t, eaten));
KEEL_TAG(Bubble);
KEEL_RELATION(Holds, Holders);
KEEL_EVENT(Turn, (Tide, tide));
KEEL_STRUCT(Song, (float, pitch));
KEEL_COMMAND(Moult, (keel_entity, crab));

KEEL_QUERY(Crabs, (write, Crab, crab), (write, Place, place), (read, keel_pose3, pose));
KEEL_QUERY(Limbs, (write, keel_transform3, transform));
KEEL_QUERY(Fronds, (write, keel_transform2, transform));

static keel_asset_status load_song(keel_asset_request *request)
{
    static Song song = {0.3f};
    request->data = &song;
    return KEEL_ASSET_READY;
}

KEEL_SYSTEM(settle, (game, game), (world, world), (assets, assets))
{
    const keel_asset song = keel_acquire(assets, Song, "chanson d'été");
    keel_asset_pin(assets, song, 0);
    keel_asset_release(assets, song);

    keel_entity crab = keel_define_prefab(
        game, "crab", KEEL_AT3(0, 0, 0), KEEL_DEFAULT(keel_pose3), KEEL_DEFAULT(Place),
        KEEL_DEFAULT(Appetite),
        KEEL_VALUE(Crab, .hungry = true, .legs = {3, 200, 5}, .motto = "ça pince", .song = song),
        KEEL_VALUE(keel_collider, .radius = 1, .half_size = {{1, 0.5f, 0}}, .layers = CRAB_LAYER,
                   .contacts = FISH_LAYER));
    keel_entity arm = keel_define_child(game, crab, "arm", KEEL_AT3(1.5f, 0.1f, 0));
    keel_define_child(game, arm, "claw", KEEL_AT3(0.7f, 0, 0.3f));
    keel_define_variant(game, "écrevisse", "crab", KEEL_WITH_FIELD(Crab, temper, CROSS));

    keel_entity stem = KEEL_NULL_ENTITY;
    for (int i = 0; i < CRABS; i++) {
        keel_entity frond = keel_spawn(world, KEEL_AT2(0.1f * (float)i, 1.3f));
        keel_set_parent(game, frond, stem);
        stem = frond;
    }
    keel_entity_set_name(world, stem, "algue brûlée");
}

KEEL_SYSTEM(ebb, (timers, timers))
{
    keel_start_timer(timers, .delay_ns = 70 * KEEL_MILLISECOND, .event = KEEL_VALUE(Turn, FLOOD));
}

KEEL_SYSTEM(flood, (timers, timers), (commands, commands), (random, "tide", random), (write, Tally, tally))
{
    const char *kinds[] = {"crab", "écrevisse", "crab"};
    keel_random_shuffle(random, kinds, 3, sizeof kinds[0]);
    for (int i = 0; i < CRABS; i++) {
        const vec3s at = draw_point(random, REEF_RADIUS / 4);
        keel_cmd_instantiate(commands, kinds[i % 3], KEEL_AT3(at.x, at.y, at.z), KEEL_ENDS_WITH(Tide, FLOOD));
    }
    keel_start_timer(timers, .delay_ns = 410 * KEEL_MILLISECOND, .event = KEEL_VALUE(Turn, EBB));
    keel_timer bubbling = keel_start_timer(timers, .interval_ns = 7 * KEEL_MILLISECOND, .repeats = 50);
    keel_cmd_spawn(keel_timer_commands(timers, bubbling), KEEL_DEFAULT(Bubble), KEEL_ENDS_WITH(Tide, FLOOD));
    tally->floods++;
}

KEEL_SYSTEM(turn_tide, (event_reader, Turn, turns), (modes, modes))
{
    KEEL_EVENTS(Turn, turn, turns)
        keel_modes_request(modes, KEEL_TYPE(Tide), turn->tide, false);
}

KEEL_SYSTEM(wave, (batch, Limbs, batch), (time, time))
{
    KEEL_ROWS(i, batch) {
        const float half = (float)time->tick * 0.03f + batch.transform.position[i].x;
        const float sine = keel_sinf(half);
        batch.transform.rotation[i] = (versors){{0.6f * sine, 0.8f * sine, 0, keel_cosf(half)}};
        batch.transform.scale[i].y = 1 + 0.2f * sine;
    }
}

KEEL_SYSTEM(sway, (batch, Fronds, batch), (read, Current, current))
{
    KEEL_ROWS(i, batch)
        batch.transform.rotation[i] += current->flow.x * 0.01f;
}

KEEL_SYSTEM(scuttle, (query, Crabs, crabs), (assets_read, assets), (write, Tally, tally), (time, time))
{
    KEEL_BATCHES(Crabs, batch, crabs) {
        KEEL_ROWS(i, batch) {
            Crab *crab = &batch.crab[i];
            const Song *song = keel_asset_data(assets, Song, crab->song);
            const vec3s at = keel_affine3_apply(batch.pose.current[i], (vec3s){{2, song->pitch, 1}});
            batch.place.x[i] = at.x;
            batch.place.y[i] = at.y;
            batch.place.z[i] = at.z;
            crab->color = (vec4s){{at.z, at.y, at.x, 1}};
            crab->born_ns = crab->born_ns ? crab->born_ns : -time->now_ns;
            crab->scratch = crab;
            crab->frame = (uint16_t)(uintptr_t)crab;
            tally->songs++;
        }
    }
}

static void remember(Crab *crab, keel_entity fish)
{
    if (crab->meals.count == REMEMBERED)
        keel_erase(&crab->meals, Meals, 0, 1);
    keel_push(&crab->meals, Meals, KEEL_STRING("maquereau à l'œil"), fish, -5);
    crab->mood--;
}

/* A crab holds the first fish that it touches, and eats it when it touches another. */
KEEL_SYSTEM(pinch, (event_reader, keel_contact_began, began), (event_reader, keel_contact_ended, ended),
            (query, Crabs, crabs), (links, Holds, holds), (commands, commands), (write, Tally, tally))
{
    tally->partings += (uint32_t)keel_event_count(ended);
    KEEL_BATCHES(Crabs, batch, crabs) {
        KEEL_EVENTS(keel_contact_began, contact, began) {
            KEEL_ROWS(i, batch) {
                if (batch.entities[i] != contact->entity)
                    continue;
                const keel_entity held = keel_links_target(holds, contact->entity);
                if (held) {
                    remember(&batch.crab[i], held);
                    keel_cmd_despawn(commands, held);
                    keel_cmd_set(commands, contact->entity, Appetite, -batch.crab[i].mood);
                }
                keel_cmd_link(commands, contact->entity, Holds, contact->other);
                tally->catches++;
            }
        }
    }
}

KEEL_SYSTEM(digest, (change, change), (commands, commands), (write, Tally, tally))
{
    keel_cmd_custom(commands, Moult, change->entity);
    tally->meals++;
}

/* The claw falls off where it is, which inverts the transforms above it. */
static void moult(keel_game *game, const void *payload)
{
    const keel_links *hierarchy = keel_game_links(game, KEEL_TYPE(keel_parent));
    const keel_entity crab = ((const Moult *)payload)->crab;
    const keel_entity claw = keel_links_find(hierarchy, crab, "arm/claw");
    if (claw)
        keel_game_reparent_in_place(game, claw, crab);
}

KEEL_SYSTEM(mourn, (write, Tally, tally))
{
    tally->deaths++;
}

void install_reef(keel_builder *builder)
{
    keel_add_module(builder, keel_asset_module);
    keel_add_module(builder, keel_history_module);
    keel_add_module(builder, keel_hierarchy_module);
    keel_add_module(builder, keel_prefab_module);
    keel_add_module(builder, keel_transform_module);
    keel_add_resource(builder, keel_history_config, .ticks = REWIND_TICKS + 1);
    keel_add_spatial(builder, .position = KEEL_TYPE(Place));
    keel_add_relation(builder, Holds);
    keel_add_loader(builder, Song, load_song);
    keel_add_command(builder, Moult, moult);
    keel_register_component(builder, Bubble);
    keel_add_input(builder, Current);
    keel_add_state(builder, Tally);

    keel_add_mode(builder, Tide, EBB);
    keel_add_system(builder, KEEL_STARTUP, settle);
    keel_add_system(builder, KEEL_ON_ENTER(Tide, EBB), ebb);
    keel_add_system(builder, KEEL_ON_ENTER(Tide, FLOOD), flood);
    keel_add_system(builder, KEEL_UPDATE, turn_tide);
    keel_add_system(builder, KEEL_UPDATE, wave);
    keel_add_system(builder, KEEL_UPDATE, sway);
    keel_add_system(builder, KEEL_UPDATE, scuttle);
    keel_add_system(builder, KEEL_UPDATE, pinch);
    keel_add_reactive(builder, KEEL_UPDATE, digest, KEEL_TYPE(Appetite), KEEL_CHANGED);
    keel_add_observer(builder, mourn, KEEL_TYPE(Place), KEEL_NOTICE_DESPAWNING);
    keel_add_module(builder, fish_module);
}

static void set_current(keel_game *game)
{
    const float phase = (float)keel_game_tick(game) / 9;
    keel_set_input(game, Current, {{3 * keel_sinf(phase), 0.5f, 2 * keel_cosf(phase)}});
}

/* Now and then it winds the game back and plays on to the present, which a replay does not. */
void stir_reef(keel_game *game)
{
    const uint64_t present = keel_game_tick(game);
    if (present > 0 && present % REWIND_EVERY == 0 && keel_history_seek(game, present - REWIND_TICKS)) {
        for (int tick = 0; tick < REWIND_TICKS; tick++) {
            set_current(game);
            keel_game_update(game);
        }
    }
    set_current(game);
}

bool reef_is_fulfilled(const keel_game *game)
{
    const Tally *tally = keel_state(game, Tally);
    return tally->floods > 1 && tally->catches && tally->partings && tally->deaths && tally->meals &&
           tally->songs && tally->sightings && tally->hatchings;
}
