/* Bringing poses up to date. The loops are written once, and compiled for each of 2D and 3D. */
#include "affine.h"
#include "transform.h"

/* What happened to a pose, which its children need to know. */
enum {
    STILL,
    MOVED,
    JUMPED
};

/* Four floats, wherever they are. A 3D pose is three of them, and a 2D one is one and a half. */
typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));
typedef uint64_t quad_bits __attribute__((vector_size(16), aligned(4), may_alias));

typedef struct affine {
    quad parts[3];
} affine;

INLINE size_t affine_size(bool deep)
{
    return deep ? sizeof(keel_affine3) : sizeof(keel_affine2);
}

INLINE void *affine_at(bool deep, void *column, size_t row)
{
    return (unsigned char *)column + row * affine_size(deep);
}

INLINE affine load(bool deep, const void *stored)
{
    const quad *parts = stored;
    const float *numbers = stored;
    return deep ? (affine){{parts[0], parts[1], parts[2]}} : (affine){{parts[0], {numbers[4], numbers[5]}}};
}

INLINE void store(bool deep, void *to, affine pose)
{
    quad *parts = to;
    parts[0] = pose.parts[0];
    if (deep) {
        parts[1] = pose.parts[1];
        parts[2] = pose.parts[2];
    } else {
        ((float *)to)[4] = pose.parts[1][0];
        ((float *)to)[5] = pose.parts[1][1];
    }
}

INLINE bool same_bits(affine a, affine b)
{
    quad_bits differences = ((quad_bits)a.parts[0] ^ (quad_bits)b.parts[0]) |
                            ((quad_bits)a.parts[1] ^ (quad_bits)b.parts[1]) |
                            ((quad_bits)a.parts[2] ^ (quad_bits)b.parts[2]);
    return !(differences[0] | differences[1]);
}

/* affine3_then, an axis at a time. The fourth lane of each is not used. */
INLINE affine place_in(const keel_affine3 *own, affine parent)
{
    const quad *parts = parent.parts;
    const quad x = parts[0];
    const quad y = {parts[0][3], parts[1][0], parts[1][1], parts[1][2]};
    const quad z = {parts[1][2], parts[1][3], parts[2][0], parts[2][1]};
    const quad origin = {parts[2][1], parts[2][2], parts[2][3], parts[2][3]};
#define TURNED(vector) (x * (vector).raw[0] + y * (vector).raw[1] + z * (vector).raw[2])
    const quad axes[] = {TURNED(own->x), TURNED(own->y), TURNED(own->z), TURNED(own->position) + origin};
#undef TURNED
    return (affine){{{axes[0][0], axes[0][1], axes[0][2], axes[1][0]},
                     {axes[1][1], axes[1][2], axes[2][0], axes[2][1]},
                     {axes[2][2], axes[3][0], axes[3][1], axes[3][2]}}};
}

INLINE affine pose_of(bool deep, const read_batch *rows, size_t row, const void *parent)
{
    if (deep) {
        const keel_affine3 own =
            affine3_of(((const vec3s *)rows->position)[row], ((const versors *)rows->rotation)[row],
                       ((const vec3s *)rows->scale)[row]);
        if (parent)
            return place_in(&own, load(deep, parent));
        return (affine){{{own.x.x, own.x.y, own.x.z, own.y.x},
                         {own.y.y, own.y.z, own.z.x, own.z.y},
                         {own.z.z, own.position.x, own.position.y, own.position.z}}};
    }
    keel_affine2 own = affine2_of(((const vec2s *)rows->position)[row], ((const float *)rows->rotation)[row],
                                  ((const vec2s *)rows->scale)[row]);
    own = parent ? affine2_then(&own, parent) : own;
    return (affine){{{own.x.x, own.x.y, own.y.x, own.y.y}, {own.position.x, own.position.y}}};
}

__attribute__((noinline)) static void take_for_writing(const family *family, view *view)
{
    write_batch batch;
    keel_batch_list_get(family->writes, (size_t)(view - family->views.items), &batch);
    view->out = batch.pose;
}

INLINE uint8_t update_row(bool deep, const family *family, view *view, size_t row, const void *parent,
                          uint8_t inherited)
{
    const pose_columns *stored = &view->rows.pose;
    const affine fresh = pose_of(deep, &view->rows, row, parent);
    const affine current = load(deep, affine_at(deep, stored->current, row));
    bool jumps = !stored->placed[row] || inherited == JUMPED;
    if (same_bits(current, fresh) && !jumps &&
        same_bits(current, load(deep, affine_at(deep, stored->previous, row))))
        return STILL;

    if (UNLIKELY(!view->out.current))
        take_for_writing(family, view);
    const pose_columns out = view->out;
    store(deep, affine_at(deep, out.current, row), fresh);
    if (LIKELY(!jumps)) {
        store(deep, affine_at(deep, out.previous, row), current);
        return MOVED;
    }
    store(deep, affine_at(deep, out.previous, row), fresh);
    out.placed[row] = true;
    return JUMPED;
}

INLINE void update_loners(bool deep, const family *family)
{
    ARRAY_EACH(view, family->views)
        for (size_t row = 0; view->touched && row < view->rows.head.count; row++)
            update_row(deep, family, view, row, NULL, STILL);
}

INLINE void follow_plan(bool deep, const space *space, uint8_t *marks)
{
    view *views = space->linked.views.items;
    for (const step *step = space->plan.items, *end = step + space->plan.count; step < end; step++) {
        view *own = &views[step->self.view];
        const view *above = step->parent.view == NO_VIEW ? NULL : &views[step->parent.view];
        uint8_t inherited = above ? marks[above->first + step->parent.row] : STILL;
        uint8_t mark = STILL;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a plan has steps only for rows of views */
        if (own->touched || inherited)
            mark = update_row(deep, &space->linked, own, step->self.row,
                              above ? affine_at(deep, above->rows.pose.current, step->parent.row) : NULL,
                              inherited);
        marks[own->first + step->self.row] = mark;
    }
}

/* Opens the family's lists and fills its views, unless nothing was touched and it is not `forced`, which
 * touches everything. `open` says which. */
static bool open_views(const keel_allocator *allocator, family *family, bool forced, bool *open)
{
    keel_iterator loop;
    keel_batch touched;
    keel_iterator_open(&loop, family->touched, NULL);
    bool more = keel_iterator_next(&loop, &touched);
    *open = more || forced;
    family->views.count = 0;
    bool ok =
        !*open || (keel_batch_list_open(family->reads, NULL) && keel_batch_list_open(family->writes, NULL) &&
                   array_reserve(allocator, &family->views, keel_batch_list_count(family->reads)));

    view view = {0};
    for (size_t index = 0; ok && *open && keel_batch_list_get(family->reads, index, &view.rows); index++) {
        bool reached = more && touched.entities == view.rows.head.entities;
        more = reached ? keel_iterator_next(&loop, &touched) : more;
        view.touched = reached || forced;
        array_append(&family->views, view);
        view.first += view.rows.head.count;
    }
    keel_iterator_close(&loop);
    return ok;
}

static void close_views(const family *family, bool open)
{
    if (!open)
        return;
    keel_batch_list_close(family->reads);
    keel_batch_list_close(family->writes);
}

static bool has_news(keel_query *query)
{
    keel_iterator loop;
    keel_batch batch;
    bool any = false;
    keel_iterator_open(&loop, query, NULL);
    while (keel_iterator_next(&loop, &batch))
        any = true;
    keel_iterator_close(&loop);
    return any;
}

static bool update_linked(keel_pose_keeper *keeper, space *space, bool deep)
{
    /* A table that has emptied leaves no chunk to say so, but it changes the count. */
    size_t row_count = keel_query_count(space->linked.reading);
    space->planned &= !has_news(space->relinked[0]);
    space->planned &= !has_news(space->relinked[1]) && row_count == space->plan.count;
    if (!row_count)
        return true;

    bool open = false;
    bool ok = open_views(keeper->allocator, &space->linked, !space->planned, &open) &&
              array_reserve(keeper->allocator, &keeper->marks, row_count);
    space->planned = ok && (space->planned || kg_poses_plan(keeper, space, row_count));
    if (open && space->planned && deep)
        follow_plan(true, space, keeper->marks.items);
    else if (open && space->planned)
        follow_plan(false, space, keeper->marks.items);
    close_views(&space->linked, open);
    return space->planned;
}

bool kg_poses_update(keel_pose_keeper *keeper, space *space)
{
    bool deep = space->deep;
    bool open = false;
    bool ok = open_views(keeper->allocator, &space->loners, false, &open);
    if (ok && deep)
        update_loners(true, &space->loners);
    else if (ok)
        update_loners(false, &space->loners);
    close_views(&space->loners, open);
    return ok && update_linked(keeper, space, deep);
}
