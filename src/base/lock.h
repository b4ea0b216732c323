/* A lock for rare, short waits. It needs no set-up: zeroed means free. */
#ifndef CAROM_BASE_LOCK_H
#define CAROM_BASE_LOCK_H

#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

/* Holds the owner's process id, so that the child of a fork finds it free. */
typedef atomic_long yield_lock;

static inline void lock_acquire(yield_lock *lock)
{
    const long process = (long)getpid();
    while (atomic_exchange_explicit(lock, process, memory_order_acquire) == process) sched_yield();
}

static inline void lock_release(yield_lock *lock)
{
    atomic_store_explicit(lock, 0, memory_order_release);
}

#endif
