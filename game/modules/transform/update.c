/* Bringing poses up to date. The loops are written once, and compiled for each of 2D and 3D. */
#include "affine.h"
#include "transform.h"

/* What happened to a pose, which its children need to know. */
enum {
    STILL,
    MOVED,
    JUMPED
};

typedef union affine {
    keel_affine2 flat;
    keel_affine3 deep;
} affine;

INLINE size_t affine_size(bool deep)
{
    return deep ? sizeof(keel_affine3) : sizeof(keel_affine2);
}

INLINE void *affine_at(bool deep, void *column, size_t row)
{
    return (unsigned char *)column + row * affine_size(deep);
}

INLINE affine pose_of(bool deep, const read_batch *rows, size_t row, const void *parent)
{
    if (deep) {
        keel_affine3 own =
            affine3_of(((const vec3s *)rows->position)[row], ((const versors *)rows->rotation)[row],
                       ((const vec3s *)rows->scale)[row]);
        return (affine){.deep = parent ? affine3_then(&own, parent) : own};
    }
    keel_affine2 own = affine2_of(((const vec2s *)rows->position)[row], ((const float *)rows->rotation)[row],
                                  ((const vec2s *)rows->scale)[row]);
    return (affine){.flat = parent ? affine2_then(&own, parent) : own};
}

static void take_for_writing(const family *family, view *view)
{
    write_batch batch;
    keel_batch_list_get(family->writes, (size_t)(view - family->views.items), &batch);
    view->out = batch.pose;
}

/* Poses are compared by their bits. While things move, the two that are stored already differ. */
INLINE uint8_t update_row(bool deep, const family *family, view *view, size_t row, const void *parent,
                          uint8_t inherited)
{
    const size_t size = affine_size(deep);
    const pose_columns *stored = &view->rows.pose;
    const affine fresh = pose_of(deep, &view->rows, row, parent);
    const void *current = affine_at(deep, stored->current, row);
    bool jumps = !stored->placed[row] || inherited == JUMPED;
    if (!jumps && memcmp(current, affine_at(deep, stored->previous, row), size) == 0 &&
        memcmp(current, &fresh, size) == 0)
        return STILL;

    if (UNLIKELY(!view->out.current))
        take_for_writing(family, view);
    memcpy(affine_at(deep, view->out.previous, row), current, size);
    memcpy(affine_at(deep, view->out.current, row), &fresh, size);
    if (LIKELY(!jumps))
        return MOVED;
    memcpy(affine_at(deep, view->out.previous, row), affine_at(deep, view->out.current, row), size);
    view->out.placed[row] = true;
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
    bool ok = !*open || (keel_batch_list_open(family->reads) && keel_batch_list_open(family->writes) &&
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
