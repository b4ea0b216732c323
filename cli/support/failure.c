#include "support/failure.h"

#include "support/text.h"

#include <stdio.h>

static char *cause;

void set_failure(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = vformat_text(format, values);
    va_end(values);
    free(cause);
    cause = text;
}

const char *failure_cause(void)
{
    return cause ? cause : "";
}

static void print_line(const char *label, const char *text)
{
    char *shown = printable(text);
    fprintf(stderr, "carom: %s%s\n", label, shown);
    free(shown);
}

void print_failure(void)
{
    print_line("", failure_cause());
}

void print_warning(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = vformat_text(format, values);
    va_end(values);
    print_line("warning: ", text);
    free(text);
}
