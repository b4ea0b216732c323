/* At a first contact, the nearest point of the pair's difference lies inside a corner, a side or
 * the face. Each of those has a polynomial in time that is then zero, and two that are then
 * positive. Sturm and Tarski's theorem counts such roots. All is in integers, with the time written
 * as s / (1 + s) of the interval, so that s runs from 0 to infinity. */
#include "support/exact_impact.h"

#include <gmp.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_TERMS = 18, MOST_POLYNOMIALS = 1200, HALVINGS = 16 };

/* The degree is formal, so that the last term gives the sign at the interval's end. */
typedef struct polynomial {
    mpz_t terms[MOST_TERMS];
    int degree;
} polynomial;

typedef struct path {
    polynomial *at[3];
} path;

/* Each query takes its polynomials from here afresh. */
static struct {
    polynomial all[MOST_POLYNOMIALS];
    int ready, used;
} pool;

static polynomial *zero(int degree)
{
    if (pool.used == MOST_POLYNOMIALS || degree >= MOST_TERMS) abort();
    polynomial *made = &pool.all[pool.used++];
    for (int i = 0; pool.used > pool.ready && i < MOST_TERMS; i++) mpz_init(made->terms[i]);
    if (pool.used > pool.ready) pool.ready++;
    for (int i = 0; i <= degree; i++) mpz_set_ui(made->terms[i], 0);
    made->degree = degree;
    return made;
}

static polynomial *accumulate(polynomial *sum, int sign, const polynomial *a, const polynomial *b)
{
    for (int i = 0; i <= a->degree; i++)
        for (int j = 0; j <= b->degree; j++)
            (sign > 0 ? mpz_addmul : mpz_submul)(sum->terms[i + j], a->terms[i], b->terms[j]);
    return sum;
}

static polynomial *product(const polynomial *a, const polynomial *b)
{
    return accumulate(zero(a->degree + b->degree), 1, a, b);
}

static polynomial *difference(const polynomial *a, const polynomial *b)
{
    polynomial *made = zero(a->degree);
    for (int i = 0; i <= a->degree; i++) mpz_sub(made->terms[i], a->terms[i], b->terms[i]);
    return made;
}

static path between(path from, path to)
{
    for (int k = 0; k < 3; k++) to.at[k] = difference(to.at[k], from.at[k]);
    return to;
}

static polynomial *inner(path a, path b)
{
    polynomial *sum = zero(a.at[0]->degree + b.at[0]->degree);
    for (int k = 0; k < 3; k++) accumulate(sum, 1, a.at[k], b.at[k]);
    return sum;
}

static path outer(path a, path b)
{
    path made;
    for (int k = 0; k < 3; k++)
        made.at[k] = accumulate(product(a.at[(k + 1) % 3], b.at[(k + 2) % 3]), -1,
                                a.at[(k + 2) % 3], b.at[(k + 1) % 3]);
    return made;
}

/* A copy without zeros at its top, or any common factor. Zero has the degree -1. */
static polynomial *trimmed(const polynomial *a)
{
    polynomial *made = zero(a->degree < 0 ? 0 : a->degree);
    mpz_ptr common = made->terms[MOST_TERMS - 1];
    mpz_set_ui(common, 0);
    made->degree = a->degree;
    while (made->degree >= 0 && mpz_sgn(a->terms[made->degree]) == 0) made->degree--;
    for (int i = 0; i <= made->degree; i++) mpz_gcd(common, common, a->terms[i]);
    for (int i = 0; i <= made->degree; i++) mpz_divexact(made->terms[i], a->terms[i], common);
    return made;
}

/* A positive multiple of the remainder, by a trimmed divisor. */
static polynomial *remainder_of(const polynomial *a, const polynomial *divisor)
{
    polynomial *rest = trimmed(a);
    mpz_srcptr top = divisor->terms[divisor->degree];
    for (; rest->degree >= divisor->degree; rest->degree--) {
        const int shift = rest->degree - divisor->degree;
        for (int i = 0; i < rest->degree; i++) {
            mpz_mul(rest->terms[i], rest->terms[i], top);
            if (i >= shift)
                mpz_submul(rest->terms[i], rest->terms[rest->degree], divisor->terms[i - shift]);
            if (mpz_sgn(top) < 0) mpz_neg(rest->terms[i], rest->terms[i]);
        }
    }
    return trimmed(rest);
}

static int sign_just_after_zero(const polynomial *a)
{
    int i = 0;
    while (mpz_sgn(a->terms[i]) == 0) i++;
    return mpz_sgn(a->terms[i]);
}

/* The sum of the signs of q at the positive roots of a trimmed p. */
static int sum_of_signs(const polynomial *p, const polynomial *q)
{
    const int mark = pool.used;
    polynomial *slope = zero(p->degree - 1);
    for (int i = 1; i <= p->degree; i++) mpz_mul_si(slope->terms[i - 1], p->terms[i], i);
    int sum = 0;
    for (polynomial *next = q->degree < 0 ? NULL : remainder_of(product(slope, q), p);
         next && next->degree >= 0;) {
        sum += (sign_just_after_zero(p) != sign_just_after_zero(next)) -
               (mpz_sgn(p->terms[p->degree]) != mpz_sgn(next->terms[next->degree]));
        polynomial *rest = remainder_of(p, next);
        for (int i = 0; i <= rest->degree; i++) mpz_neg(rest->terms[i], rest->terms[i]);
        p = next;
        next = rest;
    }
    pool.used = mark;
    return sum;
}

static polynomial *product_at_roots(const polynomial *a, const polynomial *b, const polynomial *p)
{
    return a->degree < 0 || b->degree < 0 ? trimmed(zero(0)) : remainder_of(product(a, b), p);
}

enum { NEGATIVE = 1, POSITIVE = 4 };

static int signs_of(const polynomial *p)
{
    int signs = 0;
    for (int i = 0; i <= p->degree; i++) signs |= 1 << (1 + mpz_sgn(p->terms[i]));
    return signs & (NEGATIVE | POSITIVE);
}

/* The same polynomial over one half of the interval, from the middle outwards. */
static polynomial *half_of(const polynomial *p, bool second)
{
    const int n = p->degree;
    polynomial *made = zero(n);
    for (int i = 0; i <= n; i++) mpz_set(made->terms[i], p->terms[second ? i : n - i]);
    for (int i = 0; i < n; i++)
        for (int j = n - 1; j >= i; j--)
            mpz_add(made->terms[j], made->terms[j], made->terms[j + 1]);
    for (int i = 0; i <= n; i++) mpz_mul_2exp(made->terms[i], made->terms[i], (mp_bitcnt_t)i);
    return made;
}

/* Whether p[0] has a positive root at which the other two are positive. Halving settles most cases
 * by Descartes' rule, which is far cheaper. */
static bool has_root_inside(const polynomial *const p[3], int halvings)
{
    if (signs_of(p[0]) != (NEGATIVE | POSITIVE) || !(signs_of(p[1]) & signs_of(p[2]) & POSITIVE))
        return false;
    const int mark = pool.used;
    int count = 0;
    for (int half = 0; half < 2 && halvings > 0 && count == 0; half++) {
        const polynomial *const parts[3] = {half_of(p[0], half), half_of(p[1], half),
                                            half_of(p[2], half)};
        count = (mpz_sgn(parts[0]->terms[0]) == 0 && mpz_sgn(parts[1]->terms[0]) > 0 &&
                 mpz_sgn(parts[2]->terms[0]) > 0) ||
                has_root_inside(parts, halvings - 1);
    }
    if (halvings == 0) {
        const polynomial *root = trimmed(p[0]), *powers[2][2];
        for (int i = 0; i < 2; i++) {
            powers[i][0] = remainder_of(p[i + 1], root);
            powers[i][1] = product_at_roots(powers[i][0], powers[i][0], root);
        }
        for (int i = 0; i < 4; i++)
            count += sum_of_signs(root, product_at_roots(powers[0][i / 2], powers[1][i % 2], root));
    }
    pool.used = mark;
    return count > 0;
}

/* A corner, a side or the face. */
typedef struct feature {
    const polynomial *excess;    /* At most zero where it is within the thickness, */
    const polynomial *inside[2]; /* provided that these are positive. */
    const polynomial *root;      /* Zero where `excess` is; NULL if that is nowhere in between. */
} feature;

static bool is_reached_at_an_end(const feature *own)
{
    for (int end = 0; end < 2; end++)
        if (mpz_sgn(own->excess->terms[end * own->excess->degree]) <= 0 &&
            mpz_sgn(own->inside[0]->terms[end * own->inside[0]->degree]) > 0 &&
            mpz_sgn(own->inside[1]->terms[end * own->inside[1]->degree]) > 0)
            return true;
    return false;
}

/* With no thickness, all three coordinates of `offset` must be zero at once. */
static const polynomial *root_of(const polynomial *excess, path offset, const polynomial *reach)
{
    if (signs_of(reach)) return excess;
    for (int k = 0; k < 3; k++)
        if (signs_of(offset.at[k]) == NEGATIVE || signs_of(offset.at[k]) == POSITIVE) return NULL;
    return excess;
}

static feature corner_of(path at, const polynomial *reach, const polynomial *one)
{
    const polynomial *excess = difference(inner(at, at), reach);
    return (feature){excess, {one, one}, root_of(excess, at, reach)};
}

static feature side_of(path from, path to, const polynomial *reach)
{
    const path side = between(from, to), across = outer(from, side);
    const polynomial *excess = accumulate(inner(across, across), -1, reach, inner(side, side));
    return (feature){
        excess, {inner(to, side), inner(from, between(to, from))}, root_of(excess, across, reach)};
}

static feature face_of(bool edges, const path corners[3], const polynomial *reach)
{
    const path u = between(corners[0], corners[1]), v = between(corners[0], corners[2]);
    const path normal = outer(u, v);
    const polynomial *volume = inner(normal, corners[0]), *area = inner(normal, normal);
    const polynomial *excess = accumulate(product(volume, volume), -1, reach, area);
    const polynomial *s = inner(outer(v, corners[0]), normal),
                     *t = inner(outer(corners[0], u), normal);
    const polynomial *after_s = difference(area, s);
    return (feature){
        excess,
        {product(s, edges ? after_s : t), product(t, difference(edges ? area : after_s, t))},
        signs_of(reach) ? excess : volume};
}

/* The exponent of the lowest bit that any of the numbers may have. */
static int lowest_bit(const double *numbers, int count)
{
    int lowest = INT_MAX;
    for (int i = 0; i < count; i++) {
        int exponent = 0;
        const long long digits = (long long)ldexp(frexp(numbers[i], &exponent), 53);
        if (digits != 0) exponent += __builtin_ctzll((unsigned long long)digits) - 53;
        if (digits != 0 && exponent < lowest) lowest = exponent;
    }
    return lowest == INT_MAX ? 0 : lowest;
}

static void set_scaled(mpz_t out, double number, int unit)
{
    int exponent = 0;
    mpz_set_d(out, ldexp(frexp(number, &exponent), 53));
    const long shift = exponent - 53L - unit;
    (shift >= 0 ? mpz_mul_2exp : mpz_tdiv_q_2exp)(out, out, (mp_bitcnt_t)labs(shift));
}

bool exact_features_meet(bool edges, const carom_vec3 points[8], double thickness, double until)
{
    pool.used = 0;
    double numbers[25] = {[24] = thickness};
    for (int i = 0; i < 24; i++)
        numbers[i] = i % 3 == 0 ? points[i / 3].x : i % 3 == 1 ? points[i / 3].y : points[i / 3].z;
    const int unit = lowest_bit(numbers, 25), tick = lowest_bit((double[]){until, 1}, 2);
    polynomial *scratch = zero(1), *width = zero(1), *one = zero(0);
    mpz_set_ui(one->terms[0], 1);
    set_scaled(scratch->terms[0], until, tick);
    path p[4];
    for (int i = 0; i < 12; i++) {
        polynomial *line = p[i / 3].at[i % 3] = zero(1);
        set_scaled(line->terms[0], numbers[i], unit);
        set_scaled(scratch->terms[1], numbers[12 + i], unit);
        mpz_sub(scratch->terms[1], scratch->terms[1], line->terms[0]);
        mpz_mul_2exp(line->terms[0], line->terms[0], (mp_bitcnt_t)-tick);
        mpz_set(line->terms[1], line->terms[0]);
        mpz_addmul(line->terms[1], scratch->terms[0], scratch->terms[1]);
    }
    for (int i = 0; i < 2; i++) set_scaled(width->terms[i], thickness, unit + tick);
    const polynomial *reach = product(width, width);

    const path corners[4] = {between(p[0], p[edges ? 2 : 1]), between(p[edges], p[2]),
                             between(p[0], p[3]), between(p[edges], p[3])};
    static const int next[2][4] = {{1, 2, 0}, {1, 3, 0, 2}};
    feature features[9];
    int count = 0;
    for (int k = 0; k < 3 + edges; k++) {
        features[count++] = corner_of(corners[k], reach, one);
        features[count++] = side_of(corners[k], corners[next[edges][k]], reach);
    }
    features[count++] = face_of(edges, corners, reach);
    for (int i = 0; i < count; i++)
        if (is_reached_at_an_end(&features[i])) return true;
    for (const feature *f = features; f < features + count; f++)
        if (f->root &&
            has_root_inside((const polynomial *const[]){f->root, f->inside[0], f->inside[1]},
                            HALVINGS))
            return true;
    return false;
}
