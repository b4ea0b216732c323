#include "support/harness.h"

#include <stdio.h>

bool isa_is_missing(void)
{
    const char *wanted = getenv("CAROM_ISA");
    return wanted && strcmp(wanted, carom_instruction_set()) != 0;
}

const char *test_data(const char *name)
{
    static char path[4096];
    const char *folder = getenv("CAROM_TEST_DATA");
    if (!folder || !*folder) skip();
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}
