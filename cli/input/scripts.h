/* The paths that a scene file prescribes: keyframes, scripted vertices and frames of a mesh. */
#ifndef CLI_INPUT_SCRIPTS_H
#define CLI_INPUT_SCRIPTS_H

#include "carom/deformable.h"
#include "input/model.h"
#include "support/field.h"

typedef struct keyframe {
    double time;
    carom_pose pose;
} keyframe;

/* What is steered before each step: a rigid body if there are no vertices. */
typedef struct script {
    carom_body body;
    keyframe *keyframes;
    size_t keyframe_count;

    uint32_t *indices;
    carom_vec3 *places; /* Of those vertices at the start, from the pivot. */
    size_t count;
    carom_vec3 pivot, velocity, spin;
    double until;

    char **paths; /* Of frames, which take the place of the above motion. */
    size_t path_count, vertex_count;
    double frame_time;
    carom_pose pose;
    carom_vec3 scale;
    model loaded[2];   /* The frames of even and of odd numbers that were last read, */
    size_t numbers[2]; /* and one more than those. */
} script;

carom_vec3 placed_point(const carom_pose *pose, carom_vec3 point);

/* Reads a key that motion.h has checked, and leaves the value if it is absent. */
void take_amount(const field *object, const char *key, double *number);
void take_vector(const field *object, const char *key, carom_vec3 *vector);

/* `start` stands at time 0, and each keyframe keeps what it does not give. */
void read_keyframes(const field *list, carom_pose start, script *made);

bool script_pose(const script *own, double time, carom_pose *pose);

/* The vertices at a time, for a script that has some. `points` has room for them. */
bool script_points(carom_context *context, script *own, double time, carom_vec3 *points);

/* Tells the simulation where to be at `time`. */
bool follow_script(carom_context *context, script *own, carom_simulation *simulation, double time);

void script_free(script *own);

#endif
