/* carom info: the facts about one mesh file. */
#include "command.h"
#include "input/model.h"
#include "output/json_writer.h"
#include "output/table.h"

#include <math.h>
#include <stdio.h>

typedef struct facts {
    const char *path;
    const model *source;
    carom_mesh_info mesh;
    carom_aabb bounds;
    size_t *part_triangles;
} facts;

static void write_facts(const facts *found)
{
    json_writer out = {0};
    begin_object(&out, NULL, LINE_EACH);
    write_string(&out, "file", found->path);
    write_count(&out, "triangles", found->mesh.triangles);
    write_count(&out, "vertices", found->mesh.vertices);
    write_count(&out, "shells", found->mesh.shells);
    write_boolean(&out, "closed", found->mesh.closed);
    write_boolean(&out, "solid", found->mesh.solid);
    write_number(&out, "area", found->mesh.area);
    write_number(&out, "volume", found->mesh.solid ? found->mesh.volume : NAN);
    begin_list(&out, "bounds", ONE_LINE);
    write_vector(&out, NULL, found->bounds.lower);
    write_vector(&out, NULL, found->bounds.upper);
    end_list(&out);
    begin_list(&out, "parts", LINE_EACH);
    for (size_t i = 0; i < found->source->part_count; i++) {
        begin_object(&out, NULL, ONE_LINE);
        write_string(&out, "name", found->source->part_names[i]);
        write_count(&out, "triangles", found->part_triangles[i]);
        end_object(&out);
    }
    end_list(&out);
    end_object(&out);
}

static const char *describe_kind(const carom_mesh_info *mesh)
{
    if (!mesh->solid) return "open surface, with no inside";
    return mesh->closed ? "closed solid" : "solid, with cracks or irregular edges";
}

static void print_parts(const facts *found)
{
    table sheet = {.alignment = "lr"};
    table_heading(&sheet, (const char *[]){"Part", "Triangles"});
    for (size_t i = 0; i < found->source->part_count; i++) {
        const char *name = found->source->part_names[i];
        table_cell(&sheet, "%s", *name ? name : "(unnamed)");
        table_cell(&sheet, "%zu", found->part_triangles[i]);
    }
    putchar('\n');
    table_finish(&sheet);
}

static void print_facts(const facts *found)
{
    const carom_vec3 sides = sides_of(found->bounds);
    const double size = size_of(found->bounds);
    table sheet = {.alignment = "ll"};
    TABLE_ENTRY(&sheet, "File", "%s", found->path);
    TABLE_ENTRY(&sheet, "Kind", "%s", describe_kind(&found->mesh));
    TABLE_ENTRY(&sheet, "Triangles", "%u", (unsigned)found->mesh.triangles);
    TABLE_ENTRY(&sheet, "Vertices", "%u", (unsigned)found->mesh.vertices);
    TABLE_ENTRY(&sheet, "Shells", "%u", (unsigned)found->mesh.shells);
    TABLE_ENTRY(&sheet, "Size", "%g x %g x %g", sides.x, sides.y, sides.z);
    TABLE_ENTRY(&sheet, "Bounds", "%s to %s", describe_point(found->bounds.lower, size).text,
                describe_point(found->bounds.upper, size).text);
    TABLE_ENTRY(&sheet, "Area", "%g", found->mesh.area);
    if (found->mesh.solid) TABLE_ENTRY(&sheet, "Volume", "%g", found->mesh.volume);
    table_finish(&sheet);
    if (found->source->part_count > 1) print_parts(found);
}

static bool gather_facts(carom_context *context, facts *found)
{
    const model *source = found->source;
    found->part_triangles = allocate(source->part_count, sizeof *found->part_triangles);
    for (size_t i = 0; i < source->triangle_count; i++)
        found->part_triangles[source->triangle_parts[i]]++;

    carom_shape *mesh = NULL;
    const bool ok = model_build(context, source, NULL, &mesh) &&
                    succeeded(carom_mesh_describe(mesh, &found->mesh));
    if (ok) found->bounds = carom_shape_bounds(mesh);
    carom_shape_release(mesh);
    return ok || FAIL("%s: %s", found->path, failure_cause());
}

static exit_status run_info(const arguments *given, carom_context *context)
{
    if (given->input_count > 1) {
        set_failure("info describes one mesh, but %zu files were given", given->input_count);
        return STATUS_ERROR;
    }
    model source = {0};
    facts found = {.path = given->inputs[0], .source = &source};
    const bool ok = model_read(context, found.path, &source) && gather_facts(context, &found);
    if (ok) (given->json ? write_facts : print_facts)(&found);
    free(found.part_triangles);
    model_free(&source);
    return ok ? STATUS_CLEAR : STATUS_ERROR;
}

const command info_command = {
    .name = "info",
    .operands = "MESH",
    .summary = "Describe a mesh: its size, area, volume and parts",
    .details = "Describes a mesh file, and tells whether it is a solid or an open surface.\n"
               "A body wholly inside a solid collides with it; a surface has no inside.\n",
    .examples = "  carom info bracket.stl\n"
                "  carom info gearbox.glb --json\n",
    .run = run_info,
};
