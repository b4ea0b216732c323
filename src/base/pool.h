/* A small pool of threads that survives `fork`. */
#ifndef CAROM_BASE_POOL_H
#define CAROM_BASE_POOL_H

#include "base/status.h"

typedef struct thread_pool thread_pool;

carom_status crm_pool_create(uint32_t helpers, thread_pool **pool);
void crm_pool_destroy(thread_pool *pool);

/* Offers `help(job)` to each of the pool's threads. Returns false if the pool is in use.
 * A thread may come late or never, so the caller must be able to do the whole job itself. */
bool crm_pool_offer(thread_pool *pool, void (*help)(void *job), void *job);

/* Ends an offer that was accepted, and waits for the threads that took it up. */
void crm_pool_withdraw(thread_pool *pool);

#endif
