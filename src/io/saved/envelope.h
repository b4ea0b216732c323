/* What all of the library's own formats begin and end with: a signature, a version, a count of
 * records and a size, and a checksum. That is the same in every version, so damage is told from
 * novelty. */
#ifndef CAROM_IO_SAVED_ENVELOPE_H
#define CAROM_IO_SAVED_ENVELOPE_H

#include "io/output.h"
#include "io/scanner.h"

enum { SIGNATURE_BYTES = 8, HEADER_BYTES = 24, CHECKSUM_BYTES = 4 };

typedef struct envelope {
    const char *signature; /* Like PNG's, it is changed by whatever treats the file as text. */
    const char *noun;
    uint32_t version;
} envelope;

/* Leaves room for the header, in an output that is empty. */
void crm_begin_envelope(output *out, const envelope *kind);
void crm_seal_envelope(output *out, const envelope *kind, uint32_t records);

/* Reads a whole file, for carom_free(). One of another kind is refused by its first bytes. */
carom_status crm_read_enveloped_file(const envelope *kind, const char *path, char **bytes,
                                     size_t *size);

/* Refuses more records than there is room for, at `least_bytes` each. */
carom_status crm_open_envelope(const envelope *kind, const char *bytes, size_t size,
                               size_t least_bytes, uint32_t *records);

/* Of an envelope that has been opened. */
static inline uint32_t envelope_version(const char *bytes)
{
    return (uint32_t)load_bits(bytes + SIGNATURE_BYTES, 4, false);
}

/* Puts the name of what was read before the message about its damage. */
static inline carom_status name_source(carom_status status, const char *name)
{
    return status == CAROM_BAD_FILE ? FAIL(status, "%s: %s", name, carom_last_error()) : status;
}

#endif
