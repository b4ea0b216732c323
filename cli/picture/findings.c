/* The bodies of a check, with those in a pair in colour and a line for each gap or overlap. */
#include "input/scripts.h"
#include "input/verdict.h"
#include "picture/pictures.h"
#include "support/failure.h"

#include <math.h>

static char *describe_pair(const world *all, const carom_body_separation *pair)
{
    const double figure = pair_figure(all, pair);
    const char *a = body_a(all, pair)->name, *b = body_b(all, pair)->name;
    if (!pair_collides(pair)) return format_text("%s is %.4g from %s", a, figure, b);
    if (pair_is_in_doubt(all, pair)) return format_text("%s may collide with %s", a, b);
    if (pair_touches(all, pair)) return format_text("%s touches %s", a, b);
    if (isinf(figure)) return format_text("%s overlaps %s, and no move frees it", a, b);
    return format_text("%s overlaps %s by %.4g", a, b, fabs(figure));
}

static bool mark_pair(carom_replay *page, const world *all, const carom_body_separation *pair)
{
    const carom_separation *gap = &pair->separation;
    const double figure = pair_figure(all, pair);
    char *label = describe_pair(all, pair);
    const double length =
        isfinite(gap->distance) ? (gap->distance > 0 ? gap->distance : figure) : 0;
    const carom_vec3 way = {length * gap->normal.x, length * gap->normal.y, length * gap->normal.z};
    const bool ok = succeeded(
        carom_replay_mark(page, label, gap->distance > 0 ? gap->point_a : gap->deepest, way));
    free(label);
    return ok;
}

static bool show_own_crossings(carom_replay *page, const self_intersection *own,
                               const carom_pose *pose)
{
    const carom_vec3 *vertices = NULL;
    const uint32_t *triangles = NULL;
    carom_mesh_info info;
    if (!succeeded(carom_mesh_arrays(own->owner->piece->shape, &vertices, &triangles)) ||
        !succeeded(carom_mesh_describe(own->owner->piece->shape, &info)))
        return false;
    const size_t count = 2 * own->triangles->count;
    uint32_t *corners = allocate(count, 3 * sizeof *corners);
    for (size_t i = 0; i < 3 * count; i++) {
        const carom_index_pair pair = own->triangles->items[i / 6];
        corners[i] = triangles[3 * (size_t)(i % 6 < 3 ? pair.a : pair.b) + i % 3];
    }
    const carom_mesh_options options = {.size = sizeof options, .fill = CAROM_FILL_SURFACE};
    carom_shape *mesh = NULL;
    char *name = format_text("%s meets itself", own->owner->name);
    const carom_vec3 corner = placed_point(pose, vertices[corners[0]]);
    const bool ok =
        succeeded(carom_mesh_create(NULL, carom_view_f64(&vertices->x, 3), info.vertices,
                                    carom_view_u32(corners, 3), count, &options, &mesh)) &&
        show_shape(page, name, CAROM_LOOK_ALERT, mesh, pose) &&
        succeeded(carom_replay_mark(page, name, corner, (carom_vec3){0, 0, 0}));
    carom_shape_release(mesh);
    free(name);
    free(corners);
    return ok;
}

/* Of two bodies that collide, the larger is seen through. */
static void choose_looks(const world *all, const carom_body_separation *pair, carom_look *looks)
{
    const size_t a = pair->bodies.user_a, b = pair->bodies.user_b;
    const size_t larger =
        piece_size(all->bodies[a].piece) > piece_size(all->bodies[b].piece) ? a : b;
    if (looks[a] == CAROM_LOOK_BACKGROUND) looks[a] = CAROM_LOOK_COLORED;
    if (looks[b] == CAROM_LOOK_BACKGROUND) looks[b] = CAROM_LOOK_COLORED;
    if (pair_collides(pair) && !pair_touches(all, pair) &&
        isfinite(piece_size(all->bodies[larger].piece)))
        looks[larger] = CAROM_LOOK_GHOST;
}

bool draw_findings(const findings *found, const char *subject, const char *verdict,
                   const char *source, const char *path)
{
    const world *all = found->all;
    carom_look *looks = allocate(all->body_count, sizeof *looks);
    for (size_t i = 0; i < all->body_count; i++) looks[i] = CAROM_LOOK_BACKGROUND;
    carom_replay *page = NULL;
    ranked_pair *sorted = rank_pairs(found);
    bool ok = begin_page(subject, source, &page) &&
              (!verdict || succeeded(carom_replay_note(page, "Result", verdict)));
    for (size_t i = 0; ok && i <= found->pairs.count; i++) {
        const carom_body_separation *pair =
            i < found->pairs.count ? sorted[i].pair : &found->closest;
        if (pair->bodies.a == CAROM_NO_BODY) continue;
        choose_looks(all, pair, looks);
        ok = mark_pair(page, all, pair);
    }
    for (size_t i = 0, next = 0; ok && i < all->body_count; i++) {
        const body *own = &all->bodies[i];
        const bool crossed = next < found->self_count && found->self[next].owner == own;
        carom_pose pose;
        ok = succeeded(carom_scene_get(all->scene, own->handle, NULL, &pose, NULL)) &&
             show_shape(page, own->name, crossed ? CAROM_LOOK_GHOST : looks[i], own->piece->shape,
                        &pose) &&
             (!crossed || show_own_crossings(page, &found->self[next++], &pose));
    }
    free(sorted);
    free(looks);
    return finish_page(ok, page, path);
}
