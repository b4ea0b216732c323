#include "input/saved_shapes.h"

#include "carom/saved.h"
#include "support/failure.h"
#include "support/files.h"

#include <string.h>
#include <sys/stat.h>

bool is_saved_shape(const char *path)
{
    static const char signature[] = "\211CAROM";
    if (has_ending(path, SAVED_ENDING)) return true; /* The library says what is wrong with it. */
    struct stat status;
    /* A pipe would lose the bytes that are read here. */
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!stream) return false;
    char start[sizeof signature - 1];
    const bool whole = fread(start, sizeof start, 1, stream) == 1;
    fclose(stream);
    return whole && memcmp(start, signature, sizeof start) == 0;
}

bool load_saved_shape(carom_context *context, const char *path, const recipe *how, piece *whole)
{
    *whole = (piece){0};
    const bool scaled = how->scale.x != 1 || how->scale.y != 1 || how->scale.z != 1;
    if (how->form == AS_HULL || how->fill != CAROM_FILL_AUTO || scaled)
        return FAIL("%s: a saved shape is used as it is; give its path as the whole \"shape\"",
                    path);
    if (!succeeded(carom_shape_load(context, path, &whole->shape))) return false;
    *whole = piece_of(whole->shape);
    return true;
}
