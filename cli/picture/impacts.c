/* A mesh on its way from one frame to the next, with its impacts. */
#include "picture/pictures.h"
#include "support/failure.h"

#include <math.h>

enum { MOST_MARKS = 3000 };

static bool show_at(carom_replay *page, const carom_mesh_file frames[2], double time)
{
    const size_t count = 3 * frames->vertex_count;
    double *now = allocate(count, sizeof *now);
    for (size_t i = 0; i < count; i++)
        now[i] = frames[0].vertices[i] + time * (frames[1].vertices[i] - frames[0].vertices[i]);
    const bool ok =
        (time == 0 || succeeded(carom_replay_begin_frame(page, time))) &&
        succeeded(carom_replay_deform(page, 0, carom_view_f64(now, 3), frames->vertex_count));
    free(now);
    return ok;
}

static bool mark_impacts(carom_replay *page, const carom_feature_pair *first,
                         const carom_feature_pairs *all)
{
    char *label = format_text("The first impact, at %.6g", first->time);
    const carom_vec3 n = first->normal;
    const double gap = first->distance;
    bool ok = succeeded(carom_replay_mark(page, label, first->point,
                                          (carom_vec3){gap * n.x, gap * n.y, gap * n.z})) &&
              succeeded(carom_replay_mark(page, NULL, first->point, n));
    for (size_t i = 0; ok && i < all->count; i += 1 + all->count / MOST_MARKS)
        ok = succeeded(carom_replay_mark(page, NULL, all->items[i].point, all->items[i].normal));
    free(label);
    return ok;
}

bool draw_impacts(const carom_mesh_file frames[2], const carom_feature_pair *first,
                  const carom_feature_pairs *all, const char *source, const char *path)
{
    const carom_elements elements = {.size = sizeof elements,
                                     .triangles = carom_view_u32(frames->triangles, 3),
                                     .triangle_count = frames->triangle_count};
    const bool hit = isfinite(first->time);
    carom_replay *page = NULL;
    table sheet = {.alignment = "ll"};
    bool ok = begin_page("Impacts", source, &page);
    if (ok) {
        TABLE_ENTRY(&sheet, "Triangles", "%zu", frames->triangle_count);
        if (all->count > 0 || !hit) TABLE_ENTRY(&sheet, "Impacts", "%zu", all->count);
        ok = add_facts(page, sheet);
    }
    ok = ok &&
         succeeded(carom_replay_add_surface(page, "mesh", CAROM_LOOK_COLORED, &elements,
                                            frames->vertex_count, 0, (carom_view){0}, NULL)) &&
         show_at(page, frames, 0) &&
         (!hit || first->time == 0 || show_at(page, frames, first->time)) &&
         (!hit || mark_impacts(page, first, all)) && (first->time == 1 || show_at(page, frames, 1));
    return finish_page(ok, page, path);
}
