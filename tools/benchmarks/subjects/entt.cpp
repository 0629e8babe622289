/* EnTT's entries. Loops are entered both as views and as owning groups, and work on single entities goes
 * straight to a storage, which spares it the registry's look-up by type. */
#include "../subject.h"

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include <cstring>
#include <vector>

namespace
{

struct Tag {
};

/* An archive for snapshots, over memory that is already large enough. */
struct Writer {
    std::byte *cursor;

    template <class T> void operator()(const T &value)
    {
        std::memcpy(cursor, &value, sizeof value);
        cursor += sizeof value;
    }
};

struct Reader {
    const std::byte *cursor;

    template <class T> void operator()(T &value)
    {
        std::memcpy(&value, cursor, sizeof value);
        cursor += sizeof value;
    }
};

/* Destroying an entity visits every storage, so none is made before a job needs it. */
struct Trial {
    const bench_scene *scene;
    entt::registry registry;
    std::vector<entt::entity> handles;
    std::vector<entt::entity> shuffled;
    std::vector<std::byte> saved;
};

Trial &open(bench_trial *trial)
{
    return *reinterpret_cast<Trial *>(trial);
}

template <void (*function)(Trial &)> void step(bench_trial *trial)
{
    function(open(trial));
}

/* Calls `visit` with the bit and the value of each component. */
template <class Entity, class Visit> void each_component(Entity &entity, Visit visit)
{
    visit(HAS_POS, entity.pos);
    visit(HAS_VEL, entity.vel);
    visit(HAS_AGE, entity.age);
    visit(HAS_HEALTH, entity.health);
    visit(HAS_DAMAGE, entity.damage);
    visit(HAS_SPRITE, entity.sprite);
}

entt::entity spawn_entity(entt::registry &registry, const bench_entity &entity)
{
    entt::entity handle = registry.create();
    each_component(entity, [&]<class T>(uint32_t bit, const T &value) {
        if (entity.has & bit)
            registry.emplace<T>(handle, value);
    });
    for (entt::id_type tag = 0; tag < TAG_COUNT; tag++)
        if (entity.tags & (1U << tag))
            registry.storage<Tag>(tag).emplace(handle);
    return handle;
}

void shuffle_handles(Trial &trial)
{
    for (size_t i = 0; i < trial.handles.size(); i++)
        trial.shuffled[i] = trial.handles[trial.scene->order[i]];
}

bench_trial *create(const bench_scene *scene)
{
    auto *trial = new Trial{scene, {}, {}, std::vector<entt::entity>(scene->count), {}};
    for (size_t index = 0; index < scene->count; index++)
        trial->handles.push_back(spawn_entity(trial->registry, scene->entities[index]));
    shuffle_handles(*trial);
    return reinterpret_cast<bench_trial *>(trial);
}

size_t count_entities(bench_trial *trial)
{
    return open(trial).registry.storage<entt::entity>().free_list();
}

void read_entity(bench_trial *trial, size_t index, bench_entity *entity)
{
    const entt::registry &registry = open(trial).registry;
    entt::entity handle = open(trial).handles[index];
    if (!registry.valid(handle))
        return;
    each_component(*entity, [&]<class T>(uint32_t bit, T &value) {
        if (const T *found = registry.try_get<T>(handle)) {
            entity->has |= bit;
            value = *found;
        }
    });
    for (entt::id_type tag = 0; tag < TAG_COUNT; tag++)
        if (const auto *tagged = registry.storage<Tag>(tag); tagged && tagged->contains(handle))
            entity->tags |= 1U << tag;
}

void destroy(bench_trial *trial)
{
    delete &open(trial);
}

constexpr auto gravity = [](Vel &vel) { vel.y = fallen(vel.y); };
constexpr auto move = [](Pos &pos, const Vel &vel) { move_one(&pos, &vel); };
constexpr auto bounce = [](Pos &pos, Vel &vel) { bounce_one(&pos, &vel); };
constexpr auto age = [](Age &age) { age_one(&age); };
constexpr auto hurt = [](Health &health, const Damage &damage) {
    health.hp = wounded(health.hp, damage.attack, damage.defence);
};
constexpr auto revive = [](Health &health) { health.hp = revived(health.hp, health.max); };
constexpr auto glyph = [](Sprite &sprite, const Health &health, const Pos &pos) {
    sprite.glyph = glyph_for(health.hp, health.max, pos.y);
};

void move_view(Trial &trial)
{
    trial.registry.view<Pos, const Vel>().each(move);
}

void move_group(Trial &trial)
{
    trial.registry.group<Pos, Vel>().each(move);
}

/* EnTT leaves running systems to its user, so these are plain calls. */
void frame_views(Trial &trial)
{
    entt::registry &registry = trial.registry;
    registry.view<Vel>().each(gravity);
    registry.view<Pos, const Vel>().each(move);
    registry.view<Pos, Vel>().each(bounce);
    registry.view<Age>().each(age);
    registry.view<Health, const Damage>().each(hurt);
    registry.view<Health>().each(revive);
    registry.view<Sprite, const Health, const Pos>().each(glyph);
}

/* A component can have one owner, so the group that has all of the fighters' components serves two
 * systems. */
void frame_groups(Trial &trial)
{
    entt::registry &registry = trial.registry;
    auto movers = registry.group<Pos, Vel>();
    auto fighters = registry.group<Health, Damage, Sprite>();
    const auto &positions = registry.storage<Pos>();

    registry.view<Vel>().each(gravity);
    movers.each(move);
    movers.each(bounce);
    registry.view<Age>().each(age);
    fighters.each([](Health &health, const Damage &damage, const Sprite &) { hurt(health, damage); });
    registry.view<Health>().each(revive);
    fighters.each([&](entt::entity handle, const Health &health, const Damage &, Sprite &sprite) {
        glyph(sprite, health, positions.get(handle));
    });
}

void spawn_each(Trial &trial)
{
    auto &positions = trial.registry.storage<Pos>();
    auto &velocities = trial.registry.storage<Vel>();
    for (size_t i = 0; i < trial.scene->count; i++) {
        entt::entity handle = trial.registry.create();
        positions.emplace(handle, trial.scene->positions[i]);
        velocities.emplace(handle, trial.scene->velocities[i]);
        trial.handles[i] = handle;
    }
}

void despawn_each(Trial &trial)
{
    for (entt::entity handle : trial.shuffled)
        trial.registry.destroy(handle);
}

void empty(Trial &trial)
{
    shuffle_handles(trial);
    despawn_each(trial);
}

void refill(Trial &trial)
{
    if (trial.registry.storage<Pos>().empty())
        spawn_each(trial);
    shuffle_handles(trial);
}

void spawn_all(Trial &trial)
{
    const auto first = trial.handles.begin();
    const auto last = trial.handles.end();
    trial.registry.create(first, last);
    trial.registry.insert<Pos>(first, last, trial.scene->positions);
    trial.registry.insert<Vel>(first, last, trial.scene->velocities);
}

void despawn_view(Trial &trial)
{
    auto movers = trial.registry.view<Pos, Vel>();
    trial.registry.destroy(movers.begin(), movers.end());
}

void despawn_group(Trial &trial)
{
    auto movers = trial.registry.group<Pos, Vel>();
    trial.registry.destroy(movers.begin(), movers.end());
}

void refill_at_once(Trial &trial)
{
    if (trial.registry.storage<Pos>().empty())
        spawn_all(trial);
}

void get_each(Trial &trial)
{
    const auto &positions = trial.registry.storage<Pos>();
    Pos *fetched = trial.scene->fetched;
    for (entt::entity handle : trial.shuffled)
        *fetched++ = positions.get(handle);
}

void add_each(Trial &trial)
{
    auto &healths = trial.registry.storage<Health>();
    for (entt::entity handle : trial.shuffled)
        healths.emplace(handle, full_health);
}

void remove_each(Trial &trial)
{
    auto &healths = trial.registry.storage<Health>();
    for (entt::entity handle : trial.shuffled)
        healths.erase(handle);
}

void add_all(Trial &trial)
{
    auto movers = trial.registry.group<Pos, Vel>();
    trial.registry.insert<Health>(movers.begin(), movers.end(), full_health);
}

void remove_all(Trial &trial)
{
    trial.registry.clear<Health>();
}

void save(Trial &trial)
{
    Writer writer{trial.saved.data()};
    entt::snapshot{trial.registry}.get<entt::entity>(writer).get<Pos>(writer).get<Vel>(writer).get<Tag>(
        writer, 0);
}

void restore(Trial &trial)
{
    Reader reader{trial.saved.data()};
    trial.registry.clear();
    entt::snapshot_loader{trial.registry}
        .get<entt::entity>(reader)
        .get<Pos>(reader)
        .get<Vel>(reader)
        .get<Tag>(reader, 0);
}

bench_trial *create_saved(const bench_scene *scene)
{
    /* Each of the four storages writes a handle for each entity, and the spare one covers their sizes. */
    constexpr size_t most_per_entity = 4 * sizeof(entt::entity) + sizeof(Pos) + sizeof(Vel);
    bench_trial *trial = create(scene);
    open(trial).saved.resize((scene->count + 1) * most_per_entity);
    save(open(trial));
    return trial;
}

void disturb(Trial &trial)
{
    trial.registry.view<Pos, Vel>().each([](Pos &pos, Vel &vel) { disturb_one(&pos, &vel); });
}

void disturb_tagged(Trial &trial)
{
    for (auto [handle] : trial.registry.storage<Tag>(0).each())
        disturb_one(&trial.registry.get<Pos>(handle), &trial.registry.get<Vel>(handle));
}

void show_saved(Trial &trial)
{
    disturb(trial);
    restore(trial);
}

const char *version()
{
    return ENTT_VERSION;
}

/* clang-format off */
constexpr bench_entry entries[] = {
    /* job                 form     create        prepare               run                  undo               reveal */
    {JOB_MOVE,             "view",  create,       {},                   step<move_view>},
    {JOB_MOVE,             "group", create,       {},                   step<move_group>},
    {JOB_FRAME,            "view",  create,       {},                   step<frame_views>},
    {JOB_FRAME,            "group", create,       {},                   step<frame_groups>},
    {JOB_SPAWN,            {},      create,       step<empty>,          step<spawn_each>},
    {JOB_DESPAWN,          {},      create,       step<refill>,         step<despawn_each>},
    {JOB_SPAWN_BATCH,      {},      create,       step<despawn_view>,   step<spawn_all>},
    {JOB_DESPAWN_BATCH,    "view",  create,       step<refill_at_once>, step<despawn_view>},
    {JOB_DESPAWN_BATCH,    "group", create,       step<refill_at_once>, step<despawn_group>},
    {JOB_GET,              {},      create,       {},                   step<get_each>},
    {JOB_GET_ARRAY,        {},      create,       {},                   step<get_each>},
    {JOB_ADD_REMOVE,       {},      create,       {},                   step<add_each>,      step<remove_each>},
    {JOB_ADD_REMOVE_QUERY, {},      create,       {},                   step<add_all>,       step<remove_all>},
    {JOB_SAVE,             {},      create_saved, step<disturb>,        step<save>,          {},                step<show_saved>},
    {JOB_RESTORE,          {},      create_saved, step<disturb>,        step<restore>},
    {JOB_SAVE_DELTA,       {},      create_saved, step<disturb_tagged>, step<save>,          {},                step<show_saved>},
    {},
};
/* clang-format on */

} // namespace

const bench_subject subject_entt = {"EnTT",
                                    version,
                                    entries,
                                    count_entities,
                                    read_entity,
                                    destroy,
                                    entt::entt_traits<entt::entity>::entity_mask};
