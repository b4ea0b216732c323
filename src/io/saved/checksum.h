#ifndef CAROM_IO_SAVED_CHECKSUM_H
#define CAROM_IO_SAVED_CHECKSUM_H

#include "carom/base.h"

/* The CRC-32 of zlib and PNG. */
uint32_t crm_checksum(const void *bytes, size_t size);

#endif
