/* The material of tubes and of unions of balls, by quadrature. */
#include "bounds/bvh/aabb_tree.h"
#include "shape/material.h"
#include "shape/curve/tube.h"

/* Adds a body that is symmetric about an axis. The variances are across that and along it. */
static void add_round(material *whole, double volume, vec3 centre, vec3 axis, double across,
                      double lengthwise)
{
    const double v = volume * across;
    material piece = {volume, 0, centre, {{v, 0, 0}, {0, v, 0}, {0, 0, v}}};
    add_outer(piece.spread, axis, axis, volume * (lengthwise - across));
    join(whole, &piece);
}

/* As a ball moves and grows, it gains the part of its surface that is moving outwards. Over the
 * cosine of the angle from its way, all the moments of that part are cubics. */
static void add_gain(material *whole, bezier_point at, double weight)
{
    const double r = at.value.radius, speed = norm(at.slope.center), growth = at.slope.radius;
    if (speed + growth <= 0) return;
    const double half = growth >= speed ? 1 : (1 + growth / speed) / 2;
    const vec3 way = unit_or(at.slope.center, vec3_of(0, 0, 1));
    for (int side = -1; side <= 1; side += 2) {
        const double cosine = 1 - half + side * half * sqrt(1.0 / 3);
        add_round(whole, weight * half * 2 * PI * r * r * (speed * cosine + growth),
                  along(at.value.center, way, r * cosine), way, r * r * (1 - cosine * cosine) / 2,
                  0);
    }
}

material crm_tube_material(const carom_shape *tube)
{
    /* Gauss and Legendre's rule of seven points, from the middle outwards. */
    static const double nodes[4] = {0, 0.4058451513773972, 0.7415311855993945, 0.9491079123427585};
    static const double weights[4] = {0.4179591836734694, 0.3818300505051189, 0.2797053914892767,
                                      0.1294849661688697};
    const curve *body = &as_tube(tube)->body;
    const vec3 up = {0, 0, 1};
    const ball first = body->nodes[0].ends[0];
    const double square = first.radius * first.radius;
    material whole = {0};
    if (!body->discs)
        add_round(&whole, 4 * PI / 3 * square * first.radius, first.center, up, square / 5,
                  square / 5);
    for (size_t i = 0; i < 7 * body->pieces.count; i++) {
        const int k = (int)(i % 7) - 3;
        const double weight = weights[k < 0 ? -k : k] / 2;
        const bezier_point at =
            bezier_at(&body->pieces.items[i / 7].shape, 0.5 + (k < 0 ? -nodes[-k] : nodes[k]) / 2);
        const double r = at.value.radius;
        if (body->discs)
            add_round(&whole, weight * PI * r * r * at.slope.center.z, at.value.center, up,
                      r * r / 4, 0);
        else
            add_gain(&whole, at, weight);
    }
    return whole;
}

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
