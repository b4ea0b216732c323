#include "import/import.h"

#include "import/checks.h"
#include "import/child.h"
#include "import/flatten.h"
#include "support/failure.h"

#include <string.h>

static void unpack_parts(const flat_header *header, const char *tables, imported *result)
{
    const size_t triangle_count = result->file->triangle_count;
    result->part_count = header->part_count;
    result->part_names = allocate(header->part_count * sizeof(char *) +
                                      triangle_count * sizeof(uint32_t) + header->name_bytes,
                                  1);
    result->triangle_parts = (uint32_t *)(result->part_names + header->part_count);
    char *name = (char *)(result->triangle_parts + triangle_count);
    memcpy(name, tables + header->part_count * sizeof(size_t), header->name_bytes);

    size_t triangle = 0;
    for (uint32_t part = 0; part < header->part_count; part++) {
        size_t count = 0;
        memcpy(&count, tables + part * sizeof count, sizeof count);
        while (count-- > 0) result->triangle_parts[triangle++] = part;
        result->part_names[part] = name;
        name += strlen(name) + 1;
    }
}

static bool unpack(carom_context *context, const blob *flat, imported *result)
{
    flat_header header;
    memcpy(&header, flat->bytes, sizeof header);
    const size_t mesh_start =
        sizeof header + header.part_count * sizeof(size_t) + header.name_bytes;
    if (!succeeded(carom_mesh_file_parse(context, flat->bytes + mesh_start, flat->size - mesh_start,
                                         "imported.ply", &result->file)))
        return false;
    unpack_parts(&header, flat->bytes + sizeof header, result);
    return true;
}

bool import_file(carom_context *context, const char *path, imported *result)
{
    checked_file input = {.path = path, .unit = 1};
    blob flat = {0};
    const bool sound = read_file(path, &input.content) &&
                       (has_ending(path, ".dae") ? check_collada : check_gltf)(&input);
    const bool flattened = sound && run_in_child(flatten_file, &input, &flat);
    free(input.content.bytes);
    free(input.transforms);
    free(input.numbers);
    const bool ok = flattened && unpack(context, &flat, result);
    free(flat.bytes);
    if (sound && !ok) return FAIL("%s: %s", path, failure_cause());
    return ok;
}
