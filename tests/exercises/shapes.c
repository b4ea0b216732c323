/* Building, reading, saving and fitting shapes. */
#include "exercises/exercises.h"
#include "io/samples.h"

#include <unistd.h>

static const double BEADS[][4] = {{-0.5, 0, 0, 0.2},    {-0.2, 0.3, 0, 0.1}, {0.2, 0.3, 0.1, 0.2},
                                  {0.5, 0, 0, 0.15},    {0.3, -0.3, 0, 0.2}, {0, -0.3, 0.2, 0.1},
                                  {-0.2, -0.2, 0, 0.2}, {0, 0, 0.3, 0.1},    {0, 0, -0.3, 0.1}};
static const double PROFILE[][2] = {{-0.5, 0.4}, {0, 0.2}, {0.3, 0.4}, {0.5, 0.1}};
static const double CELLS[][3] = {{-1, -1, -1}, {0, -1, -1}, {0, 0, 0}, {-2, 1, 1}};

/* Most of its points repeat, so that its tree is built twice. */
static carom_status make_cloud(carom_shape **shape)
{
    vec3 points[100];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        const double *bead = BEADS[i < COUNT_OF(BEADS) ? i : 0];
        points[i] = vec3_of(bead[0], bead[1], bead[2]);
    }
    return carom_point_cloud_create(NULL, carom_view_f64(&points->x, 3), COUNT_OF(points), 0.2,
                                    shape);
}

static carom_status make_shape(carom_shape_type type, const carom_part parts[2], const soup *ring,
                               carom_shape **shape)
{
    const carom_view beads = carom_view_f64(BEADS[0], 4);
    const carom_level_set_options coarse = {.size = sizeof coarse, .resolution = 4};
    switch (type) {
    case CAROM_SPHERE: return carom_sphere_create(0.5, shape);
    case CAROM_BOX: return carom_box_create(vec3_of(1, 0.9, 0.8), shape);
    case CAROM_CAPSULE: return carom_capsule_create(0.25, 0.5, shape);
    case CAROM_CYLINDER: return carom_cylinder_create(0.4, 1, shape);
    case CAROM_CONE: return carom_cone_create(0.5, 1, shape);
    case CAROM_ELLIPSOID: return carom_ellipsoid_create(vec3_of(0.5, 0.45, 0.3), shape);
    case CAROM_HALFSPACE: return carom_halfspace_create(shape);
    case CAROM_CONVEX: return carom_convex_create(beads, COUNT_OF(BEADS), shape);
    case CAROM_MESH: return soup_try_shape(ring, NULL, CAROM_FILL_AUTO, shape);
    case CAROM_COMPOUND: return carom_compound_create(parts, 2, shape);
    case CAROM_SWEPT: return carom_swept_through(beads, 4, shape);
    case CAROM_REVOLVED:
        return carom_revolved_create(carom_view_f64(PROFILE[0], 2), COUNT_OF(PROFILE), shape);
    case CAROM_LEVEL_SET: return carom_level_set_from_shape(NULL, parts[0].shape, &coarse, shape);
    case CAROM_POINT_CLOUD: return make_cloud(shape);
    case CAROM_VOXELS:
        return carom_voxels_create(NULL, carom_view_f64(CELLS[0], 3), COUNT_OF(CELLS), 0.4, shape);
    case CAROM_HEIGHT_FIELD: return carom_height_field_create(NULL, beads, 3, 3, 0.4, NULL, shape);
    default: return carom_sphere_tree_create(beads, COUNT_OF(BEADS), shape);
    }
}

/* Only build_shape() starves the making, which would be the same for every other exercise. */
static carom_shape *example(carom_shape_type type, bool starved)
{
    carom_shape *shape = NULL, *members[2] = {NULL, NULL};
    if (type == CAROM_COMPOUND || type == CAROM_LEVEL_SET) {
        members[0] = example_shape(CAROM_CAPSULE);
        members[1] = example_shape(CAROM_MESH);
    }
    const carom_part parts[2] = {{members[0], pose_at(vec3_of(0.3, 0, 0))},
                                 {members[1], pose_at(vec3_splat(0))}};
    soup ring = {0};
    soup_add_torus(&ring, 0.35, 0.15, 5, 3);
    if (starved)
        PERSIST_NEW(make_shape(type, parts, &ring, &shape), shape);
    else
        assert_ok(make_shape(type, parts, &ring, &shape));
    soup_free(&ring);
    for (int i = 0; i < 2; i++) carom_shape_release(members[i]);
    return shape;
}

carom_shape *example_shape(carom_shape_type type)
{
    return example(type, false);
}

static void measure_shape(trial *t, const carom_shape *shape)
{
    carom_mass mass;
    carom_ball ball;
    PERSIST(carom_shape_mass(shape, &mass), true);
    PERSIST(carom_ball_of_shape(shape, &ball), true);
    NOTE(t, mass);
    NOTE(t, ball);
}

void build_shape(trial *t)
{
    carom_shape *shape = example(t->variant, true), *twin = NULL;
    if (t->variant != CAROM_HALFSPACE) measure_shape(t, shape);
    const char *path = scratch_path("carom");
    PERSIST(carom_shape_save(shape, path), access(path, F_OK) != 0);
    PERSIST_NEW(carom_shape_load(t->context, path, &twin), twin);
    assert_int_equal(remove(path), 0);
    note_shape(t, twin);

    carom_bytes bytes = {0};
    PERSIST_LIST(carom_shape_encode(shape, &bytes), bytes);
    PERSIST_NEW(carom_shape_decode(t->context, bytes.items, bytes.count, &twin), twin);
    carom_free(bytes.items);
    note_shape(t, twin);
    note_shape(t, shape);
}

void build_hull(trial *t)
{
    generator random = seeded(1);
    vec3 *points = SCRATCH(vec3, t->size);
    for (uint32_t i = 0; i < t->size; i++)
        points[i] = times(unit_or(random_point(&random, 1), vec3_of(1, 0, 0)),
                          vec3_of(1, t->variant > 1, t->variant > 2));
    const carom_view rows = carom_view_f64(&points->x, 3);
    carom_ball ball;
    carom_obb box;
    carom_shape *hull = NULL, *block = example_shape(CAROM_BOX);
    bool collides = false;
    PERSIST(carom_ball_of_points(rows, t->size, &ball), true);
    PERSIST(carom_obb_of_points(rows, t->size, &box), true);
    PERSIST_NEW(carom_convex_create(rows, t->size, &hull), hull);
    const carom_pose afar = pose_at(vec3_splat(9));
    PERSIST(carom_moore_wilhelms(hull, NULL, block, &afar, &collides), collides);
    NOTE(t, ball);
    NOTE(t, box);
    NOTE(t, collides);
    note_shape(t, hull);
    carom_shape_release(block);
}

/* A sliver, a crack, a void, and solids that share a face. */
static void add_cracks(soup *mesh)
{
    soup_add(mesh, vec3_splat(1), vec3_splat(1), vec3_splat(-1));
    soup_add_cube(mesh, vec3_of(0, 0, 9), 2);
    soup_add_cube(mesh, vec3_of(0, 0, 9), 1);
    soup_flip(mesh, mesh->count - 12, mesh->count);
    soup_add_cube(mesh, vec3_splat(0), 1);
    soup_add_cube(mesh, vec3_of(2, 0, 0), 1);
    mesh->triangles[mesh->count - 1].corners[0].x += 1e-8;
}

/* Loose triangles, a pipe with open ends, and a hole that two copies of a shell share. */
static void add_holes(soup *mesh)
{
    soup_add_cube(mesh, vec3_of(9, 0, 0), 2);
    soup_shrink_triangles(mesh, mesh->count - 12, 0.01);
    generator random = seeded(6);
    soup_add_wall(mesh, &random, (wall_plan){{0, -9, 0}, 2, 0.3, 9});
    soup_add_wall(mesh, &random, (wall_plan){{0, -9, 0}, -1, 0.3, 9});
    for (int copy = 0; copy < 2; copy++) {
        soup_add_cube(mesh, vec3_of(0, 9, 0), 1);
        mesh->count--;
    }
}

void build_mesh(trial *t)
{
    soup mesh = {0};
    soup_add_torus(&mesh, 0.2, 0.3, (int)t->size, (int)t->size);
    if (t->variant >= CRACKED) add_cracks(&mesh);
    if (t->variant >= HOLED) add_holes(&mesh);
    carom_shape *shape = NULL, *ring = example_shape(CAROM_MESH);
    PERSIST_NEW(soup_try_shape(&mesh, t->context, CAROM_FILL_SOLID, &shape), shape);
    measure_shape(t, shape);
    carom_index_pairs pairs = {0};
    carom_near_pairs close = {0};
    PERSIST_LIST(carom_mesh_self_intersections(t->context, shape, &pairs), pairs);
    NOTE_LIST(t, pairs);
    carom_free(pairs.items);
    pairs = (carom_index_pairs){0};
    PERSIST_LIST(carom_mesh_crossings(shape, NULL, ring, NULL, &pairs), pairs);
    PERSIST_LIST(carom_mesh_near(shape, NULL, ring, NULL, 0.01, &close), close);
    NOTE_LIST(t, pairs);
    NOTE_LIST(t, close);
    note_shape(t, shape);
    carom_free(pairs.items);
    carom_free(close.items);
    carom_shape_release(ring);
    soup_free(&mesh);
}

static void read_mesh_file(trial *t, const char *ending, sample given)
{
    const char *path = scratch_path(ending);
    FILE *stream = fopen(path, "wb");
    if (!stream) FAIL_TEST("%s cannot be written", path);
    assert_int_equal(fwrite(given.bytes, 1, given.size, stream), given.size);
    assert_int_equal(fclose(stream), 0);

    carom_mesh_file *files[2] = {NULL, NULL};
    carom_shape *mesh = NULL;
    PERSIST_NEW(carom_mesh_file_parse(t->context, given.bytes, given.size, path, files), files[0]);
    PERSIST_NEW(carom_mesh_file_read(t->context, path, files + 1), files[1]);
    PERSIST_NEW(carom_mesh_load(t->context, path, NULL, &mesh), mesh);
    assert_int_equal(remove(path), 0);
    for (int i = 0; i < 2; i++) {
        NOTE_ARRAY(t, files[i]->vertices, 3 * files[i]->vertex_count);
        NOTE_ARRAY(t, files[i]->triangles, 3 * files[i]->triangle_count);
        NOTE_ARRAY(t, files[i]->triangle_parts, files[i]->triangle_count);
        NOTE_ARRAY(t, files[i]->tetrahedra, 4 * files[i]->tetrahedron_count);
        carom_mesh_file_destroy(files[i]);
    }
    note_shape(t, mesh);
}

void read_mesh_files(trial *t)
{
    static const char *const texts[][2] = {
        {"obj", "o a\ng b\n" OBJ_CORNERS "v .2 .2 0\nf 1 2 4 3\no c\nf 1 2 3\n"},
        {"stl", "solid a\n" STL_FACET "endsolid a\n"},
        {"ply", PLY_HEADER PLAIN_CORNERS "3 0 1 2\n"},
        {"off", "OFF\n3 1 0\n" PLAIN_CORNERS "3 0 1 2\n"},
        {"msh",
         "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n"
         "$EndNodes\n$Elements\n1\n1 4 0 1 2 3 4\n$EndElements\n"}};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        sample plain = {0}, wide = {"\xff\xfe", 2};
        put_text(&plain, texts[i][1]);
        for (size_t k = 0; k < plain.size; k++) put_bits(&wide, (uint64_t)plain.bytes[k], 2, false);
        read_mesh_file(t, texts[i][0], plain);
        read_mesh_file(t, texts[i][0], wide);
    }
    read_mesh_file(t, "stl", binary_stl("", 1, 1));
}

static bool octahedron(__attribute__((unused)) void *user, const vec3 *points, size_t count,
                       double *values)
{
    for (size_t i = 0; i < count; i++) values[i] = dot(magnitudes(points[i]), vec3_splat(1)) - 0.6;
    return true;
}

static carom_shape *sample_level_set(const trial *t)
{
    carom_level_set_options options = {.size = sizeof options, .resolution = t->size};
    carom_shape *made = NULL;
    if (t->variant < FROM_FUNCTION) {
        carom_shape *source = example_shape(t->variant);
        options.band = 3;
        PERSIST_NEW(carom_level_set_from_shape(t->context, source, &options, &made), made);
        carom_shape_release(source);
    } else if (t->variant == FROM_FUNCTION) {
        const carom_aabb bounds = {vec3_splat(-0.5), vec3_splat(0.5)};
        PERSIST_NEW(
            carom_level_set_from_function(t->context, octahedron, NULL, bounds, &options, &made),
            made);
    } else {
        const size_t side = t->size + 1;
        double *values = SCRATCH(double, side *side *side);
        for (size_t i = 0; i < side * side * side; i++) values[i] = (double)(i % side) - 1.3;
        const carom_grid grid = {
            vec3_splat(-0.5), 1.0 / t->size, {side, side, side}, carom_view_f64(values, 1)};
        PERSIST_NEW(carom_level_set_from_grid(t->context, &grid, NULL, &made), made);
    }
    return made;
}

void fit_level_set(trial *t)
{
    carom_shape *made = sample_level_set(t), *surface = NULL;
    const size_t count = 16 * (size_t)t->size * t->size;
    generator random = seeded(2);
    vec3 *points = SCRATCH(vec3, count);
    bool *answers = SCRATCH(bool, 2 * count);
    for (size_t i = 0; i < count; i++) points[i] = random_point(&random, 1);
    const carom_view rows = carom_view_f64(&points->x, 3);
    PERSIST(carom_level_set_contains(t->context, made, rows, count, answers), true);
    PERSIST(carom_level_set_within(t->context, made, rows, count, 0.1, answers + count), true);
    PERSIST_NEW(carom_level_set_surface(t->context, made, &surface), surface);
    NOTE_ARRAY(t, answers, 2 * count);
    note_shape(t, surface);
    note_shape(t, made);
}

void fit_oriented_box(trial *t)
{
    carom_shape *source = example_shape(t->variant);
    carom_obb box;
    PERSIST(carom_obb_of_shape(source, &box), true);
    NOTE(t, box);
    carom_shape_release(source);
}

static carom_shape *source_of_fit(uint32_t variant)
{
    if (variant != TWO_TRIANGLES) return example_shape(variant);
    loose_triangle triangles[] = {{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}},
                                  {{{3, 0, 0}, {4, 0, 1}, {3, 1, 2}}}};
    return soup_shape(&(soup){triangles, 2}, CAROM_FILL_AUTO);
}

void fit_boxes(trial *t)
{
    carom_shape *source = source_of_fit(t->variant), *boxes = NULL;
    PERSIST_NEW(carom_fit_boxes(t->context, source, t->size, &boxes), boxes);
    note_shape(t, boxes);
    carom_shape_release(source);
}

void fit_spheres(trial *t)
{
    const carom_sphere_fit_options options = {.size = sizeof options, .count = t->size};
    carom_shape *source = source_of_fit(t->variant), *tree = NULL;
    PERSIST_NEW(carom_fit_spheres(t->context, source, &options, &tree), tree);
    note_shape(t, tree);
    carom_shape_release(source);
}

void fit_inscribed_spheres(trial *t)
{
    carom_shape *source = example_shape(t->variant);
    carom_balls balls = {0};
    PERSIST_LIST(carom_fit_inscribed_spheres(t->context, source, t->size, &balls), balls);
    NOTE_LIST(t, balls);
    carom_free(balls.items);
    carom_shape_release(source);
}
