/* The material of a union of balls, by quadrature. */
#include "shape/sphere_tree/sphere_tree.h"

enum { COLUMNS = 1024 };

typedef struct column_cut {
    double from, to;
} column_cut;

/* One ball, and the earlier ones that meet it. */
typedef struct ball_share {
    const carom_ball *balls;
    uint32_t own;
    LIST(uint32_t) earlier;
} ball_share;

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status keep_earlier(void *data, uint32_t item, double *reach)
{
    (void)reach;
    ball_share *share = data;
    const carom_ball a = share->balls[share->own], b = share->balls[item];
    if (item >= share->own || norm(sub(a.center, b.center)) >= a.radius + b.radius) return CAROM_OK;
    return LIST_PUSH(&share->earlier, item);
}

/* Adds what no earlier ball has of a column along z, whose middle is measured from the ball's. */
static void add_column(const ball_share *share, vec3 middle, double half, double area, vec3 origin,
                       column_cut *cuts, material *whole)
{
    const vec3 centre = share->balls[share->own].center;
    size_t count = 0;
    for (size_t i = 0; i < share->earlier.count; i++) {
        const carom_ball other = share->balls[share->earlier.items[i]];
        const vec3 offset = sub(sub(other.center, centre), middle);
        const double square =
            other.radius * other.radius - offset.x * offset.x - offset.y * offset.y;
        if (square <= 0) continue;
        size_t place = count++;
        for (; place > 0 && cuts[place - 1].from > offset.z - sqrt(square); place--)
            cuts[place] = cuts[place - 1];
        cuts[place] = (column_cut){offset.z - sqrt(square), offset.z + sqrt(square)};
    }
    cuts[count++] = (column_cut){half, half};
    double z = -half;
    for (size_t i = 0; i < count; i++) {
        const double length = scalar_min(cuts[i].from, half) - z;
        const vec3 place = add(sub(centre, origin), vec3_of(middle.x, middle.y, z + length / 2));
        if (length > 0)
            add_round(whole, area * length, place, vec3_of(0, 0, 1), 0, length * length / 12);
        z = scalar_max(z, cuts[i].to);
    }
}

/* The columns turn by the golden angle, and their heights step evenly. */
static carom_status add_share(const ball_share *share, vec3 origin, material *whole)
{
    column_cut *cuts = NULL;
    TRY(ALLOCATE(cuts, share->earlier.count + 1));
    const double r = share->balls[share->own].radius,
                 turn[2] = {-0.7373688780783197, 0.6754902942615238};
    vec3 way = {1, 0, 0};
    for (int i = 0; i < COLUMNS; i++) {
        const double height = (i + 0.5) / COLUMNS;
        way = vec3_of(way.x * turn[0] - way.y * turn[1], way.x * turn[1] + way.y * turn[0], 0);
        add_column(share, scaled(way, r * sqrt(1 - height * height)), r * height,
                   2 * PI * r * r * height / COLUMNS, origin, cuts, whole);
    }
    carom_free(cuts);
    return CAROM_OK;
}

carom_status crm_union_material(const carom_ball *balls, uint32_t count, vec3 origin,
                                material *whole)
{
    aabb *boxes = NULL;
    TRY(ALLOCATE(boxes, count));
    for (uint32_t i = 0; i < count; i++)
        boxes[i] = aabb_grown((aabb){balls[i].center, balls[i].center}, balls[i].radius);
    aabb_tree tree;
    const box_source source = crm_boxes_in(boxes, count);
    carom_status status = crm_aabb_tree_build(NULL, &source, &tree);
    ball_share share = {.balls = balls};
    for (; share.own < count && status == CAROM_OK; share.own++) {
        share.earlier.count = 0;
        status = crm_aabb_tree_near(&tree, boxes[share.own], &(double){0}, keep_earlier, &share);
        if (status == CAROM_OK) status = add_share(&share, origin, whole);
    }
    crm_aabb_tree_free(&tree);
    carom_free(share.earlier.items);
    carom_free(boxes);
    return status;
}
