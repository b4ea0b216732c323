/* The triangles of a glTF mesh, with its morph targets and its skin at their defaults. */
#include "files/gltf/gltf.h"
#include "files/parsers/codecs.h"

#include <stdio.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6, JOINTS_PER_SET = 4 };

/* Integers that span fewer steps than this were typed, and not rounded. */
static const double LEAST_QUANTISED_STEPS = 1000;

typedef struct primitive_reader {
    gltf *file;
    const field *node, *weights;
    const gltf_skin *skin; /* Or NULL. */

    /* The rest is for one primitive. */
    field own, attributes;
    field draco_attributes;
    draco_mesh *draco;
    size_t vertex_count;
    vertex_choice chosen;
    vec3 *vertices;
    block_list scratch;
} primitive_reader;

static carom_status borrow(primitive_reader *reader, size_t count, size_t size, void *address)
{
    char *block = NULL;
    TRY(crm_add_block(&reader->scratch, count * size, &block));
    memcpy(address, &block, sizeof block);
    return CAROM_OK;
}

#ifdef CAROM_HAS_DRACO
static carom_status read_draco_faces(primitive_reader *reader, const field *settings)
{
    const field view = get_field(settings, "bufferView");
    span bytes;
    size_t triangles = 0;
    uint32_t *corners = NULL;
    TRY(crm_gltf_view(reader->file, &view, &bytes, &(size_t){0}));
    const carom_status status = crm_draco_open(bytes.start, bytes.length, &reader->draco,
                                               &reader->vertex_count, &triangles);
    if (status == CAROM_OUT_OF_MEMORY)
        return FAIL(status, "out of memory: no room for a Draco mesh");
    if (status != CAROM_OK) return FAIL_AT(settings, "the compressed mesh is damaged");
    TRY(blame(settings, crm_add_triangles(reader->file->made, triangles, &corners)));
    crm_draco_corners(reader->draco, corners);
    return CAROM_OK;
}

/* The accessor still says how the values are scaled. */
static carom_status read_draco_attribute(primitive_reader *reader, const field *id,
                                         gltf_accessor *from)
{
    size_t unique = 0;
    double *values = NULL;
    TRY(crm_json_whole(id, 0, UINT32_MAX, &unique));
    TRY(blame(id, crm_spend(reader->file->made, reader->vertex_count / 4)));
    TRY(borrow(reader, reader->vertex_count * from->columns, sizeof *values, &values));
    if (!crm_draco_attribute(reader->draco, (uint32_t)unique, (int)from->columns, values))
        return FAIL_AT(id, "the compressed mesh has no such attribute");
    from->dense = (gltf_rows){(char *)values, reader->vertex_count, from->columns * sizeof *values,
                              GLTF_DOUBLE};
    from->sparse_values.count = 0;
    return CAROM_OK;
}
#else
static carom_status read_draco_faces(primitive_reader *reader, const field *settings)
{
    (void)reader;
    return FAIL_AT(settings, "this carom was built without Draco; install that (libdraco-dev on "
                             "Debian), and then carom again");
}

#define read_draco_attribute(reader, id, from) CAROM_OK
#define crm_draco_close(mesh) (void)(mesh)
#endif

/* `holder` is the primitive's attributes, or one of its targets. */
static carom_status open_attribute(primitive_reader *reader, const field *holder, const char *name,
                                   const char *type, gltf_accessor *from)
{
    const field index = get_field(holder, name), id = get_field(&reader->draco_attributes, name);
    TRY(crm_gltf_accessor(reader->file, &index, type, from));
    if (holder == &reader->attributes && id.json) TRY(read_draco_attribute(reader, &id, from));
    if (from->dense.count >= reader->vertex_count) return CAROM_OK;
    return FAIL_AT(&index, "it has %zu rows for %zu vertices", from->dense.count,
                   reader->vertex_count);
}

/* Reads the chosen rows of an attribute into scratch memory. */
static carom_status read_attribute(primitive_reader *reader, const field *holder, const char *name,
                                   const char *type, double **numbers)
{
    gltf_accessor from;
    TRY(open_attribute(reader, holder, name, type, &from));
    TRY(blame(holder, crm_spend(reader->file->made, reader->chosen.count / 4)));
    TRY(borrow(reader, reader->chosen.count * from.columns, sizeof **numbers, numbers));
    crm_gltf_read_rows(&from, reader->chosen, *numbers);
    return CAROM_OK;
}

/* Turns the indices of a strip or a fan, which lie at the start of `corners`, into triangles. Going
 * backwards, none is overwritten before its last use. */
static void unroll(uint32_t *corners, size_t triangles, size_t mode)
{
    for (size_t i = triangles; i-- > 0;) {
        const uint32_t a = corners[i], b = corners[i + 1], c = corners[i + 2], hub = corners[0];
        const uint32_t strip[3] = {a, i % 2 ? c : b, i % 2 ? b : c}, fan[3] = {b, c, hub};
        memcpy(corners + 3 * i, mode == TRIANGLE_STRIP ? strip : fan, sizeof strip);
    }
}

static carom_status read_faces(primitive_reader *reader, size_t mode)
{
    const field index = get_field(&reader->own, "indices");
    gltf_accessor from = {.dense.count = reader->vertex_count};
    if (index.json) TRY(crm_gltf_accessor(reader->file, &index, "SCALAR", &from));
    const size_t count = from.dense.count;
    if (mode == TRIANGLES && count % 3 != 0)
        return FAIL_AT(&reader->own, "its %zu corners do not make whole triangles", count);
    if (count < 3) return CAROM_OK;
    const size_t triangles = mode == TRIANGLES ? count / 3 : count - 2;
    uint32_t *corners = NULL;
    TRY(blame(&reader->own, crm_add_triangles(reader->file->made, triangles, &corners)));
    if (index.json) crm_gltf_read_indices(&from, corners);
    for (size_t i = 0; !index.json && i < count; i++) corners[i] = (uint32_t)i;
    if (mode != TRIANGLES) unroll(corners, triangles, mode);
    return CAROM_OK;
}

static carom_status read_positions(primitive_reader *reader, size_t first_corner)
{
    model *made = reader->file->made;
    gltf_accessor from;
    TRY(open_attribute(reader, &reader->attributes, "POSITION", "VEC3", &from));
    TRY(blame(&reader->own,
              crm_choose_vertices(made, first_corner, reader->vertex_count, &reader->chosen)));
    TRY(blame(&reader->own, crm_add_vertices(made, reader->chosen.count, &reader->vertices)));
    crm_gltf_read_rows(&from, reader->chosen, &reader->vertices->x);
    aabb box = aabb_empty();
    for (size_t i = 0; from.quantised && i < reader->chosen.count; i++)
        box = aabb_with(box, reader->vertices[i]);
    if (largest(aabb_sides(box)) * from.divisor >= LEAST_QUANTISED_STEPS)
        made->open.rounding = fmax(made->open.rounding, 0.5 / from.divisor);
    return CAROM_OK;
}

static carom_status apply_targets(primitive_reader *reader)
{
    const field targets = get_field(&reader->own, "targets");
    for (size_t i = 0; i < length_of(&targets) && i < length_of(reader->weights); i++) {
        const field target = get_item(&targets, i), share = get_item(reader->weights, i);
        double weight = 0, *shifts = NULL;
        TRY(read_number(&share, &weight));
        if (weight == 0 || !has_field(&target, "POSITION")) continue;
        TRY(read_attribute(reader, &target, "POSITION", "VEC3", &shifts));
        for (size_t k = 0; k < reader->chosen.count; k++)
            reader->vertices[k] = along(reader->vertices[k], vec3_from(shifts + 3 * k), weight);
        carom_free(reader->scratch.items[--reader->scratch.count]);
    }
    return CAROM_OK;
}

typedef struct blend {
    vec3 sum;
    double weight, volume_factor;
} blend;

static carom_status add_joint_set(primitive_reader *reader, const char *joints_name, unsigned set,
                                  blend *blends)
{
    char weights_name[sizeof "WEIGHTS_4294967295"];
    snprintf(weights_name, sizeof weights_name, "WEIGHTS_%u", set);
    double *joints = NULL, *weights = NULL;
    TRY(read_attribute(reader, &reader->attributes, joints_name, "VEC4", &joints));
    TRY(read_attribute(reader, &reader->attributes, weights_name, "VEC4", &weights));
    for (size_t i = 0; i < JOINTS_PER_SET * reader->chosen.count; i++) {
        if (weights[i] == 0) continue;
        if (!(joints[i] >= 0 && joints[i] < (double)reader->skin->count))
            return FAIL_AT(&reader->own, "joint %.0f is out of range: the skin has %zu", joints[i],
                           reader->skin->count);
        blend *own = &blends[i / JOINTS_PER_SET];
        const transform *joint = &reader->skin->joints[(size_t)joints[i]];
        const vec3 moved = transform_point(joint, reader->vertices[i / JOINTS_PER_SET]);
        *own = (blend){along(own->sum, moved, weights[i]), own->weight + weights[i],
                       own->volume_factor + weights[i] * volume_factor(joint)};
    }
    return CAROM_OK;
}

/* Weights are made to sum to 1, as viewers do. A vertex that has none follows the node. */
static carom_status apply_skin(primitive_reader *reader, size_t first_corner)
{
    blend *blends = NULL;
    TRY(borrow(reader, reader->chosen.count, sizeof *blends, &blends));
    memset(blends, 0, reader->chosen.count * sizeof *blends);
    for (unsigned set = 0;; set++) {
        char name[sizeof "JOINTS_4294967295"];
        snprintf(name, sizeof name, "JOINTS_%u", set);
        if (!has_field(&reader->attributes, name)) break;
        TRY(add_joint_set(reader, name, set, blends));
    }
    const transform *own = &reader->file->node_facts[reader->node->index].to_world;
    double handedness = 0;
    for (size_t i = 0; i < reader->chosen.count; i++) {
        const bool bound = blends[i].weight != 0;
        reader->vertices[i] = bound ? scaled(blends[i].sum, 1 / blends[i].weight)
                                    : transform_point(own, reader->vertices[i]);
        handedness += bound ? blends[i].volume_factor : volume_factor(own);
    }
    if (handedness < 0) crm_reverse_triangles(reader->file->made, first_corner);
    reader->file->made->open.rounding = 0; /* Its steps were of another frame. */
    return CAROM_OK;
}

/* Points and lines have no surface, and a primitive without positions is not drawn. */
static carom_status read_primitive(primitive_reader *reader)
{
    gltf *file = reader->file;
    const field given_mode = get_field(&reader->own, "mode"),
                extensions = get_field(&reader->own, "extensions"),
                draco = get_field(&extensions, "KHR_draco_mesh_compression");
    size_t mode = TRIANGLES;
    reader->attributes = get_field(&reader->own, "attributes");
    TRY(expect_object(&reader->attributes));
    if (given_mode.json) TRY(crm_json_whole(&given_mode, 0, TRIANGLE_FAN, &mode));
    const field position = get_field(&reader->attributes, "POSITION");
    if (mode < TRIANGLES || !position.json) return CAROM_OK;

    const size_t first_corner = file->made->corners.count;
    gltf_accessor positions;
    TRY(crm_gltf_accessor(file, &position, "VEC3", &positions));
    reader->vertex_count = positions.dense.count;
    if (draco.json && (file->uses_draco || !positions.dense.start)) {
        reader->draco_attributes = get_field(&draco, "attributes");
        if (!positions.dense.start && !has_field(&reader->draco_attributes, "POSITION"))
            return FAIL_AT(&reader->draco_attributes, "the compressed mesh has no POSITION");
        TRY(read_draco_faces(reader, &draco));
    } else {
        TRY(read_faces(reader, mode));
    }
    TRY(read_positions(reader, first_corner));
    TRY(apply_targets(reader));
    return reader->skin ? apply_skin(reader, first_corner) : CAROM_OK;
}

static carom_status read_joints(gltf *file, const field *skin, gltf_skin *made)
{
    const field joints = get_field(skin, "joints"), binds = get_field(skin, "inverseBindMatrices");
    const size_t count = length_of(&joints);
    double *matrices = NULL;
    size_t matrix_count = count;
    TRY(expect_list(&joints));
    if (binds.json) TRY(crm_gltf_array(file, &binds, "MAT4", &matrices, &matrix_count));
    if (matrix_count < count)
        return FAIL_AT(&binds, "it has %zu matrices for %zu joints", matrix_count, count);
    TRY(ARENA_ALLOCATE(&file->made->memory, made->joints, count));
    made->count = count;
    for (size_t i = 0; i < count; i++) {
        const field index = get_item(&joints, i);
        field joint;
        transform bind = transform_identity();
        TRY(crm_gltf_resolve(&index, &file->nodes, &joint));
        TRY(crm_gltf_place_node(file, joint.index, 0));
        /* Viewers use only the first three rows, and some writers leave the last one zero. */
        for (int k = 0; matrices && k < 4; k++)
            *(k < 3 ? &bind.axes[k] : &bind.origin) = vec3_from(matrices + 16 * i + 4 * k);
        made->joints[i] = composed(file->node_facts[joint.index].to_world, bind);
    }
    return CAROM_OK;
}

static carom_status find_skin(gltf *file, const field *node, const gltf_skin **found)
{
    const field index = get_field(node, "skin");
    if (!index.json) return CAROM_OK;
    field skin;
    TRY(crm_gltf_resolve(&index, &file->skins, &skin));
    TRY(crm_gltf_place_node(file, node->index, 0));
    gltf_skin *facts = &file->skin_facts[skin.index];
    *found = facts;
    return facts->joints ? CAROM_OK : read_joints(file, &skin, facts);
}

static carom_status read_mesh(primitive_reader shared, const field *mesh, uint32_t *made)
{
    const field primitives = get_field(mesh, "primitives");
    TRY(expect_list(&primitives));
    if (shared.weights->json) TRY(expect_list(shared.weights));
    for (size_t i = 0; i < length_of(&primitives); i++) {
        primitive_reader reader = shared;
        reader.own = get_item(&primitives, i);
        const carom_status status = read_primitive(&reader);
        crm_draco_close(reader.draco);
        crm_free_blocks(&reader.scratch);
        TRY(status);
        TRY(crm_report_progress(shared.file->made->context,
                                (double)mesh->index / (double)length_of(&shared.file->meshes)));
    }
    return blame(mesh, crm_close_mesh(shared.file->made, made));
}

carom_status crm_gltf_mesh(gltf *file, const field *node, uint32_t *mesh)
{
    const field index = get_field(node, "mesh");
    field own;
    TRY(crm_gltf_resolve(&index, &file->meshes, &own));
    const field weights = get_field(has_field(node, "weights") ? node : &own, "weights");
    primitive_reader shared = {.file = file, .node = node, .weights = &weights};
    TRY(find_skin(file, node, &shared.skin));
    if (shared.skin) return read_mesh(shared, &own, mesh);

    /* Nodes share a mesh if they give it the same weights. */
    double *key = NULL;
    const size_t count = weights.parent == node ? length_of(&weights) : 0;
    TRY(ARENA_ALLOCATE(&file->made->memory, key, count + 1));
    for (size_t i = 0; i < count; i++) key[i] = number_or(get_item(&weights, i), NAN);
    key[count] = weights.parent == node ? -1 - (double)own.index : (double)own.index;
    const dictionary_entry *known =
        crm_dictionary_find(&file->made_meshes, key, (count + 1) * sizeof *key);
    if (known) {
        *mesh = (uint32_t)known->value;
        return CAROM_OK;
    }
    TRY(read_mesh(shared, &own, mesh));
    return crm_dictionary_set(&file->made_meshes, key, (count + 1) * sizeof *key, *mesh);
}
