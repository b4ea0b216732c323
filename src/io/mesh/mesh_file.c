#include "carom/mesh_file.h"

#include "io/mesh/formats.h"
#include "io/mesh/mesh_load.h"
#include "io/text/encoding.h"
#include "io/whole_file.h"

typedef carom_status format_reader(mesh_builder *mesh);

static format_reader *reader_for(const char *name)
{
    static const struct {
        const char *ending;
        format_reader *read;
    } formats[] = {
        {".obj", crm_read_obj}, {".stl", crm_read_stl}, {".ply", crm_read_ply},
        {".off", crm_read_off}, {".msh", crm_read_msh},
    };
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (has_ending(name, formats[i].ending)) return formats[i].read;
    return NULL;
}

bool crm_is_plain_mesh_name(const char *name)
{
    return reader_for(name) != NULL;
}

static carom_status choose_reader(const char *name, format_reader **reader)
{
    *reader = reader_for(name);
    if (*reader) return CAROM_OK;
    return FAIL(CAROM_BAD_FILE,
                "%s: unknown format: the name must end in .obj, .stl, .ply, .off or .msh; "
                "carom_read_mesh() reads other formats",
                name);
}

carom_status crm_refuse_stand_ins(const scanner *in)
{
    static const struct {
        const char *opening, *cause;
    } stand_ins[] = {
        {"version https://git-lfs",
         "this is a Git LFS pointer; fetch the mesh with \"git lfs pull\""},
        {"<!doctype html", "this is a web page; download the raw file instead"},
        {"<html", "this is a web page; download the raw file instead"},
        {"\x1f\x8b", "this is a gzip archive; unpack it first"},
        {"pk\x03\x04", "this is a zip archive; unpack it first"},
    };
    scanner rest = *in;
    while (rest.at < rest.end && is_space(*rest.at)) rest.at++;
    if (rest.at == rest.end) return REFUSE(in, NULL, "the file is empty");
    for (size_t i = 0; i < sizeof stand_ins / sizeof *stand_ins; i++) {
        const span opening = {rest.at, strlen(stand_ins[i].opening)};
        if (opening.length <= bytes_left(&rest) && span_is(opening, stand_ins[i].opening))
            return REFUSE(in, NULL, "%s", stand_ins[i].cause);
    }
    return CAROM_OK;
}

static carom_status build(mesh_builder *mesh, format_reader *reader, char **decoded,
                          carom_mesh_file **file)
{
    if (reader != crm_read_stl || !crm_is_whole_binary_stl(mesh->in)) {
        TRY(crm_decode_text(mesh->in, decoded));
        TRY(crm_refuse_stand_ins(mesh->in));
    }
    TRY(reader(mesh));
    TRY(ALLOCATE_ZEROED(*file, 1));
    return crm_finish_mesh(mesh, *file);
}

static carom_status parse(carom_context *context, const void *bytes, size_t size, const char *name,
                          bool points_only, carom_mesh_file **file)
{
    REQUIRE(file);
    *file = NULL;
    REQUIRE(name);
    if (size == 0) bytes = "";
    REQUIRE(bytes);
    format_reader *reader = NULL;
    TRY(choose_reader(name, &reader));

    const char *start = bytes;
    scanner in = {name, start, start, start + size, .context = context, .reported = start};
    mesh_builder mesh = {.in = &in, .points_only = points_only};
    char *decoded = NULL;
    const carom_status status = build(&mesh, reader, &decoded, file);
    crm_free_builder(&mesh);
    carom_free(decoded);
    if (status != CAROM_OK) {
        carom_mesh_file_destroy(*file);
        *file = NULL;
    }
    return status;
}

carom_status carom_mesh_file_parse(carom_context *context, const void *bytes, size_t size,
                                   const char *name, carom_mesh_file **file)
{
    return parse(context, bytes, size, name, false, file);
}

static carom_status read_whole(carom_context *context, const char *path, bool points_only,
                               carom_mesh_file **file)
{
    REQUIRE(file);
    *file = NULL;
    REQUIRE(path);
    size_t size = 0;
    format_reader *reader = NULL;
    TRY(crm_measure_file(path, &size));
    TRY(choose_reader(path, &reader)); /* Before reading what may be gigabytes of something else. */

    char *bytes = NULL;
    TRY(ALLOCATE(bytes, size));
    carom_status status = crm_read_file(path, bytes, size);
    if (status == CAROM_OK) status = parse(context, bytes, size, path, points_only, file);
    carom_free(bytes);
    return status;
}

carom_status carom_mesh_file_read(carom_context *context, const char *path, carom_mesh_file **file)
{
    return read_whole(context, path, false, file);
}

carom_status crm_read_point_file(carom_context *context, const char *path, carom_mesh_file **file)
{
    return read_whole(context, path, true, file);
}

void carom_mesh_file_destroy(carom_mesh_file *file)
{
    if (!file) return;
    carom_free((void *)file->vertices);
    carom_free((void *)file->triangles);
    carom_free((void *)file->tetrahedra);
    carom_free((void *)file->part_names);
    carom_free((void *)file->triangle_parts);
    carom_free(file);
}
