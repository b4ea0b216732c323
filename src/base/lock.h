/* A lock for rare, short waits. It needs no set-up: zeroed means free. */
#ifndef CAROM_BASE_LOCK_H
#define CAROM_BASE_LOCK_H

#include "base/host_device.h"

/* Holds the owner's process id, so that the child of a fork finds it free. */
typedef ATOMIC(long) yield_lock;

void crm_lock(yield_lock *lock);
void crm_unlock(yield_lock *lock);

#endif
