/* What the writer and the reader of saved shapes share. docs/saved-shapes.md is the definition. */
#ifndef CAROM_IO_SAVED_FORMAT_H
#define CAROM_IO_SAVED_FORMAT_H

#include "io/saved/envelope.h"

static const envelope SAVED_SHAPE = {"\211CAROM\r\n", "shape", 2};

enum { RECORD_HEAD_BYTES = 12 };

#endif
