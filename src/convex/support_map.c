/* Divides each face of the cube as a quadtree, and passes down only the vertices that survive. */
#include "convex/support_map.h"

#include "base/memory.h"
#include "base/parallel.h"

enum { MIN_SIDE = 8, MAX_SIDE = 512 };

/* Seen along its axis, a ring's vertices are all about as far, so each halving copies all of them
 * twice. A crowded square is halved only while its vertices have been copied fewer times than this.
 */
enum { CROWDED = 8 * MAP_BLOCK, MOST_COPIES = 12 };

typedef struct map_builder {
    carom_context *context;
    support_map *map;
    const vec3 *vertices;
    LIST(uint32_t) indices;   /* A block after another. */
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
 * at the corners and in the middle always stay, so every vertex that goes has a replacement. */
static carom_status sift(map_builder *b, size_t begin, size_t end, const vec3 corners[4])
{
    enum { LEADERS = 5 };
    const vec3 *vertices = b->vertices;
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

static carom_status add_blocks(map_builder *b, size_t begin, size_t count, block_range *range)
{
    const size_t blocks = (count + MAP_BLOCK - 1) / MAP_BLOCK;
    *range = (block_range){(uint32_t)(b->indices.count / MAP_BLOCK), (uint32_t)blocks};
    TRY(LIST_RESERVE(&b->indices, blocks * MAP_BLOCK));
    for (size_t i = 0; i < blocks * MAP_BLOCK; i++)
        b->indices.items[b->indices.count++] = b->survivors.items[begin + (i < count ? i : 0)];
    return CAROM_OK;
}

typedef struct square {
    uint32_t row, column, width;
    size_t begin, end; /* Of its survivors. */
} square;

/* Appends those survivors of the enclosing square that are this one's too. */
static carom_status sift_square(map_builder *b, const square *outer, square *own)
{
    vec3 corners[4];
    for (uint32_t k = 0; k < 4; k++)
        corners[k] =
            direction_at(b, own->row + k / 2 * own->width, own->column + k % 2 * own->width);
    own->begin = b->survivors.count;
    TRY(sift(b, outer->begin, outer->end, corners));
    own->end = b->survivors.count;
    return CAROM_OK;
}

static carom_status fill_square(map_builder *b, square own, double copies)
{
    const size_t count = own.end - own.begin, side = b->map->side, top = b->survivors.count;
    if (own.width == 1 || count <= MAP_BLOCK || (count > CROWDED && copies > MOST_COPIES)) {
        block_range range;
        TRY(add_blocks(b, own.begin, count, &range));
        for (size_t k = 0; k < (size_t)own.width * own.width; k++)
            b->map->cells[(b->face * side + own.row + k / own.width) * side + own.column +
                          k % own.width] = range;
        return CAROM_OK;
    }
    square quarters[4];
    for (uint32_t k = 0, half = own.width / 2; k < 4; k++) {
        quarters[k] = (square){own.row + k / 2 * half, own.column + k % 2 * half, half, 0, 0};
        TRY(sift_square(b, &own, &quarters[k]));
    }
    copies *= (double)(b->survivors.count - top) / (double)count;
    for (int k = 0; k < 4; k++) TRY(fill_square(b, quarters[k], copies));
    b->survivors.count = top;
    return CAROM_OK;
}

static carom_status fill_map(map_builder *b, uint32_t count)
{
    support_map *map = b->map;
    TRY(LIST_RESERVE(&b->survivors, count));
    for (uint32_t i = 0; i < count; i++) b->survivors.items[b->survivors.count++] = i;
    if (count <= MAP_BLOCK) {
        TRY(add_blocks(b, 0, count, &(block_range){0}));
    } else {
        TRY(ALLOCATE(map->cells, 6 * map->side * map->side));
        for (b->face = 0; b->face < 6; b->face++) {
            TRY(crm_report_progress(b->context, b->face / 6.0));
            square whole = {.width = map->side};
            b->survivors.count = count;
            TRY(sift_square(b, &(square){.end = count}, &whole));
            TRY(fill_square(b, whole, 1));
        }
    }
    TRY(ALLOCATE(map->blocks, b->indices.count / MAP_BLOCK));
    for (size_t i = 0; i < b->indices.count; i++) {
        vertex_block *block = &map->blocks[i / MAP_BLOCK];
        const vec3 vertex = b->vertices[b->indices.items[i]];
        block->x[i % MAP_BLOCK] = vertex.x;
        block->y[i % MAP_BLOCK] = vertex.y;
        block->z[i % MAP_BLOCK] = vertex.z;
    }
    return CAROM_OK;
}

carom_status crm_support_map_build(carom_context *context, const vec3 *vertices, uint32_t count,
                                   support_map *map)
{
    uint32_t side = MIN_SIDE;
    while (side < MAX_SIDE && side * side < count) side *= 2;
    *map = (support_map){.side = side, .half_side = 0.5 * side * ROUND_DOWN};
    map_builder b = {.context = context, .map = map, .vertices = vertices};
    const carom_status status = fill_map(&b, count);
    map->indices = b.indices.items;
    carom_free(b.survivors.items);
    return status;
}

void crm_support_map_free(support_map *map)
{
    carom_free(map->blocks);
    carom_free(map->cells);
    carom_free(map->indices);
}

size_t crm_support_map_memory(const support_map *map)
{
    return crm_block_bytes(map->blocks) + crm_block_bytes(map->cells) +
           crm_block_bytes(map->indices);
}
