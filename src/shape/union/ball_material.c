/* The material of a union of balls, by quadrature. */
#include "shape/union/balls.h"

enum { COLUMNS = 1024 };

typedef struct column_cut {
    double from, to;
} column_cut;

/* Adds what no earlier ball has of a column along z, whose middle is measured from the ball's. */
static void add_column(const ball_neighbours *share, vec3 middle, double half, double area,
                       column_cut *cuts, material *whole)
{
    const vec3 centre = share->balls[share->own].center;
    column_cut left = {-half, half};
    size_t count = 0;
    for (size_t i = 0; i < share->near.count && left.from < left.to; i++) {
        if (share->near.items[i].value > share->own) continue;
        const carom_ball other = share->balls[share->near.items[i].value];
        const vec3 offset = sub(sub(other.center, centre), middle);
        const double square =
            other.radius * other.radius - offset.x * offset.x - offset.y * offset.y;
        if (square <= 0) continue;
        const column_cut cut = {offset.z - sqrt(square), offset.z + sqrt(square)};
        if (cut.from <= left.from) left.from = scalar_max(left.from, cut.to);
        if (cut.to >= left.to) left.to = scalar_min(left.to, cut.from);
        if (cut.from <= left.from || cut.to >= left.to) continue;
        size_t place = count++;
        for (; place > 0 && cuts[place - 1].from > cut.from; place--) cuts[place] = cuts[place - 1];
        cuts[place] = cut;
    }
    cuts[count++] = (column_cut){left.to, left.to};
    double z = left.from;
    for (size_t i = 0; i < count; i++) {
        const double length = scalar_min(cuts[i].from, left.to) - z;
        const vec3 place = add(centre, vec3_of(middle.x, middle.y, z + length / 2));
        if (length > 0)
            add_round(whole, area * length, place, vec3_of(0, 0, 1), 0, length * length / 12);
        z = scalar_max(z, cuts[i].to);
    }
}

/* The columns turn by the golden angle, and their heights step evenly. */
static carom_status add_share(const ball_neighbours *share, material *whole)
{
    column_cut *cuts = NULL;
    TRY(ALLOCATE(cuts, share->near.count + 1));
    const double r = share->balls[share->own].radius,
                 turn[2] = {-0.7373688780783197, 0.6754902942615238};
    vec3 way = {1, 0, 0};
    for (int i = 0; i < COLUMNS; i++) {
        const double height = (i + 0.5) / COLUMNS;
        way = vec3_of(way.x * turn[0] - way.y * turn[1], way.x * turn[1] + way.y * turn[0], 0);
        add_column(share, scaled(way, r * sqrt(1 - height * height)), r * height,
                   2 * PI * r * r * height / COLUMNS, cuts, whole);
    }
    carom_free(cuts);
    return CAROM_OK;
}

static void read_boxes(const void *data, const uint32_t *items, size_t count, aabb *boxes)
{
    for (size_t i = 0; i < count; i++) {
        const carom_ball own = ((const carom_ball *)data)[items[i]];
        boxes[i] = aabb_grown((aabb){own.center, own.center}, own.radius);
    }
}

carom_status crm_union_material(const carom_ball *balls, uint32_t count, material *whole)
{
    aabb_tree tree;
    carom_status status = crm_aabb_tree_build(NULL, &(box_source){read_boxes, balls, count}, &tree);
    ball_neighbours share = {.balls = balls, .boxes = &tree};
    for (; share.own < count && status == CAROM_OK; share.own++) {
        if (balls[share.own].radius == 0) continue;
        status = crm_find_ball_neighbours(&share);
        if (status == CAROM_OK) status = add_share(&share, whole);
    }
    crm_aabb_tree_free(&tree);
    carom_free(share.near.items);
    return status;
}
