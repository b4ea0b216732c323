#include "base/interrupt.h"

#include "carom/context.h"

static _Thread_local struct {
    bool (*interrupted)(void *user);
    void *user;
    bool barred;
} current;

void carom_set_interrupt(bool (*interrupted)(void *user), void *user)
{
    current.interrupted = interrupted;
    current.user = user;
}

bool crm_is_interrupted(void)
{
    return current.interrupted && !current.barred && current.interrupted(current.user);
}

carom_status crm_heed_interrupt(void)
{
    return crm_is_interrupted() ? FAIL(CAROM_CANCELLED, "interrupted") : CAROM_OK;
}

bool crm_allow_interrupts(bool allowed)
{
    const bool before = !current.barred;
    current.barred = !allowed;
    return before;
}
