#include "shape/curve/curve.h"

/* A piece is cut until it strays by this part of its length, or turns by about 9 degrees. It then
 * has one place that is nearest to another such piece, short of a dip that shallow. */
static const double STRAIGHTNESS = 0.02;
/* The same, for the first cut of a piece of balls. */
static const double FIRST_STRAIGHTNESS = 0x1p-30;
enum { MOST_CUTS = 7 };

/* How far a control point is from the chord of two ends. Any point of a piece is a mean of its
 * control points, and so is no farther. */
static double stray_of(const curve *chain, const ball ends[2], ball point)
{
    const ball chord = ball_step(ends[0], ends[1], 1), offset = ball_step(ends[0], point, 1);
    const double weight = chain->discs && chord.center.z > 0 ? 0 : 1;
    const double t = (dot(offset.center, chord.center) + weight * offset.radius * chord.radius) /
                     (squared(chord.center) + weight * chord.radius * chord.radius + TINY_DIVISOR);
    const ball miss = ball_step(ball_between(ends[0], ends[1], scalar_clamp(t, 0, 1)), point, 1);
    return norm(miss.center) + fabs(miss.radius);
}

static double bezier_stray(const curve *chain, const bezier *piece)
{
    const ball *c = piece->control, ends[2] = {c[0], c[3]};
    return scalar_max(stray_of(chain, ends, c[1]), stray_of(chain, ends, c[2]));
}

static carom_status add_cut(curve *chain, curve_piece piece, int cuts_left)
{
    const ball chord = ball_step(piece.shape.control[0], piece.shape.control[3], 1);
    /* A bow of balls, however slight, may rest on both its ends. */
    const double share =
        cuts_left == MOST_CUTS && !chain->discs ? FIRST_STRAIGHTNESS : STRAIGHTNESS;
    if (cuts_left == 0 ||
        bezier_stray(chain, &piece.shape) <= share * (norm(chord.center) + fabs(chord.radius)))
        return LIST_PUSH(&chain->pieces, piece);
    bezier halves[2];
    bezier_split(&piece.shape, 0.5, halves);
    const double middle = (piece.from + piece.to) / 2;
    TRY(add_cut(chain, (curve_piece){halves[0], piece.from, middle}, cuts_left - 1));
    return add_cut(chain, (curve_piece){halves[1], middle, piece.to}, cuts_left - 1);
}

carom_status crm_curve_add(curve *chain, const bezier *piece, double from, double to)
{
    return add_cut(chain, (curve_piece){*piece, from, to}, MOST_CUTS);
}

static void fit_node(curve *chain, uint32_t index, uint32_t begin, uint32_t end)
{
    const curve_piece *pieces = chain->pieces.items;
    curve_node *node = &chain->nodes[index];
    *node = (curve_node){{pieces[begin].shape.control[0], pieces[end - 1].shape.control[3]}, 0};
    for (uint32_t i = begin; i < end; i++)
        for (int k = 1; k < 4; k++)
            node->stray =
                scalar_max(node->stray, stray_of(chain, node->ends, pieces[i].shape.control[k]));
    if (end - begin == 1) return;
    const uint32_t middle = (begin + end) / 2;
    fit_node(chain, index + 1, begin, middle);
    fit_node(chain, index + 2 * (middle - begin), middle, end);
}

void crm_curve_free(curve *chain)
{
    carom_free(chain->pieces.items);
    carom_free(chain->nodes);
}

size_t crm_curve_memory(const curve *chain)
{
    return crm_block_bytes(chain->pieces.items) + crm_block_bytes(chain->nodes);
}

static arc arc_of_node(const curve *chain, uint32_t index, uint32_t begin, uint32_t end)
{
    if (end - begin == 1) return (arc){chain->pieces.items[begin].shape, index, begin, end, 0, 1};
    const curve_node *node = &chain->nodes[index];
    const ball first = {node->ends[0].center, node->ends[0].radius + node->stray};
    const ball last = {node->ends[1].center, node->ends[1].radius + node->stray};
    return (arc){{{first, first, last, last}}, index, begin, end, 0, 1};
}

arc crm_arc_of(const curve *chain, uint32_t piece)
{
    return piece == CAROM_NO_INDEX ? arc_of_node(chain, 0, 0, (uint32_t)chain->pieces.count)
                                   : arc_of_node(chain, CAROM_NO_INDEX, piece, piece + 1);
}

void crm_halve_arc(const curve *chain, const arc *whole, arc halves[2])
{
    if (!is_stretch(whole)) {
        const uint32_t begin = whole->begin, middle = (begin + whole->end) / 2;
        halves[0] = arc_of_node(chain, whole->node + 1, begin, middle);
        halves[1] = arc_of_node(chain, whole->node + 2 * (middle - begin), middle, whole->end);
        return;
    }
    bezier parts[2];
    bezier_split(&whole->hull, 0.5, parts);
    const double middle = (whole->from + whole->to) / 2;
    halves[0] = (arc){parts[0], whole->node, whole->begin, whole->end, whole->from, middle};
    halves[1] = (arc){parts[1], whole->node, whole->begin, whole->end, middle, whole->to};
}

double crm_arc_stray(const curve *chain, const arc *part)
{
    return is_stretch(part) ? bezier_stray(chain, &part->hull) : chain->nodes[part->node].stray;
}

ball crm_ball_around_arc(const arc *part)
{
    const ball *c = part->hull.control;
    ball around = {ball_between(c[0], c[3], 0.5).center, 0};
    for (int i = 0; i < 4; i++)
        around.radius =
            scalar_max(around.radius, norm(sub(c[i].center, around.center)) + c[i].radius);
    return around;
}

typedef struct summit {
    vec3 direction;
    double spread, height;
    const bezier *piece;
    double t;
    uint32_t first, last; /* The pieces that may hold it. */
} summit;

static void offer_height(summit *top, const bezier *piece, double t, double height)
{
    if (height <= top->height) return;
    top->height = height;
    top->piece = piece;
    top->t = t;
}

/* The height along a piece is a cubic, which has at most one peak between its ends. */
static void climb_piece(summit *top, const bezier *piece)
{
    double h[4];
    for (int i = 0; i < 4; i++)
        h[i] =
            dot(piece->control[i].center, top->direction) + piece->control[i].radius * top->spread;
    offer_height(top, piece, 0, h[0]);
    offer_height(top, piece, 1, h[3]);
    if (scalar_max(h[1], h[2]) <= top->height) return;
    const double c = h[1] - h[0], b = h[2] - h[1] - c, a = h[3] - h[2] - c - 2 * b;
    const double root = sqrt(b * b - a * c), t = b <= 0 ? c / (root - b) : -(b + root) / a;
    if (t > 0 && t < 1) offer_height(top, piece, t, h[0] + t * (3 * c + t * (3 * b + t * a)));
}

static double node_height(const summit *top, const curve_node *node)
{
    const ball *e = node->ends;
    return node->stray * top->spread +
           scalar_max(dot(e[0].center, top->direction) + e[0].radius * top->spread,
                      dot(e[1].center, top->direction) + e[1].radius * top->spread);
}

static void climb_node(summit *top, const curve *chain, uint32_t node, uint32_t begin, uint32_t end)
{
    if (end - begin == 1) {
        climb_piece(top, &chain->pieces.items[begin].shape);
        return;
    }
    const uint32_t cuts[3] = {begin, (begin + end) / 2, end};
    const uint32_t halves[2] = {node + 1, node + 2 * (cuts[1] - begin)};
    const double heights[2] = {node_height(top, &chain->nodes[halves[0]]),
                               node_height(top, &chain->nodes[halves[1]])};
    for (int turn = 0, side = heights[1] > heights[0]; turn < 2; turn++, side = !side)
        if (heights[side] > top->height && cuts[side] <= top->last && cuts[side + 1] > top->first)
            climb_node(top, chain, halves[side], cuts[side], cuts[side + 1]);
}

static summit summit_along(vec3 direction, double spread, const arc *part)
{
    return (summit){direction, spread, -INFINITY, &part->hull, 0, part->begin, part->end - 1};
}

/* A tilt is from -1 to 1: the upward part of a direction, over that part plus the level one. */
static void narrow_by_tilt(summit *top, const curve *chain)
{
    const double tilt = top->direction.z / (fabs(top->direction.z) + top->spread);
    const unsigned step = (unsigned)scalar_min((tilt + 1) * TILTS / 2, TILTS - 1);
    if (chain->leaders[step] < top->first || chain->leaders[step + 1] > top->last) return;
    top->first = chain->leaders[step];
    top->last = chain->leaders[step + 1];
}

vec3 crm_arc_support(const curve *chain, const arc *part, vec3 direction)
{
    enum { FEW_PIECES = 3 };
    summit top = summit_along(direction, spread_along(chain, direction), part);
    if (chain->discs && !is_stretch(part)) narrow_by_tilt(&top, chain);
    if (is_stretch(part))
        climb_piece(&top, &part->hull);
    else if (top.last - top.first >= FEW_PIECES)
        climb_node(&top, chain, part->node, part->begin, part->end);
    else
        for (uint32_t i = top.first; i <= top.last; i++)
            climb_piece(&top, &chain->pieces.items[i].shape);
    return edge_along(chain, bezier_at(top.piece, top.t).value, direction);
}

double crm_arc_reach(const arc *part, vec3 direction)
{
    summit top = summit_along(direction, 1, part);
    climb_piece(&top, &part->hull);
    return top.height;
}

bool crm_curve_rises_beyond(const curve *chain, uint32_t piece, int way, vec3 direction,
                            double slope)
{
    const ball end = chain->pieces.items[piece].shape.control[way > 0 ? 3 : 0];
    for (uint32_t next = piece + (uint32_t)way; next < chain->pieces.count; next += (uint32_t)way) {
        for (int i = 1; i < 4; i++) {
            const ball step =
                ball_step(end, chain->pieces.items[next].shape.control[way > 0 ? i : 3 - i], 1);
            const double length = norm(step.center) + fabs(step.radius);
            if (length > AMPLE_ERROR * (norm(end.center) + end.radius))
                return dot(step.center, direction) + step.radius > slope * length;
        }
    }
    return false;
}

static void find_leaders(curve *chain)
{
    const arc whole = crm_arc_of(chain, CAROM_NO_INDEX);
    chain->leaders[0] = 0;
    chain->leaders[TILTS] = whole.end - 1;
    for (int step = 1; step < TILTS; step++) {
        const double tilt = 2.0 * step / TILTS - 1;
        summit top = summit_along(vec3_of(0, 0, tilt), 1 - fabs(tilt), &whole);
        top.first = chain->leaders[step - 1];
        climb_node(&top, chain, 0, 0, whole.end);
        chain->leaders[step] = (uint32_t)((const curve_piece *)top.piece - chain->pieces.items);
    }
}

carom_status crm_curve_finish(curve *chain, vec3 shift)
{
    const size_t count = chain->pieces.count;
    for (size_t i = 0; i < 4 * count; i++) {
        vec3 *centre = &chain->pieces.items[i / 4].shape.control[i % 4].center;
        *centre = add(*centre, shift);
    }
    if (!chain->nodes) TRY(ALLOCATE(chain->nodes, 2 * count - 1));
    fit_node(chain, 0, 0, (uint32_t)count);
    if (chain->discs) find_leaders(chain);
    return CAROM_OK;
}
