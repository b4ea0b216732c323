#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[MESSAGE_CAPACITY];

void crm_set_error(const char *format, ...)
{
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_error, message, strlen(message) + 1);
}

const char *carom_last_error(void)
{
    return last_error;
}

const char *carom_status_name(carom_status status)
{
    switch (status) {
    case CAROM_OK: return "ok";
    case CAROM_INVALID_INPUT: return "invalid input";
    case CAROM_OUT_OF_MEMORY: return "out of memory";
    case CAROM_CANCELLED: return "cancelled";
    case CAROM_IO_ERROR: return "input or output error";
    case CAROM_BAD_FILE: return "bad file";
    case CAROM_CONFLICT: return "conflict";
    }
    return "unknown status";
}
