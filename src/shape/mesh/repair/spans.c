/* Cuts a hole into triangles, as it is seen along its normal. Each island is first tied to the
 * outline by a doubled edge (Eberly, "Triangulation by Ear Clipping", 2002).
 *
 * Whatever the outline, the triangles have it as their boundary, so the mesh is always closed. */
#include "base/parallel.h"
#include "shape/mesh/repair/holes.h"

enum { LOOPS_PER_REPORT = 1024 };

typedef struct outline_corner {
    point2 point;
    uint32_t vertex;
} outline_corner;

typedef struct spanner {
    holes *holes;
    span_scratch *scratch;
    vec3 origin, axes[3];
} spanner;

static outline_corner corner_of(const spanner *s, const rim_loop *loop, size_t index)
{
    const vec3 seen = projected(sub(loop_corner(s->holes, loop, index), s->origin), s->axes);
    return (outline_corner){{seen.x, seen.y}, s->holes->corners.items[loop->first + index]};
}

static size_t rightmost_corner(const spanner *s, const rim_loop *loop)
{
    size_t best = 0;
    for (size_t i = 1; i < loop->count; i++)
        if (corner_of(s, loop, i).point.x > corner_of(s, loop, best).point.x) best = i;
    return best;
}

/* Whether the way from a corner to a point starts within the outline. */
static bool opens_towards(const outline_corner *outline, size_t count, size_t index, point2 point)
{
    const point2 before = outline[(index + count - 1) % count].point, at = outline[index].point;
    const point2 after = outline[(index + 1) % count].point;
    const bool past_before = turn(before, at, point) >= 0, past_after = turn(at, after, point) >= 0;
    return turn(before, at, after) > 0 ? past_before && past_after : past_before || past_after;
}

/* Looks to the right from a point within the outline. The far end of the edge that is met can be
 * seen, unless corners stand in between; then the one nearest to the line of sight can. */
static size_t visible_corner(const outline_corner *outline, size_t count, point2 eye)
{
    size_t best = 0;
    point2 met = {INFINITY, eye.y};
    for (size_t i = 0; i < count; i++) {
        const point2 a = outline[i].point, b = outline[(i + 1) % count].point;
        if (a.y > eye.y || b.y < eye.y || a.y == b.y || turn(a, b, eye) < 0) continue;
        const double x = a.x + (b.x - a.x) * ((eye.y - a.y) / (b.y - a.y));
        if (x >= met.x) continue;
        met.x = x;
        best = a.y == eye.y || (b.y != eye.y && a.x > b.x) ? i : (i + 1) % count;
    }
    if (met.x == INFINITY) return best;
    const point2 far = outline[best].point;
    const int side = far.y < eye.y ? -1 : 1;
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        const point2 point = outline[i].point, rival = outline[best].point;
        if (point.x < eye.x || point.x > far.x || side * (point.y - eye.y) < 0 ||
            side * turn(met, far, point) < 0 || !opens_towards(outline, count, i, eye))
            continue;
        const int lead = side * turn(eye, point, rival);
        if (lead < 0 || (lead == 0 && found && point.x >= rival.x)) continue;
        best = i;
        found = true;
    }
    return best;
}

static carom_status tie_island(const spanner *s, const rim_loop *island)
{
    TRY(LIST_RESERVE(&s->scratch->outline, island->count + 2));
    outline_corner *outline = s->scratch->outline.items;
    const size_t count = s->scratch->outline.count, start = rightmost_corner(s, island);
    const size_t tie = visible_corner(outline, count, corner_of(s, island, start).point);
    memmove(outline + tie + island->count + 2, outline + tie, (count - tie) * sizeof *outline);
    for (size_t i = 0; i <= island->count; i++)
        outline[tie + 1 + i] = corner_of(s, island, (start + i) % island->count);
    s->scratch->outline.count += island->count + 2;
    return CAROM_OK;
}

/* Islands are tied from right to left, so none is in the way of a later one. */
static carom_status draw_outline(const spanner *s, const rim_loop *loop)
{
    span_scratch *scratch = s->scratch;
    const rim_loop *loops = s->holes->loops.items;
    scratch->outline.count = scratch->islands.count = 0;
    for (size_t i = 0; i < loop->count; i++)
        TRY(LIST_PUSH(&scratch->outline, corner_of(s, loop, i)));
    for (uint32_t i = loop->next_island; i != CAROM_NO_INDEX; i = loops[i].next_island) {
        const double x = corner_of(s, &loops[i], rightmost_corner(s, &loops[i])).point.x;
        TRY(LIST_PUSH(&scratch->islands, (keyed){key_of_length(2 * loop_extent(loop) - x), i}));
    }
    TRY(crm_sort_keyed(scratch->islands.items, scratch->islands.count));
    for (size_t i = 0; i < scratch->islands.count; i++)
        TRY(tie_island(s, &loops[scratch->islands.items[i].value]));
    return CAROM_OK;
}

static void make_fan(uint32_t count, uint32_t *triangles)
{
    for (uint32_t i = 1; i + 1 < count; i++) {
        *triangles++ = 0;
        *triangles++ = i;
        *triangles++ = i + 1;
    }
}

static carom_status cut_outline(span_scratch *scratch)
{
    const size_t count = scratch->outline.count;
    TRY(LIST_RESERVE(&scratch->coordinates, 3 * count));
    TRY(LIST_RESERVE(&scratch->triangles, 3 * count));
    make_fan((uint32_t)count, scratch->triangles.items);
    if (count == 3) return CAROM_OK;
    for (size_t i = 0; i < count; i++) {
        const point2 point = scratch->outline.items[i].point;
        memcpy(scratch->coordinates.items + 3 * i, (double[]){point.x, point.y, 0},
               sizeof(double[3]));
    }
    scratch->clipper.avoids_fans = true;
    const carom_status status = crm_triangulate(&scratch->clipper, scratch->coordinates.items,
                                                (uint32_t)count, scratch->triangles.items);
    if (status != CAROM_BAD_FILE) return status;
    /* It is too tangled to have an inside. */
    make_fan((uint32_t)count, scratch->triangles.items);
    return CAROM_OK;
}

carom_status crm_span_loop(holes *h, const rim_loop *loop, bool winds, span_scratch *scratch)
{
    if (loop->count < 3) return CAROM_OK;
    spanner s = {.holes = h, .scratch = scratch, .origin = loop_corner(h, loop, 0)};
    frame_around(loop->normal, s.axes);
    TRY(draw_outline(&s, loop));
    TRY(cut_outline(scratch));
    shell_of_loop(h, loop)->holes++;
    const size_t index = (size_t)(loop - h->loops.items);
    if (index % LOOPS_PER_REPORT == 0 || loop->next_island != CAROM_NO_INDEX)
        TRY(crm_report_progress(h->context, (double)index / (double)h->loops.count));

    /* A cap runs against its rim. */
    const bool turned = h->mesh->roles[loop->triangle].facing < 0;
    for (size_t i = 0; i + 2 < scratch->outline.count; i++) {
        cap added = {.neighbour = loop->triangle, .winds = winds};
        for (size_t k = 0; k < 3; k++)
            added.triangle.corners[turned ? k : 2 - k] =
                scratch->outline.items[scratch->triangles.items[3 * i + k]].vertex;
        TRY(add_cap(h, added));
    }
    return CAROM_OK;
}

void crm_free_span_scratch(span_scratch *scratch)
{
    crm_free_triangulator(&scratch->clipper);
    carom_free(scratch->islands.items);
    carom_free(scratch->outline.items);
    carom_free(scratch->coordinates.items);
    carom_free(scratch->triangles.items);
}
