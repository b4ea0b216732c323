/* Chooses up to four contacts of a patch. Ties are broken by a direction that is fixed in a's frame
 * and is special to no shape, so that the choice stays the same while the poses change a little. */
#include "query/manifold.h"

static const vec3 TIE_BREAKER = {0.8191725133961644, 0.4710436067037892, 0.3272004779019702};

/* Of two points that are as far out, the deeper one wins by this much for each unit of depth. */
static const double DEPTH_WEIGHT = 0.1;

static void swap(carom_contact *a, carom_contact *b)
{
    const carom_contact kept = *a;
    *a = *b;
    *b = kept;
}

static void put_deepest_first(const manifold *patch, carom_contact *contacts, size_t count)
{
    double least = INFINITY, farthest = -INFINITY;
    for (size_t i = 0; i < count; i++) least = scalar_min(least, contacts[i].distance);
    size_t best = 0;
    for (size_t i = 0; i < count; i++) {
        const double reach = dot(contacts[i].point_a, TIE_BREAKER);
        if (contacts[i].distance > least + patch->tolerance || reach <= farthest) continue;
        farthest = reach;
        best = i;
    }
    swap(&contacts[0], &contacts[best]);
}

/* How far a point is from the one, the line of two, or the triangle of three that are chosen. */
static double how_far_out(const carom_contact *chosen, size_t count, vec3 normal, vec3 point)
{
    const vec3 first = chosen[0].point_a;
    if (count == 1) return norm(cross(sub(point, first), normal));
    const vec3 across = unit_or(cross(sub(chosen[1].point_a, first), normal), vec3_splat(0));
    if (count == 2) return fabs(dot(sub(point, first), across));
    const vec3 up = dot(sub(chosen[2].point_a, first), across) < 0 ? normal : negated(normal);
    double farthest = -INFINITY;
    for (size_t i = 0; i < 3; i++) {
        const vec3 edge = sub(chosen[(i + 1) % 3].point_a, chosen[i].point_a);
        farthest = scalar_max(
            farthest, dot(sub(point, chosen[i].point_a), unit_or(cross(edge, up), vec3_splat(0))));
    }
    return farthest;
}

void crm_manifold_reduce(manifold *patch)
{
    const size_t count = patch->contacts->count - patch->begin;
    if (count == 0) return;
    carom_contact *contacts = patch->contacts->items + patch->begin;
    put_deepest_first(patch, contacts, count);
    size_t kept = 1;
    for (double span = 0; kept < 4 && kept < count; kept++) {
        size_t best = 0;
        double best_score = -INFINITY;
        for (size_t i = kept; i < count; i++) {
            const double out = how_far_out(contacts, kept, patch->normal, contacts[i].point_a);
            const double score = out - DEPTH_WEIGHT * contacts[i].distance +
                                 1e-3 * dot(contacts[i].point_a, TIE_BREAKER);
            if (out <= 4 * patch->tolerance + 1e-4 * span || score <= best_score) continue;
            best_score = score;
            best = i;
        }
        if (best == 0) break;
        swap(&contacts[kept], &contacts[best]);
        span = norm(sub(contacts[1].point_a, contacts[0].point_a));
    }
    patch->contacts->count = patch->begin + kept;
}
