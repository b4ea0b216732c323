#include "fit/cell.h"
#include "support/meshes.h"

enum { SIDES = 6, CUTS = 8 };

/* How far a convex body reaches: the best of the points where three of its walls meet. */
static double reach_of(const wall *walls, int count, vec3 direction)
{
    double reach = -INFINITY;
    for (int n = 0; n < count * count * count; n++) {
        const wall a = walls[n % count], b = walls[n / count % count], c = walls[n / count / count];
        const vec3 duals[3] = {cross(b.normal, c.normal), cross(c.normal, a.normal),
                               cross(a.normal, b.normal)};
        const double volume = dot(a.normal, duals[0]);
        if (volume < 1e-4) continue;
        const vec3 point =
            scaled(combined(vec3_of(a.offset, b.offset, c.offset), duals), 1 / volume);
        bool inside = true;
        for (int i = 0; i < count; i++)
            inside &= dot(point, walls[i].normal) <= walls[i].offset + 1e-11;
        if (inside) reach = fmax(reach, dot(point, direction));
    }
    return reach;
}

static vec3 random_direction(generator *random, bool on_grid)
{
    const vec3 p = random_point(random, 1);
    return unit_or(on_grid ? vec3_of(round(p.x), round(p.y), round(p.z)) : p, vec3_of(0, 0, 1));
}

TEST(the_points_of_a_cell_span_its_part_of_a_solid)
{
    generator random = seeded(1);
    carom_shape *cube = cube_shape(1);
    int without_triangles = 0;
    for (int trial = 0; trial < 200; trial++) {
        wall walls[SIDES + CUTS] = {{{1, 0, 0}, 1},  {{0, 1, 0}, 1},  {{0, 0, 1}, 1},
                                    {{-1, 0, 0}, 1}, {{0, -1, 0}, 1}, {{0, 0, -1}, 1}};
        mesh_cell cells[2] = {0};
        assert_ok(crm_cell_of_mesh(as_mesh(cube), &cells[0]));
        for (int i = 0; i < CUTS; i++) {
            /* On the grid, walls repeat and lie in the cube's faces. */
            const bool on_grid = trial % 2;
            walls[SIDES + i].normal = random_direction(&random, on_grid);
            walls[SIDES + i].offset =
                on_grid ? 0.5 * (1 + random_below(&random, 2)) : random_between(&random, 0, 0.3);
            mesh_cell *part = &cells[1 - i % 2];
            assert_ok(crm_cell_cut(as_mesh(cube), &cells[i % 2], walls[SIDES + i], part));
            without_triangles += part->ends.count == 0;
            const point_set points = cell_points(part);
            for (int k = 0; k < 4; k++) {
                const vec3 direction = random_direction(&random, false);
                assert_near(dot(crm_point_set_support(&points, direction), direction),
                            reach_of(walls, SIDES + i + 1, direction), 1e-8);
            }
        }
        crm_cell_free(&cells[0]);
        crm_cell_free(&cells[1]);
    }
    assert_true(without_triangles > 10);
    carom_shape_release(cube);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_points_of_a_cell_span_its_part_of_a_solid),
    };
    return RUN_TESTS(tests);
}
