/* A mesh that is convex, or all but, against the same mesh without its hull. */
#include "shape/mesh/mesh.h"
#include "support/convex.h"

typedef enum flaw { EXACT, IN_FLOATS, DENTED, DEEPLY_DENTED, FLAWS } flaw;

typedef struct twins {
    soup mesh;
    carom_shape *quick, *plain;
} twins;

static vec3 in_floats(vec3 a)
{
    return vec3_of((float)a.x, (float)a.y, (float)a.z);
}

/* A box, or the hull of points on a sphere. */
static carom_shape *random_solid(generator *random)
{
    vec3 points[16];
    const uint32_t count = random_below(random, 2) ? 8 : COUNT_OF(points);
    for (uint32_t i = 0; i < count; i++)
        points[i] = count == 8
                        ? vec3_of(i & 1 ? 0.25 : -0.25, i & 2 ? 0.25 : -0.25, i & 4 ? 0.25 : -0.25)
                        : scaled(unit_or(random_point(random, 1), vec3_of(0, 0, 1)), 0.5);
    carom_shape *solid = NULL;
    assert_ok(carom_convex_create(carom_view_f64(&points[0].x, 3), count, &solid));
    return solid;
}

/* One of those, turned. Each face is a fan about its middle, which is drawn in by the dent. */
static twins random_twins(generator *random, flaw kind)
{
    carom_shape *solid = random_solid(random);
    const carom_pose turn = random_pose(random, 0.1);
    carom_convex_info info;
    assert_ok(carom_convex_describe(solid, &info));
    twins made = {0};
    for (const carom_convex_face *f = info.faces; f < info.faces + info.face_count; f++) {
        const uint32_t *corners = info.corners + f->first;
        vec3 middle = scaled(f->normal, kind == DENTED ? -1e-3 : kind == DEEPLY_DENTED ? -0.06 : 0);
        for (uint32_t k = 0; k < f->count; k++)
            middle = along(middle, info.vertices[corners[k]], 1.0 / f->count);
        for (uint32_t k = 0; k < f->count; k++) {
            vec3 c[3] = {middle, info.vertices[corners[k]],
                         info.vertices[corners[(k + 1) % f->count]]};
            for (int j = 0; j < 3; j++) c[j] = posed_point(&turn, c[j]);
            for (int j = 0; j < 3 && kind == IN_FLOATS; j++) c[j] = in_floats(c[j]);
            soup_add(&made.mesh, c[0], c[1], c[2]);
        }
    }
    carom_shape_release(solid);
    made.quick = soup_shape(&made.mesh, CAROM_FILL_AUTO);
    made.plain = soup_shape(&made.mesh, CAROM_FILL_AUTO);
    if (kind < DENTED) assert_non_null(as_mesh(made.quick)->hull);
    carom_shape_release(as_mesh(made.plain)->hull);
    ((triangle_mesh *)made.plain)->hull = NULL;
    return made;
}

static void free_twins(twins *own)
{
    soup_free(&own->mesh);
    release_all((carom_shape *[]){own->quick, own->plain, NULL});
}

static void expect_on_triangle(const twins *own, uint32_t triangle, vec3 point, double tolerance)
{
    assert_true(triangle < own->mesh.count);
    const carom_pose none = pose_at(vec3_splat(0));
    const loose_triangle dot = {{point, point, point}};
    assert_near(triangle_distance(&own->mesh.triangles[triangle], &none, &dot, &none), 0,
                tolerance);
}

static void compare_distances(const twins *a, const twins *b, const carom_pose *pose,
                              double accuracy)
{
    carom_separation quick, plain, after;
    assert_ok(carom_distance(a->quick, NULL, b->quick, pose, INFINITY, &quick));
    assert_ok(carom_distance(a->plain, NULL, b->plain, pose, INFINITY, &plain));
    assert_true(quick.lower <= plain.upper && plain.lower <= quick.upper);
    assert_true(quick.lower <= quick.distance && quick.distance <= quick.upper);
    expect_on_triangle(a, quick.triangle_a, quick.point_a, accuracy);
    assert_near(height_above(b->plain, pose, quick.point_b), 0, accuracy);
    for (int i = 0; i < 2; i++) {
        const double margin = 0.05 * i;
        bool collides = false;
        assert_ok(carom_collide(a->quick, NULL, b->quick, pose, margin, &collides));
        assert_true(collides ? plain.lower <= margin + accuracy : plain.upper > margin);
    }
    if (plain.lower > 0) {
        assert_near(quick.distance, plain.distance, accuracy);
        assert_int_equal(quick.flags, plain.flags);
        return;
    }
    carom_pose moved = *pose;
    moved.position = along(moved.position, quick.normal, -quick.distance);
    assert_ok(carom_distance(a->plain, NULL, b->plain, &moved, INFINITY, &after));
    assert_near(after.distance, 0, 2 * accuracy);
    /* Its proven depth is at least 90% of that of any point. */
    assert_true(quick.upper <= 0.9 * fmax(height_above(a->plain, NULL, plain.deepest),
                                          height_above(b->plain, pose, plain.deepest)) +
                                   accuracy);
}

static void compare_contacts(const twins *a, const twins *b, const carom_pose *pose,
                             double accuracy)
{
    carom_contact_list contacts = {0};
    bool collides = false;
    assert_ok(carom_contacts(a->quick, NULL, b->quick, pose, 0.02, &contacts));
    assert_ok(carom_collide(a->plain, NULL, b->plain, pose, 0.02, &collides));
    assert_int_equal(contacts.count > 0, collides);
    for (const carom_contact *c = contacts.items; c < contacts.items + contacts.count; c++) {
        expect_on_triangle(a, c->triangle_a, c->point_a, 4 * accuracy);
        assert_near(height_above(b->plain, pose, c->point_b), 0, 4 * accuracy);
    }
    carom_free(contacts.items);
}

static void compare_impacts(const twins *a, const twins *b, const carom_motion *motion)
{
    carom_impact quick, plain;
    assert_ok(carom_time_of_impact(a->quick, NULL, b->quick, motion, NULL, &quick));
    assert_ok(carom_time_of_impact(a->plain, NULL, b->plain, motion, NULL, &plain));
    assert_int_equal(quick.flags, plain.flags);
    assert_int_equal(quick.time <= 1, plain.time <= 1);
    if (quick.time > 1 || quick.flags) return;
    /* Both stop within 1e-6 of contact, which a glancing approach takes far longer to close. */
    assert_near(quick.time, plain.time, 1e-4);
    expect_on_triangle(a, quick.triangle_a, quick.point_a, 1e-6);
    carom_pose pose;
    carom_separation gap;
    assert_ok(carom_motion_pose(motion, quick.time, &pose));
    assert_ok(carom_distance(a->plain, NULL, b->plain, &pose, INFINITY, &gap));
    assert_true(gap.upper >= 0 && gap.lower <= 1e-6);
}

static void compare_at_poses(generator *random, const twins *a, const twins *b, double accuracy,
                             bool with_contacts)
{
    for (int k = 0; k < 12; k++) {
        carom_motion motion = {.pose = random_pose(random, 0.8)};
        /* Every other pose is a shallow overlap, where a dent matters most. */
        carom_separation gap;
        assert_ok(carom_distance(a->quick, NULL, b->quick, &motion.pose, INFINITY, &gap));
        const double depth = pow(10, random_between(random, -5, -1.5));
        carom_pose pose = motion.pose;
        if (k % 2) pose.position = along(pose.position, gap.normal, -gap.distance - depth);
        compare_distances(a, b, &pose, accuracy);
        if (with_contacts) compare_contacts(a, b, &pose, accuracy);
        motion.velocity = scaled(sub(random_point(random, 0.4), motion.pose.position), 2);
        motion.angular_velocity = random_point(random, k % 3 ? 0 : 2);
        compare_impacts(a, b, &motion);
    }
}

TEST(its_hull_changes_no_answer_about_a_mesh)
{
    generator random = seeded(1);
    long dented_hulls = 0;
    for (long i = 0; i < cases(96); i++) {
        twins a = random_twins(&random, (flaw)(i % FLAWS)), b = {0};
        dented_hulls += i % FLAWS == DENTED && as_mesh(a.quick)->hull;
        bool curved = false;
        if (i % 3 == 0) {
            b = random_twins(&random, (flaw)random_below(&random, FLAWS));
        } else {
            const convex_case other = random_convex(&random, i % 3 == 1 ? 1 : 0.1, false);
            b.quick = other.shape;
            b.plain = carom_shape_retain(other.shape);
            curved = is_curved(&other);
        }
        compare_at_poses(&random, &a, &b, curved ? 1e-6 : 1e-9, i % FLAWS == EXACT && i % 3);
        free_twins(&a);
        free_twins(&b);
    }
    assert_true(dented_hulls > cases(96) / FLAWS / 2);
}

TEST(a_mesh_that_is_hollow_open_or_in_two_pieces_gets_no_hull)
{
    for (int kind = 0; kind < 4; kind++) {
        soup mesh = {0};
        soup_add_cube(&mesh, vec3_splat(0), 1);
        if (kind < 2) soup_add_cube(&mesh, vec3_of(2.001 * kind, 0, 0), kind ? 1 : 0.99);
        if (kind == 0) soup_flip(&mesh, 12, 24);
        if (kind == 2) mesh.count -= 2;
        carom_shape *shape = soup_shape(&mesh, kind >= 2 ? CAROM_FILL_SURFACE : CAROM_FILL_AUTO);
        assert_null(as_mesh(shape)->hull);
        carom_shape_release(shape);
        soup_free(&mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_hull_changes_no_answer_about_a_mesh),
        cmocka_unit_test(a_mesh_that_is_hollow_open_or_in_two_pieces_gets_no_hull),
    };
    return RUN_TESTS(tests);
}
