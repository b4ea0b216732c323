/* Every outline here runs anticlockwise on a grid of integers, so its area is exact. Triangles that
 * all face its way and sum to its area cover it once. */
#include "io/samples.h"
#include "support/random.h"

enum { MOST_CORNERS = 100000 };

typedef struct outline {
    size_t count;
    long points[MOST_CORNERS][2];
} outline;

static outline shape;

static void add_point(long x, long y)
{
    assert_true(shape.count < MOST_CORNERS);
    shape.points[shape.count][0] = x;
    shape.points[shape.count++][1] = y;
}

static void set_outline(const char *numbers)
{
    shape.count = 0;
    for (char *end = NULL; *numbers; numbers = end + (*end == ',')) {
        const long x = strtol(numbers, &end, 10);
        add_point(x, strtol(end, &end, 10));
    }
}

static double outline_area(void)
{
    long long twice = 0;
    for (size_t i = 0; i < shape.count; i++) {
        const long *a = shape.points[i], *b = shape.points[(i + 1) % shape.count];
        twice += (long long)a[0] * b[1] - (long long)a[1] * b[0];
    }
    return (double)twice / 2;
}

/* Places the outline far from the origin, tilted, and facing along `axis`. */
static carom_status read_outline(size_t start, int axis, bool reversed, carom_mesh_file **file)
{
    static char text[64 * MOST_CORNERS];
    char *end = text + sprintf(text, "OFF %zu 1 0\n", shape.count);
    for (size_t i = 0; i < shape.count; i++) {
        double p[3];
        p[(axis + 1) % 3] = 1e12 + (double)shape.points[i][0];
        p[(axis + 2) % 3] = -1e12 + (double)shape.points[i][1];
        p[axis] = 1e9 + (double)shape.points[i][0] / 2;
        end += sprintf(end, "%.1f %.1f %.1f\n", p[0], p[1], p[2]);
    }
    end += sprintf(end, "%zu", shape.count);
    for (size_t i = 0; i < shape.count; i++)
        end += sprintf(end, " %zu", (start + (reversed ? shape.count - i : i)) % shape.count);
    return try_bytes("a.off", text, (size_t)(end - text), file);
}

/* Returns how many triangles have no area. */
static size_t expect_cover(size_t start, int axis, bool reversed)
{
    carom_mesh_file *file = NULL;
    assert_ok(read_outline(start, axis, reversed, &file));
    assert_int_equal(file->triangle_count, shape.count - 2);
    double total = 0;
    size_t flat = 0;
    for (size_t i = 0; i < file->triangle_count; i++) {
        const double area = (reversed ? -1 : 1) * area_along(file, i, axis);
        assert_true(area >= 0);
        flat += area == 0;
        total += area;
    }
    assert_near(total, outline_area(), 0);
    carom_mesh_file_destroy(file);
    return flat;
}

static size_t expect_cover_from_every_corner(const char *numbers)
{
    set_outline(numbers);
    size_t flat = 0;
    for (size_t i = 0; i < 2 * shape.count; i++) flat += expect_cover(i / 2, (int)(i % 3), i % 2);
    return flat;
}

TEST(a_convex_face_is_a_fan_from_its_first_corner)
{
    set_outline("0 0, 2 0, 3 1, 2 2, 0 2");
    carom_mesh_file *file = NULL;
    assert_ok(read_outline(0, 2, false, &file));
    static const uint32_t fan[] = {0, 1, 2, 0, 2, 3, 0, 3, 4};
    assert_memory_equal(file->triangles, fan, sizeof fan);
    carom_mesh_file_destroy(file);
}

TEST(concave_straight_and_holed_faces_need_no_flat_triangle)
{
    static const char *const outlines[] = {
        "0 0, 4 0, 1 1, 0 4",
        "0 0, 1 0, 2 0, 0 2",
        "0 0, 2 0, 2 1, 1 1, 1 2, 0 2",
        "0 0, 1 0, 2 0, 2 1, 2 2, 1 2, 0 2, 0 1",
        "0 0, 3 0, 3 3, 0 3, 0 0, 1 1, 1 2, 2 2, 2 1, 1 1",
        "0 0, 9 0, 9 9, 0 9, 0 0, 1 3, 4 4, 4 6, 6 6, 6 4, 4 4, 1 3",
        "0 0, 9 0, 9 9, 0 9, 0 0, 1 4, 2 7, 3 5, 1 4, 0 0, 4 1, 5 3, 7 2, 4 1",
    };
    for (size_t i = 0; i < COUNT_OF(outlines); i++)
        assert_int_equal(expect_cover_from_every_corner(outlines[i]), 0);
}

TEST(repeats_spikes_and_islands_are_covered)
{
    expect_cover_from_every_corner("0 0, 0 0, 4 0, 1 1, 1 1, 1 1, 0 4, 0 0");
    expect_cover_from_every_corner("0 0, 4 0, 4 4, 6 7, 3 9, 6 7, 4 4, 0 4, 2 2, 0 4");
    expect_cover_from_every_corner("0 0, 2 0, 2 2, 4 2, 4 4, 2 4, 2 2, 0 2");
    expect_cover_from_every_corner("0 0, 1 0, 1 1, 5 1, 5 5, 6 5, 6 6, 5 5, 5 1, 1 1");
    expect_cover_from_every_corner("0 0, 1 0, 3 0, 2 0");
    expect_cover_from_every_corner("1 1, 1 1, 1 1, 1 1, 1 1");
}

static long side_of(const long *a, const long *b, const long *p)
{
    return (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]);
}

static bool lies_on(const long *a, const long *b, const long *p)
{
    return side_of(a, b, p) == 0 &&
           (a[0] - p[0]) * (b[0] - p[0]) + (a[1] - p[1]) * (b[1] - p[1]) <= 0;
}

static bool outline_is_simple(void)
{
    for (size_t i = 0; i < shape.count; i++)
        for (size_t j = 2; j < shape.count; j++) {
            const long *a = shape.points[i], *b = shape.points[(i + 1) % shape.count];
            const long *c = shape.points[(i + j) % shape.count];
            const long *d = shape.points[(i + j + 1) % shape.count];
            if (lies_on(a, b, c) || (side_of(a, b, c) * side_of(a, b, d) < 0 &&
                                     side_of(c, d, a) * side_of(c, d, b) < 0))
                return false;
        }
    return true;
}

/* The grid is coarse, so that many corners line up. */
TEST(random_simple_faces_need_no_flat_triangle)
{
    generator random = seeded(3);
    for (int trial = 0; trial < 200; trial++) {
        set_outline("0 0, 8 0, 0 8");
        for (int step = 0; step < 2 * trial; step++) {
            const long x = (long)random_below(&random, 9);
            add_point(x, (long)random_below(&random, 9));
            if (!outline_is_simple() || outline_area() <= 0) shape.count--;
            /* Turns the outline, so that the next point splits another edge. */
            add_point(shape.points[0][0], shape.points[0][1]);
            memmove(shape.points, shape.points + 1, --shape.count * sizeof *shape.points);
        }
        assert_int_equal(expect_cover(0, trial % 3, trial % 2), 0);
    }
}

/* Pushes a random edge out over a cell, as a pen would that draws round a growing set of cells.
 * Edges between cells stay doubled, so the outline touches itself everywhere. */
static void grow_outline(generator *random, bool taken[8][8])
{
    const size_t at = random_below(random, (uint32_t)shape.count);
    const long *a = shape.points[at], *b = shape.points[(at + 1) % shape.count];
    const long dx = b[1] - a[1], dy = a[0] - b[0];
    const long added[2][2] = {{a[0] + dx, a[1] + dy}, {b[0] + dx, b[1] + dy}};
    const long twice_x = a[0] + added[1][0], twice_y = a[1] + added[1][1];
    if (twice_x < 0 || twice_y < 0 || twice_x > 16 || twice_y > 16) return;
    if (taken[twice_x / 2][twice_y / 2]) return;
    taken[twice_x / 2][twice_y / 2] = true;
    memmove(shape.points + at + 3, shape.points + at + 1, (shape.count - at - 1) * sizeof *added);
    memcpy(shape.points + at + 1, added, sizeof added);
    shape.count += 2;
}

TEST(random_mazes_are_covered)
{
    generator random = seeded(1);
    for (int trial = 0; trial < 1000; trial++) {
        bool taken[8][8] = {{false}};
        taken[4][4] = true;
        set_outline("4 4, 5 4, 5 5, 4 5");
        for (int step = 0; step < trial % 300; step++) grow_outline(&random, taken);
        expect_cover((size_t)trial, trial % 3, trial % 2);
    }
}

TEST(crossed_faces_keep_their_count_and_signed_area)
{
    generator random = seeded(2);
    for (size_t trial = 0; trial < 1000; trial++) {
        for (shape.count = 0; shape.count < 4 + trial % 40;) {
            const long x = (long)random_below(&random, 6);
            add_point(x, (long)random_below(&random, 6));
        }
        carom_mesh_file *file = NULL;
        assert_ok(read_outline(0, 2, false, &file));
        assert_int_equal(file->triangle_count, shape.count - 2);
        double total = 0;
        for (size_t i = 0; i < file->triangle_count; i++) total += area_along(file, i, 2);
        assert_near(total, outline_area(), 0);
        carom_mesh_file_destroy(file);
    }
}

/* Quadratic work would be refused as too tangled, so success shows that there is none. */
TEST(a_huge_comb_is_covered)
{
    set_outline("0 -1");
    add_point(MOST_CORNERS / 2, -1);
    for (long x = MOST_CORNERS / 2 - 2; x > 0; x -= 2) {
        add_point(x, 0);
        add_point(x, 1000);
        add_point(x - 1, 1000);
        add_point(x - 1, 0);
    }
    assert_int_equal(expect_cover(0, 2, false), 0);
}

TEST(a_face_that_would_take_quadratic_time_is_refused)
{
    shape.count = 0;
    for (long petal = 0; petal < 10000; petal++) {
        add_point(0, 0);
        add_point(20000, 2 * petal);
        add_point(20000, 2 * petal + 1);
    }
    carom_mesh_file *file = NULL;
    assert_fails(read_outline(0, 2, false, &file), CAROM_BAD_FILE, "a.off: line 30002: a face of");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_convex_face_is_a_fan_from_its_first_corner),
        cmocka_unit_test(concave_straight_and_holed_faces_need_no_flat_triangle),
        cmocka_unit_test(repeats_spikes_and_islands_are_covered),
        cmocka_unit_test(random_simple_faces_need_no_flat_triangle),
        cmocka_unit_test(random_mazes_are_covered),
        cmocka_unit_test(crossed_faces_keep_their_count_and_signed_area),
        cmocka_unit_test(a_huge_comb_is_covered),
        cmocka_unit_test(a_face_that_would_take_quadratic_time_is_refused),
    };
    return RUN_TESTS(tests);
}
