/* The search for contacts that last leaves out pieces, and guesses its lifts. It must still find
 * what the general search does. */
#include "query/contact/contacts.h"
#include "query/specimens.h"

static const double MARGIN = 0.03, FLATNESS = 1e-3;

static carom_shape *torus_of(int rows, double crack)
{
    soup mesh = {0};
    soup_add_torus(&mesh, 0.7, 0.3, rows, rows / 2);
    soup_shrink_triangles(&mesh, 0, crack);
    carom_shape *shape = soup_shape(&mesh, CAROM_FILL_AUTO);
    soup_free(&mesh);
    return shape;
}

/* A sheet with hills and hollows. */
static carom_shape *ground(void)
{
    enum { CELLS = 20 };
    soup mesh = {0};
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        vec3 c[4];
        for (int k = 0; k < 4; k++) {
            const int row = cell / CELLS + (k + 1) / 2 % 2, column = cell % CELLS + k / 2;
            const double x = 6.0 * row / CELLS - 3, y = 6.0 * column / CELLS - 3;
            c[k] = vec3_of(x, y, 0.2 * sin(2 * x) * cos(3 * y));
        }
        soup_add_quad(&mesh, c[0], c[1], c[2], c[3]);
    }
    carom_shape *shape = soup_shape(&mesh, CAROM_FILL_AUTO);
    soup_free(&mesh);
    return shape;
}

static carom_shape *visitor_of(generator *random, int kind)
{
    carom_shape *shape = NULL;
    vec3 points[16];
    for (size_t i = 0; i < COUNT_OF(points); i++) points[i] = scaled(random_unit(random), 0.5);
    if (kind == 0) assert_ok(carom_box_create(vec3_of(0.9, 0.6, 0.4), &shape));
    if (kind == 1) assert_ok(carom_capsule_create(0.2, 0.8, &shape));
    if (kind == 2) assert_ok(carom_convex_create(carom_view_f64(&points->x, 3), 16, &shape));
    return shape ? shape : torus_of(kind == 3 ? 12 : 96, 0);
}

/* Brings b down from above, until its distance is about `gap`. Returns false if it passes by. */
static bool lower_onto(const carom_shape *a, const carom_shape *b, double gap, carom_pose *pose)
{
    carom_separation found;
    pose->position.z = 3;
    for (int round = 0; round < 200 && pose->position.z > -3; round++) {
        assert_ok(carom_distance(a, NULL, b, pose, INFINITY, &found));
        if (found.distance < 0.01) {
            pose->position = along(pose->position, found.normal, gap - found.distance);
            return true;
        }
        pose->position.z -= found.distance - 0.005;
    }
    return false;
}

/* The least distance of the contacts whose normals are within a cosine of one. */
static double least_along(const carom_contact_list *contacts, vec3 normal, double cosine)
{
    double least = INFINITY;
    for (size_t i = 0; i < contacts->count; i++)
        if (dot(contacts->items[i].normal, normal) >= cosine)
            least = fmin(least, contacts->items[i].distance);
    return least;
}

/* A patch also has outlying corners, where the surfaces lean away from it. */
static bool is_local_minimum(const carom_shape *a, const carom_shape *b, const carom_pose *pose,
                             const carom_contact *own)
{
    const vec3 n = own->normal;
    return dot(nearest_to(a, NULL, along(own->point_a, n, 1e-4)).gradient, n) > 1 - 1e-7 &&
           dot(nearest_to(b, pose, along(own->point_b, n, -1e-4)).gradient, n) < 1e-7 - 1;
}

/* Returns how many local minima it has looked for. */
static int compare_searches(const carom_shape *a, const carom_shape *b, const carom_pose *pose)
{
    placement at[2];
    assert_ok(crm_place(NULL, "pose", &at[0]));
    assert_ok(crm_place(pose, "pose", &at[1]));
    const shape_pair pair = crm_pair_of(a, &at[0], b, &at[1]);
    carom_contact_list general = {0}, lasting = {0};
    assert_ok(pair_contacts(&pair, MARGIN, &general));
    assert_true(general.count > 0);
    known_contact known[64];
    size_t known_count = 0;
    for (size_t i = 0; i < general.count && known_count < COUNT_OF(known); i++)
        known[known_count++] = (known_contact){projected(general.items[i].normal, at[0].frame.axes),
                                               general.items[i].distance};
    int minima = 0;
    for (size_t told = 0; told < 2; told++) {
        contact_search search = {MARGIN, 0.05, FLATNESS, .known = known,
                                 .known_count = told * known_count};
        lasting.count = 0;
        assert_ok(crm_search_contacts(&pair, &search, &lasting));
        const vec3 any = vec3_splat(0);
        const double least = least_along(&general, any, 0);
        /* Two lifts out of one overlap find its depth along normals that differ a little. */
        const double tolerance = 1e-6 + 0.1 * fmax(-least, 0);
        assert_near(least_along(&lasting, any, 0), least, tolerance);
        for (size_t i = 0; i < general.count; i++) {
            const carom_contact *own = &general.items[i];
            if (own->distance > 0.9 * MARGIN || !is_local_minimum(a, b, pose, own)) continue;
            assert_true(least_along(&lasting, own->normal, 0.96) <= own->distance + tolerance);
            minima++;
        }
    }
    carom_free(general.items);
    carom_free(lasting.items);
    return minima;
}

static void finds_what_the_general_search_finds(void **state)
{
    (void)state;
    generator random = seeded(1);
    enum { MESHES = 4 };
    carom_shape *meshes[MESHES] = {ground(), torus_of(16, 0), torus_of(96, 0), torus_of(24, 1e-6)};
    int minima = 0;
    for (int round = 0; round < 20; round++) {
        carom_shape *a = meshes[round % MESHES], *b = visitor_of(&random, round % 5);
        for (int i = 0; i < 30; i++) {
            carom_pose pose = random_pose(&random, 0.8);
            if (!lower_onto(a, b, random_between(&random, -0.001, 0.004), &pose)) continue;
            minima += compare_searches(a, b, &pose);
        }
        carom_shape_release(b);
    }
    assert_true(minima > 1000);
    for (int i = 0; i < MESHES; i++) carom_shape_release(meshes[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_what_the_general_search_finds)};
    return RUN_TESTS(tests);
}
