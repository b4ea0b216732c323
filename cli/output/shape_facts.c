#include "output/shape_facts.h"

#include "carom/compound.h"
#include "carom/level_set.h"
#include "carom/mesh.h"
#include "carom/sensed.h"
#include "carom/swept.h"

#include <math.h>

/* Each of the library's descriptions fails for a shape of another type, which picks the facts. */

double volume_of(const carom_shape *shape)
{
    carom_mesh_info mesh;
    if (carom_mesh_describe(shape, &mesh) == CAROM_OK) return mesh.volume;
    carom_mass mass;
    return carom_shape_mass(shape, &mass) == CAROM_OK ? mass.volume : INFINITY;
}

/* How many there are of what a shape is listed as. `key` is NULL if there is no such list. */
typedef struct tally {
    const char *key, *label;
    size_t count;
} tally;

static tally tally_of(const carom_shape *shape)
{
    const carom_part *parts = NULL;
    const carom_ball *points = NULL;
    const carom_profile_row *rows = NULL;
    size_t count = 0;
    if (carom_compound_parts(shape, &parts, &count) == CAROM_OK)
        return (tally){"part_count", "Parts", count};
    if (carom_swept_control_points(shape, &points, &count) == CAROM_OK)
        return (tally){"pieces", "Pieces", count / 3};
    if (carom_revolved_profile(shape, &rows, &count) == CAROM_OK)
        return (tally){"rows", "Rows", count};
    carom_point_cloud_info cloud;
    if (carom_point_cloud_describe(shape, &cloud) == CAROM_OK)
        return (tally){"points", "Points", cloud.count};
    carom_voxels_info voxels;
    if (carom_voxels_describe(shape, &voxels) == CAROM_OK)
        return (tally){"cells", "Cells", voxels.count};
    carom_height_field_info field;
    if (carom_height_field_describe(shape, &field) == CAROM_OK)
        return (tally){"heights", "Heights", field.rows * field.columns};
    return (tally){0};
}

static const char *describe_kind(const carom_mesh_info *mesh)
{
    if (!mesh->solid) return "open surface, with no inside";
    if (mesh->holes > 0) return "solid, once its holes are capped";
    return mesh->closed ? "closed solid" : "solid, with cracks or irregular edges";
}

static void add_grid(table *sheet, const carom_level_set_info *grid, size_t memory)
{
    TABLE_ENTRY(sheet, "Resolution", "%u", (unsigned)grid->resolution);
    TABLE_ENTRY(sheet, "Cell", "%g", grid->cell);
    TABLE_ENTRY(sheet, "Error", "at most %g", grid->error);
    TABLE_ENTRY(sheet, "Nodes", "%u x %u x %u", (unsigned)grid->counts[0],
                (unsigned)grid->counts[1], (unsigned)grid->counts[2]);
    if (grid->band > 0) TABLE_ENTRY(sheet, "Band", "%u cells", (unsigned)grid->band);
    if (grid->fine_points > 0)
        TABLE_ENTRY(sheet, "Fine points", "%u, on edges or parts thinner than a cell",
                    (unsigned)grid->fine_points);
    TABLE_ENTRY(sheet, "Memory", "%.2f MB", (double)memory / 1e6);
}

static void add_tree(table *sheet, const carom_sphere_tree_info *tree)
{
    TABLE_ENTRY(sheet, "Spheres", "%u", (unsigned)tree->leaves);
    TABLE_ENTRY(sheet, "Levels", "%u", (unsigned)tree->levels);
    if (tree->overshoot == 0) return; /* It was not fitted to anything. */
    TABLE_ENTRY(sheet, "Overshoot", "%g", tree->overshoot);
    if (isfinite(tree->volume_ratio))
        TABLE_ENTRY(sheet, "Volume ratio", "%.3g", tree->volume_ratio);
}

static void add_bounds(table *sheet, carom_aabb bounds)
{
    const carom_vec3 sides = sides_of(bounds);
    const double size = size_of(bounds);
    TABLE_ENTRY(sheet, "Size", "%g x %g x %g", sides.x, sides.y, sides.z);
    TABLE_ENTRY(sheet, "Bounds", "%s to %s", describe_point(bounds.lower, size).text,
                describe_point(bounds.upper, size).text);
}

void add_shape_facts(table *sheet, const carom_shape *shape)
{
    const carom_shape_type type = carom_shape_type_of(shape);
    carom_mesh_info mesh;
    const bool is_mesh = carom_mesh_describe(shape, &mesh) == CAROM_OK;
    TABLE_ENTRY(sheet, "Kind", "%s", is_mesh ? describe_kind(&mesh) : carom_shape_type_name(type));
    if (is_mesh) {
        TABLE_ENTRY(sheet, "Triangles", "%u", (unsigned)mesh.triangles);
        TABLE_ENTRY(sheet, "Vertices", "%u", (unsigned)mesh.vertices);
        TABLE_ENTRY(sheet, "Shells", "%u", (unsigned)mesh.shells);
        if (mesh.holes > 0)
            TABLE_ENTRY(sheet, "Holes",
                        "%u, capped; \"solid\": false in a scene file leaves them open",
                        (unsigned)mesh.holes);
    }
    carom_level_set_info grid;
    if (carom_level_set_describe(shape, &grid) == CAROM_OK)
        add_grid(sheet, &grid, carom_shape_memory(shape));
    carom_sphere_tree_info tree;
    if (carom_sphere_tree_describe(shape, &tree) == CAROM_OK) add_tree(sheet, &tree);
    const tally listed = tally_of(shape);
    if (listed.key) TABLE_ENTRY(sheet, listed.label, "%zu", listed.count);

    if (type == CAROM_HALFSPACE) return;
    add_bounds(sheet, carom_shape_bounds(shape));
    if (is_mesh) TABLE_ENTRY(sheet, "Area", "%g", mesh.area);
    if (!is_mesh || mesh.solid) TABLE_ENTRY(sheet, "Volume", "%g", volume_of(shape));
}

static void write_mesh(json_writer *out, const carom_mesh_info *mesh)
{
    write_count(out, "triangles", mesh->triangles);
    write_count(out, "vertices", mesh->vertices);
    write_count(out, "shells", mesh->shells);
    write_boolean(out, "closed", mesh->closed);
    write_boolean(out, "solid", mesh->solid);
    write_count(out, "holes", mesh->holes);
    write_number(out, "area", mesh->area);
}

static void write_grid(json_writer *out, const carom_level_set_info *grid, size_t memory)
{
    write_count(out, "resolution", grid->resolution);
    write_number(out, "cell", grid->cell);
    write_number(out, "error", grid->error);
    write_vector(out, "origin", grid->origin);
    begin_list(out, "nodes", ONE_LINE);
    for (size_t i = 0; i < COUNT_OF(grid->counts); i++) write_count(out, NULL, grid->counts[i]);
    end_list(out);
    write_count(out, "band", grid->band);
    write_count(out, "fine_points", grid->fine_points);
    write_count(out, "memory", memory);
}

void write_tree_figures(json_writer *out, const carom_sphere_tree_info *tree)
{
    write_count(out, "count", tree->leaves);
    write_count(out, "levels", tree->levels);
    write_number(out, "overshoot", tree->overshoot);
    write_number(out, "volume_ratio", tree->volume_ratio);
}

void write_shape_facts(json_writer *out, const carom_shape *shape)
{
    write_string(out, "type", carom_shape_type_keyword(carom_shape_type_of(shape)));
    carom_mesh_info mesh;
    const bool is_mesh = carom_mesh_describe(shape, &mesh) == CAROM_OK;
    if (is_mesh) write_mesh(out, &mesh);
    carom_level_set_info grid;
    if (carom_level_set_describe(shape, &grid) == CAROM_OK)
        write_grid(out, &grid, carom_shape_memory(shape));
    carom_sphere_tree_info tree;
    if (carom_sphere_tree_describe(shape, &tree) == CAROM_OK) write_tree_figures(out, &tree);
    const tally listed = tally_of(shape);
    if (listed.key) write_count(out, listed.key, listed.count);

    write_number(out, "volume", !is_mesh || mesh.solid ? volume_of(shape) : NAN);
    const carom_aabb bounds = carom_shape_bounds(shape);
    begin_list(out, "bounds", ONE_LINE);
    write_vector(out, NULL, bounds.lower);
    write_vector(out, NULL, bounds.upper);
    end_list(out);
}
