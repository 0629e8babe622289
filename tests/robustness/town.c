#include "town.h"

#include <keel/modules/object_pool.h>
#include <keel/modules/reaction.h>
#include <keel/modules/replay.h>
#include <keel/modules/sync_test.h>

#include <stdlib.h>
#include <string.h>

#define TOWN_SIZE 8.0f

KEEL_RESOURCE(town_plan);

const keel_type *const town_components[TOWN_COMPONENT_COUNT] = {
    KEEL_TYPE(Place), KEEL_TYPE(Pace),        KEEL_TYPE(Age),           KEEL_TYPE(Health),
    KEEL_TYPE(Sight), KEEL_TYPE(Diary),       KEEL_TYPE(Deed),          KEEL_TYPE(North),
    KEEL_TYPE(East),  KEEL_TYPE(keel_hidden), KEEL_TYPE(keel_collider), KEEL_TYPE(keel_transform2),
};

/* ---- A component with every hook ---- */

atomic_long live_deeds;

Deed new_deed(uint8_t plot)
{
    Deed deed = {malloc(1)};
    if (!deed.plot)
        abort();
    *deed.plot = plot;
    live_deeds++;
    return deed;
}

static uint64_t hash_deed(const void *value, void *context)
{
    (void)context;
    const Deed *deed = value;
    return deed->plot ? *deed->plot : 0;
}

static bool copy_deed(void *to, const void *from, void *context)
{
    *(Deed *)to = new_deed((uint8_t)hash_deed(from, context));
    return true;
}

static void destroy_deed(void *value, void *context)
{
    (void)context;
    Deed *deed = value;
    live_deeds -= deed->plot != NULL;
    free(deed->plot);
}

static size_t save_deed(const void *value, void *bytes, size_t capacity, void *context)
{
    if (capacity)
        *(uint8_t *)bytes = (uint8_t)hash_deed(value, context);
    return 1;
}

static bool load_deed(void *value, const void *bytes, size_t size, void *context)
{
    (void)context;
    if (size == 1)
        *(Deed *)value = new_deed(*(const uint8_t *)bytes);
    return size == 1;
}

const keel_hooks deed_hooks = {copy_deed, destroy_deed, hash_deed, save_deed, load_deed, NULL};

/* ---- Citizens ---- */

KEEL_QUERY(Walking, (write, Place, place), (read, Pace, pace));
KEEL_QUERY(Ageing, (write, Age, age));
KEEL_QUERY(Healing, (write, Health, health));
KEEL_QUERY(Looking, (read, Place, place), (write, Sight, sight));
KEEL_QUERY(Turning, (write, keel_transform2, transform));

static void jostle(const town_plan *plan, const char *system)
{
    if (plan->jostle)
        plan->jostle(system, plan->context);
}

/* Districts make tables, so that even a few citizens come in several batches. */
static keel_entity bear(keel_commands *commands, const town_plan *plan, keel_random *random, Age age)
{
    keel_entity child = keel_cmd_spawn(
        commands, KEEL_VALUE_FROM(Age, &age), KEEL_DEFAULT(Health), KEEL_VALUE(Sight, .label = "eyes"),
        KEEL_VALUE(Place, keel_random_range(random, 0, TOWN_SIZE), age.district),
        KEEL_VALUE(Pace, keel_random_range(random, -4, 4), 1),
        KEEL_VALUE(keel_collider, .radius = 1, .contacts = 1));
    if (!child)
        return child;
    if (age.district & 1)
        keel_cmd_add(commands, child, North);
    if (age.district & 2)
        keel_cmd_add(commands, child, East);
    if (plan->owning && age.district & 1) {
        keel_cmd_set(commands, child, Diary, KEEL_STRING("days"),
                     KEEL_ITEMS(Entries, {KEEL_STRING("born"), child}));
        keel_cmd_add(commands, child, Deed);
    }
    return child;
}

KEEL_SYSTEM(walk, (batch, Walking, batch), (read, Wind, wind), (time, time), (resource, town_plan, plan))
{
    jostle(plan, "walk");
    KEEL_ROWS(i, batch) {
        batch.place.x[i] += (batch.pace[i].x + (float)wind->push) * time->step_seconds;
        batch.place.y[i] += (batch.pace[i].y + wind->gust[1]) * time->step_seconds;
    }
}

KEEL_SYSTEM(grow_old, (batch, Ageing, batch), (commands, commands), (event_writer, Birth, births),
            (entity_random, "births", chance), (resource, town_plan, plan))
{
    jostle(plan, "grow_old");
    KEEL_ROWS(i, batch) {
        keel_entity citizen = batch.entities[i];
        uint16_t ticks = ++batch.age.ticks[i];
        if (ticks == LIFESPAN / 3 || ticks == LIFESPAN / 2)
            keel_cmd_enable(commands, citizen, Health, ticks == LIFESPAN / 2);
        if (ticks < LIFESPAN)
            continue;
        keel_cmd_despawn(commands, citizen);
        keel_random random =
            plan->regular ? keel_random_from_seed(batch.age.district[i]) : keel_random_for(chance, citizen);
        if (batch.age.district[i] != UINT8_MAX)
            keel_send(births, Birth, bear(commands, plan, &random, (Age){0, batch.age.district[i]}));
    }
}

KEEL_SYSTEM(heal, (batch, Healing, batch), (resource, town_plan, plan))
{
    jostle(plan, "heal");
    KEEL_ROWS(i, batch)
        batch.health.points[i] += batch.health.well[i];
}

KEEL_SYSTEM(look, (batch, Looking, batch), (spatial, spatial), (object_pool, Song, scratch),
            (resource, town_plan, plan))
{
    jostle(plan, "look");
    Song *song = keel_take_object(scratch, Song);
    KEEL_ROWS(i, batch) {
        keel_spatial_hit hit = {0};
        keel_nearest(spatial, &hit, 1, .point = {{batch.place.x[i], batch.place.y[i]}},
                     .ignore = batch.entities[i]);
        batch.sight.nearest[i] = hit.entity;
    }
    keel_object_pool_put(scratch, song);
}

KEEL_SYSTEM(turn, (batch, Turning, batch), (resource, town_plan, plan))
{
    jostle(plan, "turn");
    KEEL_ROWS(i, batch)
        batch.transform.rotation[i] += 0.25f;
}

KEEL_SYSTEM(welcome, (event_reader, Birth, births), (commands, commands), (write, Census, census),
            (random, "gifts", random), (timers, timers), (resource, town_plan, plan))
{
    jostle(plan, "welcome");
    KEEL_EVENTS(Birth, birth, births) {
        if (census->youngest && birth->child) {
            keel_cmd_link(commands, birth->child, Follows, census->youngest);
            keel_cmd_custom(commands, Gift, birth->child, (uint32_t)keel_random_below(random, 100));
        }
        keel_start_timer(timers, .delay_ns = 30 * KEEL_MILLISECOND, .event = KEEL_VALUE(Bell, 1));
        census->youngest = birth->child;
        census->births++;
    }
}

/* It runs before the writers, so that events wait for it between ticks. */
KEEL_SYSTEM(listen, (event_reader, Bell, bells), (event_reader, keel_contact_began, contacts),
            (event_reader, Birth, births), (local, uint64_t, heard), (write, Census, census),
            (resource, town_plan, plan))
{
    jostle(plan, "listen");
    KEEL_EVENTS(Bell, bell, bells)
        census->bells += bell->strokes;
    census->contacts += keel_event_count(contacts);
    *heard += keel_event_count(births);
}

static void give(keel_game *game, const void *payload)
{
    const Gift *gift = payload;
    keel_world *world = keel_game_world(game);
    if (keel_alive(world, gift->to) && keel_set_field(world, gift->to, Health, points, gift->points))
        keel_edit_state(game, Census)->gifts++;
}

KEEL_SYSTEM(mourn, (notice, notice), (write, Census, census))
{
    census->deaths++;
}

KEEL_SYSTEM(cheer, (change, change), (write, Census, census))
{
    census->recoveries += keel_index(change->entity);
}

/* ---- Day and night ---- */

KEEL_SYSTEM(keep_hours, (time, time), (modes, modes))
{
    if (time->tick % (LIFESPAN / 2) == 0)
        keel_modes_request(modes, KEEL_TYPE(Light), time->tick % LIFESPAN ? NIGHT : DAY, false);
}

KEEL_SYSTEM(light_lamps, (commands, commands), (assets, assets), (write, Census, census),
            (resource, town_plan, plan))
{
    census->nights++;
    keel_cmd_spawn(commands, KEEL_ENDS_WITH(Light, NIGHT), KEEL_AT3(1, 2, 3));
    keel_asset song = plan->owning ? keel_acquire(assets, Song, "lullaby") : 0;
    if (song) {
        keel_asset_pin(assets, song, 2);
        keel_asset_release(assets, song);
    }
}

KEEL_SYSTEM(put_out_lamps, (assets, assets))
{
    keel_assets_unpin(assets, 2);
}

static keel_asset_status load_song(keel_asset_request *request)
{
    Song *song = keel_allocator_allocate(request->allocator, sizeof(Song), _Alignof(Song));
    if (!song)
        return keel_asset_fail(request->assets, request->asset, KEEL_ERROR_MEMORY, "out of memory");
    song->notes = (uint32_t)strlen(request->key);
    request->data = song;
    return KEEL_ASSET_READY;
}

static void unload_song(const keel_asset_request *request)
{
    keel_allocator_release(request->allocator, request->data, sizeof(Song), _Alignof(Song));
}

KEEL_SYSTEM(draw, (event_reader, Birth, births), (confirmed_reader, Bell, bells), (watch, Health, watch),
            (local, uint64_t, drawn))
{
    keel_changes changes = {0};
    keel_watch_poll(watch, &changes);
    *drawn += keel_event_count(births) + keel_event_count(bells) + changes.changed_count;
}

/* ---- Founding ---- */

static void send_carts(keel_game *game, const town_plan *plan)
{
    keel_entity cart = keel_define_prefab(game, "cart", KEEL_AT2(1, 1), KEEL_VALUE(Age, 0, UINT8_MAX));
    if (!cart || !keel_define_child(game, cart, plan->owning ? "wheel" : NULL, KEEL_AT2(0, -1)))
        return;
    keel_timers *timers = keel_game_timers(game);
    keel_timer timer =
        keel_start_timer(timers, .interval_ns = keel_time_of_tick(keel_game_time(game), LIFESPAN / 2),
                         .event = KEEL_VALUE(Bell, 3));
    keel_commands *list = timer ? keel_timer_commands(timers, timer) : NULL;
    if (list)
        keel_cmd_instantiate(list, "cart", KEEL_WITH_FIELD(Age, ticks, LIFESPAN / 2));
}

KEEL_SYSTEM(found, (game, game), (resource, town_plan, plan))
{
    send_carts(game, plan);
    keel_random random = keel_random_from_seed(1);
    for (uint32_t index = 0; index < plan->population; index++)
        bear(keel_game_commands(game), plan, &random, (Age){(uint16_t)(index * 5 % LIFESPAN), index % 4});
}

static void add_modules(keel_builder *builder, const town_plan *plan)
{
    keel_add_resource(builder, keel_time_config, .ticks_per_second = plan->ticks_per_second);
    keel_add_module(builder, keel_core_module);
    keel_add_module(builder, keel_prefab_module);
    keel_add_module(builder, keel_transform_module);
    keel_add_module(builder, keel_asset_module);
    keel_add_module(builder, keel_replay_module);
    keel_add_relation(builder, Follows);
    keel_add_mode(builder, Light, DAY);
    keel_add_spatial(builder, .position = KEEL_TYPE(Place));
    keel_add_object_pool(builder, Song);
    keel_add_loader(builder, Song, load_song, unload_song);
    if (plan->sync_test)
        keel_add_module(builder, keel_sync_test_module);
    if (plan->history) {
        keel_add_resource(builder, keel_history_config, .ticks = plan->history, .predicts = plan->predicts);
        keel_add_module(builder, keel_history_module);
    }
}

static void add_systems(keel_builder *builder)
{
    keel_add_system(builder, KEEL_STARTUP, found);
    keel_add_system(builder, KEEL_UPDATE, listen);
    keel_add_system(builder, KEEL_UPDATE, walk);
    keel_add_system(builder, KEEL_UPDATE, grow_old);
    keel_add_system(builder, KEEL_UPDATE, heal, .sets = KEEL_IN_MODE(Light, DAY));
    keel_add_system(builder, KEEL_UPDATE, look);
    keel_add_system(builder, KEEL_UPDATE, turn);
    keel_add_system(builder, KEEL_UPDATE, welcome);
    keel_add_system(builder, KEEL_UPDATE, keep_hours);
    keel_add_reactive(builder, KEEL_UPDATE_LAST, cheer, KEEL_TYPE(Health));
    keel_add_observer(builder, mourn, KEEL_TYPE(Age), KEEL_NOTICE_DESPAWNING);
    keel_add_system(builder, KEEL_ON_ENTER(Light, NIGHT), light_lamps);
    keel_add_system(builder, KEEL_ON_EXIT(Light, NIGHT), put_out_lamps);
    keel_add_system(builder, KEEL_RENDER, draw);
}

keel_game *open_town(keel_game_desc desc, town_plan plan)
{
    keel_builder *builder = keel_builder_create(&desc);
    if (!builder)
        return NULL;
    keel_builder_add_resource(builder, KEEL_TYPE(town_plan), &plan);
    add_modules(builder, &plan);
    for (size_t index = 0; index < TOWN_COMPONENT_COUNT; index++)
        keel_builder_register(builder, town_components[index]);
    keel_add_input(builder, Wind);
    keel_add_state(builder, Census);
    keel_add_event(builder, Bell, .capacity = 16);
    keel_add_command(builder, Gift, give);
    add_systems(builder);

    keel_game *game = keel_builder_finish(builder);
    if (!game || keel_game_start(game))
        return game;
    keel_game_destroy(game);
    return NULL;
}

bool play_town(keel_game *game, uint32_t ticks)
{
    while (ticks > 0 && keel_set_input(game, Wind, (int8_t)(keel_game_tick(game) % 3), {0, 0.5f}) &&
           keel_game_update(game) && keel_game_render(game))
        ticks--;
    return ticks == 0;
}
