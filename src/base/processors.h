/* How much of the machine this process may use. */
#ifndef CAROM_BASE_PROCESSORS_H
#define CAROM_BASE_PROCESSORS_H

#include <stdint.h>

/* The processors that it may run on, or fewer if its CPU quota cannot keep them all busy. */
uint32_t crm_processor_count(void);

/* The tightest CPU quota of its control groups on Linux (cgroup v1 and v2), in processors and
 * rounded up, or UINT32_MAX. `root` goes before every path that is read, and is "" but in tests. */
uint32_t crm_processor_quota(const char *root);

#endif
