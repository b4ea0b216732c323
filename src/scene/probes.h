/* Points and rays against a scene whose trees are up to date. */
#ifndef CAROM_SCENE_PROBES_H
#define CAROM_SCENE_PROBES_H

#include "query/point_ray/probe.h"
#include "scene/scene.h"

/* carom_scene_signed_distance() and carom_scene_raycast() after their checks. */
carom_nearest crm_scene_nearest(const carom_scene *scene, uint64_t mask, vec3 point);
carom_ray_hit crm_scene_ray(const carom_scene *scene, uint64_t mask, const world_ray *ray);

#endif
