/* What every reader of a document needs: its bytes, its text, and the files that it names. */
#ifndef CAROM_FILES_DOCUMENT_DOCUMENT_H
#define CAROM_FILES_DOCUMENT_DOCUMENT_H

#include "files/parsers/parsers.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define DAMAGED(...) FAIL(CAROM_BAD_FILE, __VA_ARGS__)

/* Whether a failure lies with the input. Only such a one has its place put before its message. */
static inline bool is_fault_of_input(carom_status status)
{
    return status != CAROM_OK && status != CAROM_OUT_OF_MEMORY && status != CAROM_CANCELLED;
}

static inline carom_status within(const char *name, carom_status status)
{
    return is_fault_of_input(status) ? DAMAGED("%s: %s", name, carom_last_error()) : status;
}

/* Large blocks that end together. Unlike an arena's, they are not zeroed first. */
typedef LIST(char *) block_list;

carom_status crm_add_block(block_list *blocks, size_t size, char **block);
void crm_free_blocks(block_list *blocks);

/* Reads a regular file into a new block, or only its first `most` bytes. */
carom_status crm_read_bytes(block_list *blocks, const char *path, size_t most, span *bytes);

/* Gives UTF-8 with no byte-order mark, and no padding at its end.
 *
 * @param declared  The encoding, unless the first bytes show one; NULL for UTF-8.
 * @param escape    What to put before the two hexadecimal digits of a byte that is not of the
 *                  encoding. With NULL such a byte is refused. */
carom_status crm_decode_document(block_list *blocks, span bytes, const char *declared,
                                 const char *escape, span *text);

/* The part of a path after its last slash. */
static inline const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The path to what the file `referrer` calls `reference`, which may use backslashes. */
carom_status crm_path_beside(arena *memory, const char *referrer, const char *reference,
                             const char **path);

/* Replaces escapes such as %20. */
carom_status crm_unescape_uri(arena *memory, const char *uri, const char **plain);

#endif
