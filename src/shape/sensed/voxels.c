/* Voxels: the mesh of the faces that only one cube has. A place in the grid is packed into one key,
 * so sorting the keys finds both the neighbours and the shared corners, in linear time. */
#include "base/sort.h"
#include "base/view.h"
#include "shape/sensed/grid_solid.h"

enum { AXIS_BITS = 21 };

_Static_assert(CAROM_MAX_VOXEL_SPAN + 2 < 1 << AXIS_BITS, "a key has room for the neighbours");

typedef struct voxel_shape {
    triangle_mesh mesh;
    int32_t *cells;
    uint32_t count;
    double cell;
} voxel_shape;

extern const shape_ops crm_voxels_ops;

typedef struct mesher {
    voxel_shape *voxels;
    vec3 origin;         /* The place whose key is 0. It is below all the cells. */
    keyed *cells;        /* Sorted and distinct. */
    LIST(keyed) corners; /* Four for each face. Their values are their first places here. */
    uint32_t *vertices;  /* For each of those places. */
} mesher;

static uint64_t step_along(int axis)
{
    return (uint64_t)1 << AXIS_BITS * (2 - axis % 3);
}

static vec3 place_of(const mesher *m, uint64_t key)
{
    const uint64_t mask = step_along(1) - 1;
    return add(m->origin, vec3_of((double)(key >> 2 * AXIS_BITS), (double)(key >> AXIS_BITS & mask),
                                  (double)(key & mask)));
}

static carom_status find_origin(carom_view cells, size_t count, vec3 *origin)
{
    aabb box = aabb_empty();
    for (size_t i = 0; i < count; i++) {
        const vec3 place = view_vector(cells, i);
        for (int axis = 0; axis < 3; axis++) {
            const double index = coordinate(place, axis);
            if (!(index >= INT32_MIN && index <= INT32_MAX && index == floor(index)))
                return FAIL(CAROM_INVALID_INPUT,
                            "row %zu of the cells has the index %.17g, which is not a whole number "
                            "that fits in 32 bits",
                            i, index);
        }
        box = aabb_with(box, place);
    }
    if (largest(aabb_sides(box)) > CAROM_MAX_VOXEL_SPAN)
        return FAIL(CAROM_INVALID_INPUT,
                    "two cells are %.0f apart along an axis, but the limit is %d",
                    largest(aabb_sides(box)), CAROM_MAX_VOXEL_SPAN);
    *origin = sub(box.lower, vec3_splat(1));
    return CAROM_OK;
}

static carom_status sort_cells(mesher *m, carom_view cells, size_t count)
{
    voxel_shape *voxels = m->voxels;
    TRY(find_origin(cells, count, &m->origin));
    TRY(ALLOCATE_ZEROED(m->cells, count));
    for (size_t i = 0; i < count; i++) {
        const vec3 place = sub(view_vector(cells, i), m->origin);
        for (int axis = 0; axis < 3; axis++)
            m->cells[i].key += (uint64_t)coordinate(place, axis) * step_along(axis);
    }
    TRY(crm_sort_keyed(m->cells, count));
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || m->cells[i].key != m->cells[i + 1].key)
            m->cells[voxels->count++] = m->cells[i];
    TRY(ALLOCATE(voxels->cells, 3 * (size_t)voxels->count));
    for (size_t i = 0; i < voxels->count; i++)
        for (int axis = 0; axis < 3; axis++)
            voxels->cells[3 * i + (size_t)axis] =
                (int32_t)coordinate(place_of(m, m->cells[i].key), axis);
    return CAROM_OK;
}

static carom_status add_face(mesher *m, uint64_t cell, int axis, bool upper)
{
    if (m->corners.count + 4 > CAROM_MAX_TRIANGLES)
        return FAIL(CAROM_INVALID_INPUT, "the voxels have more than %d exposed faces",
                    CAROM_MAX_TRIANGLES / 4);
    const uint64_t start = upper ? cell + step_along(axis) : cell;
    const uint64_t u = step_along(axis + 2 - upper), v = step_along(axis + 1 + upper);
    const uint64_t keys[4] = {start, start + u, start + u + v, start + v};
    for (int k = 0; k < 4; k++) {
        const keyed corner = {keys[k], m->corners.count};
        TRY(LIST_PUSH(&m->corners, corner));
    }
    return CAROM_OK;
}

/* The neighbours on one side are in the same order as the cells, so one pass finds them. */
static carom_status add_faces_on_side(mesher *m, int axis, bool upper)
{
    const keyed *other = m->cells, *last = m->cells + m->voxels->count - 1;
    for (const keyed *own = m->cells; own <= last; own++) {
        const uint64_t wanted = upper ? own->key + step_along(axis) : own->key - step_along(axis);
        while (other < last && other->key < wanted) other++;
        if (other->key != wanted) TRY(add_face(m, own->key, axis, upper));
    }
    return CAROM_OK;
}

static carom_status weld(mesher *m)
{
    triangle_mesh *mesh = &m->voxels->mesh;
    const keyed *corners = m->corners.items;
    const size_t count = m->corners.count;
    TRY(crm_sort_keyed(m->corners.items, count));
    TRY(ALLOCATE_ZEROED(m->vertices, count));
    for (size_t i = 0; i < count; i++) {
        mesh->info.vertices += i == 0 || corners[i].key != corners[i - 1].key;
        m->vertices[corners[i].value] = mesh->info.vertices - 1;
    }
    TRY(ALLOCATE(mesh->vertices, mesh->info.vertices));
    for (size_t i = 0; i < count; i++)
        mesh->vertices[m->vertices[corners[i].value]] =
            scaled(place_of(m, corners[i].key), m->voxels->cell);
    TRY(ALLOCATE(mesh->triangles, count / 2));
    for (const uint32_t *face = m->vertices; face < m->vertices + count; face += 4)
        add_quad(mesh, face[0], face[1], face[2], face[3]);
    return CAROM_OK;
}

static carom_status find_surface(mesher *m, carom_view cells, size_t count)
{
    TRY(sort_cells(m, cells, count));
    for (int side = 0; side < 6; side++) TRY(add_faces_on_side(m, side / 2, side % 2));
    return weld(m);
}

static carom_status build(carom_context *context, voxel_shape *voxels, carom_view cells,
                          size_t count, double cell)
{
    voxels->cell = cell;
    mesher m = {.voxels = voxels};
    const carom_status status = find_surface(&m, cells, count);
    carom_free(m.cells);
    carom_free(m.corners.items);
    carom_free(m.vertices);
    TRY(status);
    voxels->mesh.info.volume = voxels->count * cell * cell * cell;
    return crm_grid_solid_finish(context, &voxels->mesh);
}

carom_status carom_voxels_create(carom_context *context, carom_view cells, size_t count,
                                 double cell, carom_shape **voxels)
{
    REQUIRE(voxels);
    *voxels = NULL;
    if (count == 0 || count > CAROM_MAX_TRIANGLES)
        return FAIL(CAROM_INVALID_INPUT, "voxels need 1 to %d cells, but there are %zu",
                    CAROM_MAX_TRIANGLES, count);
    TRY(view_check(cells, count, "cells"));
    TRY(crm_check_cell(cell));
    TRY(crm_shape_create(&crm_voxels_ops, sizeof(voxel_shape), voxels));
    return crm_shape_finish(build(context, (voxel_shape *)*voxels, cells, count, cell), voxels);
}

carom_status carom_voxels_describe(const carom_shape *voxels, carom_voxels_info *info)
{
    TRY(crm_expect_type(voxels, CAROM_VOXELS));
    REQUIRE(info);
    const voxel_shape *own = (const voxel_shape *)voxels;
    *info = (carom_voxels_info){.cells = own->cells, .count = own->count, .cell = own->cell};
    return CAROM_OK;
}

static void clear(carom_shape *shape)
{
    carom_free(((voxel_shape *)shape)->cells);
    crm_mesh_clear((triangle_mesh *)shape);
}

static size_t memory(const carom_shape *shape)
{
    return crm_mesh_memory(as_mesh(shape)) + crm_block_bytes(((const voxel_shape *)shape)->cells);
}

static void save(const carom_shape *shape, record_writer *out)
{
    const voxel_shape *voxels = (const voxel_shape *)shape;
    put_doubles(out, &voxels->cell, 1);
    put_u32(out, voxels->count);
    put(out, voxels->cells, 3 * (size_t)voxels->count, sizeof *voxels->cells);
}

static carom_status load(record_reader *in, carom_shape **shape)
{
    double cell = 0;
    uint32_t count = 0;
    TRY(take(in, &cell, 1, sizeof cell));
    TRY(take_rows(in, 3, sizeof(int32_t), &count, &in->arrays[0]));
    const carom_view cells = {
        .data = in->arrays[0], .stride = 3 * sizeof(int32_t), .type = CAROM_I32};
    return carom_voxels_create(in->context, cells, count, cell, shape);
}

const shape_ops crm_voxels_ops = {
    GRID_SOLID_OPS, .type = CAROM_VOXELS, .name = "voxel grid", .keyword = "voxels",
    .clear = clear, .memory = memory,     .save = save,         .load = load,
};
