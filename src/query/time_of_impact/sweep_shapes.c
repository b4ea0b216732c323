/* Any two shapes in motion, as pairs of convex pieces.
 *
 * A convex shape that turns little is cast at a mesh's triangles. For any other pair
 * the hulls go first, since nothing meets before they do. Tubes are then halved until the hull of a
 * stretch is the stretch. Meshes and compounds advance by their distance over their speed while
 * that gets them far. Once they are close, time passes in windows: only the pieces that are near at
 * a window's start can meet within it, and each such pair is swept on its own. Shapes that stay
 * close and hardly turn get ever longer windows, with only the pieces that are near on the way. */
#include "base/interrupt.h"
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
    SHORT_WINDOWS = 2,  /* After these, the shapes are taken to be sliding. */
    MOST_CASTS = 16, /* Into which the way past a mesh is cut, so that each is all but straight. */
};

/* A convex shape, a triangle of a mesh, or an arc of a tube. */
typedef struct piece {
    const mover *whole;
    uint32_t triangle;
    arc part;
    bool thick; /* For a negative clearance. */
} piece;

static shape_kind kind_of(const mover *own)
{
    return own->shape ? own->shape->kind : KIND_CONVEX;
}

static piece piece_of(const mover *whole, uint32_t index, bool thick)
{
    piece made;
    made.whole = whole;
    made.triangle = index;
    made.thick = thick;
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

static bool is_thick(const sweep *search, const mover *own)
{
    return search->clearance < 0 && crm_is_thick(own->shape, -search->clearance);
}

/* Two pieces as movers of their own. It refers to itself. */
typedef struct piece_movers {
    mover sides[2];
    convex_body bodies[2];
    arc_hull outlines[2];
} piece_movers;

static void place_pieces(const piece pieces[2], piece_movers *made)
{
    for (int i = 0; i < 2; i++) {
        mover *own = &made->sides[i];
        arc_hull *outline = &made->outlines[i];
        *own = *pieces[i].whole;
        if (kind_of(own) == KIND_CONVEX) continue;
        if (kind_of(own) == KIND_TUBE) {
            *outline = (arc_hull){.tube = as_tube(own->shape), .part = &pieces[i].part};
            made->bodies[i] = crm_arc_body(outline);
        } else {
            (void)crm_piece_body(own->shape, pieces[i].triangle, &made->bodies[i],
                                 &outline->origin);
        }
        own->body = &made->bodies[i];
        own->path = course_from(&own->path, outline->origin);
    }
}

/* Makes sure that an overlap of two thin pieces shows. b goes first, as the likelier to be small.
 */
static void thicken(const sweep *search, const piece pieces[2], piece_movers *made)
{
    for (int i = 1; i >= 0; i--) {
        vec3 origin;
        if (!crm_shrunk_triangle(search, pieces[i].whole->shape, pieces[i].triangle,
                                 &made->bodies[i], &origin))
            continue;
        made->sides[i].path = course_from(&pieces[i].whole->path, origin);
        return;
    }
    made->bodies[1] = *made->sides[1].body;
    made->bodies[1].rounding -= search->clearance;
    made->sides[1].body = &made->bodies[1];
}

/* A corner that was shrunk has gone farther in than the pieces that were swept. */
static void measure_overlap(const sweep *search, const piece pieces[2], const mover swept[2],
                            double time, convex_distance *gap)
{
    piece_movers given;
    place_pieces(pieces, &given);
    if (gap->distance == INFINITY) *gap = crm_gap_at(search, swept, time);
    gap->distance = scalar_max(crm_gap_across(given.sides, time, gap->normal),
                               MOST_SHRINKING * search->clearance);
}

static void note_meeting(sweep *search, const piece pieces[2], double time,
                         const convex_distance *gap)
{
    search->first = time;
    search->met = (pair_distance){*gap, search->members[0], search->members[1]};
    for (int i = 0; i < 2; i++) {
        if (kind_of(pieces[i].whole) != KIND_MESH) continue;
        const triangle_mesh *mesh = as_mesh(pieces[i].whole->shape);
        const uint32_t triangle = pieces[i].triangle;
        site *own = i ? &search->met.b : &search->met.a;
        own->triangle =
            mesh->sources ? mesh->sources[triangle].triangle : given_triangle(mesh, triangle);
        if (mesh->sources) own->part = mesh->sources[triangle].part;
    }
}

static void sweep_pieces(sweep *search, const piece pieces[2], double from, double until)
{
    piece_movers movers;
    const mover *sides = movers.sides;
    place_pieces(pieces, &movers);
    const bool thin = search->clearance < 0 && !pieces[0].thick && !pieces[1].thick;
    if (thin) thicken(search, pieces, &movers);
    convex_distance gap;
    const double time = crm_cast_hulls(search, sides, from, scalar_min(until, search->first), &gap);
    if (time >= search->first) return;
    const double loose[2] = {looseness(&pieces[0]), looseness(&pieces[1])};
    if (loose[0] + loose[1] <= search->tolerance || --search->effort_left < 0) {
        if (thin || (search->clearance < 0 && gap.distance == INFINITY))
            measure_overlap(search, pieces, sides, time, &gap);
        note_meeting(search, pieces, time, &gap);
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
    bool thick[2];
} window;

/* Pieces that are farther apart than this do not meet. */
static double contact_gap(const sweep *search)
{
    return search->clearance < 0 ? -MOST_SHRINKING * search->clearance : search->clearance;
}

/* Pieces that are out of reach at the start cannot meet before this. */
static double end_of(const window *w)
{
    const double room =
        scalar_max(w->pieces.reach - contact_gap(w->search) - w->search->tolerance / 2, 0);
    return room < w->speed * (w->until - w->start) ? w->start + room / w->speed : w->until;
}

/* Ends the search at a time, with no pieces to show for it. */
static void stop_at(sweep *search, double time)
{
    search->first = time;
    search->met.gap.distance = INFINITY;
}

/* A window that uses up the effort ends the search at its start. */
static void count_visit(window *w)
{
    sweep *search = w->search;
    if (++w->visits % PIECES_PER_EFFORT != 0) return;
    search->effort_left = crm_is_interrupted() ? -1 : search->effort_left - 1;
    if (search->effort_left >= 0) return;
    stop_at(search, w->start);
    w->pieces.reach = -1;
}

static void note_visit(window *w)
{
    double *reach = &w->pieces.reach;
    const sweep *search = w->search;
    count_visit(w);
    if (w->visits == w->crowd && *reach >= 0) {
        *reach = (*reach + w->nearest) / 2;
        w->crowd *= 2;
    }
    if (search->first < INFINITY)
        *reach = scalar_min(*reach, contact_gap(search) + search->tolerance +
                                        w->speed * (search->first - w->start));
}

static carom_status visit_pieces(piece_search *search, uint32_t a, uint32_t b)
{
    window *w = (window *)search;
    const piece pieces[2] = {piece_of(&w->sides[0], a, w->thick[0]),
                             piece_of(&w->sides[1], b, w->thick[1])};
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
        const compound_member member =
            member_of(as_compound(sides[i].shape), i ? members->b.member : members->a.member);
        sides[i].shape = member.shape;
        sides[i].body = hull_body(member.shape, &hulls[i]);
        sides[i].path = course_from(&sides[i].path, member.frame.origin);
        for (int k = 0; k < 3; k++)
            sides[i].path.start.axes[k] =
                transform_direction(&w->sides[i].path.start, member.frame.axes[k]);
    }
    w->search->members[0] = members->a;
    w->search->members[1] = members->b;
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

static carom_status visit_passing(piece_search *search, uint32_t a, uint32_t b)
{
    window *w = (window *)search;
    const piece pieces[2] = {piece_of(&w->sides[0], a, w->thick[0]),
                             piece_of(&w->sides[1], b, w->thick[1])};
    sweep_pieces(w->search, pieces, w->start, w->until);
    count_visit(w);
    return CAROM_OK;
}

/* Takes a window of about `*span` if the shapes slide all but straight through it. */
static bool pass_straight(window *w, const shape_pair *pair, double grain, double *span)
{
    const course *a = &w->sides[0].path, *b = &w->sides[1].path;
    const double swing = crm_swing_of(&w->sides[0]) + crm_swing_of(&w->sides[1]);
    if (pair_has(pair, KIND_COMPOUND) || pair_has(pair, KIND_TUBE) || 8 * swing >= w->speed)
        return false;
    const double bend = norm(sub(b->acceleration, a->acceleration)) / 8;
    *span = scalar_min(
        scalar_min(*span, w->until - w->start),
        scalar_min(grain / (4 * swing + TINY_DIVISOR), sqrt(grain / (4 * bend + TINY_DIVISOR))));
    if (w->start + *span < w->until) w->until = w->start + *span;
    const vec3 travel = sub(sub(pivot_at(b, w->until), pivot_at(b, w->start)),
                            sub(pivot_at(a, w->until), pivot_at(a, w->start)));
    w->pieces = (piece_search){.visit = visit_passing,
                               .reach = contact_gap(w->search) + w->search->tolerance +
                                        (swing + bend * *span) * *span};
    crm_visit_passing_pieces(pair, projected(travel, pair->a_to_world.axes), &w->pieces);
    *span *= 4;
    return true;
}

/* These visits cannot fail. */
static void pass_near(window *w, const shape_pair *pair, double reach)
{
    w->pieces.reach = reach;
    if (pair_has(pair, KIND_COMPOUND))
        (void)crm_visit_members(pair, &w->pieces.reach, visit_members, w);
    else
        (void)crm_visit_pieces(pair, &w->pieces);
}

/* Charges for a window, unless the shapes have met. */
static bool is_over(sweep *search, bool in_contact)
{
    return (search->clearance >= 0 && in_contact) || (search->effort_left -= WINDOW_EFFORT) < 0;
}

static void sweep_in_windows(sweep *search, const mover sides[2], double from, double until)
{
    const double grain = grain_of(sides), contact = contact_gap(search) + search->tolerance;
    const bool thick[2] = {is_thick(search, &sides[0]), is_thick(search, &sides[1])};
    pair_distance nearest = no_hint();
    double span = 0;
    int close_windows = 0;
    const int short_windows = search->clearance < 0 ? 0 : SHORT_WINDOWS;
    for (double time = from; time < search->first;) {
        until = scalar_min(until, search->first);
        if (crm_is_interrupted()) search->effort_left = -1;
        const double speed = crm_closing_speed(sides, time, until);
        stance now[2];
        for (int i = 0; i < 2; i++) crm_take_stance(&sides[i], time, &now[i]);
        const shape_pair pair = crm_pair_of_stances(search, now);
        if (!crm_find_nearest(&pair, contact + speed * (until - time), &nearest)) return;
        const double gap =
            search->clearance < 0 ? scalar_max(nearest.gap.lower, contact) : nearest.gap.lower;
        if (is_over(search, gap <= contact)) {
            stop_at(search, time);
            return;
        }
        window w = {.pieces = {.visit = visit_pieces, .reach = gap, .nearest_first = true},
                    .search = search,
                    .sides = sides,
                    .start = time,
                    .until = until,
                    .speed = speed,
                    .nearest = gap,
                    .crowd = MANY_PIECES,
                    .thick = {thick[0], thick[1]}};
        const bool close = gap - contact <= grain / 8;
        close_windows = close ? close_windows + 1 : 0;
        if (close_windows <= short_windows + 1) span = 2 * grain / (speed + TINY_DIVISOR);
        const bool passed = close_windows > short_windows && pass_straight(&w, &pair, grain, &span);
        if (close && !passed)
            pass_near(&w, &pair, scalar_min(gap + grain / 2, contact + speed * (until - time)));
        time = passed ? w.until : end_of(&w);
        if (time >= until) return;
    }
}

static void visit_triangle(void *data, uint32_t triangle, double time, const convex_distance *gap)
{
    window *w = data;
    sweep *search = w->search;
    const piece pieces[2] = {piece_of(&w->sides[0], triangle, w->thick[0]),
                             piece_of(&w->sides[1], triangle, w->thick[1])};
    if (gap->distance == INFINITY)
        sweep_pieces(search, pieces, time, w->until);
    else if (time < search->first)
        note_meeting(search, pieces, time, gap);
    count_visit(w);
}

/* Returns false unless the sides are a mesh and a convex shape, whose way is all but straight. A
 * cast must allow for the stray, and visits few triangles only while that is under their size. */
static bool cast_at_mesh(sweep *search, const mover sides[2], double from, double until)
{
    const int mesh_side = kind_of(&sides[1]) == KIND_MESH;
    const double stray = crm_stray_of(sides, until - from), grain = grain_of(sides);
    if (!crm_can_cast_at_mesh(search, sides, mesh_side, contact_gap(search) + stray) ||
        stray > MOST_CASTS * grain)
        return false;
    window w = {.search = search, .sides = sides, .until = from};
    w.thick[!mesh_side] = is_thick(search, &sides[!mesh_side]);
    const double reach = w.thick[!mesh_side] ? search->clearance : contact_gap(search);
    for (int left = 1 + (int)(stray / grain); left > 0 && w.until < search->first; left--) {
        w.start = w.until;
        w.until = left == 1 ? until : w.start + (until - w.start) / left;
        crm_cast_at_triangles(search, sides, mesh_side, reach, w.start, w.until, visit_triangle,
                              &w);
    }
    return true;
}

/* The hulls of thin shapes may pass through each other without any depth. */
static double first_touch_of_hulls(sweep *search, const mover sides[2], double from, double until)
{
    const double clearance = search->clearance;
    search->clearance = scalar_max(clearance, 0);
    const double time = crm_sweep_hulls(search, sides, from, until);
    search->clearance = clearance;
    return time;
}

void crm_sweep_shapes(sweep *search, const mover sides[2], double from, double until)
{
    until = scalar_min(until, search->first);
    if (from > until) return;
    const unsigned kinds = 1U << kind_of(&sides[0]) | 1U << kind_of(&sides[1]);
    if (kinds & 1U << KIND_HALFSPACE) {
        search->first = scalar_min(search->first, crm_sweep_hulls(search, sides, from, until));
    } else if (kinds & (1U << KIND_MESH | 1U << KIND_COMPOUND)) {
        if (cast_at_mesh(search, sides, from, until)) return;
        const double time = first_touch_of_hulls(search, sides, from, until);
        if (time <= until) sweep_in_windows(search, sides, time, until);
    } else {
        const piece wholes[2] = {piece_of(&sides[0], CAROM_NO_INDEX, is_thick(search, &sides[0])),
                                 piece_of(&sides[1], CAROM_NO_INDEX, is_thick(search, &sides[1]))};
        sweep_pieces(search, wholes, from, until);
    }
}
