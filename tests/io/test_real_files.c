/* Files from real exporters, found through CAROM_TEST_DATA. */
#include "io/samples.h"

static double total_area(const carom_mesh_file *file)
{
    double area = 0;
    for (size_t i = 0; i < file->triangle_count; i++)
        area +=
            hypot(hypot(area_along(file, i, 0), area_along(file, i, 1)), area_along(file, i, 2));
    return area;
}

TEST(counts_and_areas_match)
{
    static const struct {
        const char *name;
        size_t triangles;
        double area;
    } files[] = {
        {"formats/obj/wallhole.obj", 66, 721.4214},
        {"formats/obj/concave_polygon.obj", 64, 0.2454967},
        {"formats/obj/cornell_box.obj", 36, 1989605},
        {"formats/obj/issue-319-002.obj", 14, 19.58373},
        {"formats/obj/rabbit.obj", 1252, 32.96546},
        {"formats/stl/angle_block.STL", 704, 9.387338},
        {"formats/stl/HalfDonut.stl", 288, 15.77299},
        {"formats/stl/multibody.stl", 32, 0.367239},
        {"formats/ply/fuze.ply", 1000, 0.04472226},
        {"formats/ply/platonic_shelf.ply", 80, 43.06021},
        {"formats/ply/cube_binary_starts_with_nl.ply", 12, 6},
        {"formats/off/whitespace.off", 12, 32},
        {"formats/off/boxcube.off", 108, 126},
        {"meshes/env.obj", 2180, 2.014278e+08},
        {"meshes/cycloidal.ply", 43368, 48.84172},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        carom_mesh_file *file = NULL;
        assert_ok(carom_mesh_file_read(NULL, test_data(files[i].name), &file));
        assert_int_equal(file->triangle_count, files[i].triangles);
        assert_near(total_area(file), files[i].area, 1e-6 * files[i].area);
        carom_mesh_file_destroy(file);
    }
}

TEST(a_loaded_mesh_follows_its_options)
{
    const char *path = test_data("formats/stl/unit_cube.STL");
    carom_mesh_options options = {.size = sizeof options, .scale = {1, 2, 3}};
    carom_shape *mesh = NULL;
    carom_mesh_info info;
    assert_ok(carom_mesh_load(NULL, path, &options, &mesh));
    assert_ok(carom_mesh_describe(mesh, &info));
    assert_near(info.volume, 6, 1e-12);
    carom_shape_release(mesh);

    options.scale.x = NAN;
    assert_fails(carom_mesh_load(NULL, path, &options, &mesh), CAROM_INVALID_INPUT, path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_and_areas_match),
        cmocka_unit_test(a_loaded_mesh_follows_its_options),
    };
    return RUN_TESTS(tests);
}
