#include "support/exact_volumes.h"
#include "support/meshes.h"

enum { TYPES = 8, SIDES = 360, ROWS = 181 };

/* A shape, and points of it that come within 1e-3 of its every extreme. */
typedef struct specimen {
    carom_shape *shape;
    vec3 *points;
    size_t count;
} specimen;

static vec3 surface_point(carom_shape_type type, vec3 half, int row, int side)
{
    const double tilt = PI * row / (ROWS - 1), turn = 2 * PI * side / SIDES;
    const vec3 unit = {sin(tilt) * cos(turn), sin(tilt) * sin(turn), cos(tilt)};
    const vec3 signs = {copysign(1, unit.x), copysign(1, unit.y), copysign(1, unit.z)};
    const vec3 rim = {half.x * cos(turn), half.x * sin(turn), signs.z * half.z};
    switch (type) {
    case CAROM_SPHERE: return scaled(unit, half.x);
    case CAROM_CAPSULE: return along(vec3_of(0, 0, rim.z), unit, half.x);
    case CAROM_CYLINDER: return rim;
    case CAROM_CONE: return rim.z > 0 ? vec3_of(0, 0, rim.z) : rim;
    case CAROM_ELLIPSOID: return times(half, unit);
    default: return times(half, signs);
    }
}

static carom_shape *primitive(carom_shape_type type, vec3 half)
{
    carom_shape *shape = NULL;
    switch (type) {
    case CAROM_SPHERE: assert_ok(carom_sphere_create(half.x, &shape)); break;
    case CAROM_CAPSULE: assert_ok(carom_capsule_create(half.x, 2 * half.z, &shape)); break;
    case CAROM_CYLINDER: assert_ok(carom_cylinder_create(half.x, 2 * half.z, &shape)); break;
    case CAROM_CONE: assert_ok(carom_cone_create(half.x, 2 * half.z, &shape)); break;
    case CAROM_ELLIPSOID: assert_ok(carom_ellipsoid_create(half, &shape)); break;
    default: assert_ok(carom_box_create(scaled(half, 2), &shape));
    }
    return shape;
}

/* Appends the shape's points, as placed by `pose`. */
static carom_shape *random_shape(generator *random, int kind, const carom_pose *pose,
                                 specimen *made)
{
    carom_shape *shape = NULL;
    if (kind < CAROM_ELLIPSOID) {
        const carom_shape_type type = (carom_shape_type)(kind + 1);
        const vec3 half = add(random_point(random, 0.4), vec3_splat(0.5));
        for (int i = 0; i < ROWS * SIDES; i++)
            made->points[made->count++] =
                posed_point(pose, surface_point(type, half, i / SIDES, i % SIDES));
        return primitive(type, half);
    }
    soup mesh = {0};
    for (int i = 0; i < 10; i++) {
        vec3 p[3];
        for (int k = 0; k < 3; k++) {
            p[k] = add(random_point(random, 1), vec3_of(3, 2, 1));
            made->points[made->count++] = posed_point(pose, p[k]);
        }
        soup_add(&mesh, p[0], p[1], p[2]);
    }
    if (kind % 2)
        assert_ok(carom_convex_create(carom_view_f64(&mesh.triangles->corners->x, 3), 30, &shape));
    else
        shape = soup_shape(&mesh, CAROM_FILL_AUTO);
    soup_free(&mesh);
    return shape;
}

/* One part is the shape by itself. */
static specimen make_specimen(generator *random, int kind, size_t part_count)
{
    static vec3 points[3 * ROWS * SIDES];
    specimen made = {.points = points};
    carom_part parts[3];
    for (size_t i = 0; i < part_count; i++) {
        parts[i].pose = part_count > 1 ? random_pose(random, 0.5) : pose_at(vec3_splat(0));
        parts[i].shape = random_shape(random, (kind + (int)i / 2) % TYPES, &parts[i].pose, &made);
    }
    if (part_count == 1)
        made.shape = carom_shape_retain(parts[0].shape);
    else
        assert_ok(carom_compound_create(parts, part_count, &made.shape));
    for (size_t i = 0; i < part_count; i++) carom_shape_release((carom_shape *)parts[i].shape);
    return made;
}

static void check_ball_and_obb(const specimen *s)
{
    const carom_view view = carom_view_f64(&s->points->x, 3);
    carom_ball ball, inner_ball;
    assert_ok(carom_ball_of_shape(s->shape, &ball));
    assert_ok(carom_ball_of_points(view, s->count, &inner_ball));
    assert_near(ball.radius, inner_ball.radius, 1e-3);

    carom_obb box, inner_box;
    assert_ok(carom_obb_of_shape(s->shape, &box));
    assert_ok(carom_obb_of_points(view, s->count, &inner_box));
    assert_near(box.size.x * box.size.y * box.size.z /
                    (inner_box.size.x * inner_box.size.y * inner_box.size.z),
                1, 0.03);
    carom_pose back = {.rotation = box.pose.rotation};
    back.rotation.w *= -1;
    for (size_t i = 0; i < s->count; i++) {
        assert_true(norm(sub(s->points[i], ball.center)) <= ball.radius);
        const vec3 seen = magnitudes(posed_point(&back, sub(s->points[i], box.pose.position)));
        assert_true(largest(along(seen, box.size, -0.5)) <= 0);
    }
}

TEST(volumes_of_every_shape_hold_its_points_and_little_more)
{
    generator random = seeded(1);
    for (int trial = 0; trial < 3 * TYPES; trial++) {
        const specimen s = make_specimen(&random, trial, 1 + (size_t)trial / TYPES);
        check_ball_and_obb(&s);

        const carom_pose pose = random_pose(&random, 10);
        carom_aabb box, inner;
        for (size_t i = 0; i < s.count; i++) s.points[i] = posed_point(&pose, s.points[i]);
        assert_ok(carom_aabb_of_shape(s.shape, &pose, &box));
        assert_ok(carom_aabb_of_points(carom_view_f64(&s.points->x, 3), s.count, &inner));
        for (int i = 0; i < 3; i++) {
            assert_near(coordinate(sub(box.upper, inner.upper), i), 5e-4, 5e-4);
            assert_near(coordinate(sub(inner.lower, box.lower), i), 5e-4, 5e-4);
        }
        carom_shape_release(s.shape);
    }
}

TEST(curved_shapes_have_their_known_balls)
{
    generator random = seeded(2);
    for (int trial = 0; trial < 300; trial++) {
        const vec3 half = add(random_point(&random, 0.49), vec3_splat(0.5));
        const double r = half.x, h = 2 * half.z;
        carom_part parts[2] = {
            {primitive(trial % 3 == 0   ? CAROM_CONE
                       : trial % 3 == 1 ? CAROM_ELLIPSOID
                                        : CAROM_SPHERE,
                       half),
             random_pose(&random, 1)},
            {primitive(CAROM_SPHERE, vec3_splat(half.y)), random_pose(&random, 0.5)}};
        const double apart = norm(sub(parts[0].pose.position, parts[1].pose.position));
        const double expected = trial % 3 == 0   ? (h > r ? (r * r + h * h) / (2 * h) : r)
                                : trial % 3 == 1 ? largest(half)
                                                 : fmax(fmax(r, half.y), (apart + r + half.y) / 2);
        carom_shape *compound = NULL;
        carom_ball ball;
        assert_ok(carom_compound_create(parts, trial % 3 == 2 ? 2 : 1, &compound));
        assert_ok(carom_ball_of_shape(compound, &ball));
        assert_near(ball.radius / expected, 1 + 5e-10, 5e-10);
        carom_shape_release(compound);
        for (int i = 0; i < 2; i++) carom_shape_release((carom_shape *)parts[i].shape);
    }
}

TEST(a_mesh_far_from_its_origin_is_held_exactly)
{
    soup mesh = {0};
    soup_add_torus(&mesh, 1, 0.3, 12, 8);
    soup_scale_and_shift(&mesh, 1, vec3_of(1e11, -3e10, 0.1));
    carom_shape *shape = soup_shape(&mesh, CAROM_FILL_AUTO);
    carom_ball ball;
    carom_obb box;
    assert_ok(carom_ball_of_shape(shape, &ball));
    assert_ok(carom_obb_of_shape(shape, &box));
    assert_near(ball.radius, 1.3, 1e-4);
    for (uint32_t i = 0; i < 3 * mesh.count; i++) {
        assert_true(exact_ball_holds(&ball, mesh.triangles[i / 3].corners[i % 3]));
        assert_true(exact_obb_holds(&box, mesh.triangles[i / 3].corners[i % 3]));
    }
    /* Half a turn about z brings it home, and nothing may be lost on the way. */
    const carom_pose home = {{1e11, -3e10, 0}, {0, 0, 0, 3}};
    carom_aabb bounds;
    assert_ok(carom_aabb_of_shape(shape, &home, &bounds));
    assert_near(bounds.upper.x, 1e11 - carom_shape_bounds(shape).lower.x + 5e-13, 5e-13);
    carom_shape_release(shape);
    soup_free(&mesh);
}

TEST(a_half_space_has_no_bounding_volume)
{
    carom_shape *shape = NULL;
    carom_ball ball;
    carom_aabb bounds;
    carom_obb box;
    assert_ok(carom_halfspace_create(&shape));
    assert_fails(carom_ball_of_shape(shape, &ball), CAROM_INVALID_INPUT, "half-space");
    assert_fails(carom_aabb_of_shape(shape, NULL, &bounds), CAROM_INVALID_INPUT, "half-space");
    assert_fails(carom_obb_of_shape(shape, &box), CAROM_INVALID_INPUT, "half-space");
    carom_shape_release(shape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(volumes_of_every_shape_hold_its_points_and_little_more),
        cmocka_unit_test(curved_shapes_have_their_known_balls),
        cmocka_unit_test(a_mesh_far_from_its_origin_is_held_exactly),
        cmocka_unit_test(a_half_space_has_no_bounding_volume),
    };
    return RUN_TESTS(tests);
}
