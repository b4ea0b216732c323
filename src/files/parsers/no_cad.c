/* Outside the Python package there is no CAD kernel. */
#include "files/parsers/parsers.h"

carom_status crm_convert_cad(arena *memory, const char *kind, span bytes, span *glb)
{
    (void)memory, (void)bytes, (void)glb;
    return FAIL(CAROM_BAD_FILE,
                "this format is read by carom's Python package, which has the program too; install "
                "it with: pip install 'carom[%s]'",
                kind);
}
