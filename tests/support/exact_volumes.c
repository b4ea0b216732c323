#include "support/exact_volumes.h"

#include "math/vector.h"

#include <gmp.h>

/* Adds a b (c - d). */
static void add_term(mpq_t sum, double a, double b, double c, double d)
{
    mpq_t term, factor;
    mpq_inits(term, factor, NULL);
    mpq_set_d(term, c);
    mpq_set_d(factor, d);
    mpq_sub(term, term, factor);
    mpq_set_d(factor, a);
    mpq_mul(term, term, factor);
    mpq_set_d(factor, b);
    mpq_mul(term, term, factor);
    mpq_add(sum, sum, term);
    mpq_clears(term, factor, NULL);
}

bool exact_ball_holds(const carom_ball *ball, vec3 point)
{
    mpq_t room;
    mpq_init(room);
    add_term(room, 1, ball->radius, ball->radius, 0);
    for (int i = 0; i < 3; i++) {
        const double p = coordinate(point, i), c = coordinate(ball->center, i);
        add_term(room, -1, p, p, c);
        add_term(room, 1, c, p, c);
    }
    const bool holds = mpq_sgn(room) >= 0;
    mpq_clear(room);
    return holds;
}

/* Both the coordinate along an axis and its limit are multiplied by |q|². */
bool exact_obb_holds(const carom_obb *box, vec3 point)
{
    const carom_quat q = box->pose.rotation;
    const double v[3] = {q.x, q.y, q.z}, p[3] = {point.x, point.y, point.z};
    const double c[3] = {box->pose.position.x, box->pose.position.y, box->pose.position.z};
    bool holds = true;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        mpq_t place, limit;
        mpq_inits(place, limit, NULL);
        add_term(place, q.w, q.w, p[i], c[i]);
        add_term(limit, q.w, q.w, coordinate(box->size, i) / 2, 0);
        for (int n = 0; n < 3; n++) {
            add_term(place, 2 * v[i], v[n], p[n], c[n]);
            add_term(place, -v[n], v[n], p[i], c[i]);
            add_term(limit, v[n], v[n], coordinate(box->size, i) / 2, 0);
        }
        add_term(place, 2 * q.w, v[k], p[j], c[j]);
        add_term(place, -2 * q.w, v[j], p[k], c[k]);
        mpq_abs(place, place);
        holds &= mpq_cmp(place, limit) <= 0;
        mpq_clears(place, limit, NULL);
    }
    return holds;
}
