/* Two triangles are closest, or have a corner of their intersection, at a pair of faces (corners,
 * edges or the whole) whose flats have one closest pair of points. So try all 49 pairs of faces. */
#include "support/exact.h"

#include <gmp.h>
#include <math.h>

typedef struct point {
    mpq_t at[3];
} point;

/* The numbers live for the whole run, which spares every function their setting up. */
static struct {
    bool ready;
    point a[3], b[3], columns[5], on_a, gap, turned, scratch;
    mpq_t system[4][5], product, sum, factor, best, w;
} q;

static void prepare(void)
{
    if (q.ready) return;
    q.ready = true;
    point *singles[] = {&q.on_a, &q.gap, &q.turned, &q.scratch};
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < 3; i++) mpq_inits(q.a[i].at[k], q.b[i].at[k], NULL);
        for (int i = 0; i < 5; i++) mpq_init(q.columns[i].at[k]);
        for (int i = 0; i < 4; i++) mpq_init(singles[i]->at[k]);
    }
    for (int i = 0; i < 20; i++) mpq_init(q.system[i / 5][i % 5]);
    mpq_inits(q.product, q.sum, q.factor, q.best, q.w, NULL);
}

static void set(point *out, carom_vec3 p)
{
    mpq_set_d(out->at[0], p.x);
    mpq_set_d(out->at[1], p.y);
    mpq_set_d(out->at[2], p.z);
}

static void subtract(point *out, const point *a, const point *b)
{
    for (int k = 0; k < 3; k++) mpq_sub(out->at[k], a->at[k], b->at[k]);
}

static void add_multiple(point *out, const point *a, const mpq_t amount)
{
    for (int k = 0; k < 3; k++) {
        mpq_mul(q.product, a->at[k], amount);
        mpq_add(out->at[k], out->at[k], q.product);
    }
}

static void inner(mpq_t out, const point *a, const point *b)
{
    mpq_set_ui(out, 0, 1);
    for (int k = 0; k < 3; k++) {
        mpq_mul(q.product, a->at[k], b->at[k]);
        mpq_add(out, out, q.product);
    }
}

static void outer(point *out, const point *a, const point *b)
{
    for (int k = 0; k < 3; k++) {
        mpq_mul(out->at[k], a->at[(k + 1) % 3], b->at[(k + 2) % 3]);
        mpq_mul(q.product, a->at[(k + 2) % 3], b->at[(k + 1) % 3]);
        mpq_sub(out->at[k], out->at[k], q.product);
    }
}

static void place(point *out, carom_vec3 p, const carom_pose *pose)
{
    set(out, p);
    if (!pose) return;
    point *axis = &q.columns[0], *once = &q.columns[1];
    set(axis, (carom_vec3){pose->rotation.x, pose->rotation.y, pose->rotation.z});
    mpq_set_d(q.w, pose->rotation.w);
    outer(once, axis, out);
    outer(&q.turned, axis, once);
    add_multiple(&q.turned, once, q.w);
    inner(q.factor, axis, axis);
    mpq_mul(q.w, q.w, q.w);
    mpq_add(q.factor, q.factor, q.w);
    mpq_inv(q.factor, q.factor);
    mpq_add(q.factor, q.factor, q.factor);
    add_multiple(out, &q.turned, q.factor);
    set(once, pose->position);
    for (int k = 0; k < 3; k++) mpq_add(out->at[k], out->at[k], once->at[k]);
}

int exact_orientation(carom_vec3 a, carom_vec3 b, carom_vec3 c, carom_vec3 d)
{
    prepare();
    const carom_vec3 others[3] = {b, c, d};
    set(&q.scratch, a);
    for (int i = 0; i < 3; i++) {
        set(&q.a[i], others[i]);
        subtract(&q.a[i], &q.a[i], &q.scratch);
    }
    outer(&q.gap, &q.a[0], &q.a[1]);
    inner(q.sum, &q.gap, &q.a[2]);
    return mpq_sgn(q.sum);
}

/* The weights of n columns whose sum is nearest to column n end in system[i][n]. */
static bool solve(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= n; j++) inner(q.system[i][j], &q.columns[i], &q.columns[j]);
    for (int i = 0; i < n; i++) {
        if (mpq_sgn(q.system[i][i]) == 0) return false;
        for (int j = n; j >= i; j--) mpq_div(q.system[i][j], q.system[i][j], q.system[i][i]);
        for (int row = 0; row < n; row++) {
            for (int j = n; j >= i && row != i; j--) {
                mpq_mul(q.product, q.system[row][i], q.system[i][j]);
                mpq_sub(q.system[row][j], q.system[row][j], q.product);
            }
        }
    }
    return true;
}

static bool weights_are_inside(int begin, int end, int n)
{
    mpq_set_ui(q.sum, 0, 1);
    for (int i = begin; i < end; i++) {
        if (mpq_sgn(q.system[i][n]) < 0) return false;
        mpq_add(q.sum, q.sum, q.system[i][n]);
    }
    return mpq_cmp_ui(q.sum, 1, 1) <= 0;
}

/* Faces are bit sets of corners. On success, leaves the point in on_a and the square in sum. */
static bool closest_on_faces(unsigned face_a, unsigned face_b)
{
    const int first_a = __builtin_ctz(face_a), first_b = __builtin_ctz(face_b);
    int n = 0;
    for (int i = first_a + 1; i < 3; i++)
        if (face_a >> i & 1) subtract(&q.columns[n++], &q.a[i], &q.a[first_a]);
    const int of_a = n;
    for (int i = first_b + 1; i < 3; i++)
        if (face_b >> i & 1) subtract(&q.columns[n++], &q.b[first_b], &q.b[i]);
    subtract(&q.columns[n], &q.b[first_b], &q.a[first_a]);
    if (n > 3 || !solve(n) || !weights_are_inside(0, of_a, n) || !weights_are_inside(of_a, n, n))
        return false;

    for (int k = 0; k < 3; k++) {
        mpq_set(q.on_a.at[k], q.a[first_a].at[k]);
        mpq_neg(q.gap.at[k], q.columns[n].at[k]);
    }
    for (int i = 0; i < n; i++) {
        if (i < of_a) add_multiple(&q.on_a, &q.columns[i], q.system[i][n]);
        add_multiple(&q.gap, &q.columns[i], q.system[i][n]);
    }
    inner(q.sum, &q.gap, &q.gap);
    return true;
}

static void load(const carom_vec3 a[3], const carom_pose *pose_a, const carom_vec3 b[3],
                 const carom_pose *pose_b)
{
    prepare();
    for (int i = 0; i < 3; i++) {
        place(&q.a[i], a[i], pose_a);
        place(&q.b[i], b[i], pose_b);
    }
}

double exact_triangle_distance(const carom_vec3 a[3], const carom_pose *pose_a,
                               const carom_vec3 b[3], const carom_pose *pose_b)
{
    load(a, pose_a, b, pose_b);
    for (unsigned i = 0; i < 49; i++)
        if (closest_on_faces(i / 7 + 1, i % 7 + 1) && (i == 0 || mpq_cmp(q.sum, q.best) < 0))
            mpq_set(q.best, q.sum);
    return sqrt(mpq_get_d(q.best));
}

static bool is_between(const point *p, const point *start, const point *end)
{
    subtract(&q.columns[0], start, p);
    subtract(&q.columns[1], end, p);
    outer(&q.scratch, &q.columns[0], &q.columns[1]);
    inner(q.sum, &q.scratch, &q.scratch);
    inner(q.factor, &q.columns[0], &q.columns[1]);
    return mpq_sgn(q.sum) == 0 && mpq_sgn(q.factor) <= 0;
}

bool exact_triangles_meet_elsewhere(const carom_vec3 a[3], const carom_vec3 b[3])
{
    load(a, NULL, b, NULL);
    bool shared[3] = {false, false, false};
    for (int i = 0; i < 9; i++)
        shared[i / 3] |=
            a[i / 3].x == b[i % 3].x && a[i / 3].y == b[i % 3].y && a[i / 3].z == b[i % 3].z;
    if (shared[0] && shared[1] && shared[2])
        return !is_between(&q.a[0], &q.a[1], &q.a[2]) && !is_between(&q.a[1], &q.a[0], &q.a[2]) &&
               !is_between(&q.a[2], &q.a[0], &q.a[1]);
    for (unsigned i = 0; i < 49; i++) {
        if (!closest_on_faces(i / 7 + 1, i % 7 + 1) || mpq_sgn(q.sum) != 0) continue;
        bool excused = false;
        for (int k = 0; k < 9; k++)
            excused |=
                shared[k / 3] && shared[k % 3] && is_between(&q.on_a, &q.a[k / 3], &q.a[k % 3]);
        if (!excused) return true;
    }
    return false;
}
