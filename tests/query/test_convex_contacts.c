/* The patch of two boxes against the search and the clipping that any convex shapes get, and a
 * cached answer against a fresh one. */
#include "query/contact/convex_contacts.h"
#include "query/contact/manifold.h"
#include "query/distance/lasting.h"
#include "support/convex.h"

static carom_contact_list found, expected;

/* In any order, but for the deepest. */
static void expect_same_contacts(double tolerance, bool with_ids)
{
    assert_int_equal(found.count, expected.count);
    if (found.count > 0) assert_near(found.items->distance, expected.items->distance, tolerance);
    for (const carom_contact *own = found.items; own < found.items + found.count; own++) {
        const carom_contact *twin = expected.items;
        for (size_t i = 1; i < expected.count; i++)
            if (norm(sub(expected.items[i].point_a, own->point_a)) <
                norm(sub(twin->point_a, own->point_a)))
                twin = &expected.items[i];
        assert_near(norm(sub(own->point_a, twin->point_a)), 0, tolerance);
        assert_near(norm(sub(own->normal, twin->normal)), 0, 1e-7);
        assert_near(own->distance, twin->distance, tolerance);
        assert_true(!with_ids || own->id == twin->id);
    }
}

/* Round sizes at round places make ties, and edges that lie along each other. */
static double round_number(generator *random, int most)
{
    return ((int)random_below(random, 2 * (uint32_t)most + 1) - most) / 4.0;
}

static carom_pose round_pose(generator *random, double scale, double tremor)
{
    static const carom_quat turns[] = {{1, 0, 0, 0}, {1, 1, 0, 0}, {1, 1, 1, 1},
                                       {0, 0, 1, 0}, {2, 0, 0, 1}, {3, 0, 1, 0}};
    const carom_quat q = turns[random_below(random, COUNT_OF(turns))];
    const vec3 tilt = random_point(random, tremor), shift = random_point(random, tremor);
    vec3 place;
    place.x = round_number(random, 3);
    place.y = round_number(random, 3);
    place.z = round_number(random, 4);
    return (carom_pose){scaled(add(place, shift), scale),
                        {q.w, q.x + tilt.x, q.y + tilt.y, q.z + tilt.z}};
}

static convex_case random_box(generator *random, double scale, bool awkward)
{
    for (;;) {
        const convex_case made = random_convex(random, scale, awkward);
        if (made.type == CAROM_BOX && size_of_case(&made) > 0) return made;
        carom_shape_release(made.shape);
    }
}

static shape_pair pair_of_cases(const convex_case *a, const convex_case *b)
{
    shape_pair pair;
    assert_ok(crm_pair_from(a->shape, &a->pose, b->shape, &b->pose, &pair));
    return pair;
}

TEST(two_boxes_get_the_patch_that_clipping_gives)
{
    generator random = seeded(1);
    const double scales[] = {1, 1e-40, 1e40};
    long patches = 0;
    for (long i = 0; i < cases(20000); i++) {
        const double scale = scales[i % 3], margin = i % 2 ? 0 : 0.1 * scale;
        const convex_case a = random_box(&random, scale, false);
        const convex_case b = random_box(&random, i % 5 ? scale : 0.05 * scale, false);
        const shape_pair pair = pair_of_cases(&a, &b);
        bool done = false;
        found.count = expected.count = 0;
        assert_ok(ACTIVE_KERNEL(crm_box_patch)(&pair, margin, &found, &done));
        pair_answer answer;
        assert_ok(crm_separate_cached(&pair, INFINITY, NULL, &answer));
        const convex_distance *gap = &answer.found.gap;
        assert_true(done || gap->distance > 0);
        if (gap->lower <= margin) {
            manifold patch = crm_manifold_start(&pair, gap->normal, margin, &expected);
            assert_ok(crm_manifold_add_pieces(&patch, CAROM_NO_INDEX, CAROM_NO_INDEX));
            assert_ok(crm_manifold_finish(&patch, gap, CAROM_NO_INDEX, CAROM_NO_INDEX));
        }
        if (done) expect_same_contacts(1e-8 * scale, true);
        patches += found.count > 0;
        release_all((carom_shape *[]){a.shape, b.shape, NULL});
    }
    assert_true(patches > cases(20000) / 2);
}

TEST(boxes_that_are_thin_or_all_but_aligned_get_true_contacts)
{
    generator random = seeded(2);
    for (long i = 0; i < cases(20000); i++) {
        convex_case a = random_box(&random, 1, true), b = random_box(&random, 1, true);
        const double tremor = i % 2 ? 0 : pow(10, random_between(&random, -16, -3));
        const double margin = i % 3 ? 0 : 0.25;
        a.pose = pose_at(vec3_splat(0));
        b.pose = round_pose(&random, 1, tremor);
        assert_ok(carom_contacts(a.shape, &a.pose, b.shape, &b.pose, margin, &found));
        bool collides = false;
        assert_ok(carom_collide(a.shape, &a.pose, b.shape, &b.pose, margin, &collides));
        const double truth = (double)widest_plane_gap(&a, &b, vec3_splat(0));
        /* Each answer has the accuracy, and a point may be as far beyond either of two edges. */
        const double tolerance = 4e-9;
        assert_true(found.count <= 4);
        if (fabs(truth - margin) > tolerance || tremor == 0)
            assert_int_equal(found.count > 0, collides);
        if (found.count > 0) assert_near(found.items->distance, truth, tolerance);
        for (const carom_contact *c = found.items; c < found.items + found.count; c++) {
            assert_near(height_above(a.shape, &a.pose, c->point_a), 0, tolerance);
            assert_near(height_above(b.shape, &b.pose, c->point_b), 0, tolerance);
            assert_near((double)plane_gap(&a, &b, c->normal), truth, tolerance);
            for (const carom_contact *earlier = found.items; earlier < c; earlier++)
                assert_true(earlier->id != c->id);
        }
        release_all((carom_shape *[]){a.shape, b.shape, NULL});
    }
}

TEST(a_box_on_its_equal_keeps_four_corners_and_their_ids_through_any_tremor)
{
    generator random = seeded(3);
    carom_shape *box = NULL;
    assert_ok(carom_box_create(vec3_of(1, 2, 1), &box));
    for (long i = 0; i < cases(2000); i++) {
        const double tremor = i ? pow(10, random_between(&random, -17, -11)) : 0;
        const vec3 tilt = random_point(&random, tremor);
        const carom_pose above = {add(vec3_of(0, 0, 0.99), random_point(&random, tremor)),
                                  {1, tilt.x, tilt.y, tilt.z}};
        assert_ok(carom_contacts(box, NULL, box, &above, 0, i ? &found : &expected));
        assert_int_equal(expected.count, 4);
        if (i > 0) expect_same_contacts(1e-8, true);
    }
    carom_shape_release(box);
}

static carom_shape *random_polytope(generator *random)
{
    vec3 points[40];
    const uint32_t count = random_below(random, COUNT_OF(points) + 1);
    for (uint32_t i = 0; i < count; i++)
        points[i] = scaled(unit_or(random_point(random, 1), vec3_of(0, 0, 1)), 0.5);
    carom_shape *made = NULL;
    if (count < 4) return count < 2 ? cube_shape(0.4) : random_box(random, 1, false).shape;
    assert_ok(carom_convex_create(carom_view_f64(&points[0].x, 3), count, &made));
    return made;
}

static void nudge(carom_pose *pose, const carom_pose *step)
{
    pose->position = add(pose->position, step->position);
    pose->rotation.x += step->position.y;
    pose->rotation.y += step->rotation.y * norm(step->position);
}

/* The bounds of a cached distance must meet those of a fresh one, and be as narrow. */
static void expect_fresh_answers(const carom_shape *a, const carom_shape *b, const carom_pose *pose,
                                 carom_cache *cache)
{
    carom_cache copy = *cache;
    carom_separation fresh, cached;
    assert_ok(carom_distance(a, NULL, b, pose, INFINITY, &fresh));
    assert_ok(carom_distance_cached(a, NULL, b, pose, INFINITY, &copy, &cached));
    assert_true(cached.lower <= fresh.upper && fresh.lower <= cached.upper);
    assert_int_equal(cached.flags, fresh.flags);
    assert_near(height_above(a, NULL, cached.point_a), 0, 1e-9);
    assert_near(height_above(b, pose, cached.point_b), 0, 1e-9);
    assert_ok(carom_contacts(a, NULL, b, pose, 0.05, &expected));
    assert_ok(carom_contacts_cached(a, NULL, b, pose, 0.05, cache, &found));
    expect_same_contacts(1e-8, true);
}

TEST(a_cache_changes_nothing_while_polytopes_drift)
{
    generator random = seeded(4);
    long overlaps = 0, proved = 0;
    for (long i = 0; i < cases(400); i++) {
        carom_shape *a = random_polytope(&random), *b = random_polytope(&random);
        carom_pose pose = random_pose(&random, 0.7);
        const carom_pose step = random_pose(&random, i % 4 ? 0.002 : 0.03);
        carom_cache cache = {0};
        for (int k = 0; k < 40; k++) {
            nudge(&pose, &step);
            shape_pair pair;
            assert_ok(crm_pair_from(a, NULL, b, &pose, &pair));
            lasting_polytope last;
            memcpy(&last, &cache, sizeof last);
            convex_distance gap;
            if (a->type == CAROM_CONVEX && b->type == CAROM_CONVEX && last.face_count > 0) {
                overlaps++;
                proved += ACTIVE_KERNEL(crm_lasting_depth)(&pair, &last, &gap);
            }
            expect_fresh_answers(a, b, &pose, &cache);
        }
        release_all((carom_shape *[]){a, b, NULL});
    }
    assert_true(overlaps > cases(400) && proved > overlaps / 2);
}

TEST(a_cache_that_is_damaged_or_of_another_pair_changes_nothing)
{
    generator random = seeded(5);
    carom_cache cache = {0};
    for (long i = 0; i < cases(300); i++) {
        carom_shape *a = random_polytope(&random), *b = random_polytope(&random);
        const carom_pose pose = random_pose(&random, 0.6);
        for (int k = 0; k < 30; k++) {
            expect_fresh_answers(a, b, &pose, &cache);
            const uint32_t at = k % 3 ? random_below(&random, sizeof cache)
                                      : offsetof(lasting_polytope, corner_count) + (uint32_t)k % 2;
            ((uint8_t *)&cache)[at] = (uint8_t)random_below(&random, k % 5 ? 12 : 256);
        }
        release_all((carom_shape *[]){a, b, NULL});
    }
}

TEST(a_cache_changes_nothing_where_several_answers_are_as_good)
{
    generator random = seeded(6);
    const vec3 tips[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    carom_shape *shapes[4] = {cube_shape(0.5)};
    assert_ok(carom_box_create(vec3_of(1, 2, 1), &shapes[1]));
    assert_ok(carom_convex_create(carom_view_f64(&tips[0].x, 3), COUNT_OF(tips), &shapes[2]));
    for (int pair = 0; pair < 9; pair++) {
        carom_cache cache = {0};
        for (long i = 0; i < cases(500); i++) {
            carom_pose pose = round_pose(&random, 1.5, 0), before = pose;
            before.position = add(pose.position, random_point(&random, 0.01));
            expect_fresh_answers(shapes[pair / 3], shapes[pair % 3], i % 2 ? &before : &pose,
                                 &cache);
            expect_fresh_answers(shapes[pair / 3], shapes[pair % 3], &pose, &cache);
        }
    }
    release_all(shapes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_boxes_get_the_patch_that_clipping_gives),
        cmocka_unit_test(boxes_that_are_thin_or_all_but_aligned_get_true_contacts),
        cmocka_unit_test(a_box_on_its_equal_keeps_four_corners_and_their_ids_through_any_tremor),
        cmocka_unit_test(a_cache_changes_nothing_while_polytopes_drift),
        cmocka_unit_test(a_cache_that_is_damaged_or_of_another_pair_changes_nothing),
        cmocka_unit_test(a_cache_changes_nothing_where_several_answers_are_as_good),
    };
    const int status = RUN_TESTS(tests);
    carom_free(found.items);
    carom_free(expected.items);
    return status;
}
