#include "scene/probes.h"

/* Keeps a body in reach whose distance would tie, once rounded. */
static const double TIE_MARGIN = 0x1p-44;

typedef struct body_search {
    const carom_scene *scene;
    uint64_t mask;
    int tree;
    const scene_body *best; /* NULL until there is one. */
} body_search;

/* NULL if the item is out of date or masked out. */
static const scene_body *candidate(const body_search *search, uint32_t item)
{
    const scene_body *body = body_in_tree(search->scene, search->tree, item);
    return body && (search->mask == 0 || search->mask & body->options.groups) ? body : NULL;
}

/* Ties go to the earlier body, so the answer does not depend on the state of the trees. */
static bool takes_lead(body_search *search, const scene_body *body, double distance, double least)
{
    const bool wins_tie = distance == least && search->best && body->serial < search->best->serial;
    if (distance >= least && !wins_tie) return false;
    search->best = body;
    return true;
}

typedef struct point_search {
    body_search bodies;
    vec3 point;
    nearest_point found;
} point_search;

static carom_status keep_nearest(void *data, uint32_t item, double *reach)
{
    point_search *search = data;
    const scene_body *body = candidate(&search->bodies, item);
    if (!body) return CAROM_OK;
    const double padding = body->options.padding;
    const point_probe probe = {search->point, (*reach + padding) * (1 + TIE_MARGIN), PROBE_FIELD};
    nearest_point found;
    crm_posed_points(body->shape, &body->at, &probe, 1, &found);
    found.distance -= padding;
    if (!takes_lead(&search->bodies, body, found.distance, search->found.distance)) return CAROM_OK;
    if (padding > 0) found.closest = along(found.closest, found.gradient, padding);
    search->found = found;
    *reach = scalar_max(found.distance, 0) * (1 + TIE_MARGIN);
    return CAROM_OK;
}

carom_nearest crm_scene_nearest(const carom_scene *scene, uint64_t mask, vec3 point)
{
    point_search search = {{scene, mask, 0, NULL}, point, nearest_none()};
    double reach = INFINITY;
    for (; search.bodies.tree < TREES; search.bodies.tree++)
        (void)crm_aabb_tree_near(&scene->trees[search.bodies.tree].tree, (aabb){point, point},
                                 &reach, keep_nearest, &search);
    carom_nearest nearest = public_nearest(search.found);
    if (search.bodies.best) {
        nearest.body = search.bodies.best->handle;
        nearest.user = search.bodies.best->options.user;
    }
    return nearest;
}

typedef struct ray_search {
    body_search bodies;
    world_ray ray;
    ray_hit hit;
} ray_search;

static carom_status keep_first(void *data, uint32_t item, double *reach)
{
    ray_search *search = data;
    const scene_body *body = candidate(&search->bodies, item);
    if (!body) return CAROM_OK;
    ray_hit hit;
    crm_posed_rays(body->shape, &body->at, &search->ray, 1, &hit);
    if (!takes_lead(&search->bodies, body, hit.distance, search->hit.distance)) return CAROM_OK;
    search->hit = hit;
    search->ray.length = hit.distance;
    *reach = hit.distance * (1 + TIE_MARGIN);
    return CAROM_OK;
}

carom_ray_hit crm_scene_ray(const carom_scene *scene, uint64_t mask, const world_ray *ray)
{
    ray_search search = {{scene, mask, 0, NULL}, *ray, ray_miss()};
    double reach = ray->length * (1 + TIE_MARGIN);
    /* A body's box has room for the rounding near it. This is for the way there. */
    const double thickness = RAY_ROUNDING * largest(magnitudes(ray->origin));
    for (; search.bodies.tree < TREES; search.bodies.tree++)
        (void)crm_aabb_tree_along(&scene->trees[search.bodies.tree].tree, ray->origin, ray->unit,
                                  thickness, &reach, keep_first, &search);
    carom_ray_hit hit = public_hit(search.hit);
    if (search.bodies.best) {
        hit.body = search.bodies.best->handle;
        hit.user = search.bodies.best->options.user;
    }
    return hit;
}

carom_status carom_scene_signed_distance(const carom_scene *scene, uint64_t mask, carom_vec3 point,
                                         carom_nearest *nearest)
{
    REQUIRE(scene);
    REQUIRE(nearest);
    TRY(crm_check_point(point));
    TRY(crm_scene_refresh(scene));
    *nearest = crm_scene_nearest(scene, mask, point);
    return CAROM_OK;
}

carom_status carom_scene_raycast(const carom_scene *scene, uint64_t mask, carom_vec3 origin,
                                 carom_vec3 direction, double max_length, carom_ray_hit *hit)
{
    REQUIRE(scene);
    REQUIRE(hit);
    world_ray ray;
    TRY(crm_make_ray(origin, direction, max_length, &ray));
    TRY(crm_scene_refresh(scene));
    *hit = crm_scene_ray(scene, mask, &ray);
    return CAROM_OK;
}
