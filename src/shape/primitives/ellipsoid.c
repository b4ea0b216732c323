#include "shape/primitives/primitive.h"

/* A part of the largest radius, well under a rounding. And the multiplier at which bisection has
 * reached zero. */
static const double TRACE = 0x1p-56, LEAST_MULTIPLIER = 1e-250;

static convex_body ellipsoid_of(const double *radii)
{
    const vec3 half = {radii[0], radii[1], radii[2]};
    return curved_body(CORE_ELLIPSOID, half, largest(half));
}

/* Adding the skin to the radii would not hold all of it. */
static vec3 envelope(const carom_shape *shape, double skin)
{
    const vec3 radii = shape->bounds.upper;
    const double most = largest(radii);
    if (most == 0) return vec3_splat(1 / skin);
    const vec3 squares =
        scaled(along(vec3_splat(skin), times(radii, radii), 1 / most), most + skin);
    return vec3_of(1 / sqrt(squares.x), 1 / sqrt(squares.y), 1 / sqrt(squares.z));
}

static vec3 over(vec3 a, vec3 b)
{
    return vec3_of(a.x / b.x, a.y / b.y, a.z / b.z);
}

/* With radii a, the nearest point is a u, where u = a p / (s + a² - least a²) and s > 0 makes |u|
 * equal to 1 (Eberly, "Distance from a Point to an Ellipse, an Ellipsoid, or a Hyperellipsoid").
 * Instead of his cases and bisection, we raise the radii and coordinates to a fraction of a
 * rounding, so that none is zero, and use Newton's method on 1 / |u| (Moré and Sorensen, 1983).
 * That is concave, so s rises steadily to the root; at its slowest, by half at each of 50 steps. */
static nearest_point find_nearest(const carom_shape *shape, point_probe probe)
{
    enum { MAX_STEPS = 256 };
    const vec3 true_radii = body_of(shape)->half, point = probe.point;
    if (largest(true_radii) == 0) return box_nearest(true_radii, 0, point);
    const vec3 trace = vec3_splat(TRACE * largest(true_radii));
    const vec3 radii = highest(true_radii, trace), least = vec3_splat(-largest(negated(radii)));
    const vec3 weights = times(radii, highest(magnitudes(point), trace));
    const vec3 excess = times(sub(radii, least), add(radii, least));

    double s = largest(sub(weights, excess));
    vec3 u = vec3_splat(0);
    for (int step = 0; step < MAX_STEPS; step++) {
        const vec3 inverse = over(vec3_splat(1), add(excess, vec3_splat(s)));
        u = times(weights, inverse);
        const double length = norm(u);
        if (length <= 1 + ROUNDINGS(8)) break;
        s += (length - 1) * squared(u) / dot(times(u, u), inverse);
    }
    const vec3 normal = over(u, radii);
    const double distance = (s - least.x * least.x) * norm(normal);
    return nearest_at(scalar_max(distance, largest(negated(true_radii))),
                      with_signs_of(times(true_radii, u), point),
                      with_signs_of(scaled(normal, 1 / norm(normal)), point));
}

/* The farthest point is radii × u for a unit u with u = -radii × from / (λ - radii²), where λ is at
 * least the longest radius squared. Bisection finds λ, and the longest axis takes up what length is
 * left, which also covers a `from` that has no part along it. */
static vec3 find_farthest(const carom_shape *shape, vec3 from)
{
    const vec3 radii = body_of(shape)->half;
    const int longest = largest_axis(radii);
    const vec3 pull = times(radii, negated(from)), squares = times(radii, radii);
    const vec3 gaps = sub(vec3_splat(largest(squares)), squares);
    double low = 0, high = 2 * largest(magnitudes(pull));
    vec3 u = vec3_splat(0);
    for (int i = 0; i < 100 && high > LEAST_MULTIPLIER; i++) {
        const double middle = (low + high) / 2;
        const vec3 trial = {pull.x / (gaps.x + middle), pull.y / (gaps.y + middle),
                            pull.z / (gaps.z + middle)};
        if (squared(trial) > 1) {
            low = middle;
        } else {
            high = middle;
            u = trial;
        }
    }
    const double own = coordinate(u, longest);
    const double filled = copysign(sqrt(own * own + (1 - squared(u))), coordinate(pull, longest));
    return times(radii, along(u, transform_identity().axes[longest], filled - own));
}

static carom_status measure(const carom_shape *shape, material *whole)
{
    const vec3 h = body_of(shape)->half;
    *whole = upright_material(4 * PI / 3 * (h.x * h.y * h.z), scaled(times(h, h), 0.2));
    if (whole->volume == 0) whole->area = PI * flat_area(h);
    return CAROM_OK;
}

static void find_face(const carom_shape *shape, uint32_t piece, vec3 direction, support_face *made)
{
    (void)piece;
    add_face_corner(made, core_support(body_of(shape), direction), 0);
}

static carom_status tessellate(const carom_shape *shape, tessellation *out)
{
    return crm_draw_ovoid(out, vec3_splat(0), body_of(shape)->half, 0);
}

const shape_ops crm_ellipsoid_ops = {
    PRIMITIVE_OPS,
    .type = CAROM_ELLIPSOID,
    .name = "ellipsoid",
    .keyword = "ellipsoid",
    .primitive = &(const primitive_ops){{LENGTH("radius along x", radii.x),
                                         LENGTH("radius along y", radii.y),
                                         LENGTH("radius along z", radii.z)},
                                        ellipsoid_of,
                                        envelope},
    .farthest = find_farthest,
    .measure = measure,
    .point = find_nearest,
    .face = find_face,
    .tessellate = tessellate,
};

carom_status carom_ellipsoid_create(carom_vec3 radii, carom_shape **ellipsoid)
{
    REQUIRE(ellipsoid);
    return carom_primitive_create(CAROM_ELLIPSOID, (double[]){radii.x, radii.y, radii.z}, 3,
                                  ellipsoid);
}
