/** @file
 * What collides in an assembly, what is too close, and how close the rest comes. These are the
 * findings of `carom check` and `carom distance`. */
#ifndef CAROM_CHECK_H
#define CAROM_CHECK_H

#include "carom/assembly.h"
#include "carom/saved.h"

CAROM_BEGIN_DECLARATIONS

/** The ways in which two bodies clash, from the mildest up. A pair is of the last that holds. */
typedef enum carom_clash {
    CAROM_CLASH_NONE = 0,
    CAROM_CLASH_TOO_CLOSE = 1, /**< They are apart, but within the clearance. */
    CAROM_CLASH_TOUCHES = 2,   /**< They meet, no deeper than rounding explains. */
    CAROM_CLASH_OVERLAPS = 3,
    /** One piece of the space that they share meets the surface of either in two separate patches:
     * a way in and a way out. A surface that crosses the other body is of this kind too. */
    CAROM_CLASH_THROUGH = 4,
    CAROM_CLASH_INSIDE = 5,   /**< One lies wholly within the other. */
    CAROM_CLASH_DUPLICATE = 6 /**< They fill the same space, to within rounding. */
} carom_clash;

/** A kind as reports spell it, such as "too close". NULL for CAROM_CLASH_NONE or no kind at all. */
CAROM_API const char *carom_clash_name(carom_clash kind);

/** How a finding compares with a baseline. Without one, all are new. */
typedef enum carom_novelty {
    CAROM_NOVELTY_NEW = 0,
    CAROM_NOVELTY_WORSE = 1, /**< It is over 10% deeper, or of a graver kind. */
    CAROM_NOVELTY_KNOWN = 2
} carom_novelty;

/** "new", "worse" or "known"; NULL for any other number. */
CAROM_API const char *carom_novelty_name(carom_novelty status);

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
    carom_clash kind;
    carom_novelty status;
    uint32_t unused;
    double depth;     /**< Proven: they overlap by at least this much. 0 if they are apart. */
    carom_vec3 place; /**< In the space that they share, or in the middle of their gap. */
    /** In a check of motion, when they first fail or come closest. All the rest describes them at
     * that time or, where they fail, at most a millionth of the duration later. */
    double time;
    uint64_t reserved[8];
} carom_finding;

/** The pairs of one body's own triangles that meet. */
typedef struct carom_self_finding {
    size_t body;
    const char *name;
    const carom_index_pair *triangles; /**< Numbered as in its file. */
    size_t count;
    carom_novelty status; /**< Worse if it has more such pairs than before. */
    uint32_t unused;
} carom_self_finding;

/** A finding of an earlier check. For a body that met itself, both names are its own and `depth` is
 * the number of pairs of triangles. */
typedef struct carom_known_clash {
    const char *a, *b;
    double depth;
    carom_clash kind;
    uint32_t unused;
} carom_known_clash;

/** The findings that have been accepted. carom_load_baseline() reads them from a report. */
typedef struct carom_baseline {
    const carom_known_clash *items;
    size_t count;
} carom_baseline;

/** The outcome of a check. It refers to its assembly, so it must not be used after that has ended.
 * Only the library creates one, so it may gain fields at its end. */
typedef struct carom_findings {
    bool clear; /**< No pair fails and no body meets itself, but as a baseline knows. */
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
    bool compared;           /**< There was a baseline. */
    bool tolerant;           /**< There was a tolerance. */
    bool moving;             /**< The motion was followed, from time 0 to `duration`. */
    carom_baseline resolved; /**< The findings of the baseline that are gone. */
    double tolerance;
    double duration;
} carom_findings;

typedef struct carom_check_options {
    uint32_t size; /**< Set to sizeof(carom_check_options). */
    uint32_t self; /**< If not 0, each mesh is also checked against itself. */
    /** A pair fails unless its gap is more than this. A negative one lets bodies touch, and passes
     * only overlap that is proved shallower. */
    double clearance;
    /** If not NULL, pairs that touch pass, and so do those that only overlap and in which no point
     * of either is deeper than this in the other. From 0.9 times that depth on, they may fail. */
    const double *tolerance;
    const carom_baseline *baseline; /**< It may be NULL. */
    /** If not 0, the bodies follow their scripts. No failure's time is late. */
    uint32_t motion;
    uint32_t unused; /**< Leave at 0. */
    /** Of the motion. 0 takes the scene file's, or else the time at which the last script ends. */
    double duration;
} carom_check_options;

/** Tests every pair of bodies that is neither ignored nor masked. Pairs of equal shapes in the same
 * relative pose are judged once. It reports progress to the context, which can cancel it.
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
    CAROM_REPORT_HTML = 1, /**< One page that needs nothing else. */
    CAROM_REPORT_CSV = 2,  /**< A table with a row for each finding. */
    CAROM_REPORT_JUNIT = 3 /**< XML with a failure for each finding that is new or worse. */
} carom_report_format;

/** Writes findings to memory.
 *
 * @param subject  What was checked, such as a file's name, for the title. It may be NULL.
 */
CAROM_API carom_status carom_findings_encode(const carom_findings *findings,
                                             carom_report_format format, const char *subject,
                                             carom_bytes *bytes);

/** Finds the format that a path's ending chooses.
 *
 * @retval CAROM_INVALID_INPUT  It chooses none.
 */
CAROM_API carom_status carom_report_format_of(const char *path, carom_report_format *format);

/** Writes findings to a file whose name ends in .json, .html, .csv or .xml, as carom_replace_file()
 * writes one. */
CAROM_API carom_status carom_findings_save(const carom_findings *findings, const char *subject,
                                           const char *path);

CAROM_END_DECLARATIONS

#endif
