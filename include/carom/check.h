/** @file
 * What collides in an assembly, what is too close, and how close the rest comes. These are the
 * findings of `carom check` and `carom distance`. */
#ifndef CAROM_CHECK_H
#define CAROM_CHECK_H

#include "carom/assembly.h"
#include "carom/saved.h"

CAROM_BEGIN_DECLARATIONS

/** How two bodies of an assembly stand to each other. */
typedef struct carom_finding {
    uint32_t a, b; /**< Their numbers; `a` is the lower. */
    const char *name_a, *name_b;
    /** Its triangles are numbered as in the bodies' files. */
    carom_separation separation;
    /** The one number that says the most: the gap, 0 for a touch, or minus the proven depth. */
    double figure;
    double size; /**< Of the smaller body, to choose the digits that matter. 0 for half-spaces. */
    bool collides;
    bool touches;  /**< It collides, but no deeper than rounding explains. */
    bool coarse;   /**< A level set's error widens its bounds, */
    bool in_doubt; /**< and it counts as colliding only because of that. */
    uint32_t unused;
    uint64_t reserved[8];
} carom_finding;

/** The pairs of one body's own triangles that meet. */
typedef struct carom_self_finding {
    size_t body;
    const char *name;
    const carom_index_pair *triangles; /**< Numbered as in its file. */
    size_t count;
} carom_self_finding;

/** The outcome of a check. It refers to its assembly, so it must not be used after that has ended.
 * Only the library creates one, so it may gain fields at its end. */
typedef struct carom_findings {
    bool clear; /**< No pair fails, and no body meets itself. */
    size_t bodies;
    double clearance;
    const carom_finding *pairs; /**< Those that fail, in the order of their bodies. */
    size_t pair_count;
    const uint32_t *ranking;      /**< Indices into `pairs`, the worst first. */
    const carom_finding *closest; /**< Of all the other pairs; NULL if there is none. */
    bool self_checked;
    const carom_self_finding *self; /**< Only the bodies that meet themselves. */
    size_t self_count;
    carom_warnings warnings; /**< What the result rests on, or does not cover. */
} carom_findings;

typedef struct carom_check_options {
    uint32_t size; /**< Set to sizeof(carom_check_options). */
    uint32_t self; /**< If not 0, each mesh is also checked against itself. */
    /** A pair fails unless its gap is more than this. A negative one lets bodies touch, and passes
     * only overlap that is proved shallower. */
    double clearance;
} carom_check_options;

/** Tests every pair of bodies that is neither ignored nor masked.
 *
 * @param[out] findings  For carom_findings_destroy(); NULL after a failure.
 */
CAROM_API carom_status carom_check(carom_context *context, carom_assembly *assembly,
                                   const carom_check_options *options, carom_findings **findings);

/** Finds only `closest`: the pair with the least signed distance. No pair fails.
 *
 * @retval CAROM_INVALID_INPUT  There is no pair to measure.
 */
CAROM_API carom_status carom_check_distance(carom_context *context, carom_assembly *assembly,
                                            carom_findings **findings);

/** Frees findings. NULL is allowed. */
CAROM_API void carom_findings_destroy(carom_findings *findings);

typedef enum carom_report_format {
    CAROM_REPORT_JSON = 0, /**< What the program prints with `--json`. */
    CAROM_REPORT_HTML = 1  /**< One page that needs nothing else. */
} carom_report_format;

/** Writes findings to memory.
 *
 * @param subject  What was checked, such as a file's name, for the title. It may be NULL.
 */
CAROM_API carom_status carom_findings_encode(const carom_findings *findings,
                                             carom_report_format format, const char *subject,
                                             carom_bytes *bytes);

/** The same to a file whose name ends in .json or .html, as carom_replace_file() writes one. */
CAROM_API carom_status carom_findings_save(const carom_findings *findings, const char *subject,
                                           const char *path);

CAROM_END_DECLARATIONS

#endif
