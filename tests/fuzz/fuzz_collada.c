/* Reads the input as COLLADA. */
#include "model.h"

bool try_input(char *bytes, size_t size)
{
    return try_model(bytes, size, "a.dae");
}
