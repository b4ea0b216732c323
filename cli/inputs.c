#include "inputs.h"

#include "support/files.h"

void print_warnings(carom_warnings warnings, size_t first)
{
    for (size_t i = first; i < warnings.count; i++) print_warning("%s", warnings.items[i]);
}

bool read_inputs(const arguments *given, carom_context *context, carom_assembly **assembly)
{
    const carom_load_options options = {.size = sizeof options,
                                        .parts = given->parts,
                                        .whole_meshes = given->self,
                                        .fill = given->solid ? CAROM_FILL_SOLID : CAROM_FILL_AUTO};
    if (!succeeded(
            carom_load_scene(context, given->inputs, given->input_count, &options, assembly)))
        return false;
    print_warnings(carom_assembly_warnings(*assembly), 0);
    return true;
}

bool read_lone_mesh(const arguments *given, carom_context *context, carom_assembly **assembly)
{
    if (has_ending(given->inputs[0], ".json"))
        return FAIL("%s: expected a mesh file, not a scene", given->inputs[0]);
    return read_inputs(given, context, assembly);
}
