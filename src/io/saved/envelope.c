#include "io/saved/envelope.h"

#include "io/saved/checksum.h"
#include "io/whole_file.h"

#include <inttypes.h>

void crm_begin_envelope(output *out, const envelope *kind)
{
    crm_put_numbers(out, kind->signature, SIGNATURE_BYTES, 1);
    crm_put_numbers(out, (char[HEADER_BYTES]){0}, HEADER_BYTES - SIGNATURE_BYTES, 1);
}

void crm_seal_envelope(output *out, const envelope *kind, uint32_t records)
{
    if (out->status != CAROM_OK) return;
    const uint32_t counts[2] = {kind->version, records};
    const uint64_t size = out->bytes->count + CHECKSUM_BYTES;
    unsigned char *header = out->bytes->items + SIGNATURE_BYTES;
    copy_little_endian(header, counts, 2, sizeof *counts);
    copy_little_endian(header + sizeof counts, &size, 1, sizeof size);
    const uint32_t checksum = crm_checksum(out->bytes->items, out->bytes->count);
    crm_put_numbers(out, &checksum, 1, sizeof checksum);
}

static carom_status check_signature(const envelope *kind, const char *bytes, size_t size)
{
    if (size == 0) return FAIL(CAROM_BAD_FILE, "it is empty");
    if (!memcmp(bytes, kind->signature, size < SIGNATURE_BYTES ? size : SIGNATURE_BYTES))
        return CAROM_OK;
    if (size >= SIGNATURE_BYTES && !memcmp(bytes + 1, kind->signature + 1, 5))
        return FAIL(CAROM_BAD_FILE, "it is damaged, probably by being copied as text");
    return FAIL(CAROM_BAD_FILE, "it is not a %s that carom saved", kind->noun);
}

carom_status crm_open_envelope(const envelope *kind, const char *bytes, size_t size,
                               size_t least_bytes, uint32_t *records)
{
    TRY(check_signature(kind, bytes, size));
    if (size < HEADER_BYTES + CHECKSUM_BYTES)
        return FAIL(CAROM_BAD_FILE, "it is cut short, at %zu bytes", size);
    const uint64_t version = envelope_version(bytes), whole = load_bits(bytes + 16, 8, false);
    if (whole != size)
        return FAIL(CAROM_BAD_FILE, "it is %s: it has %zu bytes, but should have %" PRIu64,
                    size < whole ? "cut short" : "damaged", size, whole);
    const size_t summed = size - CHECKSUM_BYTES;
    if (crm_checksum(bytes, summed) != load_bits(bytes + summed, CHECKSUM_BYTES, false))
        return FAIL(CAROM_BAD_FILE, "it is damaged: its checksum does not match");
    if (version > kind->version)
        return FAIL(CAROM_BAD_FILE,
                    "its format version is %" PRIu64 ", which is newer than the %" PRIu32
                    " of carom %s; upgrade to read it",
                    version, kind->version, carom_version());
    *records = (uint32_t)load_bits(bytes + 12, 4, false);
    if (version == 0 || *records == 0 || *records > (summed - HEADER_BYTES) / least_bytes)
        return FAIL(CAROM_BAD_FILE, "its header has an impossible version or count of records");
    return CAROM_OK;
}

carom_status crm_read_enveloped_file(const envelope *kind, const char *path, char **bytes,
                                     size_t *size)
{
    TRY(crm_measure_file(path, size));
    char opening[SIGNATURE_BYTES];
    const size_t opening_size = *size < sizeof opening ? *size : sizeof opening;
    TRY(crm_read_file(path, opening, opening_size));
    TRY(name_source(check_signature(kind, opening, opening_size), path));

    char *whole = NULL;
    TRY(ALLOCATE(whole, *size));
    const carom_status status = crm_read_file(path, whole, *size);
    if (status == CAROM_OK)
        *bytes = whole;
    else
        carom_free(whole);
    return status;
}
