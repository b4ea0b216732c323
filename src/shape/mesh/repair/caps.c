/* Closes a mesh's holes with caps.
 *
 * In a mesh that is filled, they stand for the level of one half of its generalised winding number
 * (Jacobson, Kavan and Sorkine-Hornung, 2013). That level spans a lone flat hole as its cap does.
 * But it may bulge beyond the cap of a bent one, and open shells may enclose together what none
 * does alone. Such a mesh keeps the rims of its wide holes, from which crm_mesh_contains() finds
 * the winding number itself. */
#include "shape/mesh/probe/inside.h"
#include "shape/mesh/repair/holes.h"

/* A cap is refused where its shell's winding number is below this. Only those are tried that have
 * at least a part of the shell's area, so each shell has few. */
static const double LEAST_WINDING = 0.25, LEAST_TRIED = 1.0 / 64;

/* Stitched triangles are scraps if their opening is more than this part of their area. */
static const double SCRAP_OPENING = 0.75;

typedef struct shell_holes {
    uint32_t last_triangle;
    double open_area; /* Of its loops, each seen along its normal. */
    bool stitched, any_wide, any_refused;
} shell_holes;

typedef struct capper {
    holes holes;
    span_scratch scratch;
    shell_holes *of_shells;
    uint32_t *earlier; /* For each triangle, the one before it in its shell, or CAROM_NO_INDEX. */
    bool strays;       /* The level of one half may lie beyond the caps. */
} capper;

static shell_holes *holes_at(const capper *c, uint32_t triangle)
{
    return &c->of_shells[c->holes.mesh->shells[triangle]];
}

/* A flat shell's cap would be its own back, and that of a few stitched scraps nearly so. */
static bool needs_no_cap(const capper *c, uint32_t index)
{
    const shell *s = &c->holes.shells->items[index];
    return is_flat(s) ||
           (c->of_shells[index].stitched && norm(s->opening) > SCRAP_OPENING * s->area);
}

static bool is_wide(const capper *c, const rim_loop *loop)
{
    const shell *s = shell_of_loop(&c->holes, loop);
    return !s->one_sided && (needs_no_cap(c, c->holes.mesh->shells[loop->triangle]) ||
                             loop_extent(loop) >= WIDE_GAP * sqrt(s->area));
}

static carom_status keep_rims(const holes *h, const rim_loop *loop)
{
    for (;; loop = &h->loops.items[loop->next_island]) {
        const uint32_t *corners = h->corners.items + loop->first;
        for (size_t i = 0; i < loop->count; i++)
            TRY(LIST_PUSH(&h->mesh->rims, (rim_edge){corners[i], corners[(i + 1) % loop->count]}));
        if (loop->next_island == CAROM_NO_INDEX) return CAROM_OK;
    }
}

static carom_status chain_triangles(capper *c)
{
    const holes *h = &c->holes;
    TRY(ALLOCATE(c->of_shells, h->shells->count));
    TRY(ALLOCATE(c->earlier, h->mesh->info.triangles));
    for (size_t i = 0; i < h->shells->count; i++)
        c->of_shells[i] = (shell_holes){.last_triangle = CAROM_NO_INDEX};
    for (uint32_t i = 0; i < h->mesh->info.triangles; i++) {
        if (h->mesh->roles[i].spare) continue;
        c->earlier[i] = holes_at(c, i)->last_triangle;
        holes_at(c, i)->last_triangle = i;
    }
    return CAROM_OK;
}

/* The caps so far are stitches, and the rims of the wide ones are no longer in any loop. */
static carom_status note_stitches(capper *c)
{
    triangle_mesh *mesh = c->holes.mesh;
    for (size_t i = 0; i < c->holes.caps.count; i++) {
        const cap *strip = &c->holes.caps.items[i];
        holes_at(c, strip->neighbour)->stitched = true;
        if (strip->winds || c->holes.shells->items[mesh->shells[strip->neighbour]].one_sided)
            continue;
        holes_at(c, strip->neighbour)->any_wide = c->strays = true;
        const uint32_t *corners = strip->triangle.corners;
        const int back = mesh->roles[strip->neighbour].facing < 0 ? 1 : 2;
        for (int k = 0; k < 3; k++)
            TRY(LIST_PUSH(&mesh->rims, (rim_edge){corners[k], corners[(k + back) % 3]}));
    }
    return CAROM_OK;
}

/* Whether the widest of the caps from `first` on lies where the shell encloses next to nothing, as
 * happens when scraps have been stitched into a ring. */
static bool is_wild(const capper *c, const rim_loop *loop, size_t first)
{
    const holes *h = &c->holes;
    if (loop->flat && !holes_at(c, loop->triangle)->stitched) return false;
    double widest = 0, area = 0, winding = 0;
    vec3 point = vec3_splat(0);
    for (size_t i = first; i < h->caps.count; i++) {
        vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = centred_vertex(h->mesh, h->caps.items[i].triangle.corners[k]);
        const double own = norm(area_vector(corners)) / 2;
        if (own > widest) point = combined(vec3_splat(1.0 / 3), corners);
        widest = scalar_max(widest, own);
        area += own;
    }
    if (area <= LEAST_TRIED * shell_of_loop(h, loop)->area) return false;
    for (uint32_t i = holes_at(c, loop->triangle)->last_triangle; i != CAROM_NO_INDEX;
         i = c->earlier[i])
        winding += h->mesh->roles[i].facing * crm_triangle_winding(h->mesh, i, point);
    return fabs(winding) < LEAST_WINDING;
}

/* Without caps, a loop and its islands may be of one shell and yet not connected. */
static carom_status list_as_pieces(const holes *h, const rim_loop *loop)
{
    if (loop->next_island == CAROM_NO_INDEX) return CAROM_OK;
    for (uint32_t i = loop->next_island; i != CAROM_NO_INDEX; i = h->loops.items[i].next_island)
        TRY(LIST_PUSH(&h->mesh->pieces, h->loops.items[i].triangle));
    return LIST_PUSH(&h->mesh->pieces, loop->triangle);
}

static carom_status span_loop(capper *c, const rim_loop *loop)
{
    holes *h = &c->holes;
    const bool wide = is_wide(c, loop);
    const size_t first = h->caps.count;
    if (!needs_no_cap(c, h->mesh->shells[loop->triangle]))
        TRY(crm_span_loop(h, loop, !wide, &c->scratch));
    if (!wide) return CAROM_OK;
    holes_at(c, loop->triangle)->any_wide = true;
    c->strays |= !loop->flat;
    if (is_wild(c, loop, first)) {
        h->caps.count = first;
        shell_of_loop(h, loop)->holes--;
        holes_at(c, loop->triangle)->any_refused = c->strays = true;
    }
    return h->caps.count == first ? list_as_pieces(h, loop) : CAROM_OK;
}

static carom_status span_loops(capper *c)
{
    const holes *h = &c->holes;
    const rim_loop *end = h->loops.items + h->loops.count;
    for (const rim_loop *loop = h->loops.items; loop < end; loop++)
        if (!loop->is_island) TRY(span_loop(c, loop));
    size_t with_wide_holes = 0;
    for (size_t i = 0; i < h->shells->count; i++) with_wide_holes += c->of_shells[i].any_wide;
    c->strays |= with_wide_holes > 1;
    for (const rim_loop *loop = h->loops.items; loop < end && c->strays; loop++)
        if (!loop->is_island && is_wide(c, loop)) TRY(keep_rims(h, loop));
    for (uint32_t i = 0; i < h->shells->count; i++)
        h->shells->items[i].open = needs_no_cap(c, i) || c->of_shells[i].any_refused;
    return CAROM_OK;
}

/* A cap is no smaller than its loop is seen to be, so most open shells need none to be judged. */
static carom_status span_small_loops(capper *c)
{
    holes *h = &c->holes;
    const rim_loop *end = h->loops.items + h->loops.count;
    TRY(ALLOCATE_ZEROED(c->of_shells, h->shells->count));
    for (const rim_loop *loop = h->loops.items; loop < end; loop++)
        holes_at(c, loop->triangle)->open_area += loop->is_island ? -loop->area : loop->area;
    for (size_t i = 0; i < h->shells->count; i++) {
        shell *s = &h->shells->items[i];
        s->open = s->open && (is_flat(s) || c->of_shells[i].open_area >= SMALL_HOLES * s->area);
    }
    for (const rim_loop *loop = h->loops.items; loop < end; loop++) {
        if (loop->is_island) continue;
        TRY(list_as_pieces(h, loop));
        if (!shell_of_loop(h, loop)->open) TRY(crm_span_loop(h, loop, false, &c->scratch));
    }
    return CAROM_OK;
}

/* Moves the first `count` items of the block at `*items_address` to one of exactly `needed`. */
static carom_status lengthen(void *items_address, size_t count, size_t needed, size_t item_size)
{
    void *old = NULL, *longer = crm_allocate(needed, item_size);
    if (!longer) return CAROM_OUT_OF_MEMORY;
    memcpy(&old, items_address, sizeof old);
    memcpy(longer, old, count * item_size);
    memcpy(items_address, &longer, sizeof longer);
    carom_free(old);
    return CAROM_OK;
}

static carom_status append_caps(const capper *c)
{
    const holes *h = &c->holes;
    triangle_mesh *mesh = h->mesh;
    const size_t given = mesh->info.triangles, total = given + h->caps.count;
    if (total > CAROM_MAX_TRIANGLES)
        return FAIL(CAROM_INVALID_INPUT,
                    "with its holes closed the mesh has %zu triangles, but the limit is %d", total,
                    CAROM_MAX_TRIANGLES);
    TRY(lengthen(&mesh->triangles, given, total, sizeof *mesh->triangles));
    TRY(lengthen(&mesh->shells, given, total, sizeof *mesh->shells));
    TRY(lengthen(&mesh->roles, given, total, sizeof *mesh->roles));
    mesh->cap_count = (uint32_t)h->caps.count;

    for (size_t i = 0; i < given; i++)
        if (c->of_shells[mesh->shells[i]].any_wide && !mesh->roles[i].spare)
            mesh->roles[i].weight = mesh->roles[i].facing;
    for (size_t i = given; i < total; i++) {
        const cap *added = &h->caps.items[i - given];
        const triangle_role role = mesh->roles[added->neighbour];
        mesh->triangles[i] = added->triangle;
        mesh->shells[i] = mesh->shells[added->neighbour];
        mesh->roles[i] = (triangle_role){role.facing, (int8_t)(added->winds ? role.weight : 0),
                                         .borders_crack = true};

        shell *s = &h->shells->items[mesh->shells[i]];
        vec3 corners[3];
        centred_corners(mesh, (uint32_t)i, corners);
        s->cap_area += norm(area_vector(corners)) / 2;
        if (!s->open)
            s->volume += role.facing * dot(area_vector(corners), sub(corners[0], s->anchor)) / 6;
    }
    return CAROM_OK;
}

static carom_status cap_holes(capper *c)
{
    holes *h = &c->holes;
    TRY(crm_trace_loops(h));
    const bool filled = h->mesh->info.fill == CAROM_FILL_SOLID;
    if (filled) {
        TRY(crm_stitch_rims(h));
        TRY(crm_list_shells(h->mesh, h->shells));
        TRY(crm_trace_loops(h));
    }
    bool joined = false;
    TRY(crm_find_islands(h, &joined));
    if (joined) TRY(crm_list_shells(h->mesh, h->shells));
    if (filled) {
        TRY(chain_triangles(c));
        TRY(note_stitches(c));
    }
    TRY(filled ? span_loops(c) : span_small_loops(c));
    return append_caps(c);
}

carom_status crm_cap_holes(carom_context *context, triangle_mesh *mesh, shell_list *shells)
{
    capper c = {.holes = {.context = context, .mesh = mesh, .shells = shells}};
    const carom_status status = cap_holes(&c);
    carom_free(c.holes.loops.items);
    carom_free(c.holes.corners.items);
    carom_free(c.holes.loop_of_rims.items);
    carom_free(c.holes.caps.items);
    crm_free_span_scratch(&c.scratch);
    carom_free(c.of_shells);
    carom_free(c.earlier);
    return status;
}
