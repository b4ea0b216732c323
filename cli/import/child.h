/* Runs an importer in a process of its own, where a crash or a runaway is only a failure. */
#ifndef CLI_IMPORT_CHILD_H
#define CLI_IMPORT_CHILD_H

#include "import/checks.h"

/* May fail only before it has written anything. */
typedef bool importer(const checked_file *input, FILE *out);

/* Collects what `import` writes, for the caller to free in any case. Its memory and time are
 * limited in proportion to the size of the input. */
bool run_in_child(importer *import, const checked_file *input, blob *output);

#endif
