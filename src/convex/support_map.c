/* Divides each face of the cube as a quadtree, and passes down only the vertices that survive. */
#include "convex/support_map.h"

#include "base/memory.h"

enum { MIN_SIDE = 4, MAX_SIDE = 256 };

typedef struct map_builder {
    support_map *map;
    LIST(vertex_group) groups;
    LIST(uint32_t) survivors; /* A range for each level of the quadtree. */
    uint32_t face;
} map_builder;

static vec3 direction_at(const map_builder *b, uint32_t row, uint32_t column)
{
    const uint32_t axis = b->face / 2;
    double d[3];
    d[axis] = b->face % 2 ? -1 : 1;
    d[(axis + 1) % 3] = 2.0 * row / b->map->side - 1;
    d[(axis + 2) % 3] = 2.0 * column / b->map->side - 1;
    return vec3_of(d[0], d[1], d[2]);
}

static bool outreaches(vec3 leader, vec3 other, const vec3 corners[4])
{
    const vec3 lead = sub(leader, other);
    return dot(lead, corners[0]) >= 0 && dot(lead, corners[1]) >= 0 && dot(lead, corners[2]) >= 0 &&
           dot(lead, corners[3]) >= 0;
}

/* A vertex that another matches at all four corners of a cell is matched throughout it. The leaders
 * at the corners and in the middle always stay, so every vertex that goes has a stand-in. */
static carom_status sift(map_builder *b, size_t begin, const vec3 corners[4])
{
    enum { LEADERS = 5 };
    const vec3 *vertices = b->map->vertices;
    const size_t end = b->survivors.count;
    TRY(LIST_RESERVE(&b->survivors, end - begin));
    uint32_t *items = b->survivors.items, leaders[LEADERS];
    for (int k = 0; k < LEADERS; k++) {
        const vec3 direction = k < 4 ? corners[k] : add(corners[0], corners[3]);
        leaders[k] = items[begin];
        for (size_t i = begin + 1; i < end; i++)
            if (dot(sub(vertices[items[i]], vertices[leaders[k]]), direction) > 0)
                leaders[k] = items[i];
    }
    for (size_t i = begin; i < end; i++) {
        bool leads = false, matched = false;
        for (int k = 0; k < LEADERS; k++) {
            leads |= items[i] == leaders[k];
            matched = matched || outreaches(vertices[leaders[k]], vertices[items[i]], corners);
        }
        if (leads || !matched) items[b->survivors.count++] = items[i];
    }
    return CAROM_OK;
}

static vertex_group group_from(const map_builder *b, size_t first)
{
    vertex_group group;
    for (size_t i = 0; i < 4; i++)
        group.vertices[i] = b->survivors.items[first + i < b->survivors.count ? first + i : first];
    return group;
}

static carom_status fill_cell(map_builder *b, size_t cell, size_t begin)
{
    b->groups.items[cell] = group_from(b, begin);
    if (b->survivors.count - begin <= 4) return CAROM_OK;
    const uint32_t first_group = (uint32_t)b->groups.count;
    for (size_t i = begin; i < b->survivors.count; i += 4)
        TRY(LIST_PUSH(&b->groups, group_from(b, i)));
    b->groups.items[cell] = (vertex_group){{CROWDED, first_group, (uint32_t)b->groups.count}};
    return CAROM_OK;
}

/* The survivors from `begin` on are those of the enclosing square. */
static carom_status fill_square(map_builder *b, uint32_t row, uint32_t column, uint32_t width,
                                size_t begin)
{
    const size_t own = b->survivors.count, side = b->map->side;
    vec3 corners[4];
    for (uint32_t k = 0; k < 4; k++)
        corners[k] = direction_at(b, row + k / 2 * width, column + k % 2 * width);
    TRY(sift(b, begin, corners));
    if (width == 1) TRY(fill_cell(b, (b->face * side + row) * side + column, own));
    for (uint32_t k = 0, half = width / 2; k < 4 && half > 0; k++)
        TRY(fill_square(b, row + k / 2 * half, column + k % 2 * half, half, own));
    b->survivors.count = own;
    return CAROM_OK;
}

static carom_status fill_cube(map_builder *b, uint32_t count)
{
    const uint32_t side = b->map->side;
    TRY(LIST_RESERVE(&b->groups, 6 * side * side + count / 2));
    b->groups.count = 6 * side * side;
    TRY(LIST_RESERVE(&b->survivors, count));
    for (uint32_t i = 0; i < count; i++) b->survivors.items[b->survivors.count++] = i;
    for (b->face = 0; b->face < 6; b->face++) TRY(fill_square(b, 0, 0, side, 0));
    return CAROM_OK;
}

carom_status crm_support_map_build(const vec3 *vertices, uint32_t count, support_map *map)
{
    uint32_t side = MIN_SIDE;
    while (side < MAX_SIDE && side * side < count) side *= 2;
    *map = (support_map){vertices, NULL, side, 0.5 * side * (1 - 0x1p-50)};
    map_builder b = {.map = map};
    const carom_status status = fill_cube(&b, count);
    map->groups = b.groups.items;
    carom_free(b.survivors.items);
    return status;
}
