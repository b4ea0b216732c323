#include "support/meshes.h"

#include "primitive/closest.h"

void soup_add(soup *mesh, vec3 a, vec3 b, vec3 c)
{
    if ((mesh->count & (mesh->count - 1)) == 0) {
        loose_triangle *grown =
            realloc(mesh->triangles, (2 * (size_t)mesh->count + 1) * sizeof *grown);
        if (!grown) abort();
        mesh->triangles = grown;
    }
    mesh->triangles[mesh->count++] = (loose_triangle){{a, b, c}};
}

void soup_add_quad(soup *mesh, vec3 a, vec3 b, vec3 c, vec3 d)
{
    soup_add(mesh, a, b, c);
    soup_add(mesh, a, c, d);
}

void soup_add_box(soup *mesh, vec3 lower, vec3 upper)
{
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    vec3 at[8];
    for (int i = 0; i < 8; i++)
        at[i] = vec3_of(i & 1 ? upper.x : lower.x, i & 2 ? upper.y : lower.y,
                        i & 4 ? upper.z : lower.z);
    for (int i = 0; i < 6; i++)
        soup_add_quad(mesh, at[faces[i][0]], at[faces[i][1]], at[faces[i][2]], at[faces[i][3]]);
}

void soup_add_cube(soup *mesh, vec3 centre, double half)
{
    soup_add_box(mesh, sub(centre, vec3_splat(half)), add(centre, vec3_splat(half)));
}

void soup_add_torus(soup *mesh, double major, double minor, int rows, int columns)
{
    for (int i = 0; i < rows * columns; i++) {
        vec3 at[4];
        for (int k = 0; k < 4; k++) {
            const int row = (i / columns + (k == 1 || k == 2)) % rows,
                      column = (i + k / 2) % columns;
            const double u = 2 * PI * row / rows, v = 2 * PI * column / columns;
            const double ring = major + minor * cos(v);
            at[k] = vec3_of(ring * cos(u), ring * sin(u), minor * sin(v));
        }
        soup_add_quad(mesh, at[0], at[1], at[2], at[3]);
    }
}

double soup_add_wall(soup *mesh, generator *random, wall_plan plan)
{
    const uint32_t first = mesh->count;
    const vec3 up = {0, 0, 1}, start = {fabs(plan.radius), 0, 0};
    double area = 0;
    vec3 from = start;
    for (uint32_t i = 1; i <= plan.corners; i++) {
        const double angle = 2 * PI * i / plan.corners;
        const double reach = start.x * (1 - plan.dent * random_below(random, 100) / 100);
        const vec3 to =
            i == plan.corners ? start : vec3_of(reach * cos(angle), reach * sin(angle), 0);
        const vec3 a = add(plan.centre, from), b = add(plan.centre, to);
        soup_add_quad(mesh, a, b, add(b, up), add(a, up));
        area += cross(from, to).z / 2;
        from = to;
    }
    if (plan.radius < 0) soup_flip(mesh, first, mesh->count);
    return copysign(area, plan.radius);
}

void soup_shrink_triangles(soup *mesh, uint32_t begin, double part)
{
    for (uint32_t i = begin; i < mesh->count; i++) {
        vec3 *c = mesh->triangles[i].corners;
        const vec3 middle = combined(vec3_splat(1.0 / 3), c);
        for (int k = 0; k < 3; k++) c[k] = along(c[k], sub(middle, c[k]), part);
    }
}

void soup_flip(soup *mesh, uint32_t begin, uint32_t end)
{
    for (uint32_t i = begin; i < end; i++) {
        const vec3 *c = mesh->triangles[i].corners;
        mesh->triangles[i] = (loose_triangle){{c[0], c[2], c[1]}};
    }
}

void soup_scale_and_shift(soup *mesh, double scale, vec3 shift)
{
    for (uint32_t i = 0; i < 3 * mesh->count; i++) {
        vec3 *corner = &mesh->triangles[i / 3].corners[i % 3];
        *corner = along(shift, *corner, scale);
    }
}

void soup_free(soup *mesh)
{
    free(mesh->triangles);
    *mesh = (soup){0};
}

carom_status soup_try_shape(const soup *mesh, carom_context *context, carom_fill fill,
                            carom_shape **shape)
{
    const size_t corners = 3 * (size_t)mesh->count;
    uint32_t *indices = malloc((corners + 1) * sizeof *indices);
    for (uint32_t i = 0; i < corners; i++) indices[i] = i;
    const carom_mesh_options options = {.size = sizeof options, .fill = fill};
    const carom_status status =
        carom_mesh_create(context, carom_view_f64((const double *)mesh->triangles, 3), corners,
                          carom_view_u32(indices, 3), mesh->count, &options, shape);
    free(indices);
    return status;
}

carom_shape *soup_shape(const soup *mesh, carom_fill fill)
{
    carom_shape *shape = NULL;
    assert_ok(soup_try_shape(mesh, NULL, fill, &shape));
    return shape;
}

carom_shape *cube_shape(double half)
{
    soup cube = {0};
    soup_add_cube(&cube, vec3_splat(0), half);
    carom_shape *shape = soup_shape(&cube, CAROM_FILL_AUTO);
    soup_free(&cube);
    return shape;
}

carom_shape *point_shape(void)
{
    return soup_shape(&(soup){&(loose_triangle){{{0, 0, 0}}}, 1}, CAROM_FILL_AUTO);
}

carom_pose pose_at(vec3 position)
{
    return (carom_pose){position, {1, 0, 0, 0}};
}

vec3 posed_point(const carom_pose *pose, vec3 point)
{
    if (!pose) return point;
    const vec3 axis = {pose->rotation.x, pose->rotation.y, pose->rotation.z};
    const double w = pose->rotation.w;
    const vec3 change = cross(axis, along(cross(axis, point), point, w));
    return add(pose->position, along(point, change, 2 / (w * w + squared(axis))));
}

double soup_winding(const soup *mesh, vec3 point)
{
    double sum = 0;
    for (uint32_t i = 0; i < mesh->count; i++) {
        vec3 to[3];
        for (int k = 0; k < 3; k++)
            to[k] = unit_or(sub(mesh->triangles[i].corners[k], point), point);
        sum += atan2(dot(to[0], cross(to[1], to[2])),
                     1 + dot(to[0], to[1]) + dot(to[1], to[2]) + dot(to[2], to[0]));
    }
    return sum / (2 * PI);
}

double triangle_distance(const loose_triangle *a, const carom_pose *pose_a, const loose_triangle *b,
                         const carom_pose *pose_b)
{
    dvec3 first[3], second[3];
    for (int i = 0; i < 3; i++) {
        first[i] = dvec3_splat(posed_point(pose_a, a->corners[i]));
        second[i] = dvec3_splat(posed_point(pose_b, b->corners[i]));
    }
    closest_points best = triangles_piercing(first, second);
    keep_closer_on_features(&best, first, second);
    return sqrt(best.distance_squared);
}

bool shape_holds(const carom_shape *shape, vec3 point)
{
    carom_shape *probe = point_shape();
    const carom_pose pose = pose_at(point);
    bool holds = false, swapped = false;
    assert_ok(carom_collide(shape, NULL, probe, &pose, 0, &holds));
    assert_ok(carom_collide(probe, &pose, shape, NULL, 0, &swapped));
    assert_int_equal(holds, swapped);
    carom_shape_release(probe);
    return holds;
}
