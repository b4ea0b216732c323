/* The inside of an assembly. */
#ifndef CAROM_CHECK_ASSEMBLY_H
#define CAROM_CHECK_ASSEMBLY_H

#include "base/dictionary.h"
#include "carom/assembly.h"
#include "check/itinerary.h"
#include "scene/scene.h"

/* What a shape is, or has among its parts. */
enum {
    HAS_MESH = 1,
    HAS_SURFACE = 2,   /* Something with no inside. */
    HAS_OPEN_MESH = 4, /* A mesh that is a surface although nobody asked for one, or its spheres. */
    HAS_CAP = 8,       /* A mesh with a hole that was capped although nobody asked. */
    HAS_SHEET = 16     /* A surface, or a shell that is one in a mesh that is otherwise solid. */
};

SHARED_API unsigned crm_traits_of(const carom_shape *shape);

/* What is known of a shape, once however many bodies have it or its equal. */
typedef struct shape_facts {
    const carom_shape *shape;
    unsigned traits;
    /* The rest is found when it is first needed. Any thread may find these two, which are negative
     * until then. */
    _Atomic double thickness, thinnest_wall;
    bool self_checked;
    carom_shape *uncapped;
    carom_index_pairs self_intersections;
} shape_facts;

typedef struct member {
    const char *name;
    shape_facts *facts;
    scene_body body; /* In no scene. It has the shape of the facts, and its number as `user`. */
    itinerary way;
    /* In rising order: twice the number of each exclusion that names it, plus the side. */
    LIST(uint32_t) exclusions;
    uint32_t side;
    unsigned traits; /* Its shape's, and any that it inherits from what that was made of. */
    double rounding;
    /* Its file numbers a triangle by this table, if there is one, and then adds the offset. */
    const uint32_t *triangle_numbers;
    uint32_t first_triangle;
} member;

typedef LIST(const char *) sentences;

struct carom_assembly {
    LIST(member) members;
    uint32_t exclusion_count;
    bool has_sides;
    double duration;        /* That its files give; otherwise negative. */
    const char *unscripted; /* The first body whose file moves it in a way that no check follows. */
    LIST(shape_facts *) facts;
    dictionary facts_by_shape;   /* By address, */
    dictionary facts_by_outline; /* and the latest by what equal shapes have in common. */
    LIST(const carom_shape *) held;
    dictionary names; /* Each that is taken, with the highest number that it has been given. */
    sentences warnings;
    arena memory;
};

/* Adds a body whose name is left to the caller. `given` has all but its facts and its body. */
SHARED_API carom_status crm_add_member(carom_assembly *assembly, const carom_shape *shape,
                                       const carom_pose *pose, const carom_body_options *filter,
                                       member given);

/* Makes the names of the bodies from `first` on distinct. The first to have a name keeps it, and
 * the others become "name #2" and so on. `taken` holds the names of any others to avoid. */
SHARED_API carom_status crm_number_namesakes(carom_assembly *assembly, size_t first,
                                             dictionary *taken);

/* Evaluates to a status, after adding a formatted sentence to a list. */
#define WARN(memory, list, ...)                                                                    \
    (LIST_RESERVE(list, 1) != CAROM_OK ||                                                          \
             crm_arena_format(memory, &(list)->items[(list)->count], __VA_ARGS__) != CAROM_OK      \
         ? CAROM_OUT_OF_MEMORY                                                                     \
         : ((list)->count++, CAROM_OK))

/* For two bodies within `clearance`: warns if they would not be without their caps. */
carom_status crm_warn_of_caps(carom_context *context, const carom_assembly *assembly,
                              carom_index_pair pair, double clearance, arena *memory,
                              sentences *warnings);

carom_status crm_expect_member(const carom_assembly *assembly, size_t index);

static inline const scene_body *body_at(const carom_assembly *assembly, size_t index)
{
    return &assembly->members.items[index].body;
}

static inline uint32_t triangle_in_file(const member *own, uint32_t triangle)
{
    if (triangle == CAROM_NO_INDEX) return triangle;
    return own->first_triangle +
           (own->triangle_numbers ? own->triangle_numbers[triangle] : triangle);
}

#endif
