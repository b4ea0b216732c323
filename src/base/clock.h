/* Time that passes, for reports of where it went. No result may depend on it. */
#ifndef CAROM_BASE_CLOCK_H
#define CAROM_BASE_CLOCK_H

#include <time.h>

static inline double clock_seconds(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
