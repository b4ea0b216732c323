/* The local minima of the gap between the balls of a swept shape and another, or a convex one.
 *
 * Pairs of stretches are halved until both are straight to within the accuracy. The gap is convex
 * over such a pair, so it has one minimum. A pair is dropped as soon as the gap is proved to fall
 * all the way across it. A minimum that is level with its surroundings is left to the patches. */
#include "base/sort.h"
#include "query/contact/contacts.h"
#include "query/contact/manifold.h"
#include "query/distance/tube.h"

#include <stdlib.h>

/* Parts of a piece: the step of a second difference, and how near an end counts as on it. And a
 * part of the shape's size: minima this near are always one. */
static const double DIFFERENCE_STEP = 0x1p-9, AT_END = 1e-6, SAME_MINIMUM = 1e-3;

/* Parts of a piece: minima nearer than this are one, and levelness is tested this far to each side.
 */
static const double NEIGHBOURHOOD = 1.0 / 16;

/* A gap that falls by less than this for each unit of length has come to rest. */
static const double RESTING_SLOPE = 1e-4;

typedef struct minima_search {
    piece_search walk;
    shape_pair pair; /* With a swept shape first. */
    bool exchanged;
    int sides; /* How many of the two are swept. */
    double margin, straightness;
    carom_contact_list *contacts;
    size_t begin;
    uint32_t pieces[2], found; /* The current pair, and how many minima it has given. */
} minima_search;

/* Of one piece, in its own shape's frame. */
typedef struct stretch {
    bezier shape;
    double from, to;
} stretch;

static const carom_shape *shape_on(const minima_search *s, int side)
{
    return side ? s->pair.b : s->pair.a;
}

static const bezier *piece_on(const minima_search *s, int side)
{
    return &as_tube(shape_on(s, side))->body.pieces.items[s->pieces[side]].shape;
}

static double length_of(ball step)
{
    return norm(step.center) + fabs(step.radius);
}

static double span_of(const bezier *part)
{
    return length_of(ball_step(part->control[0], part->control[3], 1));
}

/* The gap from one ball of a side to all of the other shape. */
static double gap_from(const minima_search *s, int side, ball own)
{
    const vec3 centre = side ? transform_point(&s->pair.b_to_a, own.center)
                             : untransform_point(&s->pair.b_to_a, own.center);
    return crm_shape_nearest(shape_on(s, !side), centre).distance - own.radius;
}

/* Whether a place at which the gap has come to rest is a ridge or a pass. */
static bool is_summit(const minima_search *s, const double t[2])
{
    if (s->sides == 2) {
        const bezier_point b = bezier_at(piece_on(s, 1), t[1]);
        return crm_is_saddle(
            (bezier_point[]){bezier_at(piece_on(s, 0), t[0]), bezier_point_in(&s->pair.b_to_a, b)},
            RESTING_SLOPE);
    }
    if (t[0] == 0 || t[0] == 1) return false;
    double gaps[3];
    for (int i = 0; i < 3; i++)
        gaps[i] = gap_from(
            s, 0,
            bezier_at(piece_on(s, 0), scalar_clamp(t[0] + (i - 1) * DIFFERENCE_STEP, 0, 1)).value);
    return gaps[0] + gaps[2] < 2 * gaps[1] - 4 * s->pair.error;
}

/* Whether the gap has come to rest at a place, and is level on neither side of it. */
static bool is_hollow(const minima_search *s, int side, double t, vec3 outward)
{
    const curve *chain = &as_tube(shape_on(s, side))->body;
    const bezier_point here = bezier_at(piece_on(s, side), t);
    const double gap = gap_from(s, side, here.value);
    for (int way = -1; way <= 1; way += 2) {
        uint32_t piece = s->pieces[side];
        double beside = scalar_clamp(t + way * NEIGHBOURHOOD, 0, 1);
        if (fabs(beside - t) < NEIGHBOURHOOD / 4) {
            piece += (uint32_t)way;
            if (piece >= chain->pieces.count) continue;
            beside = way > 0 ? NEIGHBOURHOOD : 1 - NEIGHBOURHOOD;
        }
        const ball next = bezier_at(&chain->pieces.items[piece].shape, beside).value;
        if (fabs(gap_from(s, side, next) - gap) <= s->straightness / 16) return false;
    }
    for (int way = -1; way <= 1; way += 2) {
        const bool at_end = way > 0 ? t > 1 - AT_END : t < AT_END;
        const double fall = way * (dot(here.slope.center, outward) + here.slope.radius);
        if (at_end ? crm_curve_rises_beyond(chain, s->pieces[side], way, outward, RESTING_SLOPE)
                   : fall > RESTING_SLOPE * length_of(here.slope))
            return false;
    }
    return true;
}

static carom_status keep(minima_search *s, convex_distance gap)
{
    double near = span_of(piece_on(s, 0));
    if (s->sides == 2) near = scalar_min(near, span_of(piece_on(s, 1)));
    near = scalar_max(NEIGHBOURHOOD * near, SAME_MINIMUM * shape_size(s->pair.a));
    if (s->exchanged) gap = seen_from_other_side(&s->pair, &gap);
    for (size_t i = s->begin; i < s->contacts->count; i++) {
        const carom_contact *known = &s->contacts->items[i];
        if (norm(sub(known->point_a, gap.point_a)) <= near && dot(known->normal, gap.normal) > 0.99)
            return CAROM_OK;
    }
    return LIST_PUSH(
        s->contacts,
        (carom_contact){.point_a = gap.point_a,
                        .normal = gap.normal,
                        .distance = gap.distance,
                        .id = mixed_in(pair_key(s->pieces[0], s->pieces[1]), s->found++),
                        .patch = 1});
}

/* Searches two straight stretches as if each were a whole shape. */
static carom_status settle(minima_search *s, const stretch parts[2])
{
    tube_shape alone[2];
    curve_piece only[2];
    shape_pair pair = s->pair;
    for (int k = 0; k < s->sides; k++) {
        only[k] = (curve_piece){parts[k].shape, parts[k].from, parts[k].to};
        alone[k] = (tube_shape){
            .shape = {.ops = &crm_swept_ops, .type = CAROM_SWEPT, .radius = shape_on(s, k)->radius},
            .body.pieces = {&only[k], 1, 1}};
        *(k ? &pair.b : &pair.a) = &alone[k].shape;
    }
    double t[2] = {0, 0};
    const distance_goal goal = goal_within(s->margin);
    const convex_distance gap = (s->sides == 2 ? crm_swept_distance : crm_swept_convex_distance)(
        &pair, (uint32_t[]){0, 0}, &goal, t);
    if (gap.distance > s->margin || is_summit(s, t) || !is_hollow(s, 0, t[0], gap.normal) ||
        (s->sides == 2 && !is_hollow(s, 1, t[1], negated(projected(gap.normal, pair.b_to_a.axes)))))
        return CAROM_OK;
    return keep(s, gap);
}

/* Where the gap falls along all of a stretch, only its far end can be a minimum, and only if the
 * piece ends there. `outward` may be off by `tilt`. Returns whether anything is left. */
static bool narrow(stretch *part, vec3 outward, double tilt)
{
    const ball *c = part->shape.control;
    int falls = 0;
    for (int i = 0; i < 3; i++) {
        const ball step = ball_step(c[i], c[i + 1], 1);
        const double fall = dot(step.center, outward) + step.radius;
        const double doubt = (tilt + 2 * RESTING_SLOPE) * length_of(step);
        falls += (fall > doubt) - (fall < -doubt);
    }
    if (abs(falls) < 3) return true;
    if (falls > 0 ? part->to < 1 : part->from > 0) return false;
    const ball end = c[falls > 0 ? 3 : 0];
    *part = (stretch){{{end, end, end, end}}, falls > 0, falls > 0};
    return true;
}

static carom_status explore(minima_search *s, stretch a, stretch b)
{
    stretch parts[2] = {a, b};
    vec3 centres[2] = {bezier_at(&a.shape, 0.5).value.center,
                       bezier_at(&b.shape, 0.5).value.center};
    const transform *frame = &s->pair.b_to_a;
    const vec3 seen = untransform_point(frame, centres[0]), offset = sub(seen, centres[1]);
    const nearest_point from_b =
        s->sides == 1 ? crm_shape_nearest(s->pair.b, seen)
                      : (nearest_point){.distance = norm(offset),
                                        .gradient = unit_or(offset, vec3_of(0, 0, 1))};
    const vec3 outward[2] = {negated(transform_direction(frame, from_b.gradient)), from_b.gradient};

    double spread = 0, bound = from_b.distance;
    for (int k = 0; k < s->sides; k++) {
        spread += bezier_spread(&parts[k].shape, centres[k]);
        bound -= bezier_reach(&parts[k].shape, outward[k], 1) - dot(centres[k], outward[k]);
    }
    if (bound > s->margin + s->straightness) return CAROM_OK;

    /* The offset from a convex set changes no faster than the place. */
    const double sine = spread < from_b.distance ? spread / from_b.distance : 1;
    int worst = -1;
    double most = s->straightness;
    for (int k = 0; k < s->sides; k++) {
        if (!narrow(&parts[k], outward[k], sine * (1 + sine))) return CAROM_OK;
        const double uneven = bezier_unevenness(&parts[k].shape);
        if (uneven > most) worst = k;
        most = scalar_max(most, uneven);
    }
    if (worst < 0) return settle(s, parts);

    const stretch whole = parts[worst];
    const double cuts[3] = {whole.from, (whole.from + whole.to) / 2, whole.to};
    bezier halves[2];
    bezier_split(&whole.shape, 0.5, halves);
    for (int i = 0; i < 2; i++) {
        parts[worst] = (stretch){halves[i], cuts[i], cuts[i + 1]};
        TRY(explore(s, parts[0], parts[1]));
    }
    return CAROM_OK;
}

static carom_status search_pieces(piece_search *walk, uint32_t piece_a, uint32_t piece_b)
{
    minima_search *s = (minima_search *)walk;
    s->pieces[0] = piece_a;
    s->pieces[1] = piece_b;
    s->found = 0;
    return explore(s, (stretch){*piece_on(s, 0), 0, 1},
                   (stretch){*piece_on(s, s->sides - 1), 0, 1});
}

carom_status crm_add_swept_minima(const shape_pair *pair, double margin,
                                  carom_contact_list *contacts, size_t begin)
{
    const bool exchanged = pair->a->type != CAROM_SWEPT;
    minima_search s = {.walk = {.reach = margin, .visit = search_pieces},
                       .pair = exchanged ? pair_exchanged(pair) : *pair,
                       .exchanged = exchanged,
                       .sides = pair_has(pair, KIND_CONVEX) ? 1 : 2,
                       .margin = margin,
                       .straightness = pair_accuracy(pair) / 4 + pair->error,
                       .contacts = contacts,
                       .begin = begin};
    return crm_visit_pieces(&s.pair, &s.walk);
}
