/* What the lower floors know of the GPU: a table that src/gpu fills in a build with CUDA. */
#ifndef CAROM_BASE_GPU_H
#define CAROM_BASE_GPU_H

#include "base/status.h"
#include "carom/probe.h"
#include "carom/surface.h"

/* Where work goes. */
typedef struct gpu_queue {
    int device;
    void *stream;
} gpu_queue;

/* A card, as a context holds it. */
typedef struct gpu_card {
    gpu_queue queue;
    const char *name;
    uint32_t processors;
} gpu_card;

struct feature_batch;
struct field_build;
struct pair_batch;
struct surface_query;

/* The queries take arguments that have been checked, but for what the arrays hold. */
typedef struct gpu_backend {
    /* A negative device stands for the calling thread's current one. */
    carom_status (*open)(gpu_card *card);
    carom_status (*allocate)(carom_context *context, size_t bytes, void **block);
    void (*release)(void *block);
    carom_status (*copy)(carom_context *context, void *to, const void *from, size_t bytes);
    carom_status (*shape)(carom_context *context, const carom_shape *shape,
                          const carom_shape **handle);
    carom_status (*expect_host)(carom_context *context, const void *address, const char *name);
    void (*set_true)(carom_context *context, bool *verdicts, size_t count);

    carom_status (*points)(carom_context *context, const carom_posed_shapes *shapes,
                           carom_view points, size_t count, const carom_nearest_columns *columns);
    carom_status (*field_points)(carom_context *context, const carom_shape *field,
                                 carom_view points, size_t count, double limit, bool *within);
    carom_status (*pairs)(carom_context *context, const struct pair_batch *batch, size_t count);
    carom_status (*features)(carom_context *context, const struct feature_batch *batch,
                             size_t count);
    carom_status (*poses)(carom_context *context, carom_view matrices, size_t count,
                          carom_pose *poses);
    /* Fills the stored tiles, unless only the CPU can measure the source. */
    carom_status (*fill_tiles)(struct field_build *build, bool *filled);
    carom_status (*boxes)(carom_context *context, carom_view lower, carom_view upper, size_t count,
                          carom_index_pairs *pairs);

    carom_status (*move_surface)(carom_context *context, carom_surface *surface, carom_view before,
                                 carom_view after, size_t count);
    /* Copies the paths of the vertices to the host, which has room for them. */
    carom_status (*fetch_surface)(const carom_surface *surface);
    /* Sets one of `first` and `all`; the other is NULL. */
    carom_status (*surface_impacts)(const struct surface_query *query, carom_feature_pair *first,
                                    carom_feature_pairs *all);
    /* Moves the items of a LIST from the host to the GPU. */
    carom_status (*send_list)(carom_context *context, void *list, size_t item_size);
} gpu_backend;

/* NULL in a build without CUDA. */
const gpu_backend *crm_gpu_backend(void);

/* NULL unless the context has a GPU. */
const gpu_backend *crm_gpu_of(const carom_context *context);

/* Makes verdicts safe after a failure, wherever they lie. */
void crm_set_true(carom_context *context, bool *verdicts, size_t count);

/* For a call that only the CPU answers: refuses an array that lies on a GPU. */
carom_status crm_expect_host(carom_context *context, const void *address, const char *name);

#endif
