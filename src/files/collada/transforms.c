/* The transforms of a COLLADA node, which apply in the order that they stand in. */
#include "files/collada/collada.h"

typedef carom_status transform_reader(const double *numbers, transform *map);

static carom_status read_translate(const double *numbers, transform *map)
{
    *map = translation(vec3_from(numbers));
    return CAROM_OK;
}

static carom_status read_scale(const double *numbers, transform *map)
{
    *map = scaling(vec3_from(numbers));
    return CAROM_OK;
}

static carom_status read_rows(const double *numbers, transform *map)
{
    return crm_affine_from_matrix(numbers, false, map);
}

static bool normalise(vec3 *vector)
{
    const double length = norm(*vector);
    *vector = (vec3){vector->x / length, vector->y / length, vector->z / length};
    return length > 0;
}

/* An axis of any length, and degrees. The cosine is taken as a sine, to keep right angles exact. */
static carom_status read_rotate(const double *numbers, transform *map)
{
    vec3 axis = vec3_from(numbers);
    const double degrees = remainder(numbers[3], 360);
    if (degrees == 0) return CAROM_OK;
    if (!normalise(&axis)) return DAMAGED("the axis of a <rotate> has no length");
    *map = crm_affine_rotation(sin((180 - fabs(degrees)) * (M_PI / 360)),
                               scaled(axis, sin(degrees * (M_PI / 360))));
    return CAROM_OK;
}

/* An eye, a point towards which -z is turned, and a direction near +y. */
static carom_status read_lookat(const double *numbers, transform *map)
{
    vec3 back = sub(vec3_from(numbers), vec3_from(numbers + 3)),
         right = cross(vec3_from(numbers + 6), back);
    if (!normalise(&right) || !normalise(&back)) return DAMAGED("a <lookat> gives no direction");
    *map = (transform){{right, cross(back, right), back}, vec3_from(numbers)};
    return CAROM_OK;
}

/* Degrees and two directions, as in RenderMan: points slide along the second until the first has
 * turned by that much towards it. */
static carom_status read_skew(const double *numbers, transform *map)
{
    if (numbers[0] == 0) return CAROM_OK;
    vec3 turned = vec3_from(numbers + 1), slide = vec3_from(numbers + 4);
    const bool directed = normalise(&turned) && normalise(&slide);
    vec3 across = along(turned, slide, -dot(turned, slide));
    const double before = atan2(dot(turned, slide), norm(across)),
                 after = before + numbers[0] * (M_PI / 180);
    if (!directed || !normalise(&across) || !(fabs(after) < M_PI / 2))
        return DAMAGED("a <skew> would flatten space");
    for (int i = 0; i < 3; i++)
        map->axes[i] =
            along(map->axes[i], slide, coordinate(across, i) * (tan(after) - tan(before)));
    return CAROM_OK;
}

static carom_status apply(const xml_element *step, transform *map)
{
    static const struct {
        const char *name, *phrase;
        size_t count;
        transform_reader *read;
    } kinds[] = {
        {"translate", "a <translate>", 3, read_translate}, {"scale", "a <scale>", 3, read_scale},
        {"rotate", "a <rotate>", 4, read_rotate},          {"lookat", "a <lookat>", 9, read_lookat},
        {"matrix", "a <matrix>", 16, read_rows},           {"skew", "a <skew>", 7, read_skew}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!is_named(step, kinds[i].name)) continue;
        double numbers[16] = {0};
        transform own = transform_identity();
        TRY(crm_xml_numbers(step->text, kinds[i].phrase, kinds[i].count, numbers));
        TRY(kinds[i].read(numbers, &own));
        *map = composed(*map, own);
    }
    return CAROM_OK;
}

carom_status crm_collada_transform(const collada *file, const xml_element *node, transform *map)
{
    double unit = 1;
    *map = transform_identity();
    for (const xml_element *step = node->first_child; step; step = step->next)
        TRY(blame_element(step, apply(step, map)));
    TRY(crm_collada_unit(file, node, &unit));
    map->origin = scaled(map->origin, unit);
    return CAROM_OK;
}

carom_status crm_collada_to_top(collada *file, const xml_element *node, transform *map)
{
    *map = transform_identity();
    for (; node && is_named(node, "node"); node = node->parent) {
        transform own;
        TRY(blame_element(node, crm_spend(file->made, 1)));
        TRY(crm_collada_transform(file, node, &own));
        *map = composed(own, *map);
    }
    return CAROM_OK;
}
