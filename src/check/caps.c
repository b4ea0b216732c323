/* Telling the user when a result rests on a hole that carom has capped. */
#include "carom/mesh.h"
#include "check/assembly.h"
#include "shape/ops.h"

static carom_status uncap_mesh(carom_context *context, const carom_shape *mesh, carom_shape **made)
{
    carom_mesh_info info;
    const carom_vec3 *vertices = NULL;
    const uint32_t *triangles = NULL;
    const carom_mesh_options options = {.size = sizeof options, .fill = CAROM_FILL_CLOSED};
    TRY(carom_mesh_describe(mesh, &info));
    TRY(carom_mesh_arrays(mesh, &vertices, &triangles));
    return carom_mesh_create(context, carom_view_f64(&vertices->x, 3), info.vertices,
                             carom_view_u32(triangles, 3), info.triangles, &options, made);
}

static carom_status uncap(carom_context *context, const carom_shape *shape, carom_shape **made)
{
    if (!(crm_traits_of(shape) & HAS_CAP)) {
        *made = carom_shape_retain(shape);
        return CAROM_OK;
    }
    if (!shape->ops->parts) return uncap_mesh(context, shape, made);
    const carom_part *parts = NULL;
    const size_t count = shape->ops->parts(shape, &parts);
    carom_part *open = NULL;
    TRY(ALLOCATE_ZEROED(open, count));
    carom_status status = CAROM_OK;
    for (size_t i = 0; status == CAROM_OK && i < count; i++) {
        carom_shape *part = NULL;
        if (i > 0 && parts[i].shape == parts[i - 1].shape)
            part = carom_shape_retain(open[i - 1].shape);
        else
            status = uncap(context, parts[i].shape, &part);
        open[i] = (carom_part){part, parts[i].pose};
    }
    if (status == CAROM_OK) status = carom_compound_build(context, open, count, made);
    for (size_t i = 0; i < count; i++) carom_shape_release((carom_shape *)open[i].shape);
    carom_free(open);
    return status;
}

carom_status crm_warn_of_caps(carom_context *context, const carom_assembly *assembly,
                              carom_index_pair pair, double clearance, arena *memory,
                              sentences *warnings)
{
    const member *a = &assembly->members.items[pair.a], *b = &assembly->members.items[pair.b];
    if (!((a->traits | b->traits) & HAS_CAP)) return CAROM_OK;
    if (!a->facts->uncapped) TRY(uncap(context, a->facts->shape, &a->facts->uncapped));
    if (!b->facts->uncapped) TRY(uncap(context, b->facts->shape, &b->facts->uncapped));
    const scene_body *first = body_at(assembly, pair.a), *second = body_at(assembly, pair.b);
    const double margin = fmax(clearance, 0) + first->options.padding + second->options.padding;
    bool still = true;
    TRY(carom_collide(a->facts->uncapped, &first->pose, b->facts->uncapped, &second->pose, margin,
                      &still));
    if (still) return CAROM_OK;
    return WARN(memory, warnings,
                "%s and %s meet only because holes in %s were capped; if it is meant to be open, "
                "give its shape \"solid\": false in a scene file",
                a->name, b->name, (a->traits & HAS_CAP ? a : b)->name);
}

carom_status carom_assembly_warn_of_caps(carom_context *context, carom_assembly *assembly, size_t a,
                                         size_t b)
{
    TRY(crm_expect_member(assembly, a));
    TRY(crm_expect_member(assembly, b));
    return crm_warn_of_caps(context, assembly, (carom_index_pair){(uint32_t)a, (uint32_t)b}, 0,
                            &assembly->memory, &assembly->warnings);
}
