/* Byte-order marks and UTF-16. */
#ifndef CAROM_IO_TEXT_ENCODING_H
#define CAROM_IO_TEXT_ENCODING_H

#include "io/scanner.h"

/* Moves past a byte-order mark. If it announces UTF-16, `in` is pointed at a UTF-8 copy, which is
 * left in `*copy` for carom_free(). */
carom_status crm_decode_text(scanner *in, char **copy);

/* Moves past a UTF-8 byte-order mark, which joining files leaves in their midst too. */
static inline bool skip_utf8_mark(scanner *in)
{
    if (bytes_left(in) < 3 || memcmp(in->at, "\xef\xbb\xbf", 3) != 0) return false;
    in->at += 3;
    return true;
}

#endif
