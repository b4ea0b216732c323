/* Between them, these make every public call that allocates or takes a context. Each sums up its
 * answers in a digest, which must not change when it is starved (tests/starve) or is given threads
 * (tests/threads). */
#ifndef TESTS_EXERCISES_EXERCISES_H
#define TESTS_EXERCISES_EXERCISES_H

#include "exercises/starving.h"
#include "support/meshes.h"

typedef struct trial trial;
typedef void exercise(trial *t);

struct trial {
    exercise *run;
    uint32_t size; /* These two mean what each exercise says. */
    uint32_t variant;
    carom_context *context;
    uint64_t digest;
};

/* An entry of a cmocka array, for a `test` whose state is a trial. */
#define TRIAL(test, run, size, variant)                                                            \
    {                                                                                              \
#run " " #size " " #variant, test, NULL, NULL, &(trial)                                    \
        {                                                                                          \
            run, size, variant, NULL, 0                                                            \
        }                                                                                          \
    }

uint64_t digest_of(trial t, carom_context *context);

/* These add to the digest. The last also releases the shape. */
void note_bytes(trial *t, const void *bytes, size_t size);
#define NOTE(t, value) note_bytes((t), &(value), sizeof(value))
#define NOTE_ARRAY(t, items, count) note_bytes((t), (items), (count) * sizeof *(items))
#define NOTE_LIST(t, list) NOTE_ARRAY(t, (list).items, (list).count)
void note_shape(trial *t, carom_shape *shape);

/* PERSIST for a call that fills a list, and for one that makes an object. */
#define PERSIST_LIST(call, list) PERSIST(call, (list).count == 0)
#define PERSIST_NEW(call, object) PERSIST(call, (object) == NULL)

/* A name for a file in the working folder, which no other process uses. */
const char *scratch_path(const char *ending);

/* Zeroed arrays for the length of an exercise. */
void *scratch(size_t count, size_t item_size);
#define SCRATCH(type, count) ((type *)scratch((count), sizeof(type)))

/* A shape of about unit size at the origin, concave if its type allows. */
carom_shape *example_shape(carom_shape_type type);

/* `size` is unused, and `variant` a carom_shape_type. */
exercise build_shape;
/* `size` points that span `variant` dimensions. */
exercise build_hull;
/* A torus of `size` by `size` quads, and whatever else `variant` says. */
enum { CLEAN, CRACKED, HOLED };
exercise build_mesh;
exercise read_mesh_files;

/* At a resolution of `size`, from the shape of type `variant`, or from one of these. */
enum { FROM_FUNCTION = 100, FROM_GRID };
exercise fit_level_set;
/* At most `size` of them, for the shape of type `variant`. The first two also take this. */
enum { TWO_TRIANGLES = 100 };
exercise fit_boxes, fit_spheres, fit_inscribed_spheres, fit_oriented_box;

/* `size` is a carom_shape_type too. */
exercise ask_pair;
/* `size` rows of the shape of type `variant`. */
exercise ask_pair_batches, ask_probe_batches;
/* `size` boxes, of uneven sizes if `variant` is not 0. */
exercise pair_boxes;
/* `size` bodies, with one in eight of the shape of type `variant`. */
exercise use_scene;
/* Its two halves. `bodies` has room for one more than `size`. */
carom_scene *busy_scene(const trial *t, carom_body *bodies);
void question_scene(trial *t, const carom_scene *scene, const carom_body *bodies);

/* `size` bodies, one in three of the shape of type `variant`. */
exercise check_assembly;

/* `size` configurations, beside the shape of type `variant`. */
exercise use_robot;

/* A sheet that falls through another, under a segment and a particle. It lives in scratch. */
typedef struct layers {
    vec3 *before, *after;
    uint32_t count;
    double edge;
    carom_elements elements;
} layers;

layers two_layers(uint32_t side, double height);
carom_surface *moving_surface(const trial *t, const layers *given, const vec3 *before,
                              const vec3 *after);
void question_surface(trial *t, const carom_surface *surface, carom_surface_options options);

/* Layers with a side of `size`: against the shape of type `variant`, and under that response. */
exercise use_surface, correct_step;
/* `size` pairs of the carom_pair_kind `variant`. */
exercise sweep_features;

/* `size` stacks under the carom_response `variant`, with more if that has these bits. */
enum { WITH_CLOTH = 16, WITH_SOLIDS = 32 };
carom_simulation *busy_world(const trial *t);
exercise simulate, record_replay;

#endif
