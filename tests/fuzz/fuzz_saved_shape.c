/* Decodes the input as a saved shape, and uses the shape. */
#include "fuzz.h"

bool try_input(char *bytes, size_t size)
{
    reseal(bytes, size);
    carom_shape *shape = NULL;
    if (!accepted(carom_shape_decode(NULL, bytes, size, &shape), CAROM_BAD_FILE)) return false;
    exercise_shape(shape);
    carom_shape_release(shape);
    return true;
}
