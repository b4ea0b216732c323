/* The deepest point of an overlap between shapes that are not both convex.
 *
 * If a point is p deep in one shape and q deep in the other, where a distance outside counts as a
 * negative depth, then no translation shorter than p + q separates them. So every point that is
 * tried gives a proof, and the search has only to find a good one. */
#ifndef CAROM_QUERY_PENETRATION_DEEPEST_H
#define CAROM_QUERY_PENETRATION_DEEPEST_H

#include "query/pair.h"

enum { MAX_LEADS = 8 };

/* In the whole pair's frame. */
typedef struct depth_search {
    double accuracy;
    size_t samples_left;   /* The search of the surfaces is unfinished if these run out. */
    double depth;          /* Proved; 0 if no overlap is. */
    vec3 place, direction; /* Where, and which way b would move to ease it. */
    vec3 leads[MAX_LEADS]; /* Other such directions. */
    unsigned lead_count;

    bool
        sheet_meets; /* Another sheet, or a seam between solids; it may cross either at no depth. */
    bool unfinished; /* The work ran out, so `depth` may fall short of its share. */
    bool look_inside; /* There may be deeper points than any on the surfaces. */
} depth_search;

/* The search goes on until `depth` is at least this share of any point's. */
#define DEPTH_SHARE 0.92

/* How deep a point must be to matter. */
static inline double depth_of_interest(const depth_search *search)
{
    return scalar_max(search->depth / DEPTH_SHARE, search->accuracy);
}

static inline depth_search depth_search_at(vec3 place, double accuracy)
{
    return (depth_search){.accuracy = accuracy, .samples_left = SIZE_MAX, .place = place};
}

void crm_note_depth(depth_search *search, double depth, vec3 place, vec3 direction);

carom_status crm_search_surfaces(const shape_pair *pair, depth_search *search);

/* That measures depth within the members of a compound. This measures it in their union. */
carom_status crm_search_unions(const shape_pair *pair, depth_search *search);

/* Whether a search of the surfaces has proved that no point lies deeper than the accuracy. */
static inline bool merely_touch(const depth_search *search)
{
    return search->depth <= search->accuracy && !search->sheet_meets && !search->unfinished;
}

/* Searches the space that both shapes fill, with a fixed effort. */
void crm_search_interior(const shape_pair *pair, depth_search *search);

#endif
