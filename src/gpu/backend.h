/* The entries of gpu_backend that have files of their own. base/gpu.h describes them. */
#ifndef CAROM_GPU_BACKEND_H
#define CAROM_GPU_BACKEND_H

#include "gpu/call.h"

carom_status crm_gpu_points(carom_context *context, const carom_posed_shapes *shapes,
                            carom_view points, size_t count, const carom_nearest_columns *columns);
carom_status crm_gpu_field_points(carom_context *context, const carom_shape *field,
                                  carom_view points, size_t count, double limit, bool *within);
carom_status crm_gpu_fill_tiles(struct field_build *build, bool *filled);
carom_status crm_gpu_pairs(carom_context *context, const struct pair_batch *batch, size_t count);
carom_status crm_gpu_features(carom_context *context, const struct feature_batch *batch,
                              size_t count);
carom_status crm_gpu_poses(carom_context *context, carom_view matrices, size_t count,
                           carom_pose *poses);
carom_status crm_gpu_boxes(carom_context *context, carom_view lower, carom_view upper, size_t count,
                           carom_index_pairs *pairs);
carom_status crm_gpu_move_surface(carom_context *context, carom_surface *surface, carom_view before,
                                  carom_view after, size_t count);
carom_status crm_gpu_fetch_surface(const carom_surface *surface);
carom_status crm_gpu_surface_impacts(const struct surface_query *query, carom_feature_pair *first,
                                     carom_feature_pairs *all);

/* send_list, within a call. */
carom_status crm_gpu_send_list(gpu_call *call, void *list, size_t item_size);

#endif
