/* Four phases of a small game's life: in Keel with bulk calls, and in a tree of objects with virtual calls.
 *
 * All things move, the first tenth have sprites, and a random half are deleted. */
#include "keel.hpp"

namespace
{

struct Things : Scene {
    size_t count, with_sprites, doomed;
    std::vector<Sprite> sprites;

    explicit Things(size_t count)
        : Scene(mover, count), count(count), with_sprites(count / 10), doomed(count / 2),
          sprites(with_sprites)
    {
        for (size_t index = 0; index < with_sprites; index++)
            sprites[index].glyph = static_cast<uint32_t>(index);
    }
};

struct Draw {
    float x, y;
    uint32_t glyph;
};

using DrawList = std::vector<Draw>;

KEEL_QUERY(Drawable, (read, Pos, pos), (read, Sprite, sprite));

/* This and Tree are stages: made by creating the things, and leaving a handle to each in `handles`. */
class KeelStage
{
    World world = new_world();
    keel_query *moving = keel_query_create(world.get(), KEEL_TYPE(Moving));
    keel_query *drawable = keel_query_create(world.get(), KEEL_TYPE(Drawable));

  public:
    using Handle = keel_entity;

    KeelStage(const Things &things, Handle *handles)
    {
        const size_t first = things.with_sprites;
        keel_spawn_many(world.get(), handles, first, KEEL_ARRAY(Pos, things.positions.data()),
                        KEEL_ARRAY(Vel, things.velocities.data()), KEEL_ARRAY(Sprite, things.sprites.data()));
        keel_spawn_many(world.get(), handles + first, things.count - first,
                        KEEL_ARRAY(Pos, &things.positions[first]),
                        KEEL_ARRAY(Vel, &things.velocities[first]));
    }

    void move()
    {
        move_batches(moving);
    }

    void draw(DrawList &list)
    {
        KEEL_BATCHES(Drawable, batch, drawable)
            KEEL_ROWS(i, batch)
                list.push_back({batch.pos.x[i], batch.pos.y[i], batch.sprite.glyph[i]});
    }

    void remove(const std::vector<Handle> &doomed)
    {
        keel_despawn_many(world.get(), doomed.data(), doomed.size());
    }

    uint64_t digest() const
    {
        return digest_of_movers(world.get());
    }
};

/* A node owns its children, and knows its place among its parent's, so that deleting it takes constant time.
 */
class Node
{
    Node *parent = nullptr;
    size_t place = 0;
    std::vector<std::unique_ptr<Node>> children;

  public:
    virtual ~Node() = default;

    Node *adopt(std::unique_ptr<Node> child)
    {
        child->parent = this;
        child->place = children.size();
        return children.emplace_back(std::move(child)).get();
    }

    static void destroy(Node *node)
    {
        auto &siblings = node->parent->children;
        siblings.back()->place = node->place;
        std::swap(siblings[node->place], siblings.back());
        siblings.pop_back();
    }

    virtual void update()
    {
        for (const auto &child : children)
            child->update();
    }

    virtual void draw(DrawList &list) const
    {
        for (const auto &child : children)
            child->draw(list);
    }

    virtual uint64_t digest() const
    {
        uint64_t sum = 0;
        for (const auto &child : children)
            sum += child->digest();
        return sum;
    }
};

class Body : public Node
{
  protected:
    Pos pos;
    Vel vel;

  public:
    Body(Pos pos, Vel vel) : pos(pos), vel(vel)
    {
    }

    void update() override
    {
        move_one(&pos, &vel);
        Node::update();
    }

    uint64_t digest() const override
    {
        return fingerprint(pos, vel) + Node::digest();
    }
};

class DrawnBody : public Body
{
    Sprite sprite;

  public:
    DrawnBody(Pos pos, Vel vel, Sprite sprite) : Body(pos, vel), sprite(sprite)
    {
    }

    void draw(DrawList &list) const override
    {
        list.push_back({pos.x, pos.y, sprite.glyph});
        Body::draw(list);
    }
};

/* A root, groups under it, and a hundred things in each group. */
class Tree
{
    static constexpr size_t group_size = 100;
    Node root;

  public:
    using Handle = Node *;

    Tree(const Things &things, Handle *handles)
    {
        Node *group = nullptr;
        for (size_t i = 0; i < things.count; i++) {
            if (i % group_size == 0)
                group = root.adopt(std::make_unique<Node>());
            const Pos &pos = things.positions[i];
            const Vel &vel = things.velocities[i];
            handles[i] = group->adopt(i < things.with_sprites
                                          ? std::make_unique<DrawnBody>(pos, vel, things.sprites[i])
                                          : std::make_unique<Body>(pos, vel));
        }
    }

    void move()
    {
        root.update();
    }

    void draw(DrawList &list) const
    {
        root.draw(list);
    }

    static void remove(const std::vector<Handle> &doomed)
    {
        for (Node *node : doomed)
            Node::destroy(node);
    }

    uint64_t digest() const
    {
        return root.digest();
    }
};

enum class Phase {
    create,
    move,
    draw,
    remove,
};

template <class Stage> class Objects : public Rig
{
    Phase phase;
    Things things;
    std::vector<typename Stage::Handle> handles, doomed;
    std::unique_ptr<Stage> stage;
    DrawList list;

    void create()
    {
        stage = std::make_unique<Stage>(things, handles.data());
    }

  public:
    Objects(Phase phase, size_t count) : phase(phase), things(count), handles(count), doomed(things.doomed)
    {
        create();
    }

    void prepare() override
    {
        if (phase == Phase::create || phase == Phase::remove)
            stage.reset();
        if (phase == Phase::remove) {
            create();
            for (size_t i = 0; i < doomed.size(); i++)
                doomed[i] = handles[things.order[i]];
        }
    }

    void run() override
    {
        switch (phase) {
        case Phase::create:
            return create();
        case Phase::move:
            return stage->move();
        case Phase::draw:
            list.clear();
            return stage->draw(list);
        case Phase::remove:
            return stage->remove(doomed);
        }
    }

    uint64_t digest() override
    {
        if (phase != Phase::draw) {
            list.clear();
            stage->draw(list);
        }
        uint64_t sum = stage->digest();
        for (Draw draw : list)
            sum += fingerprint(draw);
        return sum;
    }
};

Lineup objects(Phase phase, size_t count)
{
    Lineup lineup;
    lineup.enter<Objects<KeelStage>>({keel_name}, phase, count);
    lineup.enter<Objects<Tree>>({tree_name}, phase, count);
    return lineup;
}

} // namespace

Lineup objects_created(size_t count)
{
    return objects(Phase::create, count);
}

Lineup objects_moved(size_t count)
{
    return objects(Phase::move, count);
}

Lineup objects_drawn(size_t count)
{
    return objects(Phase::draw, count);
}

Lineup objects_deleted(size_t count)
{
    return objects(Phase::remove, count);
}
