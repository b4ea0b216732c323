/* COLLADA's skins and morphs, as they stand before any animation. */
#include "files/collada/collada.h"

enum { MAX_CONTROLLER_DEPTH = 16 };

/* A geometry with its positions moved, in the document's unit. */
typedef struct posed_geometry {
    xml_element *geometry;
    collada_rows positions;
    const xml_element *instance;
    const xml_element *top; /* Of the skeleton, once a skin has moved it. */
    bool mirrored;
} posed_geometry;

static vec3 *points_of(const posed_geometry *posed)
{
    return (vec3 *)posed->positions.numbers;
}

static carom_status copy_positions(collada *file, xml_element *geometry, posed_geometry *posed)
{
    collada_rows own;
    double unit = 1;
    TRY(crm_collada_positions(file, geometry, &own));
    TRY(crm_collada_unit(file, geometry, &unit));
    TRY(blame_element(geometry, crm_spend(file->made, own.count)));
    posed->geometry = geometry;
    posed->positions = (collada_rows){NULL, own.count, unit * own.rounding};
    TRY(ARENA_ALLOCATE(&file->made->memory, posed->positions.numbers, 3 * own.count));
    for (size_t i = 0; i < 3 * own.count; i++) posed->positions.numbers[i] = unit * own.numbers[i];
    return CAROM_OK;
}

static carom_status add_target(collada *file, const xml_element *morph, const char *id,
                               double weight, posed_geometry *posed)
{
    xml_element *geometry = NULL;
    collada_rows target;
    double unit = 1;
    TRY(crm_collada_resolve(file, morph, id, "geometry", NULL, &geometry));
    TRY(crm_collada_positions(file, geometry, &target));
    TRY(crm_collada_unit(file, geometry, &unit));
    if (target.count != posed->positions.count)
        return FAIL_IN(morph, "the target \"%.200s\" has %zu vertices, but its base has %zu", id,
                       target.count, posed->positions.count);
    TRY(blame_element(morph, crm_spend(file->made, target.count / 4)));
    for (size_t i = 0; i < 3 * target.count; i++)
        posed->positions.numbers[i] += weight * unit * target.numbers[i];
    return CAROM_OK;
}

static carom_status apply_morph(collada *file, const xml_element *morph, posed_geometry *posed)
{
    const xml_element *targets = child_named(morph, "targets");
    if (!targets) return FAIL_IN(morph, "a <morph> has no <targets>");
    xml_element *source = NULL;
    const char **ids = NULL;
    size_t count = 0;
    collada_rows weights;
    TRY(crm_collada_input(file, targets, "morph_target", &source));
    TRY(crm_collada_names(file, source, &ids, &count));
    TRY(crm_collada_input(file, targets, "morph_weight", &source));
    TRY(crm_collada_rows(file, source, 1, &weights));
    double base = 1;
    const bool relative = span_is(span_of(attribute_or(morph, "method", "")), "relative");
    for (size_t i = 0; !relative && i < weights.count; i++) base -= weights.numbers[i];
    for (size_t i = 0; i < 3 * posed->positions.count; i++) posed->positions.numbers[i] *= base;
    for (size_t i = 0; i < weights.count; i++) {
        if (weights.numbers[i] == 0) continue;
        if (i >= count)
            return FAIL_IN(morph, "a <morph> has %zu weights for %zu targets", weights.count,
                           count);
        TRY(add_target(file, morph, ids[i], weights.numbers[i], posed));
    }
    return CAROM_OK;
}

/* Lists the nodes from `node` down, by one attribute. */
static carom_status list_joints(collada *file, span scope, xml_element *node, const char *attribute)
{
    TRY(blame_element(node, crm_spend(file->made, 1)));
    if (is_named(node, "node"))
        TRY(crm_list_element(&file->joints, scope, attribute_or(node, attribute, ""), node));
    FOR_EACH_NAMED (child, node, "node") TRY(list_joints(file, scope, child, attribute));
    return CAROM_OK;
}

/* A joint should be named by its sid, but exporters also use its id or its name. */
static carom_status find_under(collada *file, xml_element *root, const char *name,
                               xml_element **joint)
{
    static const char *const attributes[] = {"sid", "id", "name"};
    const uintptr_t address = (uintptr_t)root;
    const span scope = {(const char *)&address, sizeof address};
    /* No joint has the empty name, which marks a root as listed. */
    TRY(crm_find_element(&file->joints, scope, "", joint));
    TRY(crm_list_element(&file->joints, scope, "", root));
    for (size_t i = 0; !*joint && i < COUNT_OF(attributes); i++)
        TRY(list_joints(file, scope, root, attributes[i]));
    return crm_find_element(&file->joints, scope, name, joint);
}

static carom_status find_joint(collada *file, const xml_element *instance, const char *name,
                               bool by_id, xml_element **joint)
{
    *joint = NULL;
    if (by_id) TRY(crm_collada_look_up(file, name, "node", joint));
    FOR_EACH_NAMED (skeleton, instance, "skeleton") {
        if (*joint) return CAROM_OK;
        span text = skeleton->text;
        const span word = next_word(&text);
        const char *url = NULL;
        xml_element *root = NULL;
        TRY(blame_element(skeleton, crm_spend(file->made, 1)));
        TRY(crm_arena_copy(&file->made->memory, word.start, word.length, &url));
        TRY(crm_collada_look_up(file, url, "node", &root));
        if (root) TRY(find_under(file, root, name, joint));
    }
    return *joint || !file->scene ? CAROM_OK : find_under(file, file->scene, name, joint);
}

static const xml_element *top_of(const xml_element *node)
{
    while (is_named(node, "node") && node->parent) node = node->parent;
    return node;
}

/* The specification has a skin's matrices in the unit that holds there. */
static carom_status read_matrix(const collada *file, const xml_element *holder,
                                const double *numbers, transform *map)
{
    double unit = 1;
    TRY(crm_collada_unit(file, holder, &unit));
    TRY(blame_element(holder, crm_affine_from_matrix(numbers, false, map)));
    map->origin = scaled(map->origin, unit);
    return CAROM_OK;
}

/* The weights may name a list of joints of their own, and their indices are then into that. */
static carom_status expect_same_joints(collada *file, const xml_element *skin, const char **names,
                                       size_t count)
{
    const xml_element *table = child_named(skin, "vertex_weights");
    if (!table) return FAIL_IN(skin, "a <skin> has no <vertex_weights>");
    xml_element *source = NULL;
    const char **own = NULL;
    size_t own_count = 0;
    TRY(crm_collada_input(file, table, "joint", &source));
    TRY(crm_collada_names(file, source, &own, &own_count));
    for (size_t i = 0; i < own_count && i < count; i++)
        if (strcmp(own[i], names[i]) != 0)
            return FAIL_IN(table,
                           "weights that list the joints in another order are not supported");
    return CAROM_OK;
}

/* Each joint's transform from the bind pose to its present one. A joint that the file leaves out,
 * as when a mesh is exported without its skeleton, has not moved. */
static carom_status read_joints(collada *file, const xml_element *skin, posed_geometry *posed,
                                transform **maps, size_t *count)
{
    const xml_element *joints = child_named(skin, "joints");
    if (!joints) return FAIL_IN(skin, "a <skin> has no <joints>");
    xml_element *names_source = NULL, *binds_source = NULL;
    const char **names = NULL;
    collada_rows binds;
    TRY(crm_collada_input(file, joints, "joint", &names_source));
    TRY(crm_collada_names(file, names_source, &names, count));
    TRY(expect_same_joints(file, skin, names, *count));
    TRY(crm_collada_input(file, joints, "inv_bind_matrix", &binds_source));
    TRY(crm_collada_rows(file, binds_source, 16, &binds));
    if (binds.count < *count)
        return FAIL_IN(joints, "there are %zu matrices for %zu joints", binds.count, *count);
    TRY(ARENA_ALLOCATE(&file->made->memory, *maps, *count));
    for (size_t i = 0; i < *count; i++) {
        xml_element *joint = NULL;
        transform bind, now;
        (*maps)[i] = transform_identity();
        TRY(find_joint(file, posed->instance, names[i], child_named(names_source, "IDREF_array"),
                       &joint));
        if (!joint) continue;
        TRY(read_matrix(file, binds_source, binds.numbers + 16 * i, &bind));
        TRY(crm_collada_to_top(file, joint, &now));
        (*maps)[i] = composed(now, bind);
        posed->top = top_of(joint);
    }
    return CAROM_OK;
}

/* How many influences each vertex has, and the joint and the weight of each. */
typedef struct influences {
    index_list *counts, *joints, *shares;
    collada_rows weights;
} influences;

static carom_status read_influences(collada *file, const xml_element *skin, influences *found)
{
    const xml_element *table = child_named(skin, "vertex_weights");
    collada_layout joint_layout, weight_layout;
    xml_element *input = NULL, *source = NULL;
    TRY(crm_collada_layout(table, "joint", &joint_layout, &input));
    TRY(crm_collada_layout(table, "weight", &weight_layout, &input));
    TRY(crm_collada_input(file, table, "weight", &source));
    TRY(crm_collada_rows(file, source, 1, &found->weights));
    found->counts->count = found->joints->count = found->shares->count = 0;
    FOR_EACH_NAMED (list, table, "vcount")
        TRY(crm_collada_indices(list, (collada_layout){0, 1}, found->counts));
    FOR_EACH_NAMED (list, table, "v") {
        TRY(crm_collada_indices(list, joint_layout, found->joints));
        TRY(crm_collada_indices(list, weight_layout, found->shares));
    }
    uint64_t needed = 0;
    for (size_t i = 0; i < found->counts->count; i++) needed += found->counts->items[i];
    if (needed <= found->joints->count)
        return blame_element(table, crm_spend(file->made, found->joints->count / 4));
    return FAIL_IN(table, "the vertices need %llu weights, but there are %zu",
                   (unsigned long long)needed, found->joints->count);
}

static carom_status apply_skin(collada *file, const xml_element *skin, posed_geometry *posed)
{
    const xml_element *matrix = child_named(skin, "bind_shape_matrix");
    transform bind_shape = transform_identity(), *maps = NULL;
    size_t joint_count = 0;
    influences given = {&file->sizes, &file->corners, &file->shares, {0}};
    double numbers[16];
    if (matrix) {
        TRY(blame_element(matrix,
                          crm_xml_numbers(matrix->text, "a <bind_shape_matrix>", 16, numbers)));
        TRY(read_matrix(file, matrix, numbers, &bind_shape));
    }
    TRY(read_joints(file, skin, posed, &maps, &joint_count));
    TRY(read_influences(file, skin, &given));
    const index_list *counts = given.counts, *joints = given.joints, *shares = given.shares;
    const collada_rows weights = given.weights;
    posed->positions.rounding *= fmin(stretch_of(&bind_shape), 1);
    double handedness = 0;
    for (size_t i = 0, at = 0; i < posed->positions.count; i++) {
        const vec3 bound = transform_point(&bind_shape, points_of(posed)[i]);
        vec3 sum = {0, 0, 0};
        double total = 0;
        for (const size_t end = at + (i < counts->count ? counts->items[i] : 0); at < end; at++) {
            const uint32_t joint = joints->items[at]; /* -1 stands for the bind shape itself. */
            if (shares->items[at] >= weights.count ||
                (joint >= joint_count && joint != CAROM_NO_INDEX))
                return FAIL_IN(skin, "a joint or a weight of vertex %zu is out of range", i);
            const double weight = weights.numbers[shares->items[at]];
            if (weight == 0) continue;
            const transform map = joint < joint_count ? maps[joint] : transform_identity();
            sum = along(sum, transform_point(&map, bound), weight);
            total += weight;
            handedness += weight * volume_factor(&map);
        }
        points_of(posed)[i] = total != 0 ? scaled(sum, 1 / total) : bound;
    }
    posed->mirrored ^= (handedness < 0) != (volume_factor(&bind_shape) < 0);
    return CAROM_OK;
}

static carom_status pose(collada *file, const xml_element *controller, int depth,
                         posed_geometry *posed)
{
    const xml_element *skin = child_named(controller, "skin"),
                      *own = skin ? skin : child_named(controller, "morph");
    if (!own) return FAIL_IN(controller, "a controller has neither a <skin> nor a <morph>");
    if (depth == MAX_CONTROLLER_DEPTH)
        return FAIL_IN(controller, "controllers are nested more than %d deep",
                       MAX_CONTROLLER_DEPTH);
    const char *url = attribute_or(own, "source", "");
    xml_element *geometry = NULL, *inner = NULL;
    TRY(crm_collada_look_up(file, url, "controller", &inner));
    if (inner && inner != controller) {
        TRY(pose(file, inner, depth + 1, posed));
    } else {
        TRY(crm_collada_resolve(file, own, url, "geometry", NULL, &geometry));
        TRY(copy_positions(file, geometry, posed));
    }
    return (skin ? apply_skin : apply_morph)(file, own, posed);
}

carom_status crm_collada_add_controller(collada *file, const xml_element *instance,
                                        const xml_element **top)
{
    xml_element *controller = NULL;
    posed_geometry posed = {.instance = instance};
    TRY(crm_collada_resolve(file, instance, attribute_or(instance, "url", ""), "controller", NULL,
                            &controller));
    TRY(pose(file, controller, 0, &posed));
    *top = posed.top;
    const size_t first_corner = file->made->corners.count;
    TRY(crm_collada_add_geometry(file, posed.geometry, &posed.positions));
    /* A hull was built of the moved points, and so faces outwards already. */
    if (posed.mirrored && child_named(posed.geometry, "mesh"))
        crm_reverse_triangles(file->made, first_corner);
    return CAROM_OK;
}
