/** @file
 * Records of what bodies did, and pictures of what was found: as a page to watch, an animated glTF
 * file, or a table. */
#ifndef CAROM_REPLAY_H
#define CAROM_REPLAY_H

#include "carom/deformable.h"

CAROM_BEGIN_DECLARATIONS

/** One thread at a time may use a replay. It copies all that it is given. Text is UTF-8, and stays
 * plain text in every format. */
typedef struct carom_replay carom_replay;

/** Makes a replay with no frames. */
CAROM_API carom_status carom_replay_create(const char *title, carom_replay **replay);

/** Frees a replay. NULL is allowed. */
CAROM_API void carom_replay_destroy(carom_replay *replay);

/** Adds a frame with all the bodies of a simulation, its contacts and its energy. Its time must be
 * after that of the last frame. A failure leaves the replay without that frame. */
CAROM_API carom_status carom_replay_capture(carom_replay *replay,
                                            const carom_simulation *simulation);

/** Gives whatever has a name the colour 0xRRGGBB, in place of one that the replay would choose. */
CAROM_API carom_status carom_replay_color(carom_replay *replay, const char *name, uint32_t color);

/** Adds a line to the page's table of facts. */
CAROM_API carom_status carom_replay_note(carom_replay *replay, const char *label, const char *text);

/** How something is drawn. */
typedef enum carom_look {
    CAROM_LOOK_COLORED = 0,
    CAROM_LOOK_BACKGROUND = 1, /**< Grey, and left out when the view is framed. */
    CAROM_LOOK_GHOST = 2,      /**< Seen through. */
    CAROM_LOOK_ALERT = 3       /**< Red. */
} carom_look;

/** The rest builds a picture by hand. An *actor* is drawn in the frames in which it is placed.
 * Actors count from 0, in the order in which they are added. */
CAROM_API carom_status carom_replay_add_shape(carom_replay *replay, const char *name,
                                              carom_look look, const carom_shape *shape,
                                              uint32_t *actor);

/** Adds an actor of triangles, segments and particles.
 *
 * @param thickness  The diameter of its segments and particles.
 * @param values     Optional: a signed distance for each vertex, which is drawn as contours.
 */
CAROM_API carom_status carom_replay_add_surface(carom_replay *replay, const char *name,
                                                carom_look look, const carom_elements *elements,
                                                size_t vertex_count, double thickness,
                                                carom_view values, uint32_t *actor);

/** Begins a frame, at a time after that of the last. The next three add to it. */
CAROM_API carom_status carom_replay_begin_frame(carom_replay *replay, double time);

/** Places an actor that is a shape. */
CAROM_API carom_status carom_replay_place(carom_replay *replay, uint32_t actor,
                                          const carom_pose *pose);

/** Places one that is a surface, with a row of x y z for each of its vertices. */
CAROM_API carom_status carom_replay_deform(carom_replay *replay, uint32_t actor,
                                           carom_view vertices, size_t count);

/** Draws a dot with a direction, as for a contact. With a `label` it is a finding: it is listed
 * beside the picture, and `direction` is drawn at its own length. */
CAROM_API carom_status carom_replay_mark(carom_replay *replay, const char *label, carom_vec3 point,
                                         carom_vec3 direction);

typedef enum carom_replay_format {
    /** One page that needs nothing else, with orbit, play, scrub and slow motion. */
    CAROM_FORMAT_HTML = 0,
    CAROM_FORMAT_GLB = 1, /**< glTF 2.0. Deforming surfaces keep at most 200 frames. */
    CAROM_FORMAT_CSV = 2  /**< A row for each body in each frame, at full precision. */
} carom_replay_format;

/** Writes a replay to memory.
 *
 * @retval CAROM_INVALID_INPUT  There is no frame, or more than the format can hold.
 */
CAROM_API carom_status carom_replay_encode(const carom_replay *replay, carom_replay_format format,
                                           carom_bytes *bytes);

/** The same to a file whose name ends in .html, .glb or .csv, as carom_shape_save() writes one. */
CAROM_API carom_status carom_replay_save(const carom_replay *replay, const char *path);

CAROM_END_DECLARATIONS

#endif
