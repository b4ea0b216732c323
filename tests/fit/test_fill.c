#include "base/disjoint_sets.h"
#include "fit/tetrahedra.h"
#include "support/meshes.h"

/* A part of the volume: what a filling of a curved or concave solid may be off by. */
static const double CLOSE = 0.02;

/* The same for a box, which is covered but for rounding. */
static const double EXACT = 1e-9;

/* A filling, with the place of every node. */
typedef struct solid {
    filling made;
    vec3 *nodes;
    uint32_t given, first_hanging, count;
} solid;

static carom_status try_fill(carom_context *context, const soup *mesh, filling *made)
{
    uint32_t *indices = test_calloc(3 * (size_t)mesh->count, sizeof *indices);
    for (uint32_t i = 0; i < 3 * mesh->count; i++) indices[i] = i;
    const carom_status status = crm_fill_with_tetrahedra(
        context, (const vec3 *)mesh->triangles, 3 * mesh->count, indices, mesh->count, made);
    test_free(indices);
    return status;
}

static solid filled(const soup *mesh)
{
    solid s = {.given = 3 * mesh->count};
    assert_ok(try_fill(NULL, mesh, &s.made));
    s.first_hanging = s.given + (uint32_t)s.made.inner.count;
    s.count = s.first_hanging + (uint32_t)s.made.hanging.count;
    assert_ok(ALLOCATE_ZEROED(s.nodes, s.count));
    memcpy(s.nodes, mesh->triangles, s.given * sizeof *s.nodes);
    for (size_t i = 0; i < s.made.inner.count; i++) s.nodes[s.given + i] = s.made.inner.items[i];
    for (size_t i = 0; i < s.made.hanging.count; i++) {
        const hanging_node own = s.made.hanging.items[i];
        assert_near(own.weights[0] + own.weights[1] + own.weights[2], 1, 1e-15);
        vec3 *point = &s.nodes[s.first_hanging + i];
        for (int k = 0; k < 3; k++) {
            assert_true(own.weights[k] >= 0 && own.vertices[k] < s.given);
            assert_int_equal(s.made.twins[own.vertices[k]], own.vertices[k]);
            *point = along(*point, s.nodes[own.vertices[k]], own.weights[k]);
        }
    }
    return s;
}

static void release(solid *s, soup *mesh)
{
    crm_filling_free(&s->made);
    carom_free(s->nodes);
    soup_free(mesh);
    *mesh = (soup){0};
}

static void corners_of(const solid *s, size_t index, vec3 corners[4])
{
    for (int k = 0; k < 4; k++) corners[k] = s->nodes[s->made.tetrahedra.items[index].corners[k]];
}

static double volume_of(const solid *s)
{
    double sum = 0;
    for (size_t i = 0; i < s->made.tetrahedra.count; i++) {
        vec3 corners[4];
        corners_of(s, i, corners);
        assert_true(six_volumes(corners) > 0);
        sum += six_volumes(corners) / 6;
    }
    return sum;
}

/* A vertex that no tetrahedron holds is a piece of its own. */
static uint32_t count_pieces(const solid *s)
{
    disjoint_sets sets;
    assert_ok(sets_create(&sets, s->count));
    for (size_t i = 0; i < 4 * s->made.tetrahedra.count; i++) {
        const uint32_t *corners = s->made.tetrahedra.items[i / 4].corners, node = corners[i % 4];
        assert_true(node < s->count && (node >= s->given || s->made.twins[node] == node));
        sets_join(sets, corners[0], node, false);
        for (int k = 0; k < 3 && node >= s->first_hanging; k++) {
            const hanging_node *own = &s->made.hanging.items[node - s->first_hanging];
            if (own->weights[k] > 0) sets_join(sets, node, own->vertices[k], false);
        }
    }
    for (uint32_t i = 0; i < s->given; i++) sets_join(sets, i, s->made.twins[i], false);
    uint32_t pieces = 0;
    for (uint32_t i = 0; i < s->count; i++) pieces += sets_find(sets, i).root == i;
    carom_free(sets.links);
    return pieces;
}

static int count_holders(const solid *s, vec3 point)
{
    int holders = 0;
    for (size_t i = 0; i < s->made.tetrahedra.count; i++) {
        bool holds = true;
        for (int k = 0; k < 4 && holds; k++) {
            vec3 corners[4];
            corners_of(s, i, corners);
            corners[k] = point;
            holds = six_volumes(corners) > 0;
        }
        holders += holds;
    }
    return holders;
}

/* Frees the mesh, and returns the number of tetrahedra. */
static size_t expect(soup *mesh, double volume, double tolerance, uint32_t pieces)
{
    solid s = filled(mesh);
    const size_t count = s.made.tetrahedra.count;
    assert_near(volume_of(&s), volume, tolerance * volume);
    assert_near(s.made.volume, volume, tolerance * volume);
    assert_int_equal(count_pieces(&s), pieces);
    assert_in_range(count, 1, 20000 + 5 * mesh->count);
    release(&s, mesh);
    return count;
}

static soup box_of(double x, double y, double z)
{
    soup mesh = {0};
    soup_add_box(&mesh, vec3_splat(0), vec3_of(x, y, z));
    return mesh;
}

/* From z = 0 to 1. Its slit runs from y = 0.5 up, and from x = 1 on; the arms differ in length. */
static soup fork_of(double gap)
{
    const double x[8] = {0, 2, 2, 1 + gap, 1 + gap, 1, 1, 0};
    const double y[8] = {0, 0, 2, 2, 0.5, 0.5, 1.7, 1.7};
    static const int quads[3][4] = {{0, 1, 4, 5}, {1, 2, 3, 4}, {0, 5, 6, 7}};
    vec3 low[8], high[8];
    for (int i = 0; i < 8; i++) low[i] = vec3_of(x[i], y[i], 0), high[i] = vec3_of(x[i], y[i], 1);
    soup mesh = {0};
    for (int i = 0; i < 8; i++)
        soup_add_quad(&mesh, low[i], low[(i + 1) % 8], high[(i + 1) % 8], high[i]);
    for (int i = 0; i < 3; i++) {
        const int *q = quads[i];
        soup_add_quad(&mesh, high[q[0]], high[q[1]], high[q[2]], high[q[3]]);
        soup_add_quad(&mesh, low[q[3]], low[q[2]], low[q[1]], low[q[0]]);
    }
    return mesh;
}

/* By Pappus's theorem, for polygons of 24 sides both ways. */
static double add_ring(soup *mesh)
{
    soup_add_torus(mesh, 1, 0.4, 24, 24);
    const double sine = sin(2 * PI / 24);
    return 24 * sine * (12 * sine * 0.4 * 0.4);
}

TEST(boxes_plates_and_bars_are_filled_exactly)
{
    const vec3 sides[] = {{1, 1, 1},    {1, 2, 3},   {1, 0.7, 0.3}, {1, 1, 0.01},
                          {1, 1, 1e-4}, {1, 1, 100}, {1, 1, 1e4}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        soup mesh = box_of(sides[i].x, sides[i].y, sides[i].z);
        const size_t count = expect(&mesh, sides[i].x * sides[i].y * sides[i].z, EXACT, 1);
        if (i < 3) assert_in_range(count, 200, 2000);
    }
}

TEST(any_box_in_any_pose_is_filled)
{
    generator random = seeded(1);
    for (long trial = 0; trial < cases(40); trial++) {
        const vec3 sides = add(random_point(&random, 0.9), vec3_splat(1));
        const carom_pose pose = random_pose(&random, 10);
        soup mesh = box_of(sides.x, sides.y, sides.z);
        for (uint32_t i = 0; i < 3 * mesh.count; i++)
            mesh.triangles[i / 3].corners[i % 3] =
                posed_point(&pose, mesh.triangles[i / 3].corners[i % 3]);
        /* Slivers may be dropped, up to 0.4% of the volume. */
        expect(&mesh, sides.x * sides.y * sides.z, 0.004, 1);
    }
}

TEST(the_unit_and_the_origin_do_not_matter)
{
    const double scales[] = {1, 1e-6, 1e6, 1};
    size_t counts[4];
    for (int i = 0; i < 4; i++) {
        soup mesh = box_of(1, 2, 3);
        soup_scale_and_shift(&mesh, scales[i], vec3_splat(i == 3 ? 1e5 + 0.1 : 0));
        counts[i] = expect(&mesh, 6 * pow(scales[i], 3), EXACT, 1);
        /* Rounding may decide a tie the other way. */
        assert_near((double)counts[i], (double)counts[0], 0.05 * (double)counts[0]);
    }
}

TEST(the_tetrahedra_cover_the_solid_once)
{
    generator random = seeded(2);
    for (int trial = 0; trial < 2; trial++) {
        soup mesh = trial ? fork_of(0.3) : (soup){0};
        if (!trial) add_ring(&mesh);
        solid s = filled(&mesh);
        int inside = 0, wrong = 0;
        while (inside < 300) {
            const vec3 point = along(random_point(&random, 1.5), vec3_splat(1), trial);
            const bool is_inside = soup_winding(&mesh, point) > 0.5;
            inside += is_inside;
            wrong += count_holders(&s, point) != is_inside;
        }
        assert_true(wrong <= CLOSE * inside);
        release(&s, &mesh);
    }
}

TEST(nothing_reaches_across_a_slit)
{
    const double gaps[] = {0.5, 0.1, 1e-2, 1e-3, 1e-5};
    for (size_t g = 0; g < COUNT_OF(gaps); g++) {
        soup mesh = fork_of(gaps[g]);
        solid s = filled(&mesh);
        for (size_t i = 0; i < 16 * s.made.tetrahedra.count; i++) {
            vec3 p[4];
            corners_of(&s, i / 16, p);
            const vec3 a = p[i % 4], b = p[i / 4 % 4];
            if (a.x < 1 + gaps[g] / 4 && b.x > 1 + gaps[g] * 3 / 4)
                assert_true(scalar_min(a.y, b.y) < 0.5 + EXACT);
        }
        release(&s, &mesh);
        mesh = fork_of(gaps[g]);
        expect(&mesh, 3.7 - 1.5 * gaps[g], CLOSE, 1);
    }
}

TEST(shells_are_joined_only_where_they_meet)
{
    const double starts[] = {2, 1.01, 1.0001, 1, 0.5};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        soup mesh = box_of(1, 1, 1);
        soup_add_box(&mesh, vec3_of(starts[i], 0.1, 0.2), vec3_of(starts[i] + 1, 1.1, 1.2));
        expect(&mesh, 2 - scalar_max(1 - starts[i], 0) * 0.9 * 0.8, CLOSE, starts[i] > 1 ? 2 : 1);
    }
    soup stack = {0};
    for (int i = 0; i < 5; i++)
        soup_add_box(&stack, vec3_of(0, 0, 0.012 * i), vec3_of(1, 1, 0.012 * i + 0.01));
    expect(&stack, 0.05, CLOSE, 5);
}

TEST(a_buried_shell_is_held_and_a_void_stays_empty)
{
    for (int is_void = 0; is_void < 2; is_void++) {
        soup mesh = box_of(2, 2, 2);
        soup_add_cube(&mesh, vec3_splat(1), 0.5);
        if (is_void) soup_flip(&mesh, 12, 24);
        expect(&mesh, 8 - is_void, CLOSE, 1);
    }
}

TEST(flaws_do_not_change_the_solid)
{
    enum { NONE, HOLE, CRACKS, FLIPPED, INSIDE_OUT, DOUBLED, DEGENERATE, JUNCTION, FLAWS };
    for (int flaw = NONE; flaw < FLAWS; flaw++) {
        soup mesh = {0};
        const double volume = add_ring(&mesh);
        const loose_triangle last = mesh.triangles[mesh.count - 1];
        const vec3 *c = last.corners, middle = scaled(add(c[0], c[1]), 0.5);
        if (flaw == HOLE) mesh.count -= 4;
        if (flaw == CRACKS) soup_shrink_triangles(&mesh, 0, 1e-5);
        if (flaw == FLIPPED) soup_flip(&mesh, 100, 300);
        if (flaw == INSIDE_OUT) soup_flip(&mesh, 0, mesh.count);
        if (flaw == DOUBLED) soup_add(&mesh, c[0], c[1], c[2]);
        if (flaw == DEGENERATE) {
            soup_add(&mesh, c[0], c[0], c[1]);
            soup_add(&mesh, c[0], middle, c[1]);
        }
        if (flaw == JUNCTION) {
            mesh.triangles[mesh.count - 1].corners[1] = middle;
            soup_add(&mesh, middle, c[1], c[2]);
        }
        /* Unless its cracks were closed, it would have six times the vertices. */
        assert_true(expect(&mesh, volume, CLOSE, 1) < 6000);
    }
}

TEST(fins_needles_and_specks_are_held)
{
    soup mesh = box_of(1, 1, 1);
    soup_add(&mesh, vec3_of(1, 0, 0), vec3_of(1, 1, 0), vec3_of(1.3, 0.5, -0.2));
    soup_add(&mesh, vec3_splat(1), vec3_splat(1), vec3_splat(1.5));
    soup_add(&mesh, vec3_splat(-1), vec3_splat(-1), vec3_splat(-1));
    solid s = filled(&mesh);
    assert_near(volume_of(&s), 1, CLOSE);
    assert_int_equal(count_pieces(&s), 2);
    release(&s, &mesh);
}

/* A node amid cubes of side h has a stiffness over its mass of about 6 / h², and a sliver at it
 * would make that hundreds of times as much. The ring's shortest edges are 0.1 long. */
TEST(no_node_is_far_stiffer_than_its_spacing_explains)
{
    soup mesh = {0};
    add_ring(&mesh);
    solid s = filled(&mesh);
    double *sums = test_calloc(2 * (size_t)s.count, sizeof *sums);
    for (size_t i = 0; i < 4 * s.made.tetrahedra.count; i++) {
        vec3 p[4];
        corners_of(&s, i / 4, p);
        const double volume = six_volumes(p) / 6;
        const vec3 a = p[(i + 1) % 4], face = cross(sub(p[(i + 2) % 4], a), sub(p[(i + 3) % 4], a));
        double *own = sums + 2 * s.made.tetrahedra.items[i / 4].corners[i % 4];
        own[0] += squared(face) / (36 * volume);
        own[1] += volume / 4;
    }
    for (uint32_t i = 0; i < s.first_hanging; i++)
        assert_true(sums[2 * i] <= 10 * 6 / (0.1 * 0.1) * sums[2 * i + 1]);
    test_free(sums);
    release(&s, &mesh);
}

static const vec3 POINTS[] = {{0, 0, 0}, {1, 0, 0},  {0, 1, 0}, {0, 0, 1},
                              {1, 1, 0}, {0, 0, -1}, {1, 1, 1}, {0, 0, 0}};

TEST(an_unused_vertex_takes_no_part)
{
    const uint32_t triangles[] = {7, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2};
    filling made = {0};
    assert_ok(crm_fill_with_tetrahedra(NULL, POINTS, 8, triangles, 4, &made));
    assert_near(made.volume, 1.0 / 6, EXACT);
    for (uint32_t i = 0; i < 8; i++) assert_int_equal(made.twins[i], i % 7);
    for (size_t i = 0; i < 4 * made.tetrahedra.count; i++)
        assert_not_in_range(made.tetrahedra.items[i / 4].corners[i % 4], 4, 7);
    crm_filling_free(&made);
}

TEST(an_open_surface_is_refused)
{
    soup mesh = box_of(1, 1, 1);
    mesh.count = 6;
    filling made = {0};
    assert_fails(try_fill(NULL, &mesh, &made), CAROM_INVALID_INPUT, "open surface");
    crm_filling_free(&made);
    soup_free(&mesh);
}

static bool count_down(void *user, __attribute__((unused)) double fraction)
{
    return (*(long *)user)-- > 0;
}

TEST(it_can_be_cancelled_at_each_report)
{
    soup mesh = fork_of(0.01);
    long left = 0, allowed = 0;
    const carom_context_options options = {
        .size = sizeof options, .threads = 1, .progress = count_down, .user = &left};
    carom_context *context = NULL;
    assert_ok(carom_context_create(&options, &context));
    for (carom_status status = CAROM_CANCELLED; status != CAROM_OK; allowed++) {
        filling made = {0};
        left = allowed;
        status = try_fill(context, &mesh, &made);
        assert_int_equal(status, left < 0 ? CAROM_CANCELLED : CAROM_OK);
        crm_filling_free(&made);
    }
    assert_true(allowed > 5);
    carom_context_destroy(context);
    soup_free(&mesh);
}

typedef struct ration {
    long left, blocks;
} ration;

static void *allocate_rationed(void *user, size_t size)
{
    ration *own = user;
    if (own->left-- == 0) return NULL;
    own->blocks++;
    return malloc(size);
}

static void release_rationed(void *user, void *block, __attribute__((unused)) size_t size)
{
    ((ration *)user)->blocks--;
    free(block);
}

TEST(each_allocation_may_fail)
{
    static ration own;
    soup mesh = fork_of(0.01);
    soup_add(&mesh, vec3_splat(0), vec3_splat(0), vec3_splat(-1));
    assert_ok(carom_set_allocator(&(carom_allocator){allocate_rationed, release_rationed, &own}));
    for (long allowed = 0; allowed == 0 || own.left < 0; allowed++) {
        filling made = {0};
        own.left = allowed;
        const carom_status status = try_fill(NULL, &mesh, &made);
        assert_int_equal(status, own.left < 0 ? CAROM_OUT_OF_MEMORY : CAROM_OK);
        crm_filling_free(&made);
        assert_int_equal(own.blocks, 0);
    }
    assert_ok(carom_set_allocator(NULL));
    soup_free(&mesh);
}

/* Rings whose vertices are thrown about cross themselves. The volume has no closed form. */
TEST(a_crumpled_mesh_is_held_in_one_piece)
{
    generator random = seeded(3);
    for (long trial = 0; trial < cases(6); trial++) {
        soup mesh = {0};
        soup_add_torus(&mesh, 1, 0.4, 8, 6);
        const vec3 waves = random_point(&random, 40);
        const double reach = random_between(&random, 0, 0.5);
        for (uint32_t i = 0; i < 3 * mesh.count; i++) {
            vec3 *p = &mesh.triangles[i / 3].corners[i % 3];
            const double phase = dot(*p, waves);
            *p = along(*p, vec3_of(sin(phase), sin(2 * phase), cos(3 * phase)), reach);
        }
        solid s = filled(&mesh);
        assert_true(volume_of(&s) > 0);
        assert_int_equal(count_pieces(&s), 1);
        release(&s, &mesh);
    }
}

static carom_status read_rows(const uint32_t *rows, size_t count, tetrahedron_list *read)
{
    read->count = 0;
    return crm_read_tetrahedra(carom_view_u32(rows, 4), count, POINTS, COUNT_OF(POINTS), read);
}

TEST(given_tetrahedra_are_checked_and_turned)
{
    tetrahedron_list read = {0};
    assert_ok(read_rows((const uint32_t[]){0, 1, 2, 3, 0, 1, 2, 5}, 2, &read));
    const solid s = {.made.tetrahedra = read, .nodes = (vec3 *)POINTS};
    assert_near(volume_of(&s), 1.0 / 3, EXACT);
    const uint32_t flat[] = {0, 1, 2, 4}, beyond[] = {0, 1, 2, 8};
    assert_fails(read_rows(flat, 1, &read), CAROM_INVALID_INPUT, "tetrahedron 0 is flat");
    assert_fails(read_rows(beyond, 1, &read), CAROM_INVALID_INPUT, "tetrahedra");
    assert_fails(read_rows(flat, 0, &read), CAROM_INVALID_INPUT, "0 tetrahedra");
    carom_free(read.items);
}

TEST(the_skin_faces_outwards_and_sees_through_twins)
{
    const uint32_t rows[] = {0, 1, 2, 3, 7, 1, 2, 5, 0, 1, 2, 6},
                   twins[] = {0, 1, 2, 3, 4, 5, 6, 0};
    tetrahedron_list read = {0};
    uint32_t *corners = NULL;
    size_t count = 0;
    assert_ok(read_rows(rows, 2, &read));
    for (int joined = 0; joined < 2; joined++) {
        assert_ok(crm_skin_of_tetrahedra(&read, joined ? twins : NULL, &corners, &count));
        assert_int_equal(count, joined ? 6 : 8);
        double volume = 0;
        for (const uint32_t *c = corners; c < corners + 3 * count; c += 3)
            volume += six_volumes((vec3[]){{3, 5, 7}, POINTS[c[0]], POINTS[c[1]], POINTS[c[2]]});
        assert_near(volume, 2, EXACT);
        carom_free(corners);
    }
    assert_ok(read_rows(rows, 3, &read));
    assert_fails(crm_skin_of_tetrahedra(&read, twins, &corners, &count), CAROM_INVALID_INPUT,
                 "overlap");
    assert_ok(read_rows((const uint32_t[]){0, 1, 2, 3, 1, 0, 2, 3}, 2, &read));
    assert_fails(crm_skin_of_tetrahedra(&read, NULL, &corners, &count), CAROM_INVALID_INPUT,
                 "twice");
    carom_free(read.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_plates_and_bars_are_filled_exactly),
        cmocka_unit_test(any_box_in_any_pose_is_filled),
        cmocka_unit_test(the_unit_and_the_origin_do_not_matter),
        cmocka_unit_test(the_tetrahedra_cover_the_solid_once),
        cmocka_unit_test(nothing_reaches_across_a_slit),
        cmocka_unit_test(shells_are_joined_only_where_they_meet),
        cmocka_unit_test(a_buried_shell_is_held_and_a_void_stays_empty),
        cmocka_unit_test(flaws_do_not_change_the_solid),
        cmocka_unit_test(fins_needles_and_specks_are_held),
        cmocka_unit_test(no_node_is_far_stiffer_than_its_spacing_explains),
        cmocka_unit_test(an_unused_vertex_takes_no_part),
        cmocka_unit_test(an_open_surface_is_refused),
        cmocka_unit_test(it_can_be_cancelled_at_each_report),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(a_crumpled_mesh_is_held_in_one_piece),
        cmocka_unit_test(given_tetrahedra_are_checked_and_turned),
        cmocka_unit_test(the_skin_faces_outwards_and_sees_through_twins),
    };
    return RUN_TESTS(tests);
}
