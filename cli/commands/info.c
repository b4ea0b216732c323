/* carom info: the facts about one mesh file or saved shape. */
#include "inputs.h"
#include "output/shape_facts.h"

typedef struct facts {
    const char *path;
    const carom_mesh_file *source; /* Empty for a saved shape. */
    carom_shape *shape;
    size_t *part_triangles;
} facts;

static void write_parts(json_writer *out, const facts *found)
{
    begin_list(out, "parts", LINE_EACH);
    for (size_t i = 0; i < found->source->part_count; i++) {
        begin_object(out, NULL, ONE_LINE);
        write_string(out, "name", found->source->part_names[i]);
        write_count(out, "triangles", found->part_triangles[i]);
        end_object(out);
    }
    end_list(out);
}

static void write_facts(const facts *found)
{
    json_writer out = {.stream = stdout};
    begin_object(&out, NULL, LINE_EACH);
    write_string(&out, "file", found->path);
    write_shape_facts(&out, found->shape);
    if (carom_shape_type_of(found->shape) == CAROM_MESH) write_parts(&out, found);
    end_object(&out);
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
    table sheet = {.alignment = "ll"};
    TABLE_ENTRY(&sheet, "File", "%s", found->path);
    add_shape_facts(&sheet, found->shape);
    table_finish(&sheet);
    if (found->source->part_count > 1) print_parts(found);
}

static bool build_mesh(carom_context *context, const carom_mesh_file *source, facts *found)
{
    found->source = source;
    found->part_triangles = allocate(source->part_count, sizeof *found->part_triangles);
    for (size_t i = 0; i < source->triangle_count; i++)
        found->part_triangles[source->triangle_parts[i]]++;
    const carom_mesh_options options = {.size = sizeof options, .rounding = source->rounding};
    return carom_mesh_create(context, carom_view_f64(source->vertices, 3), source->vertex_count,
                             carom_view_u32(source->triangles, 3), source->triangle_count, &options,
                             &found->shape) == CAROM_OK ||
           FAIL("%s: %s", found->path, carom_last_error());
}

/* A shape may have been saved under any ending, even that of a mesh. */
static bool read_shape(const arguments *given, carom_context *context, carom_mesh_file **file,
                       facts *found)
{
    if (carom_is_mesh_name(found->path) &&
        carom_shape_load(context, found->path, &found->shape) != CAROM_OK)
        return succeeded(carom_read_mesh(context, found->path, file)) &&
               build_mesh(context, *file, found);
    carom_assembly *lone = NULL;
    if (!found->shape && read_lone_mesh(given, context, &lone))
        found->shape = carom_shape_retain(member_of(lone, 0).shape);
    carom_assembly_destroy(lone);
    return found->shape != NULL;
}

static exit_status run_info(const arguments *given, carom_context *context)
{
    carom_mesh_file *file = NULL;
    facts found = {.path = given->inputs[0], .source = &(carom_mesh_file){0}};
    const bool ok = read_shape(given, context, &file, &found);
    if (ok) (given->json ? write_facts : print_facts)(&found);
    carom_shape_release(found.shape);
    free(found.part_triangles);
    carom_mesh_file_destroy(file);
    return ok ? STATUS_CLEAR : STATUS_ERROR;
}

const command info_command = {
    .name = "info",
    .operands = "MESH",
    .summary = "Describe a mesh or a saved shape: its size, volume and parts",
    .details = "Describes a mesh file, and tells whether it is a solid or an open surface.\n"
               "A body wholly inside a solid collides with it; a surface has no inside.\n"
               "MESH may also be a saved shape, such as a level set or a sphere tree.\n",
    .examples = "  carom info bracket.stl\n"
                "  carom info gearbox.glb --json\n",
    .takes_one_file = true,
    .run = run_info,
};
