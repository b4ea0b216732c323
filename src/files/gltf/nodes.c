/* The scene of a glTF file. */
#include "files/gltf/gltf.h"

/* How far the square of a rotation may be from 1: that of two decimal places. Viewers disagree
 * about what any other means. */
static const double ROTATION_SLACK = 0.02;

/* Extensions whose names hold one of these, after the vendor, have nothing to do with geometry. */
static const char *const harmless_subjects[] = {"_materials_",
                                                "_texture_",
                                                "_lights_",
                                                "_technique",
                                                "_xmp",
                                                "_animation",
                                                "_audio",
                                                "_interactivity",
                                                "_node_hoverability",
                                                "_node_selectability",
                                                "_packing_",
                                                "_blend",
                                                "_mesh_features",
                                                "_instance_features",
                                                "_structural_metadata",
                                                "_lod",
                                                "_mesh_manifold",
                                                "_primitive_outline",
                                                "_physics_",
                                                "_implicit_shapes"};

static const char *const known_extensions[] = {"KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
                                               "KHR_node_visibility", "KHR_accessor_float64"};

static carom_status require_extension(gltf *file, const field *entry)
{
    const char *name = NULL;
    TRY(read_string(entry, &name));
    const bool draco = strcmp(name, "KHR_draco_mesh_compression") == 0,
               meshopt = strcmp(name, "EXT_meshopt_compression") == 0 ||
                         strcmp(name, "KHR_meshopt_compression") == 0;
    file->uses_draco |= draco;
    file->uses_meshopt |= meshopt;
    bool known = draco || meshopt;
    for (size_t i = 0; i < COUNT_OF(known_extensions); i++)
        known |= strcmp(name, known_extensions[i]) == 0;
    for (size_t i = 0; i < COUNT_OF(harmless_subjects); i++)
        known |= strstr(name, harmless_subjects[i]) != NULL;
    return known ? CAROM_OK
                 : FAIL_AT(entry, "%.200s is not supported; export the file without it", name);
}

static carom_status check_requirements(gltf *file)
{
    const field asset = get_field(&file->root, "asset"),
                required = get_field(&file->root, "extensionsRequired");
    if (!asset.json) return DAMAGED("it has no \"asset\", so it is not a glTF file");
    const field version = get_field(&asset, "version");
    if (*text_or(version, "2") != '2' || floor(number_or(version, 2)) != 2)
        return FAIL_AT(&version, "carom reads only glTF 2");
    for (size_t i = 0; i < length_of(&required); i++) {
        const field entry = get_item(&required, i);
        TRY(require_extension(file, &entry));
    }
    return CAROM_OK;
}

static carom_status compose_parts(const field *place, const double *shift, const double *turn,
                                  const double *scale, transform *map)
{
    if (!(fabs(squared(vec3_from(turn)) + turn[3] * turn[3] - 1) <= ROTATION_SLACK))
        return FAIL_AT(place, "a rotation must be a quaternion of unit length");
    *map = composed(crm_affine_rotation(turn[3], vec3_from(turn)), scaling(vec3_from(scale)));
    map->origin = vec3_from(shift);
    return CAROM_OK;
}

static carom_status read_transform(const field *node, transform *map)
{
    static const char *const keys[] = {"translation", "rotation", "scale"};
    const field matrix = get_field(node, "matrix");
    if (matrix.json) {
        double numbers[16];
        TRY(crm_json_numbers(&matrix, 16, numbers));
        return blame(&matrix, crm_affine_from_matrix(numbers, true, map));
    }
    double parts[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const field part = get_field(node, keys[i]);
        if (part.json) TRY(crm_json_numbers(&part, i == 1 ? 4 : 3, parts[i]));
    }
    return compose_parts(node, parts[0], parts[1], parts[2], map);
}

carom_status crm_gltf_place_node(gltf *file, size_t node, int depth)
{
    gltf_node *facts = &file->node_facts[node];
    const field own = get_item(&file->nodes, node);
    if (facts->state == PLACED) return CAROM_OK;
    if (facts->state == PLACING) return FAIL_AT(&own, "the node contains itself");
    if (depth > MAX_NODE_DEPTH) return TOO_DEEP_FOR_NODES();
    facts->state = PLACING;
    if (facts->parent) TRY(crm_gltf_place_node(file, facts->parent - 1, depth + 1));
    TRY(read_transform(&own, &facts->to_world));
    if (facts->parent)
        facts->to_world = composed(file->node_facts[facts->parent - 1].to_world, facts->to_world);
    facts->state = PLACED;
    return CAROM_OK;
}

static carom_status find_parents(gltf *file)
{
    for (size_t parent = 0; parent < length_of(&file->nodes); parent++) {
        const field node = get_item(&file->nodes, parent), children = get_field(&node, "children");
        if (children.json) TRY(expect_list(&children));
        for (size_t i = 0; i < length_of(&children); i++) {
            const field index = get_item(&children, i);
            field child;
            TRY(crm_gltf_resolve(&index, &file->nodes, &child));
            gltf_node *facts = &file->node_facts[child.index];
            if (facts->parent)
                return FAIL_AT(&index, "node %zu is already a child of node %zu", child.index,
                               facts->parent - 1);
            facts->parent = parent + 1;
        }
    }
    return CAROM_OK;
}

/* EXT_mesh_gpu_instancing: a copy of the node's mesh for each row, within the node. */
static carom_status add_instances(gltf *file, const field *attributes, uint32_t holder,
                                  model_link link)
{
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    static const double defaults[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    double *rows[3] = {NULL};
    size_t count = SIZE_MAX;
    for (size_t k = 0; k < 3; k++) {
        const field index = get_field(attributes, names[k]);
        size_t own = count;
        if (index.json) TRY(crm_gltf_array(file, &index, k == 1 ? "VEC4" : "VEC3", &rows[k], &own));
        if (count != SIZE_MAX && own != count)
            return FAIL_AT(&index, "it has %zu rows for %zu instances", own, count);
        count = own;
    }
    for (size_t i = 0; i < (count == SIZE_MAX ? 1 : count); i++) {
        const double *parts[3];
        for (size_t k = 0; k < 3; k++)
            parts[k] = rows[k] ? rows[k] + (k == 1 ? 4 : 3) * i : defaults[k];
        TRY(compose_parts(attributes, parts[0], parts[1], parts[2], &link.to_parent));
        TRY(crm_link_node(file->made, holder, link));
    }
    return CAROM_OK;
}

/* The mesh gets a node of its own, since a skin or instancing moves it and not the children. */
static carom_status add_mesh(gltf *file, const field *node, const field *extensions,
                             uint32_t holder)
{
    const field instancing = get_field(extensions, "EXT_mesh_gpu_instancing"),
                attributes = get_field(&instancing, "attributes");
    uint32_t mesh = CAROM_NO_INDEX;
    model_link link = {.to_parent = transform_identity(), .absolute = has_field(node, "skin")};
    TRY(crm_gltf_mesh(file, node, &mesh));
    TRY(crm_add_node(file->made, NULL, mesh, &link.node));
    if (!instancing.json) return crm_link_node(file->made, holder, link);
    TRY(expect_object(&attributes));
    return add_instances(file, &attributes, holder, link);
}

static carom_status add_node(gltf *file, size_t index, uint32_t parent, int depth)
{
    const field node = get_item(&file->nodes, index), children = get_field(&node, "children"),
                extensions = get_field(&node, "extensions"),
                visibility = get_field(&extensions, "KHR_node_visibility"),
                visible = get_field(&visibility, "visible");
    if (json_is(&visible, JSON_IS_FALSE)) return CAROM_OK;
    TRY(expect_object(&node));
    if (depth > MAX_NODE_DEPTH) return TOO_DEEP_FOR_NODES();
    const char *name = text_or(get_field(&node, "name"), "");
    model_link link = {0};
    if (!*name) TRY(crm_arena_format(&file->made->memory, &name, "nodes[%zu]", index));
    TRY(crm_add_node(file->made, name, CAROM_NO_INDEX, &link.node));
    if (has_field(&node, "mesh")) TRY(add_mesh(file, &node, &extensions, link.node));
    for (size_t i = 0; i < length_of(&children); i++)
        TRY(add_node(file, (size_t)number_or(get_item(&children, i), 0), link.node, depth + 1));
    /* A rig of cameras or lights is no geometry, whatever its transforms. */
    if (file->made->nodes.items[link.node].first_link == CAROM_NO_INDEX) return CAROM_OK;
    TRY(read_transform(&node, &link.to_parent));
    return crm_link_node(file->made, parent, link);
}

static carom_status add_scene(gltf *file, const field *scene)
{
    const field roots = get_field(scene, "nodes");
    bool *listed = NULL;
    if (roots.json) TRY(expect_list(&roots));
    TRY(ARENA_ALLOCATE(&file->made->memory, listed, length_of(&file->nodes)));
    for (size_t i = 0; i < length_of(&roots); i++) {
        const field index = get_item(&roots, i);
        field node;
        TRY(crm_gltf_resolve(&index, &file->nodes, &node));
        if (file->node_facts[node.index].parent) {
            TRY(crm_gltf_place_node(file, node.index, 0));
            return FAIL_AT(&index, "node %zu is not a root", node.index);
        }
        if (!listed[node.index]) TRY(add_node(file, node.index, ROOT_NODE, 1));
        listed[node.index] = true;
    }
    return CAROM_OK;
}

/* A file with no scene is a library. All its trees are taken or, if it has none, all its meshes. */
static carom_status add_library(gltf *file)
{
    for (size_t i = 0; i < length_of(&file->nodes); i++)
        TRY(file->node_facts[i].parent ? crm_gltf_place_node(file, i, 0)
                                       : add_node(file, i, ROOT_NODE, 1));
    for (size_t i = 0; length_of(&file->nodes) == 0 && i < length_of(&file->meshes); i++) {
        json_node index = {.key = "mesh", .kind = JSON_IS_NUMBER, .number = (double)i};
        const json_node holder = {.kind = JSON_IS_OBJECT, .count = 1, .items = &index};
        const field node = {.json = &holder}, mesh = get_item(&file->meshes, i);
        model_link link = {.to_parent = transform_identity()};
        uint32_t made = CAROM_NO_INDEX;
        TRY(crm_gltf_mesh(file, &node, &made));
        TRY(crm_add_node(file->made, text_or(get_field(&mesh, "name"), ""), made, &link.node));
        TRY(crm_link_node(file->made, ROOT_NODE, link));
    }
    return CAROM_OK;
}

static carom_status read_document(gltf *file, span bytes)
{
    TRY(crm_gltf_open(file, bytes));
    TRY(check_requirements(file));
    const field *root = &file->root, scenes = get_field(root, "scenes"),
                shown = get_field(root, "scene");
    file->accessors = get_field(root, "accessors");
    file->views = get_field(root, "bufferViews");
    file->buffers = get_field(root, "buffers");
    file->meshes = get_field(root, "meshes");
    file->nodes = get_field(root, "nodes");
    file->skins = get_field(root, "skins");
    arena *memory = &file->made->memory;
    TRY(ARENA_ALLOCATE(memory, file->buffer_bytes, length_of(&file->buffers)));
    TRY(ARENA_ALLOCATE(memory, file->view_bytes, length_of(&file->views)));
    TRY(ARENA_ALLOCATE(memory, file->node_facts, length_of(&file->nodes)));
    TRY(ARENA_ALLOCATE(memory, file->skin_facts, length_of(&file->skins)));
    TRY(find_parents(file));
    if (length_of(&scenes) == 0) return add_library(file);
    field scene = get_item(&scenes, 0);
    if (shown.json) TRY(crm_gltf_resolve(&shown, &scenes, &scene));
    return add_scene(file, &scene);
}

carom_status crm_read_gltf(model *made, span bytes)
{
    gltf file = {.made = made};
    const carom_status status = read_document(&file, bytes);
    crm_dictionary_free(&file.made_meshes);
    return status;
}
