/* Numbers and users' text, spelled so that a file format reads them as what they are.
 *
 * No format can hold a byte that is not UTF-8, so such a byte is spelled out, as in \xE9. */
#ifndef CLI_OUTPUT_LITERALS_H
#define CLI_OUTPUT_LITERALS_H

#include "carom/writing.h"

#include <stdio.h>

/* carom_format_number() with a decimal point, without which YAML 1.1 takes 1e-05 for a string. */
carom_number_text exact_float(double number);

/* A string in double quotes, which JSON and YAML read alike. */
void put_quoted(FILE *stream, const char *text);

/* The content of an element or of a quoted attribute, in XML or HTML. The characters that XML
 * forbids even as references are spelled out. */
void put_markup(FILE *stream, const char *text);

#endif
