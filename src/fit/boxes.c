/* Covers a mesh with boxes: one around all the points of each group of pieces. */
#include "fit/boxes.h"

#include "carom/compound.h"
#include "carom/fit.h"
#include "carom/primitives.h"

enum { PIECES_PER_BOX = 2, SPARE_PIECES = 32 };

/* A box costs its volume with this part of the mesh's size added to each side. That is how often a
 * small body would meet it, and it gives the boxes of a surface a cost too. */
static const double PAD = 0x1p-7;

typedef struct group_view {
    const box_fit *fit;
    uint32_t group;
} group_view;

static vec3 group_support(const void *body, vec3 direction)
{
    const group_view *view = body;
    vec3 best = vec3_splat(0);
    double farthest = -INFINITY;
    for (uint32_t i = 0; i < view->fit->piece_count; i++) {
        if (view->fit->pieces[i].group != view->group) continue;
        const point_set points = cell_points(&view->fit->pieces[i].cell);
        const vec3 point = crm_point_set_support(&points, direction);
        if (dot(point, direction) > farthest) best = point;
        farthest = dot(best, direction);
    }
    return best;
}

static bool has_member(const box_fit *fit, uint32_t group)
{
    for (uint32_t i = 0; i < fit->piece_count; i++)
        if (fit->pieces[i].group == group) return true;
    return false;
}

static carom_status make_part(const box_fit *fit, uint32_t group, carom_part *part)
{
    const triangle_mesh *mesh = fit->mesh;
    /* Within a crack, a corner of a cell may have been taken for outside. */
    const double slack = crm_cell_error(mesh) + mesh->crack_width;
    carom_obb obb;
    TRY(crm_obb_fit(group_support, &(group_view){fit, group}, mesh->shape.centre, slack, &obb));
    if (largest(obb.size) > 0) obb.size = highest(obb.size, vec3_splat(CAROM_MIN_SIZE));
    carom_shape *box = NULL;
    TRY(carom_box_create(obb.size, &box));
    *part = (carom_part){box, obb.pose};
    return CAROM_OK;
}

static carom_status make_compound(const box_fit *fit, carom_shape **boxes)
{
    carom_part parts[CAROM_MAX_FIT_BOXES] = {0};
    size_t count = 0;
    carom_status status = CAROM_OK;
    for (uint32_t group = 0; group < fit->piece_count && status == CAROM_OK; group++)
        if (has_member(fit, group)) status = make_part(fit, group, &parts[count++]);
    if (status == CAROM_OK) status = carom_compound_create(parts, count, boxes);
    for (size_t i = 0; i < count; i++) carom_shape_release((carom_shape *)parts[i].shape);
    return status;
}

carom_status carom_fit_boxes(carom_context *context, const carom_shape *mesh, size_t count,
                             carom_shape **boxes)
{
    REQUIRE(boxes);
    *boxes = NULL;
    TRY(crm_expect_type(mesh, CAROM_MESH));
    if (count == 0) return FAIL(CAROM_INVALID_INPUT, "the count of boxes must be at least 1");
    const uint32_t most = count < CAROM_MAX_FIT_BOXES ? (uint32_t)count : CAROM_MAX_FIT_BOXES;
    const uint32_t pieces = most == 1 ? 1 : PIECES_PER_BOX * most + SPARE_PIECES;

    box_fit fit = {.context = context, .mesh = as_mesh(mesh), .pad = PAD * shape_size(mesh)};
    TRY(ALLOCATE_ZEROED(fit.pieces, pieces));
    carom_status status = crm_cut_pieces(&fit, pieces);
    if (status == CAROM_OK) status = crm_group_pieces(&fit, most);
    if (status == CAROM_OK) status = make_compound(&fit, boxes);
    for (uint32_t i = 0; i < fit.piece_count; i++) crm_cell_free(&fit.pieces[i].cell);
    carom_free(fit.pieces);
    return status;
}
