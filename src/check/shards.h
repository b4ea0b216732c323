/* The surface of the space that two shapes share. Each skin's triangles are cut wherever the other
 * skin meets them, into convex *shards* that lie wholly inside it, outside it or on it. */
#ifndef CAROM_CHECK_SHARDS_H
#define CAROM_CHECK_SHARDS_H

#include "check/skin.h"

/* A shard may still lie on the other skin up to this many times the flush gap from it. */
#define NEARLY_FLUSH 4.0

/* In the pair's frame. */
typedef struct shard {
    size_t first; /* Of its corners. */
    uint32_t count;
    uint8_t side;
    bool deep;    /* It is inside the other skin. Otherwise it lies on that, and faces it. */
    vec3 point;   /* Within it, */
    double depth; /* and how deep that is. */
    vec3 normal;  /* A unit vector; out of its own solid, if it has one. */
} shard;

typedef struct shared_surface {
    skin skins[2];
    double flush; /* Surfaces that are this near each other coincide. */
    double error;
    LIST(shard) shards;
    LIST(vec3) corners;
    /* For each skin: some of it is inside the other, some that bounds no material is, and some is
     * outside the other, near enough to be seen. */
    bool enters[2], sheet_enters[2], strays[2];
    bool sheets_cross;
    vec3 crossing; /* Where they do. */
} shared_surface;

/* Adds the shards of one side. Both skins have a mesh. */
carom_status crm_cut_shards(shared_surface *shared, int side);

/* Finds whether one piece of the shared space meets either skin in two separate patches. If so,
 * `*way_in` is a shard of one of them, and otherwise NULL. */
carom_status crm_find_passage(const shared_surface *shared, const shard **way_in);

#endif
