/* Assimp skips a member of the wrong type, ignores extensions that it lacks, and reads positions of
 * any type as floats. Each would give a wrong mesh and no word of it. */
#include "import/checks.h"

#include "import/glb.h"
#include "support/field.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { UNSIGNED_BYTE = 5121, UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { MODE_COUNT = 7 };

#define SIZE_LIMIT ((size_t)UINT32_MAX)

typedef struct gltf {
    checked_file *input;
    field buffers, views, accessors, meshes, nodes, scenes;
    size_t *parents; /* For each node, 1 + the index of its parent, or 0. */
} gltf;

typedef bool entry_check(gltf *file, const field *entry);

/* An absent list counts as empty. */
static bool check_each(gltf *file, field list, entry_check *check)
{
    if (list.json && !expect_list(&list)) return false;
    for (size_t i = 0; i < length_of(&list); i++) {
        const field entry = element(&list, i);
        if (!check(file, &entry)) return false;
    }
    return true;
}

static bool read_integer(const field *value, size_t limit, size_t *number)
{
    return read_index(value, limit, number) &&
           (json_is_integer(value->json) ||
            FAIL_AT(value, "expected no decimal point or exponent"));
}

static bool read_required(const field *object, const char *key, size_t limit, size_t *number)
{
    const field value = member(object, key);
    return read_integer(&value, limit, number);
}

/* Leaves `number` as it is if the key is absent. */
static bool read_optional(const field *object, const char *key, size_t limit, size_t *number)
{
    return !member(object, key).json || read_required(object, key, limit, number);
}

/* Finds the entry of `list` whose index is under `key`. */
static bool follow(const field *object, const char *key, const field *list, field *entry)
{
    size_t index = 0;
    if (!read_required(object, key, length_of(list), &index)) return false;
    *entry = element(list, index);
    return true;
}

static bool check_extension(gltf *file, const field *entry)
{
    static const char *const unsupported[] = {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression",
                                              "KHR_meshopt_compression"};
    (void)file;
    const char *name = NULL;
    if (!read_string(entry, &name)) return false;
    for (size_t i = 0; i < COUNT_OF(unsupported); i++)
        if (strcmp(name, unsupported[i]) == 0)
            return FAIL_AT(entry, "%s is not supported; export the file without it", name);
    return true;
}

/* A file cannot be read without these, unless they concern only its looks. Assimp decodes Draco or
 * says that it cannot, and quantized positions are refused where they are found. */
static bool check_required_extension(gltf *file, const field *entry)
{
    static const char *const harmless[] = {
        "KHR_materials_",       "KHR_texture_", "EXT_texture_",
        "MSFT_texture_",        "KHR_lights_",  "EXT_lights_",
        "KHR_techniques_webgl", "KHR_xmp",      "KHR_draco_mesh_compression",
        "KHR_mesh_quantization"};
    (void)file;
    const char *name = NULL;
    if (!read_string(entry, &name)) return false;
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        if (strncmp(name, harmless[i], strlen(harmless[i])) == 0) return true;
    return FAIL_AT(entry, "%s is not supported; export the file without it", name);
}

static bool check_buffer_file(const char *path, size_t length)
{
    struct stat status;
    if (stat(path, &status) != 0) return FAIL("%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode)) return FAIL("%s is not an ordinary file", path);
    return (size_t)status.st_size >= length ||
           FAIL("%s has %zu bytes, not %zu", path, (size_t)status.st_size, length);
}

static bool check_buffer(gltf *file, const field *buffer)
{
    size_t length = 0;
    if (!read_required(buffer, "byteLength", SIZE_LIMIT, &length)) return false;
    const char *uri = json_string_value(member(buffer, "uri").json);
    if (!uri || strncmp(uri, "data:", strlen("data:")) == 0) return true;

    char *path = path_of_uri(file->input->path, uri);
    const bool ok = check_buffer_file(path, length);
    free(path);
    file->input->external_bytes += length;
    return ok || BLAME(buffer);
}

/* Checks that an accessor's items, of `item_bytes` each, lie within its view. */
static bool check_extent(const gltf *file, const field *accessor, size_t item_bytes)
{
    field view;
    size_t count = 0, offset = 0, start = 0, stride = 0, length = 0;
    if (!read_required(accessor, "count", SIZE_LIMIT, &count)) return false;
    if (!member(accessor, "bufferView").json) return true; /* It is sparse or compressed. */
    if (!follow(accessor, "bufferView", &file->views, &view) ||
        !read_optional(accessor, "byteOffset", SIZE_LIMIT, &offset) ||
        !read_optional(&view, "byteOffset", SIZE_LIMIT, &start) ||
        !read_optional(&view, "byteStride", 256, &stride) ||
        !read_required(&view, "byteLength", SIZE_LIMIT, &length))
        return false;
    const uint64_t step = stride ? stride : item_bytes;
    return count == 0 || offset + step * (count - 1) + item_bytes <= length ||
           FAIL_AT(accessor, "its %zu items do not fit in a view of %zu bytes", count, length);
}

static bool holds(const field *accessor, const char *type, int component)
{
    const char *given = json_string_value(member(accessor, "type").json);
    return given && strcmp(given, type) == 0 &&
           json_number_value(member(accessor, "componentType").json) == component;
}

static bool check_positions(const gltf *file, const field *primitive)
{
    const field attributes = member(primitive, "attributes");
    field accessor;
    if (!follow(&attributes, "POSITION", &file->accessors, &accessor)) return false;
    if (!holds(&accessor, "VEC3", FLOAT))
        return FAIL_AT(&accessor, "positions must be three floats each; export the file without "
                                  "quantization");
    return check_extent(file, &accessor, 3 * sizeof(float));
}

static bool check_indices(const gltf *file, const field *primitive)
{
    field accessor;
    if (!member(primitive, "indices").json) return true;
    if (!follow(primitive, "indices", &file->accessors, &accessor)) return false;
    if (holds(&accessor, "SCALAR", UNSIGNED_BYTE)) return check_extent(file, &accessor, 1);
    if (holds(&accessor, "SCALAR", UNSIGNED_SHORT)) return check_extent(file, &accessor, 2);
    if (holds(&accessor, "SCALAR", UNSIGNED_INT)) return check_extent(file, &accessor, 4);
    return FAIL_AT(&accessor, "indices must be unsigned integers");
}

static bool check_primitive(gltf *file, const field *primitive)
{
    size_t mode = 0;
    return read_optional(primitive, "mode", MODE_COUNT, &mode) &&
           check_positions(file, primitive) && check_indices(file, primitive);
}

static bool check_mesh(gltf *file, const field *mesh)
{
    const field primitives = member(mesh, "primitives");
    return expect_list(&primitives) && check_each(file, primitives, check_primitive);
}

/* With one parent each, nodes can neither multiply nor be reached from a root along a cycle. */
static bool adopt_child(gltf *file, const field *entry)
{
    size_t child = 0;
    if (!read_integer(entry, length_of(&file->nodes), &child)) return false;
    if (file->parents[child])
        return FAIL_AT(entry, "node %zu is already a child of node %zu", child,
                       file->parents[child] - 1);
    const field *node = entry->parent->parent;
    file->parents[child] = node->index + 1;
    return true;
}

/* Leaves `numbers` as they are if the key is absent. */
static bool read_optional_numbers(const field *object, const char *key, size_t count,
                                  double *numbers)
{
    const field list = member(object, key);
    return !list.json || read_numbers(&list, count, numbers);
}

/* A length far from 1 shows that the numbers are not a quaternion's. The slack allows for three
 * printed digits. */
static bool read_rotation(field list, double q[4])
{
    return !list.json ||
           (read_numbers(&list, 4, q) &&
            (fabs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < 0.005 ||
             FAIL_AT(&list, "the quaternion is not of unit length")));
}

static bool read_transform(const field *node, transform *map)
{
    double offset[3] = {0, 0, 0}, scale[3] = {1, 1, 1}, q[4] = {0, 0, 0, 1}, numbers[16];
    if (!read_optional_numbers(node, "translation", 3, offset) ||
        !read_optional_numbers(node, "scale", 3, scale) ||
        !read_rotation(member(node, "rotation"), q))
        return false;
    *map =
        compose(translation(offset), compose(rotation(q), scaling(scale[0], scale[1], scale[2])));
    const field matrix = member(node, "matrix");
    return !matrix.json || (read_numbers(&matrix, 16, numbers) &&
                            (read_matrix(numbers, true, map) || BLAME(&matrix)));
}

static bool extract_transform(gltf *file, const field *node)
{
    transform map;
    if (!read_transform(node, &map)) return false;
    const transform_reference reference = add_transform(file->input, map);
    json_object_del(node->json, "matrix");
    json_object_del(node->json, "rotation");
    json_object_del(node->json, "scale");
    json_t *offset = json_pack("[iii]", (int)reference.x, (int)reference.y, 0);
    return json_object_set_new(node->json, "translation", offset) == 0 || FAIL("out of memory");
}

static bool check_node(gltf *file, const field *node)
{
    size_t mesh = 0;
    return expect_object(node) && extract_transform(file, node) &&
           read_optional(node, "mesh", length_of(&file->meshes), &mesh) &&
           check_each(file, member(node, "children"), adopt_child);
}

static bool check_ancestry(gltf *file, const field *node)
{
    int depth = 1;
    for (size_t above = file->parents[node->index]; above; above = file->parents[above - 1]) {
        if (above - 1 == node->index) return FAIL_AT(node, "the node contains itself");
        if (++depth > MAX_NODE_DEPTH)
            return FAIL_AT(node, "nodes are nested more than %d deep", MAX_NODE_DEPTH);
    }
    return true;
}

static bool check_root(gltf *file, const field *entry)
{
    size_t node = 0;
    return read_integer(entry, length_of(&file->nodes), &node) &&
           (!file->parents[node] || FAIL_AT(entry, "node %zu is a child, not a root", node));
}

static bool check_scene(gltf *file, const field *scene)
{
    return check_each(file, member(scene, "nodes"), check_root);
}

static bool check_document(checked_file *input, const field *root)
{
    const field asset = member(root, "asset"), version = member(&asset, "version");
    const char *number = NULL;
    if (!read_string(&version, &number)) return false;
    if (number[0] != '2') return FAIL_AT(&version, "carom reads glTF 2, not %s", number);

    gltf file = {.input = input,
                 .buffers = member(root, "buffers"),
                 .views = member(root, "bufferViews"),
                 .accessors = member(root, "accessors"),
                 .meshes = member(root, "meshes"),
                 .nodes = member(root, "nodes"),
                 .scenes = member(root, "scenes")};
    file.parents = allocate(length_of(&file.nodes), sizeof *file.parents);
    size_t scene = 0;
    const bool ok =
        check_each(&file, member(root, "extensionsUsed"), check_extension) &&
        check_each(&file, member(root, "extensionsRequired"), check_required_extension) &&
        check_each(&file, file.buffers, check_buffer) &&
        check_each(&file, file.meshes, check_mesh) && check_each(&file, file.nodes, check_node) &&
        check_each(&file, file.nodes, check_ancestry) &&
        check_each(&file, file.scenes, check_scene) &&
        read_optional(root, "scene", length_of(&file.scenes), &scene);
    free(file.parents);
    return ok;
}

static void rewrite(checked_file *input, const json_t *document)
{
    blob json = {.size = json_dumpb(document, NULL, 0, JSON_COMPACT)};
    json.bytes = allocate(json.size + 1, 1);
    json_dumpb(document, json.bytes, json.size, JSON_COMPACT);
    if (has_ending(input->path, ".glb")) {
        replace_glb_json(&input->content, json);
        free(json.bytes);
    } else {
        free(input->content.bytes);
        input->content = json;
    }
}

bool check_gltf(checked_file *input)
{
    blob json;
    if (has_ending(input->path, ".glb")) {
        if (!open_glb(&input->content, &json)) return FAIL("%s: %s", input->path, failure_cause());
    } else {
        if (!decode_text(input->path, &input->content)) return false;
        json = input->content;
    }
    field root;
    const bool ok = parse_document(input->path, json, 0, &root) && check_document(input, &root);
    if (ok) rewrite(input, root.json);
    json_decref(root.json);
    return ok;
}
