#include "base/lock.h"

#include <sched.h>
#include <unistd.h>

void crm_lock(yield_lock *lock)
{
    const long process = (long)getpid();
    while (atomic_exchange_explicit(lock, process, memory_order_acquire) == process) sched_yield();
}

void crm_unlock(yield_lock *lock)
{
    atomic_store_explicit(lock, 0, memory_order_release);
}
