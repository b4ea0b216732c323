/* Any two shapes in motion, as pairs of convex pieces.
 *
 * The hulls go first, since nothing meets before they do. Tubes are then halved until the hull of a
 * stretch is the stretch. Meshes and compounds advance by their distance over their speed while
 * that gets them far. Once they are close, time passes in windows: only the pieces that are near at
 * a window's start can meet within it, and each such pair is swept on its own. */
#include "query/distance/approach.h"
#include "query/distance/tube.h"
#include "query/members.h"
#include "query/time_of_impact/sweep.h"
#include "shape/compound/compound.h"
#include "shape/mesh/mesh.h"

enum {
    WINDOW_EFFORT = 16, /* Beside a step of two hulls. */
    PIECES_PER_EFFORT = 64,
    MANY_PIECES = 8192, /* Each time a window's pairs double from here, it is shortened. */
};

/* A convex shape, a triangle of a mesh, or an arc of a tube. */
typedef struct piece {
    const mover *whole;
    uint32_t triangle;
    arc part;
} piece;

static shape_kind kind_of(const mover *own)
{
    return own->shape ? own->shape->kind : KIND_CONVEX;
}

static piece piece_of(const mover *whole, uint32_t index)
{
    piece made;
    made.whole = whole;
    made.triangle = index;
    if (kind_of(whole) == KIND_TUBE) made.part = crm_arc_of(&as_tube(whole->shape)->body, index);
    return made;
}

/* How far the hull of a piece may be from the piece. */
static double looseness(const piece *own)
{
    if (kind_of(own->whole) != KIND_TUBE) return 0;
    if (!is_stretch(&own->part)) return 1e100 * (own->part.end - own->part.begin);
    return 2 * crm_arc_stray(&as_tube(own->whole->shape)->body, &own->part);
}

static void sweep_pieces(sweep *search, const piece pieces[2], double from, double until)
{
    mover sides[2];
    convex_body bodies[2];
    arc_hull outlines[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = *pieces[i].whole;
        if (kind_of(&sides[i]) == KIND_CONVEX) continue;
        if (kind_of(&sides[i]) == KIND_TUBE) {
            outlines[i] = (arc_hull){.tube = as_tube(sides[i].shape), .part = &pieces[i].part};
            bodies[i] = crm_arc_body(&outlines[i]);
        } else {
            (void)crm_piece_body(sides[i].shape, pieces[i].triangle, &bodies[i],
                                 &outlines[i].origin);
        }
        sides[i].body = &bodies[i];
        sides[i].path = course_from(&sides[i].path, outlines[i].origin);
    }
    const double time = crm_sweep_hulls(search, sides, from, scalar_min(until, search->first));
    if (time >= search->first) return;
    const double loose[2] = {looseness(&pieces[0]), looseness(&pieces[1])};
    if (loose[0] + loose[1] <= search->tolerance || --search->effort_left < 0) {
        search->first = time;
        return;
    }
    const int split = loose[1] > loose[0];
    arc halves[2];
    crm_halve_arc(&as_tube(sides[split].shape)->body, &pieces[split].part, halves);
    for (int i = 0; i < 2 && time < search->first; i++) {
        piece finer[2] = {pieces[0], pieces[1]};
        finer[split].part = halves[i];
        sweep_pieces(search, finer, time, until);
    }
}

typedef struct window {
    piece_search pieces; /* Its reach is the window's. */
    sweep *search;
    const mover *sides;
    double start, until, speed;
    double nearest; /* The gap at the start. */
    size_t visits, crowd;
} window;

/* Pieces that are out of reach at the start cannot meet before this. */
static double end_of(const window *w)
{
    const double room = w->pieces.reach - w->search->clearance - w->search->tolerance / 2;
    return room < w->speed * (w->until - w->start) ? w->start + room / w->speed : w->until;
}

static void note_visit(window *w)
{
    double *reach = &w->pieces.reach;
    const sweep *search = w->search;
    if (++w->visits == w->crowd) {
        *reach = (*reach + w->nearest) / 2;
        w->crowd *= 2;
    }
    if (search->first < INFINITY)
        *reach = scalar_min(*reach, search->clearance + search->tolerance +
                                        w->speed * (search->first - w->start));
}

static carom_status visit_pieces(piece_search *search, uint32_t a, uint32_t b)
{
    window *w = (window *)search;
    const piece pieces[2] = {piece_of(&w->sides[0], a), piece_of(&w->sides[1], b)};
    sweep_pieces(w->search, pieces, w->start, end_of(w));
    note_visit(w);
    return CAROM_OK;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a member_visitor. */
static carom_status visit_members(void *data, const member_pair *members, double *reach)
{
    (void)reach;
    window *w = data;
    mover sides[2];
    convex_body hulls[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = w->sides[i];
        if (kind_of(&sides[i]) != KIND_COMPOUND) continue;
        const compound_member *member =
            &as_compound(sides[i].shape)->members[i ? members->b.member : members->a.member];
        sides[i].shape = member->shape;
        sides[i].body = hull_body(member->shape, &hulls[i]);
        sides[i].path = course_from(&sides[i].path, member->frame.origin);
        for (int k = 0; k < 3; k++)
            sides[i].path.start.axes[k] =
                transform_direction(&w->sides[i].path.start, member->frame.axes[k]);
    }
    crm_sweep_shapes(w->search, sides, w->start, end_of(w));
    note_visit(w);
    return CAROM_OK;
}

/* About how far apart the pieces are that a window visits. */
static double grain_of(const mover sides[2])
{
    const bool by_members =
        kind_of(&sides[0]) == KIND_COMPOUND || kind_of(&sides[1]) == KIND_COMPOUND;
    double grain = INFINITY;
    for (int i = 0; i < 2; i++) {
        const carom_shape *shape = sides[i].shape;
        if (kind_of(&sides[i]) != (by_members ? KIND_COMPOUND : KIND_MESH)) continue;
        const uint32_t count =
            by_members ? as_compound(shape)->member_count : triangles_with_caps(as_mesh(shape));
        grain = scalar_min(grain, 3 * shape->radius / sqrt(count));
    }
    return grain;
}

static void sweep_in_windows(sweep *search, const mover sides[2], double from, double until)
{
    const double grain = grain_of(sides), contact = search->clearance + search->tolerance;
    pair_distance nearest = no_hint();
    for (double time = from; time < search->first;) {
        until = scalar_min(until, search->first);
        const double speed = crm_closing_speed(sides, time, until);
        stance now[2];
        for (int i = 0; i < 2; i++) crm_take_stance(&sides[i], time, &now[i]);
        const shape_pair pair = crm_pair_of_stances(search, now);
        if (!crm_find_nearest(&pair, contact + speed * (until - time), &nearest)) return;
        const double gap = nearest.gap.lower;
        if (gap <= contact || (search->effort_left -= WINDOW_EFFORT) < 0) {
            search->first = time;
            return;
        }
        window w = {.pieces = {.visit = visit_pieces, .reach = gap, .nearest_first = true},
                    .search = search,
                    .sides = sides,
                    .start = time,
                    .until = until,
                    .speed = speed,
                    .nearest = gap,
                    .crowd = MANY_PIECES};
        if (gap - contact < grain / 8) {
            w.pieces.reach = scalar_min(gap + grain / 2, contact + speed * (until - time));
            /* These visits cannot fail. */
            if (pair_has(&pair, KIND_COMPOUND))
                (void)crm_visit_members(&pair, &w.pieces.reach, visit_members, &w);
            else
                (void)crm_visit_pieces(&pair, &w.pieces);
        }
        search->effort_left -= (long)(w.visits / PIECES_PER_EFFORT);
        time = end_of(&w);
        if (time >= until) return;
    }
}

void crm_sweep_shapes(sweep *search, const mover sides[2], double from, double until)
{
    until = scalar_min(until, search->first);
    if (from > until) return;
    const unsigned kinds = 1U << kind_of(&sides[0]) | 1U << kind_of(&sides[1]);
    if (!(kinds & (1U << KIND_MESH | 1U << KIND_COMPOUND | 1U << KIND_HALFSPACE))) {
        const piece wholes[2] = {piece_of(&sides[0], CAROM_NO_INDEX),
                                 piece_of(&sides[1], CAROM_NO_INDEX)};
        sweep_pieces(search, wholes, from, until);
        return;
    }
    const double time = crm_sweep_hulls(search, sides, from, until);
    if (kinds & 1U << KIND_HALFSPACE)
        search->first = scalar_min(search->first, time);
    else if (time <= until)
        sweep_in_windows(search, sides, time, until);
}
