#include "base/options.h"

#include <string.h>

/* Every options struct is a whole number of words, and far shorter than this. Anything else is a
 * `size` that was never set. */
enum { MAX_OPTIONS_SIZE = 1024 };

static carom_status read_size(const void *options, const char *type_name, uint32_t *size)
{
    memcpy(size, options, sizeof *size);
    if (*size > sizeof *size && *size <= MAX_OPTIONS_SIZE && *size % 4 == 0) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "%s.size is %u; set it to sizeof(%s)", type_name,
                (unsigned)*size, type_name);
}

carom_status crm_read_options(const void *given, void *out, size_t out_size, const char *type_name)
{
    memset(out, 0, out_size);
    if (!given) return CAROM_OK;
    uint32_t size = 0;
    TRY(read_size(given, type_name, &size));
    for (size_t i = out_size; i < size; i++)
        if (((const unsigned char *)given)[i] != 0)
            return FAIL(CAROM_INVALID_INPUT, "%s sets a field that carom %s does not have",
                        type_name, carom_version());
    memcpy(out, given, size < out_size ? size : out_size);
    return CAROM_OK;
}

carom_status crm_write_options(const void *known, size_t known_size, void *out,
                               const char *type_name)
{
    uint32_t size = 0;
    TRY(read_size(out, type_name, &size));
    memset(out, 0, size);
    memcpy(out, known, size < known_size ? size : known_size);
    memcpy(out, &size, sizeof size);
    return CAROM_OK;
}
