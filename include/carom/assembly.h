/** @file
 * Named bodies that stand as their files place them, ready for carom_check().
 *
 * One thread at a time may use an assembly. carom_load_scene() makes one from files. */
#ifndef CAROM_ASSEMBLY_H
#define CAROM_ASSEMBLY_H

#include "carom/script.h"

CAROM_BEGIN_DECLARATIONS

typedef struct carom_assembly carom_assembly;

/** Makes an assembly with no bodies. */
CAROM_API carom_status carom_assembly_create(carom_assembly **assembly);

/** Frees an assembly and drops its references to shapes. NULL is allowed. */
CAROM_API void carom_assembly_destroy(carom_assembly *assembly);

typedef struct carom_member_options {
    uint32_t size; /**< Set to sizeof(carom_member_options). */
    /** 0 or 1. If any body is on side 1, only pairs with a body from each side are tested. */
    uint32_t side;
    /** It is copied. If it is NULL or taken, a number is added, as in "bolt #2". */
    const char *name;
    const carom_body_options *filter; /**< Its groups, mask and padding, or NULL. */
    /** How far its file may have moved a point of it. An overlap that this explains is a touch. */
    double rounding;
} carom_member_options;

/** Adds a body, and takes a reference to its shape. Bodies are numbered from 0, in this order. */
CAROM_API carom_status carom_assembly_add(carom_assembly *assembly, const carom_shape *shape,
                                          const carom_pose *pose,
                                          const carom_member_options *options);

/** Stops testing two bodies against each other. */
CAROM_API carom_status carom_assembly_ignore(carom_assembly *assembly, size_t a, size_t b);

/** Stops testing each body whose name matches `a` against each whose name matches `b`. In both, `*`
 * stands for any text and `?` for one character. Bodies that are added later are not affected.
 *
 * @retval CAROM_INVALID_INPUT  One of the two matches no body.
 */
CAROM_API carom_status carom_assembly_ignore_names(carom_assembly *assembly, const char *a,
                                                   const char *b);

/** The most pairs that carom_assembly_ignored() lists. A check has no such limit. */
#define CAROM_MAX_LISTED_PAIRS 100000000

/** Lists the pairs that are ignored, in order and each with its lower number first. */
CAROM_API carom_status carom_assembly_ignored(const carom_assembly *assembly,
                                              carom_index_pairs *pairs);

/** Gives a body the path that a check of motion follows: a script's keyframes or, if it has none,
 * its velocities about its pivot until their end. The script has no vertices, and is not kept. */
CAROM_API carom_status carom_assembly_script(carom_assembly *assembly, size_t index,
                                             const carom_script *plan);

/** The number of bodies. */
CAROM_API size_t carom_assembly_count(const carom_assembly *assembly);

/** A body of an assembly. Its name and its shape live as long as that. */
typedef struct carom_member {
    const char *name; /**< In UTF-8, and unlike any other. */
    const carom_shape *shape;
    carom_pose pose;
    uint64_t groups, mask;
    double padding, rounding;
    /** Not 0 if it is, holds or covers a mesh that has no inside, although nobody asked for that.
     */
    uint32_t open;
    uint32_t side;
    uint64_t reserved[4];
} carom_member;

/** Reads back the body with a number. */
CAROM_API carom_status carom_assembly_member(const carom_assembly *assembly, size_t index,
                                             carom_member *body);

/** Makes a scene of the bodies, for any other query. Each has its number as its `user` value. The
 * scene ignores the same pairs, but knows nothing of sides.
 *
 * @param[out] scene  For carom_scene_destroy(); NULL after a failure.
 */
CAROM_API carom_status carom_assembly_to_scene(const carom_assembly *assembly, carom_scene **scene);

/** Sentences for the user, which live as long as what gave them. */
typedef struct carom_warnings {
    const char *const *items;
    size_t count;
} carom_warnings;

/** What was doubtful in the assembly's files. The list is valid until the assembly changes. */
CAROM_API carom_warnings carom_assembly_warnings(const carom_assembly *assembly);

/** For two bodies that touch or overlap: adds a warning if they would not, had no hole in their
 * meshes been capped. carom_check() does this itself. */
CAROM_API carom_status carom_assembly_warn_of_caps(carom_context *context, carom_assembly *assembly,
                                                   size_t a, size_t b);

CAROM_END_DECLARATIONS

#endif
