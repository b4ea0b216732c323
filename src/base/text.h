/* Appends text to an output. */
#ifndef CAROM_BASE_TEXT_H
#define CAROM_BASE_TEXT_H

#include "base/bytes.h"
#include "carom/writing.h"

static inline void crm_put_text(output *out, const char *text)
{
    crm_put_numbers(out, text, strlen(text), 1);
}

/* As carom_escape_text() spells it. */
void crm_put_escaped(output *out, const char *text, carom_text_style style);

#endif
