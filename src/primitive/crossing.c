#include "primitive/crossing.h"

#include "math/predicates.h"

/* The turn of three points, looking along a coordinate axis. */
static int turn(int axis, vec3 a, vec3 b, vec3 c)
{
    if (axis == 0) return crm_orient2d(a.y, a.z, b.y, b.z, c.y, c.z);
    if (axis == 1) return crm_orient2d(a.z, a.x, b.z, b.x, c.z, c.x);
    return crm_orient2d(a.x, a.y, b.x, b.y, c.x, c.y);
}

static bool mixed_signs(int a, int b, int c)
{
    return (a < 0 || b < 0 || c < 0) && (a > 0 || b > 0 || c > 0);
}

/* A triangle, with an axis along which it is seen to have area. */
typedef struct triangle {
    const vec3 *corners;
    int axis;
    int turn; /* Along that axis; 0 if the corners lie on a line. */
} triangle;

static triangle triangle_of(const vec3 corners[3])
{
    /* The likeliest axis goes first, which spares the exact arithmetic. */
    const vec3 normal = magnitudes(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])));
    const int first = normal.x == largest(normal) ? 0 : normal.y == largest(normal) ? 1 : 2;
    triangle made = {corners, 0, 0};
    for (int i = 0; i < 3 && made.turn == 0; i++) {
        made.axis = (first + i) % 3;
        made.turn = turn(made.axis, corners[0], corners[1], corners[2]);
    }
    return made;
}

static int height(const triangle *t, vec3 point)
{
    return crm_orient3d(t->corners[0], t->corners[1], t->corners[2], point);
}

/* Segments in one plane meet if their boxes overlap and no view puts one to a side of the other. */
static bool segments_meet(vec3 p, vec3 q, vec3 r, vec3 s)
{
    if (largest(sub(highest(lowest(p, q), lowest(r, s)), lowest(highest(p, q), highest(r, s)))) > 0)
        return false;
    if (crm_orient3d(p, q, r, s) != 0) return false;
    for (int axis = 0; axis < 3; axis++)
        if (turn(axis, p, q, r) * turn(axis, p, q, s) > 0 ||
            turn(axis, r, s, p) * turn(axis, r, s, q) > 0)
            return false;
    return true;
}

/* In a plane, two convex shapes are apart only if an edge of one separates them. */
static bool coplanar_segment_meets(const triangle *t, vec3 p, vec3 q)
{
    const vec3 *c = t->corners;
    for (int i = 0; i < 3; i++)
        if (turn(t->axis, c[i], c[(i + 1) % 3], p) == -t->turn &&
            turn(t->axis, c[i], c[(i + 1) % 3], q) == -t->turn)
            return false;
    const int side = turn(t->axis, p, q, c[0]);
    return side == 0 || turn(t->axis, p, q, c[1]) != side || turn(t->axis, p, q, c[2]) != side;
}

/* The heights are those of `p` and `q` above the triangle. They may be one point. */
static bool segment_meets(const triangle *t, vec3 p, int height_p, vec3 q, int height_q)
{
    const vec3 *c = t->corners;
    if (t->turn == 0) return segments_meet(p, q, c[0], c[1]) || segments_meet(p, q, c[0], c[2]);
    if (height_p * height_q > 0) return false;
    if (height_p == 0 && height_q == 0) return coplanar_segment_meets(t, p, q);
    const int first = crm_orient3d(p, q, c[0], c[1]), second = crm_orient3d(p, q, c[1], c[2]);
    return first * second >= 0 && !mixed_signs(first, second, crm_orient3d(p, q, c[2], c[0]));
}

static bool edge_meets(const triangle *t, vec3 p, vec3 q)
{
    return segment_meets(t, p, height(t, p), q, height(t, q));
}

bool crm_segment_meets_triangle(vec3 start, vec3 end, const vec3 corners[3])
{
    const triangle target = triangle_of(corners);
    return edge_meets(&target, start, end);
}

static bool boundary_meets(const triangle *t, const vec3 corners[3])
{
    const int heights[3] = {height(t, corners[0]), height(t, corners[1]), height(t, corners[2])};
    for (int i = 0; i < 3; i++)
        if (segment_meets(t, corners[i], heights[i], corners[(i + 1) % 3], heights[(i + 1) % 3]))
            return true;
    return false;
}

/* Cuts a triangle into pieces whose far side, from their second corner to their third, stays clear
 * of the first corner. A proper triangle is one already; a flat one is up to two segments. */
static int spokes_of(const triangle *t, vec3 pieces[2][3])
{
    const vec3 *c = t->corners;
    if (t->turn != 0) {
        memcpy(pieces[0], c, sizeof pieces[0]);
        return 1;
    }
    int count = 0;
    for (int i = 1; i < 3; i++) {
        if (vec3_equal(c[i], c[0])) continue;
        pieces[count][0] = c[0];
        pieces[count][1] = pieces[count][2] = c[i];
        count++;
    }
    return count;
}

/* What two pieces share is convex. If it is more than their common corner, then following it away
 * from that corner leads to the far side of one of them. */
static bool meet_beyond_corner(const triangle *a, const triangle *b)
{
    vec3 pieces_a[2][3], pieces_b[2][3];
    const int count_a = spokes_of(a, pieces_a), count_b = spokes_of(b, pieces_b);
    for (int i = 0; i < count_a; i++)
        if (edge_meets(b, pieces_a[i][1], pieces_a[i][2])) return true;
    for (int i = 0; i < count_b; i++)
        if (edge_meets(a, pieces_b[i][1], pieces_b[i][2])) return true;
    return false;
}

/* For three points on a line: whether `point` is past `end`, coming from `start`. */
static bool overshoots(vec3 start, vec3 end, vec3 point)
{
    return !vec3_equal(point, end) && segments_meet(start, point, end, end);
}

static bool meet_beyond_edge(const triangle *a, const triangle *b)
{
    const vec3 p = a->corners[0], q = a->corners[1], tip_a = a->corners[2], tip_b = b->corners[2];
    if (a->turn != 0 && b->turn != 0)
        return turn(a->axis, p, q, tip_b) == a->turn && height(a, tip_b) == 0;
    if (a->turn != 0 || b->turn != 0) return false;
    return (overshoots(p, q, tip_a) && overshoots(p, q, tip_b)) ||
           (overshoots(q, p, tip_a) && overshoots(q, p, tip_b));
}

static void swap_corners(vec3 corners[3], int i, int j)
{
    const vec3 kept = corners[i];
    corners[i] = corners[j];
    corners[j] = kept;
}

/* Moves the distinct corners that two triangles share to the front of both, and counts them. */
static int align_shared(vec3 a[3], vec3 b[3])
{
    int shared = 0;
    for (int i = 0; i < 3; i++) {
        if (shared > 0 && (vec3_equal(a[i], a[0]) || vec3_equal(a[i], a[shared - 1]))) continue;
        for (int j = shared; j < 3; j++) {
            if (!vec3_equal(a[i], b[j])) continue;
            swap_corners(a, i, shared);
            swap_corners(b, j, shared);
            shared++;
            break;
        }
    }
    return shared;
}

bool crm_triangles_meet_elsewhere(const vec3 a[3], const vec3 b[3])
{
    vec3 corners_a[3] = {a[0], a[1], a[2]}, corners_b[3] = {b[0], b[1], b[2]};
    const int shared = align_shared(corners_a, corners_b);
    const triangle first = triangle_of(corners_a), second = triangle_of(corners_b);
    switch (shared) {
    case 0: return boundary_meets(&first, corners_b) || boundary_meets(&second, corners_a);
    case 1: return meet_beyond_corner(&first, &second);
    case 2: return meet_beyond_edge(&first, &second);
    default: return first.turn != 0;
    }
}

ray_passage crm_ray_passage(vec3 start, vec3 towards, const vec3 corners[3])
{
    int sides[3];
    for (int i = 0; i < 3; i++)
        sides[i] = crm_orient3d(start, towards, corners[i], corners[(i + 1) % 3]);
    if (mixed_signs(sides[0], sides[1], sides[2])) return RAY_MISSES;
    if (sides[0] * sides[1] * sides[2] == 0)
        return triangle_of(corners).turn == 0 ? RAY_MISSES : RAY_GRAZES;

    /* The sides are positive when the line runs with the triangle's normal. */
    const int above = crm_orient3d(corners[0], corners[1], corners[2], start);
    if (above == 0) return RAY_GRAZES;
    if (above == sides[0]) return RAY_MISSES;
    return above > 0 ? RAY_ENTERS : RAY_LEAVES;
}
