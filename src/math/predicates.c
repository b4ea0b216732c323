/* Each test first works in doubles, against the error bounds of Shewchuk, "Adaptive Precision
 * Floating-Point Arithmetic and Fast Robust Geometric Predicates" (1997). We depart from him in
 * what follows a doubt: a sum in integers, which unlike his expansions cannot underflow. */
#include "math/predicates.h"

#include "math/exact_sum.h"
#include "math/vector.h"

/* His (3 + 16u)u and (7 + 56u)u, rounded up. They scale with the sum of the terms' magnitudes. */
static const double ORIENT2D_ERROR = 0x4p-53, ORIENT3D_ERROR = 0x8p-53;

/* More than all that the products in one minor can lose by underflow. */
static const double UNDERFLOW_ERROR = 0x1p-1000;

int crm_orient2d(double ax, double ay, double bx, double by, double cx, double cy)
{
    const double left = (bx - ax) * (cy - ay), right = (by - ay) * (cx - ax);
    if (fabs(left - right) > ORIENT2D_ERROR * (fabs(left) + fabs(right)) + UNDERFLOW_ERROR)
        return left > right ? 1 : -1;
    if (((bx == ax || cy == ay) && (by == ay || cx == ax)) || (bx == cx && by == cy)) return 0;

    const product_of_three terms[] = {{{ax, by, 1}},  {{ay, bx, -1}}, {{bx, cy, 1}},
                                      {{by, cx, -1}}, {{cx, ay, 1}},  {{cy, ax, -1}}};
    return crm_sign_of_sum(terms, 6);
}

/* Writes the six terms of a × b · c. */
static product_of_three *triple_product_terms(product_of_three *terms, vec3 a, vec3 b, vec3 c)
{
    *terms++ = (product_of_three){{a.x, b.y, c.z}};
    *terms++ = (product_of_three){{a.y, b.z, c.x}};
    *terms++ = (product_of_three){{a.z, b.x, c.y}};
    *terms++ = (product_of_three){{-a.z, b.y, c.x}};
    *terms++ = (product_of_three){{-a.y, b.x, c.z}};
    *terms++ = (product_of_three){{-a.x, b.z, c.y}};
    return terms;
}

/* Whether a - b was rounded, by Knuth's error-free sum. */
static bool rounds(double a, double b)
{
    const double difference = a - b, from_b = a - difference;
    return (a - (difference + from_b)) + (from_b - b) != 0;
}

static bool difference_rounds(vec3 a, vec3 b)
{
    return rounds(a.x, b.x) || rounds(a.y, b.y) || rounds(a.z, b.z);
}

static int exact_orient3d(vec3 a, vec3 b, vec3 c, vec3 d)
{
    /* Most doubts in real meshes are flat faces along the axes, or repeated points. */
    if ((a.x == b.x && a.x == c.x && a.x == d.x) || (a.y == b.y && a.y == c.y && a.y == d.y) ||
        (a.z == b.z && a.z == c.z && a.z == d.z) || vec3_equal(d, a) || vec3_equal(d, b) ||
        vec3_equal(d, c))
        return 0;

    product_of_three terms[24], *end = terms;
    if (difference_rounds(b, a) || difference_rounds(c, a) || difference_rounds(d, a)) {
        end = triple_product_terms(end, b, c, d);
        end = triple_product_terms(end, c, a, d);
        end = triple_product_terms(end, a, b, d);
        end = triple_product_terms(end, b, a, c);
    } else {
        end = triple_product_terms(end, sub(b, a), sub(c, a), sub(d, a));
    }
    return crm_sign_of_sum(terms, (size_t)(end - terms));
}

int crm_orient3d(vec3 a, vec3 b, vec3 c, vec3 d)
{
    const vec3 u = sub(b, a), v = sub(c, a), w = sub(d, a);
    const vec3 plus = {u.y * v.z, u.z * v.x, u.x * v.y}, minus = {u.z * v.y, u.x * v.z, u.y * v.x};
    const double volume = dot(sub(plus, minus), w);
    const vec3 minor_error = along(vec3_splat(UNDERFLOW_ERROR),
                                   add(magnitudes(plus), magnitudes(minus)), ORIENT3D_ERROR);
    if (fabs(volume) > dot(minor_error, magnitudes(w)) + UNDERFLOW_ERROR)
        return volume > 0 ? 1 : -1;
    return exact_orient3d(a, b, c, d);
}
