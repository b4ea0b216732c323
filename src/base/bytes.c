#include "base/bytes.h"

void crm_put_numbers(output *out, const void *numbers, size_t count, size_t size)
{
    if (out->status == CAROM_OK) out->status = LIST_RESERVE(out->bytes, count * size);
    if (out->status != CAROM_OK || count == 0) return;
    copy_little_endian(out->bytes->items + out->bytes->count, numbers, count, size);
    out->bytes->count += count * size;
}
