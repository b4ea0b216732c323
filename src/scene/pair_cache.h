/* The pairs that collide within a scene, kept from one query to the next.
 *
 * A verdict depends only on its two bodies and the margin, so it stands until one of those changes.
 * A first query is one in which every body has changed. */
#ifndef CAROM_SCENE_PAIR_CACHE_H
#define CAROM_SCENE_PAIR_CACHE_H

#include "scene/scene.h"

/* carom_scene_collisions() for a scene against itself, after its checks. */
carom_status crm_collisions_within(carom_context *context, const carom_scene *scene, double margin,
                                   carom_body_pairs *pairs);

/* Makes the next query test a slot's pairs again. It cannot fail. Both of these allow NULL. */
void crm_pair_cache_forget(pair_cache *cache, uint32_t slot);
void crm_pair_cache_destroy(pair_cache *cache);

#endif
