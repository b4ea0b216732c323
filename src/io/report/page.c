/* The bodies of a check, with those in a pair in colour and a line for each gap or overlap. */
#include "carom/mesh.h"
#include "carom/replay.h"
#include "io/report/report.h"

typedef struct picture {
    const report *found;
    carom_replay *page;
    carom_look *looks;
    arena memory;
} picture;

static carom_status describe_pair(arena *memory, const carom_finding *pair, const char **text)
{
    const char *a = pair->name_a, *b = pair->name_b;
    if (!pair->collides)
        return crm_arena_format(memory, text, "%s is %.4g from %s", a, pair->figure, b);
    if (pair->in_doubt) return crm_arena_format(memory, text, "%s may collide with %s", a, b);
    if (pair->touches) return crm_arena_format(memory, text, "%s touches %s", a, b);
    if (isinf(pair->figure))
        return crm_arena_format(memory, text, "%s overlaps %s, and no move frees it", a, b);
    return crm_arena_format(memory, text, "%s overlaps %s by %.4g", a, b, fabs(pair->figure));
}

/* Of two bodies that collide, the larger is seen through. */
static carom_status mark_pair(picture *drawn, const carom_finding *pair)
{
    const carom_shape *a = body_at(drawn->found->assembly, pair->a)->shape,
                      *b = body_at(drawn->found->assembly, pair->b)->shape;
    carom_look *looks = drawn->looks;
    const bool first_is_larger = shape_size(a) > shape_size(b);
    if (looks[pair->a] == CAROM_LOOK_BACKGROUND) looks[pair->a] = CAROM_LOOK_COLORED;
    if (looks[pair->b] == CAROM_LOOK_BACKGROUND) looks[pair->b] = CAROM_LOOK_COLORED;
    if (pair->collides && !pair->touches && shape_is_finite(first_is_larger ? a : b))
        looks[first_is_larger ? pair->a : pair->b] = CAROM_LOOK_GHOST;

    const carom_separation *gap = &pair->separation;
    const char *label = NULL;
    TRY(describe_pair(&drawn->memory, pair, &label));
    const double length = gap->distance > 0 ? gap->distance : pair->figure;
    return carom_replay_mark(drawn->page, label, gap->distance > 0 ? gap->point_a : gap->deepest,
                             scaled(gap->normal, isfinite(gap->distance) ? length : 0));
}

static carom_status show_shape(picture *drawn, const char *name, carom_look look,
                               const carom_shape *shape, const carom_pose *pose)
{
    uint32_t actor = 0;
    TRY(carom_replay_add_shape(drawn->page, name, look, shape, &actor));
    return carom_replay_place(drawn->page, actor, pose);
}

static carom_status show_own_crossings(picture *drawn, const member *own, const scene_body *body)
{
    const carom_index_pairs *met = &own->facts->self_intersections;
    const carom_vec3 *vertices = NULL;
    const uint32_t *triangles = NULL;
    const char *name = NULL;
    uint32_t *corners = NULL;
    carom_mesh_info info;
    TRY(carom_mesh_arrays(body->shape, &vertices, &triangles));
    TRY(carom_mesh_describe(body->shape, &info));
    TRY(ARENA_ALLOCATE(&drawn->memory, corners, 6 * met->count));
    for (size_t i = 0; i < 6 * met->count; i++) {
        const carom_index_pair pair = met->items[i / 6];
        corners[i] = triangles[3 * (size_t)(i % 6 < 3 ? pair.a : pair.b) + i % 3];
    }
    TRY(crm_arena_format(&drawn->memory, &name, "%s meets itself", own->name));
    TRY(carom_replay_mark(drawn->page, name, transform_point(&body->at.frame, vertices[corners[0]]),
                          vec3_splat(0)));
    const carom_mesh_options options = {.size = sizeof options, .fill = CAROM_FILL_SURFACE};
    carom_shape *mesh = NULL;
    TRY(carom_mesh_create(NULL, carom_view_f64(&vertices->x, 3), info.vertices,
                          carom_view_u32(corners, 3), 2 * met->count, &options, &mesh));
    const carom_status status = show_shape(drawn, name, CAROM_LOOK_ALERT, mesh, &body->pose);
    carom_shape_release(mesh);
    return status;
}

static carom_status draw(picture *drawn, const char *subject, carom_bytes *bytes)
{
    const carom_findings *found = &drawn->found->shown;
    const bool judged = !drawn->found->only_distance;
    const char *title = NULL;
    TRY(crm_arena_format(&drawn->memory, &title, "%s of %s", judged ? "Check" : "Distance",
                         subject));
    TRY(carom_replay_create(title, &drawn->page));
    TRY(carom_replay_begin_frame(drawn->page, 0));
    if (judged) TRY(carom_replay_note(drawn->page, "Result", found->clear ? "clear" : "not clear"));
    TRY(ARENA_ALLOCATE(&drawn->memory, drawn->looks, found->bodies));
    for (size_t i = 0; i < found->bodies; i++) drawn->looks[i] = CAROM_LOOK_BACKGROUND;
    for (size_t i = 0; i < found->pair_count; i++)
        TRY(mark_pair(drawn, &found->pairs[found->ranking[i]]));
    if (found->closest) TRY(mark_pair(drawn, found->closest));
    for (size_t i = 0, next = 0; i < found->bodies; i++) {
        const member *own = &drawn->found->assembly->members.items[i];
        const scene_body *body = body_at(drawn->found->assembly, i);
        const bool crossed = next < found->self_count && found->self[next].body == i;
        TRY(show_shape(drawn, own->name, crossed ? CAROM_LOOK_GHOST : drawn->looks[i], body->shape,
                       &body->pose));
        if (crossed) TRY(show_own_crossings(drawn, own, body));
        next += crossed;
    }
    return carom_replay_encode(drawn->page, CAROM_FORMAT_HTML, bytes);
}

void crm_write_report_page(const report *found, const char *subject, output *out)
{
    picture drawn = {.found = found};
    out->status = draw(&drawn, subject, out->bytes);
    carom_replay_destroy(drawn.page);
    crm_arena_free(&drawn.memory);
}
