/* carom info: the facts about one mesh file or saved shape. */
#include "command.h"
#include "input/saved_shapes.h"
#include "output/shape_facts.h"

typedef struct facts {
    const char *path;
    const model *source; /* Empty for a saved shape. */
    piece whole;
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
    write_shape_facts(&out, found->whole.shape);
    if (carom_shape_type_of(found->whole.shape) == CAROM_MESH) write_parts(&out, found);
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
    add_shape_facts(&sheet, found->whole.shape);
    table_finish(&sheet);
    if (found->source->part_count > 1) print_parts(found);
}

static bool gather_facts(carom_context *context, facts *found)
{
    const model *source = found->source;
    found->part_triangles = allocate(source->part_count, sizeof *found->part_triangles);
    for (size_t i = 0; i < source->triangle_count; i++)
        found->part_triangles[source->triangle_parts[i]]++;

    return model_build(context, source, NULL, &found->whole.shape) ||
           FAIL("%s: %s", found->path, failure_cause());
}

static exit_status run_info(const arguments *given, carom_context *context)
{
    model source = {0};
    facts found = {.path = given->inputs[0], .source = &source};
    const recipe as_it_is = {.scale = {1, 1, 1}};
    const bool ok = is_saved_shape(found.path)
                        ? load_saved_shape(context, found.path, &as_it_is, &found.whole)
                        : model_read(context, found.path, &source) && gather_facts(context, &found);
    if (ok) (given->json ? write_facts : print_facts)(&found);
    carom_shape_release(found.whole.shape);
    free(found.part_triangles);
    model_free(&source);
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
