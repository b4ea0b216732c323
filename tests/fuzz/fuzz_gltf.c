/* Reads the input as glTF, in text or in binary. */
#include "model.h"

bool try_input(char *bytes, size_t size)
{
    /* Under a name that is no folder, only an absolute path leads to another file. These are the
     * ways in which a string can start with a slash. */
    return !memmem(bytes, size, "\"/", 2) && !memmem(bytes, size, "\"%", 2) &&
           !memmem(bytes, size, "\"\\", 2) && try_model(bytes, size, "/dev/null/a.gltf");
}
