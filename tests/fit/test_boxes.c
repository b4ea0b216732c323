#include "support/exact_volumes.h"
#include "support/meshes.h"

typedef struct cover {
    carom_obb boxes[CAROM_MAX_FIT_BOXES];
    size_t count;
    double volume;
} cover;

static bool covers(const cover *made, vec3 point)
{
    for (size_t i = 0; i < made->count; i++) {
        const carom_obb *box = &made->boxes[i];
        if (norm(sub(point, box->pose.position)) <= norm(box->size) && exact_obb_holds(box, point))
            return true;
    }
    return false;
}

/* Checks the cover at the corners, within the triangles and, by solid angles, in the interior. */
static cover fit_and_check(const soup *mesh, carom_fill fill, size_t count)
{
    carom_shape *shape = soup_shape(mesh, fill), *boxes = NULL;
    const carom_part *parts = NULL;
    cover made = {.count = 0};
    assert_ok(carom_fit_boxes(NULL, shape, count, &boxes));
    assert_ok(carom_compound_parts(boxes, &parts, &made.count));
    assert_in_range(made.count, 1, count);
    for (size_t i = 0; i < made.count; i++) {
        carom_primitive_info info;
        assert_int_equal(carom_shape_type_of(parts[i].shape), CAROM_BOX);
        assert_ok(carom_primitive_describe(parts[i].shape, &info));
        made.boxes[i] = (carom_obb){parts[i].pose, info.size};
        made.volume += info.size.x * info.size.y * info.size.z;
    }

    generator random = seeded(1);
    const carom_aabb bounds = carom_shape_bounds(shape);
    for (uint32_t i = 0; i < 3 * mesh->count; i++)
        assert_true(covers(&made, mesh->triangles[i / 3].corners[i % 3]));
    for (uint32_t i = 0; i < 500; i++) {
        const vec3 *c = mesh->triangles[i % mesh->count].corners;
        const vec3 t = add(random_point(&random, 0.5), vec3_splat(0.5));
        const vec3 on_edge = along(c[0], sub(c[1], c[0]), t.x);
        assert_true(covers(&made, along(on_edge, sub(c[2], on_edge), t.y)));
        const vec3 point = add(bounds.lower, times(t, sub(bounds.upper, bounds.lower)));
        if (fill != CAROM_FILL_SURFACE && soup_winding(mesh, point) > 0.5)
            assert_true(covers(&made, point));
    }
    carom_shape_release(boxes);
    carom_shape_release(shape);
    return made;
}

/* The boundary of some cells of a 3 × 3 × 3 grid, whose middle cells are long. */
typedef bool cell_rule(int x, int y, int z);

static bool is_full(cell_rule *rule, const int c[3])
{
    for (int i = 0; i < 3; i++)
        if (c[i] < 0 || c[i] > 2) return false;
    return rule(c[0], c[1], c[2]);
}

static soup blocks(cell_rule *rule, const carom_pose *pose)
{
    static const double lines[3][4] = {{0, 1, 19, 20}, {0, 1, 9, 10}, {0, 1, 8, 9}};
    soup mesh = {0};
    for (int n = 0; n < 27 * 6; n++) {
        const int cell[3] = {n % 3, n / 3 % 3, n / 9 % 3}, axis = n / 27 % 3, up = n / 81;
        int beyond[3] = {cell[0], cell[1], cell[2]};
        beyond[axis] += up ? 1 : -1;
        if (!is_full(rule, cell) || is_full(rule, beyond)) continue;
        vec3 p[4];
        for (int k = 0; k < 4; k++) {
            int at[3] = {cell[0], cell[1], cell[2]};
            at[axis] += up;
            at[(axis + 2 - up) % 3] += k == 1 || k == 2;
            at[(axis + 1 + up) % 3] += k >= 2;
            p[k] = posed_point(pose, vec3_of(lines[0][at[0]], lines[1][at[1]], lines[2][at[2]]));
        }
        soup_add_quad(&mesh, p[0], p[1], p[2], p[3]);
    }
    return mesh;
}

static bool brick(int x, int y, int z)
{
    return x + y + z >= 0;
}

static bool bracket(int x, int y, int z)
{
    return y == 1 && (x == 0 || z == 0);
}

static bool frame(int x, int y, int z)
{
    return z == 0 && (x != 1 || y != 1);
}

static bool table(int x, int y, int z)
{
    return z == 2 || (x != 1 && y != 1);
}

static bool tub(int x, int y, int z)
{
    return z == 0 || x != 1 || y != 1;
}

TEST(furniture_comes_out_as_its_boards)
{
    const struct {
        cell_rule *rule;
        size_t boxes;
        double volume;
    } cases[] = {
        {brick, 1, 1800}, {bracket, 2, 224}, {frame, 4, 56}, {table, 5, 232}, {tub, 5, 648}};
    generator random = seeded(2);
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const carom_pose pose = i % 2 ? random_pose(&random, 1e3) : pose_at(vec3_splat(0));
        soup mesh = blocks(cases[i / 2].rule, &pose);
        const double scale = ldexp(1, (int)random_below(&random, 280) - 140);
        soup_scale_and_shift(&mesh, scale, vec3_splat(0));
        const cover made = fit_and_check(&mesh, CAROM_FILL_AUTO, 10);
        assert_int_equal(made.count, cases[i / 2].boxes);
        assert_near(made.volume / pow(scale, 3) / cases[i / 2].volume, 1.1, 0.1);
        soup_free(&mesh);
    }
}

TEST(a_solid_is_filled_and_a_surface_is_not)
{
    soup mesh = {0};
    soup_add_cube(&mesh, vec3_of(1, 2, 3), 1);
    const cover sides = fit_and_check(&mesh, CAROM_FILL_SURFACE, 6);
    assert_false(covers(&sides, vec3_of(1, 2, 3)));
    assert_near(sides.volume, 0, 0.01);
    soup_free(&mesh);

    soup_add_torus(&mesh, 0.01, 1, 12, 12);
    fit_and_check(&mesh, CAROM_FILL_AUTO, 20);
    soup_free(&mesh);
}

TEST(more_boxes_fit_a_ring_better)
{
    soup mesh = {0};
    soup_add_torus(&mesh, 1, 0.1, 32, 6);
    double volume = INFINITY;
    for (size_t count = 1; count <= 16; count *= 4) {
        const double before = volume;
        volume = fit_and_check(&mesh, CAROM_FILL_AUTO, count).volume;
        assert_true(volume < 0.7 * before);
    }
    soup_free(&mesh);
}

TEST(degenerate_and_scattered_triangles_are_covered)
{
    generator random = seeded(3);
    for (int spread = 0; spread < 4; spread++) {
        soup mesh = {0};
        for (int i = 0; i < 12; i++) {
            const vec3 mask = {spread > 0, spread > 1, spread > 2}, near = random_point(&random, 5);
            vec3 p[3];
            for (int k = 0; k < 3; k++) p[k] = times(add(near, random_point(&random, i % 3)), mask);
            soup_add(&mesh, p[0], p[1], p[2]);
        }
        fit_and_check(&mesh, CAROM_FILL_SURFACE, spread == 0 ? SIZE_MAX : 5);
        soup_free(&mesh);
    }
}

static bool stop_at_once(void *user, double fraction)
{
    (void)user;
    return fraction < 0;
}

TEST(failures_are_reported)
{
    soup mesh = {0};
    soup_add(&mesh, vec3_of(0, 0, 0), vec3_of(1, 0, 0), vec3_of(0, 1, 0));
    soup_add(&mesh, vec3_of(0, 0, 0), vec3_of(1, 0, 0), vec3_of(0, 0, 1));
    carom_shape *shape = soup_shape(&mesh, CAROM_FILL_AUTO), *boxes = NULL;
    assert_fails(carom_fit_boxes(NULL, shape, 0, &boxes), CAROM_INVALID_INPUT, "at least 1");
    assert_fails(carom_fit_boxes(NULL, NULL, 1, &boxes), CAROM_INVALID_INPUT, "mesh is NULL");

    carom_context *context = NULL;
    const carom_context_options options = {.size = sizeof options, .progress = stop_at_once};
    assert_ok(carom_context_create(&options, &context));
    assert_int_equal(carom_fit_boxes(context, shape, 4, &boxes), CAROM_CANCELLED);
    assert_null(boxes);
    carom_context_destroy(context);
    carom_shape_release(shape);
    soup_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(furniture_comes_out_as_its_boards),
        cmocka_unit_test(a_solid_is_filled_and_a_surface_is_not),
        cmocka_unit_test(more_boxes_fit_a_ring_better),
        cmocka_unit_test(degenerate_and_scattered_triangles_are_covered),
        cmocka_unit_test(failures_are_reported),
    };
    return RUN_TESTS(tests);
}
