/* The pivoting of Elzinga and Hearn (1972): keep the up to four points that fix the ball so far,
 * add the body's farthest, and solve for those five by trying every subset. The radius is always
 * measured against the whole body, so rounding can cost tightness but never a point. */
#include "bounds/volumes/ball.h"

#include "bounds/volumes/point_set.h"

/* The squared sine below which a point lies in the span of the others. */
static const double DEPENDENT = 0x1p-100;

/* Points take a dozen pivots. Curved bodies gain a steady part of a digit with each. */
enum { MAX_PIVOTS = 500 };

/* Parts of the radius: when to stop, and what covers the rounding of a distance. */
static const double BALL_TOLERANCE = 0x1p-46, BALL_ERROR = 0x1p-44;

typedef struct ball_basis {
    vec3 points[4];
    int count;
    vec3 centre;
    double radius;
} ball_basis;

/* Finds the point of the basis's flat that is equally far from all its points, by Gram-Schmidt.
 * False unless that is in their hull, which is what makes a ball the smallest. */
static bool centre_basis(ball_basis *basis)
{
    vec3 edges[3], rises[3], offset = vec3_splat(0);
    const int count = basis->count - 1;
    for (int i = 0; i < count; i++) {
        rises[i] = edges[i] = sub(basis->points[i + 1], basis->points[0]);
        for (int k = 0; k < 2 * i; k++) /* Twice over, to be perpendicular even in a sliver. */
            rises[i] =
                along(rises[i], rises[k % i], -dot(rises[i], rises[k % i]) / squared(rises[k % i]));
        if (!(squared(rises[i]) > DEPENDENT * squared(edges[i]))) return false;
        offset = along(offset, rises[i],
                       (squared(edges[i]) / 2 - dot(offset, edges[i])) / squared(rises[i]));
    }
    basis->centre = add(basis->points[0], offset);
    basis->radius = norm(offset);
    double total = 0;
    for (int i = count; i-- > 0;) {
        const double weight = dot(offset, rises[i]) / squared(rises[i]);
        if (!(weight >= 0)) return false;
        offset = along(offset, edges[i], -weight);
        total += weight;
    }
    return total <= 1;
}

/* The subset that leaves the other points least far outside. Comparing radii would halve the
 * digits, since a radius is of second order in the error of its centre. */
static ball_basis pivot(const ball_basis *old, vec3 point)
{
    ball_basis best = *old;
    double least = INFINITY;
    for (unsigned subset = 1; subset < 1U << old->count && subset < 15; subset++) {
        ball_basis basis = {.points = {point}, .count = 1};
        for (int i = 0; i < old->count; i++)
            if (subset >> i & 1) basis.points[basis.count++] = old->points[i];
        if (!centre_basis(&basis)) continue;
        double excess = 0;
        for (int i = 0; i < old->count; i++)
            excess = scalar_max(excess, norm(sub(old->points[i], basis.centre)) - basis.radius);
        if (excess >= least) continue;
        least = excess;
        best = basis;
    }
    return best;
}

carom_ball crm_smallest_ball(farthest_function *farthest, const void *body, vec3 origin,
                             double slack)
{
    const vec3 first = farthest(body, vec3_splat(0));
    carom_ball best = {vec3_splat(0), norm(first)};
    ball_basis basis = {.points = {first}, .count = 1, .centre = first};
    for (int i = 0; i < MAX_PIVOTS && best.radius > basis.radius * (1 + BALL_TOLERANCE); i++) {
        const vec3 point = farthest(body, basis.centre);
        const double reach = norm(sub(point, basis.centre));
        if (reach < best.radius) best = (carom_ball){basis.centre, reach};
        if (reach > basis.radius * (1 + BALL_TOLERANCE)) basis = pivot(&basis, point);
    }
    const vec3 centre = add(origin, best.center), rounded = sub(centre, origin);
    return (carom_ball){centre,
                        norm(sub(farthest(body, rounded), rounded)) * (1 + BALL_ERROR) + slack};
}

static vec3 farthest_in_set(const void *set, vec3 from)
{
    return crm_point_set_farthest(set, from);
}

carom_status carom_ball_of_points(carom_view points, size_t count, carom_ball *ball)
{
    REQUIRE(ball);
    point_set set;
    const carom_status status = crm_point_set_read(points, count, &set);
    if (status == CAROM_OK) *ball = crm_smallest_ball(farthest_in_set, &set, set.origin, 0);
    carom_free(set.points);
    return status;
}
