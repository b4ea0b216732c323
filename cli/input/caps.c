#include "input/caps.h"

#include "carom/compound.h"
#include "support/failure.h"

#include <math.h>

static bool uncap_mesh(carom_context *context, const carom_shape *mesh, const carom_mesh_info *info,
                       carom_shape **made)
{
    const carom_vec3 *vertices = NULL;
    const uint32_t *triangles = NULL;
    const carom_mesh_options options = {.size = sizeof options, .fill = CAROM_FILL_CLOSED};
    return succeeded(carom_mesh_arrays(mesh, &vertices, &triangles)) &&
           succeeded(carom_mesh_create(context, carom_view_f64(&vertices->x, 3), info->vertices,
                                       carom_view_u32(triangles, 3), info->triangles, &options,
                                       made));
}

static bool uncap(carom_context *context, const carom_shape *shape, carom_shape **made)
{
    carom_mesh_info info;
    if (carom_mesh_describe(shape, &info) == CAROM_OK && info.holes > 0 &&
        info.fill == CAROM_FILL_AUTO)
        return uncap_mesh(context, shape, &info, made);
    const carom_part *parts = NULL;
    size_t count = 0;
    if (carom_compound_parts(shape, &parts, &count) != CAROM_OK) {
        *made = carom_shape_retain(shape);
        return true;
    }
    carom_part *open = allocate(count, sizeof *open);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        carom_shape *part = NULL;
        ok = uncap(context, parts[i].shape, &part);
        open[i] = (carom_part){part, parts[i].pose};
    }
    ok = ok && succeeded(carom_compound_build(context, open, count, made));
    for (size_t i = 0; i < count; i++) carom_shape_release((carom_shape *)open[i].shape);
    free(open);
    return ok;
}

bool warn_if_capped(const world *all, const body *a, const body *b, double clearance)
{
    const body *owners[2] = {a, b};
    if (!((a->piece->traits | b->piece->traits) & HAS_CAP)) return true;
    const carom_shape *shapes[2];
    carom_pose poses[2];
    double margin = fmax(clearance, 0);
    for (int i = 0; i < 2; i++) {
        piece *part = owners[i]->piece;
        carom_body_options options = {.size = sizeof options};
        if (!succeeded(carom_scene_get(all->scene, owners[i]->handle, NULL, &poses[i], &options)) ||
            (part->traits & HAS_CAP && !part->uncapped &&
             !uncap(all->context, part->shape, &part->uncapped)))
            return false;
        shapes[i] = part->uncapped ? part->uncapped : part->shape;
        margin += options.padding;
    }
    bool still = true;
    if (!succeeded(carom_collide(shapes[0], &poses[0], shapes[1], &poses[1], margin, &still)))
        return false;
    if (!still)
        print_warning("%s and %s meet only because holes in %s were capped; if it is meant to be "
                      "open, give its shape "
                      "\"solid\": false in a scene file",
                      a->name, b->name, (a->piece->traits & HAS_CAP ? a : b)->name);
    return true;
}
