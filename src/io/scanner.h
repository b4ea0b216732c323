/* A position in a file's bytes, and failures that point at one. */
#ifndef CAROM_IO_SCANNER_H
#define CAROM_IO_SCANNER_H

#include "base/parallel.h"
#include "base/status.h"

#include <string.h>

typedef struct scanner {
    const char *name;
    const char *start, *at, *end; /* Nothing terminates the bytes. */
    bool binary;                  /* Messages count bytes rather than lines. */
    carom_context *context;
    const char *reported; /* Where progress was last reported. */
} scanner;

/* Sets the message "name: line N: cause", or "name: cause" if `place` is NULL. Lines are counted
 * only here, so reading pays nothing for them. */
__attribute__((format(printf, 3, 4), cold)) void
crm_set_file_error(const scanner *in, const char *place, const char *format, ...);

/* Evaluates to CAROM_BAD_FILE, after setting the message. */
#define REFUSE(in, place, ...) (crm_set_file_error(in, place, __VA_ARGS__), CAROM_BAD_FILE)

/* Fails unless `count` records of at least `least_bytes` each fit in the rest of the file. Only
 * then may memory be reserved for them. */
carom_status crm_check_claim(const scanner *in, const char *place, uint64_t count,
                             size_t least_bytes, const char *records);

/* Fails if more than padding follows the records that a binary file has declared. */
carom_status crm_expect_padding(const scanner *in);

static inline size_t bytes_left(const scanner *in)
{
    return (size_t)(in->end - in->at);
}

/* Cheap enough to call for every record. */
static inline carom_status report_position(scanner *in)
{
    enum { BYTES_PER_REPORT = 1 << 18 };
    if (in->at - in->reported < BYTES_PER_REPORT) return CAROM_OK;
    in->reported = in->at;
    return crm_report_progress(in->context,
                               (double)(in->at - in->start) / (double)(in->end - in->start));
}

/* An unsigned integer of 1 to 8 bytes, whatever the byte order of this machine. */
static inline uint64_t load_bits(const char *bytes, size_t size, bool big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) bits |= (uint64_t)(unsigned char)bytes[i] << 8 * i;
    return big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
}

static inline double float_from_bits(uint64_t bits)
{
    const uint32_t word = (uint32_t)bits;
    float value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
}

static inline double double_from_bits(uint64_t bits)
{
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
