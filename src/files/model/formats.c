/* Chooses a reader by a file's name. */
#include "io/mesh/formats.h"
#include "carom/files.h"
#include "files/model/model.h"
#include "io/mesh/mesh_load.h"
#include "io/whole_file.h"

typedef struct mesh_format {
    const char *ending;
    carom_status (*read)(model *made, span bytes); /* NULL if the core library reads it. */
    bool zipped;
} mesh_format;

static carom_status read_cad(model *made, span bytes)
{
    span glb;
    TRY(crm_convert_cad(&made->memory, has_ending(made->path, ".ifc") ? "ifc" : "step", bytes,
                        &glb));
    made->allowance += glb.length;
    return crm_read_gltf(made, glb);
}

static const mesh_format *format_of(const char *name)
{
    static const mesh_format formats[] = {
        {".obj", NULL, false},          {".stl", NULL, false},
        {".ply", NULL, false},          {".off", NULL, false},
        {".msh", NULL, false},          {".gltf", crm_read_gltf, false},
        {".glb", crm_read_gltf, false}, {".dae", crm_read_collada, false},
        {".3mf", crm_read_3mf, true},   {".step", read_cad, false},
        {".stp", read_cad, false},      {".ifc", read_cad, false}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_ending(name, formats[i].ending)) return &formats[i];
    return NULL;
}

bool carom_is_mesh_name(const char *name)
{
    return name && format_of(name);
}

static carom_status refuse_name(const char *name)
{
    if (has_ending(name, ".json")) return DAMAGED("%s: expected a mesh file, not a scene", name);
    return DAMAGED(
        "%s: unknown kind of file; carom reads meshes from .obj, .stl, .ply, .off, .msh, .gltf, "
        ".glb, .dae, .3mf, .step, .stp and .ifc, saved shapes from .carom, and scenes "
        "from .json",
        name);
}

static carom_status parse_model(model *made, span bytes)
{
    const mesh_format *format = format_of(made->path);
    if (!format) return refuse_name(made->path);
    if (!format->read)
        return carom_mesh_file_parse(made->context, bytes.start, bytes.length, made->path,
                                     &made->flat);
    if (!format->zipped || bytes.length < 2 || memcmp(bytes.start, "PK", 2) != 0)
        TRY(crm_refuse_stand_ins(&(scanner){.name = made->path,
                                            .start = bytes.start,
                                            .at = bytes.start,
                                            .end = bytes.start + bytes.length}));
    made->unit = 1;
    made->allowance = bytes.length + MAX_REPEATED;
    TRY(crm_add_node(made, "", CAROM_NO_INDEX, &(uint32_t){0}));
    TRY(within(made->path, format->read(made, bytes)));
    return within(made->path, crm_expand_model(made));
}

carom_status crm_read_model(carom_context *context, const char *path, model *made)
{
    *made = (model){.context = context, .path = path};
    TRY(crm_measure_file(path, &(size_t){0}));
    /* Before reading what may be gigabytes of something else. */
    if (!format_of(path)) return refuse_name(path);
    span bytes;
    TRY(crm_read_bytes(&made->blocks, path, SIZE_MAX, &bytes));
    const carom_status status = parse_model(made, bytes);
    crm_free_blocks(&made->blocks);
    return status;
}

static carom_status finish(carom_status status, model *made, carom_mesh_file **file)
{
    if (status == CAROM_OK) status = within(made->path, crm_flatten_model(made, file));
    crm_free_model(made);
    return status;
}

carom_status carom_read_mesh(carom_context *context, const char *path, carom_mesh_file **file)
{
    REQUIRE(file);
    *file = NULL;
    REQUIRE(path);
    model made;
    return finish(crm_read_model(context, path, &made), &made, file);
}

carom_status carom_parse_mesh(carom_context *context, const void *bytes, size_t size,
                              const char *name, carom_mesh_file **file)
{
    REQUIRE(file);
    *file = NULL;
    REQUIRE(name);
    if (size == 0) bytes = "";
    REQUIRE(bytes);
    model made = {.context = context, .path = name};
    return finish(parse_model(&made, (span){bytes, size}), &made, file);
}

carom_status carom_load_mesh(carom_context *context, const char *path,
                             const carom_mesh_options *options, carom_shape **mesh)
{
    return crm_load_mesh_by(carom_read_mesh, context, path, options, mesh);
}
