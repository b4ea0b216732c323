#include "input/saved_shapes.h"

#include "carom/compound.h"
#include "carom/saved.h"
#include "support/failure.h"

/* Adds what a shape is, or holds, to `whole`. */
static void survey(const carom_shape *shape, piece *whole)
{
    const carom_shape_type type = carom_shape_type_of(shape);
    const carom_part *parts = NULL;
    size_t count = 0;
    if (type != CAROM_COMPOUND || carom_compound_parts(shape, &parts, &count) != CAROM_OK) {
        whole->traits |= type == CAROM_MESH ? mesh_traits(shape) : convex_traits(shape);
        whole->nested_parts += shape != whole->shape;
    }
    for (size_t i = 0; i < count; i++) survey(parts[i].shape, whole);
}

bool load_saved_shape(carom_context *context, const char *path, const recipe *how, piece *whole)
{
    *whole = (piece){0};
    const bool scaled = how->scale.x != 1 || how->scale.y != 1 || how->scale.z != 1;
    if (how->form == AS_HULL || how->fill != CAROM_FILL_AUTO || scaled)
        return FAIL("%s: a saved shape is used as it is; give its path as the whole \"shape\"",
                    path);
    if (!succeeded(carom_shape_load(context, path, &whole->shape))) return false;
    survey(whole->shape, whole);
    return true;
}
