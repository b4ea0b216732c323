/* Lists of the triangles of two meshes that cross or come close. */
#include "query/midphase/mesh_pair.h"

typedef struct listing {
    piece_search search;
    const shape_pair *pair;
    void *list;
} listing;

static bool are_given(const piece_search *search, uint32_t a, uint32_t b)
{
    const shape_pair *pair = ((const listing *)search)->pair;
    return given_triangle(as_mesh(pair->a), a) != CAROM_NO_INDEX &&
           given_triangle(as_mesh(pair->b), b) != CAROM_NO_INDEX;
}

static carom_status list_crossing(piece_search *search, uint32_t a, uint32_t b)
{
    if (!are_given(search, a, b)) return CAROM_OK;
    carom_index_pairs *pairs = ((listing *)search)->list;
    return LIST_PUSH(pairs, (carom_index_pair){a, b});
}

static carom_status list_gap(piece_search *search, const triangle_separation *gap)
{
    if (!are_given(search, gap->a, gap->b)) return CAROM_OK;
    carom_near_pairs *pairs = ((listing *)search)->list;
    const transform *to_world = &((listing *)search)->pair->a_to_world;
    return LIST_PUSH(pairs, (carom_near_pair){.a = gap->a,
                                              .b = gap->b,
                                              .distance = gap->distance,
                                              .point_a = transform_point(to_world, gap->point_a),
                                              .point_b = transform_point(to_world, gap->point_b)});
}

static carom_status pair_of_meshes(const carom_shape *a, const carom_pose *pose_a,
                                   const carom_shape *b, const carom_pose *pose_b, shape_pair *pair)
{
    TRY(crm_expect_type(a, CAROM_MESH));
    TRY(crm_expect_type(b, CAROM_MESH));
    return crm_pair_from(a, pose_a, b, pose_b, pair);
}

carom_status carom_mesh_crossings(const carom_shape *a, const carom_pose *pose_a,
                                  const carom_shape *b, const carom_pose *pose_b,
                                  carom_index_pairs *pairs)
{
    REQUIRE(pairs);
    pairs->count = 0;
    shape_pair pair;
    TRY(pair_of_meshes(a, pose_a, b, pose_b, &pair));
    listing all = {{.visit = list_crossing, .visit_crossed = list_crossing}, &pair, pairs};
    const carom_status status = crm_visit_pieces(&pair, &all.search);
    if (status != CAROM_OK) pairs->count = 0;
    return status;
}

carom_status carom_mesh_near(const carom_shape *a, const carom_pose *pose_a, const carom_shape *b,
                             const carom_pose *pose_b, double margin, carom_near_pairs *pairs)
{
    REQUIRE(pairs);
    pairs->count = 0;
    shape_pair pair;
    TRY(pair_of_meshes(a, pose_a, b, pose_b, &pair));
    TRY(crm_check_reach(margin, "margin"));
    listing all = {{.reach = margin, .visit_measured = list_gap}, &pair, pairs};
    const carom_status status = crm_visit_pieces(&pair, &all.search);
    if (status != CAROM_OK) pairs->count = 0;
    return status;
}
