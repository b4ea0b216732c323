/* Clipping rounds, so it is done against walls that are moved outwards. For the cell's corners they
 * move by under a step, and a little more with each cut, so that a new face takes in all that it
 * cuts from the old ones. For the triangles they move by two steps, so that none is lost from
 * within the corners' hull, even one that all but lies in a wall. */
#include "fit/cell.h"

#include "shape/mesh/probe/inside.h"

/* A part of the mesh's radius. Its share for one wall is far above the rounding of all the clips.
 */
static const double STEP = 0x1p-38;

double crm_cell_error(const triangle_mesh *mesh)
{
    return STEP * mesh->shape.radius;
}

vec3 crm_cell_area(const mesh_cell *cell, size_t polygon)
{
    const vec3 *p = cell->points.items;
    const size_t first = polygon_start(cell, polygon);
    vec3 area = vec3_splat(0);
    for (size_t i = first + 2; i < cell->ends.items[polygon]; i++)
        area = add(area, cross(sub(p[i - 1], p[first]), sub(p[i], p[first])));
    return area;
}

carom_status crm_clip_polygon(const vec3 *corners, size_t count, wall limit, double beyond,
                              point_list *kept)
{
    TRY(LIST_RESERVE(kept, 2 * count));
    for (size_t i = 0, before = count - 1; i < count; before = i++) {
        const double from = dot(corners[before], limit.normal) - limit.offset - beyond;
        const double to = dot(corners[i], limit.normal) - limit.offset - beyond;
        if ((from > 0) != (to > 0))
            kept->items[kept->count++] =
                along(corners[before], sub(corners[i], corners[before]), from / (from - to));
        if (to <= 0) kept->items[kept->count++] = corners[i];
    }
    return CAROM_OK;
}

/* Cuts a square that spans the mesh down to the cell's newest face. The clips follow one another at
 * the end of the cell's points, and then those corners that are inside take their place. */
static carom_status add_inner_corners(const triangle_mesh *mesh, mesh_cell *cell, double beyond)
{
    point_list *points = &cell->points;
    const size_t first = points->count;
    const wall face = cell->walls[cell->wall_count - 1];
    const double reach = 2 * mesh->shape.radius;
    vec3 frame[3];
    frame_around(face.normal, frame);
    for (int k = 0; k < 4; k++) {
        const vec3 corner = {k < 2 ? reach : -reach, k % 3 ? reach : -reach, face.offset + beyond};
        TRY(LIST_PUSH(points, combined(corner, frame)));
    }
    size_t start = first;
    for (uint32_t i = 0; i + 1 < cell->wall_count; i++) {
        const size_t count = points->count - start;
        TRY(LIST_RESERVE(points, 2 * count)); /* So that the source does not move. */
        TRY(crm_clip_polygon(points->items + start, count, cell->walls[i], beyond, points));
        start += count;
    }
    const size_t end = points->count;
    points->count = first;
    for (size_t i = start; i < end; i++)
        if (norm(points->items[i]) < reach && crm_mesh_contains(mesh, points->items[i]))
            points->items[points->count++] = points->items[i];
    return CAROM_OK;
}

carom_status crm_cell_of_mesh(const triangle_mesh *mesh, mesh_cell *cell)
{
    const size_t count = triangles_with_caps(mesh);
    TRY(LIST_RESERVE(&cell->points, 3 * count));
    TRY(LIST_RESERVE(&cell->ends, count));
    for (uint32_t i = 0; i < count; i++) {
        centred_corners(mesh, i, cell->points.items + cell->points.count);
        cell->ends.items[cell->ends.count++] = cell->points.count += 3;
    }
    return CAROM_OK;
}

static void copy_walls(const mesh_cell *cell, mesh_cell *emptied)
{
    memcpy(emptied->walls, cell->walls, sizeof cell->walls);
    emptied->wall_count = cell->wall_count;
    emptied->points.count = emptied->ends.count = 0;
}

carom_status crm_cell_cut(const triangle_mesh *mesh, const mesh_cell *cell, wall cut,
                          mesh_cell *part)
{
    copy_walls(cell, part);
    part->walls[part->wall_count++] = cut;
    for (size_t i = 0; i < cell->ends.count; i++) {
        const size_t first = polygon_start(cell, i), before = part->points.count;
        TRY(crm_clip_polygon(cell->points.items + first, cell->ends.items[i] - first, cut,
                             2 * crm_cell_error(mesh), &part->points));
        if (part->points.count > before) TRY(LIST_PUSH(&part->ends, part->points.count));
    }
    if (!mesh->info.solid) return CAROM_OK;
    const double beyond = crm_cell_error(mesh) * part->wall_count / MAX_WALLS;
    for (size_t i = polygon_start(cell, cell->ends.count); i < cell->points.count; i++)
        TRY(crm_clip_polygon(cell->points.items + i, 1, cut, beyond, &part->points));
    return add_inner_corners(mesh, part, beyond);
}

/* Each triangle earns credit by its area and by its number alike, and a whole credit buys a place.
 */
carom_status crm_cell_sample(const mesh_cell *cell, size_t count, mesh_cell *sample)
{
    copy_walls(cell, sample);
    double total = 0, credit = 0;
    for (size_t i = 0; i < cell->ends.count; i++) total += norm(crm_cell_area(cell, i));
    for (size_t i = 0; i < cell->ends.count; i++) {
        const double by_area = total > 0 ? norm(crm_cell_area(cell, i)) / total : 0;
        credit += (double)count / 2 * (by_area + 1 / (double)cell->ends.count);
        if (credit < 1) continue;
        credit -= floor(credit);
        for (size_t k = polygon_start(cell, i); k < cell->ends.items[i]; k++)
            TRY(LIST_PUSH(&sample->points, cell->points.items[k]));
        TRY(LIST_PUSH(&sample->ends, sample->points.count));
    }
    for (size_t k = polygon_start(cell, cell->ends.count); k < cell->points.count; k++)
        TRY(LIST_PUSH(&sample->points, cell->points.items[k]));
    return CAROM_OK;
}

void crm_cell_free(mesh_cell *cell)
{
    carom_free(cell->points.items);
    carom_free(cell->ends.items);
    *cell = (mesh_cell){0};
}
