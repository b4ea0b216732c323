/* Groups leaves into levels, from the top down. Each sphere has about four children, and is the
 * smallest that holds all that its leaves answer for. */
#include "base/sort.h"
#include "bounds/volumes/ball.h"
#include "shape/sphere_tree/sphere_tree.h"

typedef struct stacker {
    const carom_ball *leaves;
    leaf_claims claims;
    keyed *order;             /* The leaves, with those of each sphere together. */
    LIST(index_range) ranges; /* Of `order`, for each sphere. */
    sphere_levels *levels;
} stacker;

typedef struct group {
    const stacker *all;
    index_range range;
} group;

static vec3 farthest_claimed(const void *body, vec3 from)
{
    const group *own = body;
    const leaf_claims *claims = &own->all->claims;
    carom_ball best = {from, 0};
    double farthest = -1;
    for (uint32_t i = own->range.begin; i < own->range.end; i++) {
        const size_t leaf = own->all->order[i].value;
        const size_t end = claims->starts ? claims->starts[leaf + 1] : leaf + 1;
        for (size_t k = claims->starts ? claims->starts[leaf] : leaf; k < end; k++) {
            const double reach = norm(sub(claims->balls[k].center, from)) + claims->balls[k].radius;
            if (reach > farthest) best = claims->balls[k];
            farthest = scalar_max(farthest, reach);
        }
    }
    return along(best.center, unit_or(sub(best.center, from), vec3_of(0, 0, 1)), best.radius);
}

static carom_status add_sphere(stacker *s, index_range range, uint32_t parent)
{
    const group own = {s, range};
    TRY(LIST_PUSH(&s->ranges, range));
    TRY(LIST_PUSH(&s->levels->parents, parent));
    return LIST_PUSH(&s->levels->spheres,
                     crm_smallest_ball(farthest_claimed, &own, s->claims.origin, 0));
}

/* Cuts across the longest side, in the ratio of the parts that each half is to have. */
static carom_status divide(stacker *s, index_range range, uint32_t parts, uint32_t parent)
{
    if (parts == 1) return add_sphere(s, range, parent);
    aabb box = aabb_empty();
    for (uint32_t i = range.begin; i < range.end; i++)
        box = aabb_with(box, s->leaves[s->order[i].value].center);
    const int axis = largest_axis(aabb_sides(box));
    for (keyed *entry = s->order + range.begin; entry < s->order + range.end; entry++)
        entry->key = key_of_number(coordinate(s->leaves[entry->value].center, axis));
    const uint32_t count = range.end - range.begin, cut = range.begin + count * (parts / 2) / parts;
    TRY(crm_sort_keyed(s->order + range.begin, count));
    TRY(divide(s, (index_range){range.begin, cut}, parts / 2, parent));
    return divide(s, (index_range){cut, range.end}, parts - parts / 2, parent);
}

/* The whole number that is nearest to a root of a count. */
static uint32_t branching(uint32_t count, uint32_t levels_below)
{
    for (uint32_t parts = 1;; parts++) {
        double power = 1;
        for (uint32_t i = 0; i < levels_below; i++) power *= parts + 0.5;
        if (power > count) return parts;
    }
}

static carom_status add_leaves(stacker *s, uint32_t count)
{
    sphere_levels *levels = s->levels;
    const size_t first = levels->spheres.count;
    for (uint32_t i = 0; i < count; i++) {
        TRY(LIST_PUSH(&levels->spheres, s->leaves[i]));
        TRY(LIST_PUSH(&levels->parents, 0));
    }
    for (uint32_t above = first ? levels->starts[levels->count - 1] : 0; above < s->ranges.count;
         above++)
        for (uint32_t i = s->ranges.items[above].begin; i < s->ranges.items[above].end; i++)
            levels->parents.items[first + s->order[i].value] = above;
    levels->starts[++levels->count] = (uint32_t)(first + count);
    return CAROM_OK;
}

static carom_status stack(stacker *s, uint32_t count)
{
    sphere_levels *levels = s->levels;
    TRY(ALLOCATE(s->order, count));
    for (uint32_t i = 0; i < count; i++) s->order[i].value = i;
    uint32_t above_leaves = count > 1;
    while (count >= 2U << 2 * above_leaves) above_leaves++;
    if (count > 1) TRY(add_sphere(s, (index_range){0, count}, 0));
    for (uint32_t level = 0; level < above_leaves; level++) {
        const uint32_t end = levels->starts[++levels->count] = (uint32_t)levels->spheres.count;
        for (uint32_t i = levels->starts[level]; i < end && level + 1 < above_leaves; i++) {
            const index_range range = s->ranges.items[i];
            TRY(divide(s, range, branching(range.end - range.begin, above_leaves - level), i));
        }
    }
    return add_leaves(s, count);
}

carom_status crm_stack_spheres(const carom_ball *leaves, uint32_t count, leaf_claims claims,
                               sphere_levels *levels)
{
    stacker s = {.leaves = leaves, .claims = claims, .levels = levels};
    const carom_status status = stack(&s, count);
    carom_free(s.order);
    carom_free(s.ranges.items);
    return status;
}
