/* Calls the shape constructors as a short recipe says, and uses the last two shapes.
 *
 * A letter calls a constructor with the numbers after it, so "b123" is a box. Each digit is a
 * number, and the signs after it change it. So a random edit tends to make points that coincide,
 * that lie in one plane or that miss doing so by a rounding, which random doubles never do. */
#include "fuzz.h"

#include <ctype.h>

enum { MOST_NUMBERS = 256, MOST_SHAPES = 5, MOST_PARTS = 6 };

/* A grid's nodes rightly grow as the cube of each of these. */
enum { MOST_CELLS = 8, MOST_BAND = 9 };

typedef struct workshop {
    const char *at, *end;
    double numbers[MOST_NUMBERS]; /* Those of the current call, and then zeros. */
    size_t count;
    carom_shape *shapes[MOST_SHAPES];
    size_t shape_count;
} workshop;

static void apply_sign(workshop *shop, char sign)
{
    double *last = &shop->numbers[shop->count - 1];
    switch (sign) {
    case '-': *last = -*last; return;
    case '/': *last /= 3; return;
    case '.': *last *= 1e-3; return;
    case '<': *last *= 1e-12; return;
    case '>': *last *= 1e12; return;
    case '~': *last = nextafter(*last, INFINITY); return;
    case '?': *last = *last == 0 ? NAN : INFINITY; return;
    case '+': /* Adds it to the number before. */
        if (shop->count == 1) return;
        last[-1] += *last;
        break;
    case '*': /* Multiplies all the others by it. */
        for (double *other = shop->numbers; other < last; other++) *other *= *last;
        break;
    default: return;
    }
    shop->numbers[--shop->count] = 0;
}

static void read_numbers(workshop *shop)
{
    memset(shop->numbers, 0, sizeof shop->numbers);
    shop->count = 0;
    for (; shop->at < shop->end && !islower((unsigned char)*shop->at); shop->at++) {
        if (isdigit((unsigned char)*shop->at) && shop->count < MOST_NUMBERS)
            shop->numbers[shop->count++] = *shop->at - '0';
        else if (shop->count > 0)
            apply_sign(shop, *shop->at);
    }
}

static uint32_t whole(double number, uint32_t most)
{
    return number >= 0 ? (uint32_t)fmin(number, most) : 0;
}

static carom_vec3 vector_at(const double *n)
{
    return (carom_vec3){n[0], n[1], n[2]};
}

/* A position, and a quaternion's x y z. */
static carom_pose pose_at(const double *n)
{
    return (carom_pose){vector_at(n), {1, n[3], n[4], n[5]}};
}

static size_t rows_after(const workshop *shop, size_t first, size_t columns)
{
    return shop->count > first ? (shop->count - first) / columns : 0;
}

static const carom_shape *latest(const workshop *shop, size_t back)
{
    return shop->shape_count ? shop->shapes[shop->shape_count - 1 - back % shop->shape_count]
                             : NULL;
}

typedef carom_status row_constructor(carom_view rows, size_t count, carom_shape **made);

static carom_status make_of_rows(const workshop *shop, row_constructor *create, int columns,
                                 carom_shape **made)
{
    return create(carom_view_f64(shop->numbers, columns), rows_after(shop, 0, (size_t)columns),
                  made);
}

/* The fill, the scale, the count of vertices, the vertices and the triangles. */
static carom_status make_mesh(const workshop *shop, carom_shape **made)
{
    const double *n = shop->numbers;
    const carom_mesh_options options = {sizeof options, (carom_fill)whole(n[0], 4),
                                        .scale = vector_at(n + 1)};
    const size_t vertices = whole(n[4], MOST_NUMBERS / 6), first = 5 + 3 * vertices;
    uint32_t corners[MOST_NUMBERS] = {0};
    for (size_t i = first; i < shop->count; i++) corners[i - first] = whole(n[i], UINT32_MAX);
    return carom_mesh_create(NULL, carom_view_f64(n + 5, 3), vertices, carom_view_u32(corners, 3),
                             rows_after(shop, first, 3), &options, made);
}

/* A pose for each part. They are the shapes so far, from the latest back. */
static carom_status make_compound(const workshop *shop, carom_shape **made)
{
    carom_part parts[MOST_PARTS];
    const size_t count = whole((double)rows_after(shop, 0, 6), MOST_PARTS);
    for (size_t i = 0; i < count; i++)
        parts[i] = (carom_part){latest(shop, i), pose_at(shop->numbers + 6 * i)};
    return carom_compound_create(parts, count, made);
}

static bool sample_quadric(void *factors, const carom_vec3 *points, size_t count, double *values)
{
    const double *n = factors;
    for (const carom_vec3 *p = points; p < points + count; p++)
        *values++ = n[0] * p->x * p->x + n[1] * p->y * p->y + n[2] * p->z * p->z + n[3];
    return true;
}

/* The resolution, the band and the thickness. Then for a function its bounds and factors, and for
 * a grid its origin, cell, counts and values. */
static carom_status make_level_set(workshop *shop, char source, carom_shape **made)
{
    double *n = shop->numbers;
    carom_level_set_options options = {sizeof options, 1 + whole(n[0], MOST_CELLS - 1),
                                       whole(n[1], MOST_BAND), .thickness = n[2]};
    if (source == 'l') return carom_level_set_from_shape(NULL, latest(shop, 0), &options, made);
    if (source == 'f')
        return carom_level_set_from_function(NULL, sample_quadric, n + 9,
                                             (carom_aabb){vector_at(n + 3), vector_at(n + 6)},
                                             &options, made);
    options.resolution = 0;
    const carom_grid grid = {vector_at(n + 3),
                             n[6],
                             {whole(n[7], 6), whole(n[8], 6), whole(n[9], 6)},
                             carom_view_f64(n + 10, 1)};
    return carom_level_set_from_grid(NULL, &grid, &options, made);
}

/* A shape without faces is first sampled on a fine grid, which rightly takes long. So it is given a
 * coarse one here. */
static carom_status make_spheres(const carom_shape *shape, const carom_sphere_fit_options *fit,
                                 carom_shape **made)
{
    const carom_shape_type type = shape ? carom_shape_type_of(shape) : CAROM_MESH;
    const carom_level_set_options coarse = {sizeof coarse, .resolution = MOST_CELLS};
    carom_shape *sampled = NULL;
    carom_status status = CAROM_OK;
    if (type != CAROM_MESH && type != CAROM_CONVEX && type != CAROM_BOX && type != CAROM_SPHERE)
        status = carom_level_set_from_shape(NULL, shape, &coarse, &sampled);
    if (status == CAROM_OK)
        status = carom_fit_spheres(impatient_context(), sampled ? sampled : shape, fit, made);
    carom_shape_release(sampled);
    return status;
}

static carom_status make(workshop *shop, char letter, carom_shape **made)
{
    const double *n = shop->numbers;
    const carom_sphere_fit_options fit = {sizeof fit, whole(n[0], MOST_PARTS), n[1]};
    switch (letter) {
    case 's': return carom_sphere_create(n[0], made);
    case 'b': return carom_box_create(vector_at(n), made);
    case 'c': return carom_capsule_create(n[0], n[1], made);
    case 'y': return carom_cylinder_create(n[0], n[1], made);
    case 'n': return carom_cone_create(n[0], n[1], made);
    case 'e': return carom_ellipsoid_create(vector_at(n), made);
    case 'v': return make_of_rows(shop, carom_convex_create, 3, made);
    case 'w': return make_of_rows(shop, carom_swept_create, 4, made);
    case 't': return make_of_rows(shop, carom_swept_through, 4, made);
    case 'r': return make_of_rows(shop, carom_revolved_create, 2, made);
    case 'o': return make_of_rows(shop, carom_sphere_tree_create, 4, made);
    case 'm': return make_mesh(shop, made);
    case 'u': return make_compound(shop, made);
    case 'l':
    case 'f':
    case 'g': return make_level_set(shop, letter, made);
    case 'p': return make_spheres(latest(shop, 0), &fit, made);
    case 'x': return carom_fit_boxes(impatient_context(), latest(shop, 0), fit.count, made);
    default: return carom_halfspace_create(made);
    }
}

/* The letter "a" ends the recipe with the pose at which the last shape meets the one before.
 * NOLINTNEXTLINE(readability-non-const-parameter): other targets change their bytes. */
bool try_input(char *bytes, size_t size)
{
    workshop shop = {.at = bytes, .end = bytes + size};
    bool ok = true;
    read_numbers(&shop);
    while (ok && shop.at < shop.end && shop.shape_count < MOST_SHAPES) {
        const char letter = *shop.at++;
        read_numbers(&shop);
        if (letter == 'a') {
            const carom_pose pose = pose_at(shop.numbers);
            exercise_pair(latest(&shop, 1), latest(&shop, 0), &pose);
            break;
        }
        carom_shape *made = NULL;
        ok = afforded(make(&shop, letter, &made), CAROM_INVALID_INPUT);
        EXPECT(ok == (made != NULL));
        if (ok) shop.shapes[shop.shape_count++] = made;
    }
    if (ok && shop.shape_count > 0) exercise_shape(latest(&shop, 0));
    for (size_t i = 0; i < shop.shape_count; i++) carom_shape_release(shop.shapes[i]);
    return ok;
}
