/* The caller's way to cancel a single query. */
#ifndef CAROM_BASE_INTERRUPT_H
#define CAROM_BASE_INTERRUPT_H

#include "base/status.h"

/* Once it is true it stays so. A search that has no status may then give up with any answer, as
 * long as crm_heed_interrupt() follows. */
bool crm_is_interrupted(void);
carom_status crm_heed_interrupt(void);

/* For this thread. Returns whether they were allowed before. */
bool crm_allow_interrupts(bool allowed);

#endif
