/* 3MF, by the consortium's core specification and its production extension. A model part has an
 * element for each vertex and triangle, so it is streamed and no tree is kept. */
#include "files/3mf/package.h"
#include "io/mesh/precision.h"

#include <stdio.h>

static const char CORE[] = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02";

/* The namespaces that a file may require: the core's, and extensions that add no geometry. */
static const char *const supported[] = {"/core/", "/production/", "/material/", "/slice/",
                                        "/trianglesets/"};

/* Where the reader is. All else is skipped, with what it holds. */
typedef enum place {
    AT_TOP,
    IN_MODEL,
    IN_RESOURCES,
    IN_OBJECT,
    IN_MESH,
    IN_VERTICES,
    IN_TRIANGLES,
    IN_COMPONENTS,
    IN_BUILD,
    IN_LEAF
} place;

enum { DEEPEST = 7 };

typedef struct object {
    uint32_t node;
    size_t entry, id;
    bool defined, reached;
    /* These fail the file only if the build uses the object. */
    bool has_geometry;
    const char *foreign; /* An element that is not understood, and may be its geometry. */
} object;

typedef struct reader {
    model *made;
    package parts;
    dictionary object_numbers; /* By their entries and ids. */
    LIST(object) objects;      /* Object i has node i + 1. */
    LIST(size_t) queue;        /* The entries that are to be read; the first is the root. */
    bool *queued;

    /* The rest is for one part. */
    size_t entry, current;
    dictionary core_prefixes;
    double unit; /* In that of the root. */
    place places[DEEPEST];
    size_t depth, skipped;
    precision seen;
} reader;

static carom_status find_object(reader *file, size_t entry, const char *id_text, size_t *found)
{
    size_t key[2] = {entry, 0};
    TRY(crm_xml_whole(span_of(id_text ? id_text : ""), "an object's id", UINT32_MAX, &key[1]));
    const dictionary_entry *known = crm_dictionary_find(&file->object_numbers, key, sizeof key);
    *found = known ? known->value : file->objects.count;
    if (known) return CAROM_OK;
    object made = {.entry = entry, .id = key[1]};
    TRY(crm_add_node(file->made, NULL, CAROM_NO_INDEX, &made.node));
    TRY(LIST_PUSH(&file->objects, made));
    return crm_dictionary_set(&file->object_numbers, key, sizeof key, *found);
}

static carom_status read_unit(reader *file, const char *name)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
                 {"inch", 0.0254}, {"foot", 0.3048},     {"meter", 1}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (!span_is(span_of(name), units[i].name)) continue;
        if (file->entry == *file->queue.items) file->made->unit = units[i].metres;
        file->unit = units[i].metres / file->made->unit;
        return CAROM_OK;
    }
    return DAMAGED("unknown unit \"%.40s\"", name);
}

static carom_status require_extension(const char *const *attributes, span prefix)
{
    char key[64];
    snprintf(key, sizeof key, "xmlns:%.*s", (int)(prefix.length < 50 ? prefix.length : 50),
             prefix.start);
    const char *space = find_attribute(attributes, key);
    for (size_t i = 0; space && i < COUNT_OF(supported); i++)
        if (strstr(space, supported[i]) && !strstr(space, "/alternatives/")) return CAROM_OK;
    return DAMAGED(
        "it requires the extension %.200s, which is not supported; export it as plain meshes",
        space ? space : key);
}

static carom_status open_model(reader *file, const char *name, const char *const *attributes)
{
    if (strcmp(without_prefix(name), "model") != 0)
        return DAMAGED("expected <model>, but found <%.100s>", name);
    for (const char *const *at = attributes; *at; at += 2)
        if (strncmp(*at, "xmlns:", 6) == 0 && strcmp(at[1], CORE) == 0)
            TRY(enter(&file->core_prefixes, *at + 6, 0));
    const char *required = find_attribute(attributes, "requiredextensions"),
               *unit = find_attribute(attributes, "unit");
    span prefixes = span_of(required ? required : "");
    for (span prefix = next_word(&prefixes); prefix.length > 0; prefix = next_word(&prefixes))
        TRY(require_extension(attributes, prefix));
    return read_unit(file, unit ? unit : "millimeter");
}

static carom_status open_object(reader *file, const char *const *attributes)
{
    TRY(find_object(file, file->entry, find_attribute(attributes, "id"), &file->current));
    object *own = &file->objects.items[file->current];
    if (own->defined) return DAMAGED("two objects have the id %zu", own->id);
    own->defined = true;
    file->seen = (precision){0};
    const char *name = find_attribute(attributes, "name");
    if (!name || !*name) return CAROM_OK;
    return crm_arena_copy(&file->made->memory, name, strlen(name),
                          &file->made->nodes.items[own->node].name);
}

static carom_status close_object(reader *file)
{
    model *made = file->made;
    object *own = &file->objects.items[file->current];
    made->open.rounding = file->unit * crm_precision_bound(&file->seen);
    return crm_close_mesh(made, &made->nodes.items[own->node].mesh);
}

static carom_status read_vertex(reader *file, const char *const *attributes)
{
    static const char *const names[] = {"x", "y", "z"};
    double xyz[3];
    for (int axis = 0; axis < 3; axis++) {
        const char *given = find_attribute(attributes, names[axis]);
        span text = span_of(given ? given : "");
        decimal number;
        if (!crm_next_number(&text, &number) || !isfinite(number.value) ||
            next_word(&text).length > 0)
            return DAMAGED("a vertex's %s is missing, malformed, NaN or infinite", names[axis]);
        crm_precision_note_text(&file->seen, &number);
        file->seen.largest = scalar_max(file->seen.largest, fabs(number.value));
        xyz[axis] = number.value;
    }
    vec3 *vertex = NULL;
    TRY(crm_add_vertices(file->made, 1, &vertex));
    *vertex = scaled(vec3_from(xyz), file->unit);
    return CAROM_OK;
}

static carom_status read_triangle(reader *file, const char *const *attributes)
{
    static const char *const names[] = {"v1", "v2", "v3"};
    uint32_t *corners = NULL;
    TRY(crm_add_triangles(file->made, 1, &corners));
    for (int k = 0; k < 3; k++) {
        const char *given = find_attribute(attributes, names[k]);
        size_t index = 0;
        TRY(crm_xml_whole(span_of(given ? given : ""), "a vertex index", UINT32_MAX, &index));
        corners[k] = (uint32_t)index;
    }
    return CAROM_OK;
}

/* For a component or a build item. Its matrix acts on row vectors, so each row is an axis. */
static carom_status read_use(reader *file, const char *const *attributes, uint32_t parent)
{
    size_t entry = file->entry, used = 0;
    for (const char *const *at = attributes; *at; at += 2)
        if (strcmp(without_prefix(*at), "path") == 0 && *at[1])
            TRY(crm_find_part(&file->parts, at[1], &entry));
    if (!file->queued[entry]) TRY(LIST_PUSH(&file->queue, entry));
    file->queued[entry] = true;
    TRY(find_object(file, entry, find_attribute(attributes, "objectid"), &used));
    const char *matrix = find_attribute(attributes, "transform");
    double n[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    if (matrix && *matrix) TRY(crm_xml_numbers(span_of(matrix), "a transform", 12, n));
    const transform map = {{vec3_from(n), vec3_from(n + 3), vec3_from(n + 6)},
                           scaled(vec3_from(n + 9), file->unit)};
    return crm_link_node(file->made, parent,
                         (model_link){.to_parent = map, .node = file->objects.items[used].node});
}

/* Within a mesh, the only extension that adds geometry is a lattice of beams. */
static carom_status note_foreign(reader *file, place at, const char *name)
{
    const bool beams = at == IN_MESH && strcmp(without_prefix(name), "beamlattice") == 0;
    if (!beams && (at != IN_OBJECT || strcmp(without_prefix(name), "metadatagroup") == 0))
        return CAROM_OK;
    object *own = &file->objects.items[file->current];
    if (beams) own->has_geometry = false;
    return crm_arena_copy(&file->made->memory, name, strlen(name), &own->foreign);
}

static carom_status on_start(void *user, const char *name, const char *const *attributes)
{
    static const struct {
        const char *name;
        place from, to;
    } steps[] = {{"triangle", IN_TRIANGLES, IN_LEAF},
                 {"vertex", IN_VERTICES, IN_LEAF},
                 {"resources", IN_MODEL, IN_RESOURCES},
                 {"object", IN_RESOURCES, IN_OBJECT},
                 {"mesh", IN_OBJECT, IN_MESH},
                 {"vertices", IN_MESH, IN_VERTICES},
                 {"triangles", IN_MESH, IN_TRIANGLES},
                 {"components", IN_OBJECT, IN_COMPONENTS},
                 {"component", IN_COMPONENTS, IN_LEAF},
                 {"build", IN_MODEL, IN_BUILD},
                 {"item", IN_BUILD, IN_LEAF}};
    reader *file = user;
    const place at = file->places[file->depth];
    if (file->skipped > 0) {
        file->skipped++;
        return CAROM_OK;
    }
    if (at == AT_TOP) {
        file->places[++file->depth] = IN_MODEL;
        return open_model(file, name, attributes);
    }
    const char *local = without_prefix(name);
    const bool core = local == name ||
                      crm_dictionary_find(&file->core_prefixes, name, (size_t)(local - name - 1));
    size_t step = 0;
    while (step < COUNT_OF(steps) &&
           (steps[step].from != at || strcmp(steps[step].name, local) != 0))
        step++;
    /* Only the root's build counts. */
    if (!core || step == COUNT_OF(steps) || (at == IN_BUILD && file->entry != *file->queue.items)) {
        file->skipped = 1;
        return note_foreign(file, at, name);
    }
    file->places[++file->depth] = steps[step].to;
    if (at == IN_OBJECT) file->objects.items[file->current].has_geometry = true;
    switch (at) {
    case IN_TRIANGLES: return read_triangle(file, attributes);
    case IN_VERTICES: return read_vertex(file, attributes);
    case IN_RESOURCES: return open_object(file, attributes);
    case IN_COMPONENTS: return read_use(file, attributes, file->objects.items[file->current].node);
    case IN_BUILD: return read_use(file, attributes, ROOT_NODE);
    default: return CAROM_OK;
    }
}

static carom_status on_end(void *user)
{
    reader *file = user;
    if (file->skipped > 0) {
        file->skipped--;
        return CAROM_OK;
    }
    return file->places[file->depth--] == IN_OBJECT ? close_object(file) : CAROM_OK;
}

/* Fails unless all that a node uses can be shown. */
static carom_status check_uses(reader *file, uint32_t node, int depth)
{
    const model *made = file->made;
    if (depth > MAX_NODE_DEPTH) return TOO_DEEP_FOR_NODES();
    for (uint32_t at = made->nodes.items[node].first_link; at != CAROM_NO_INDEX;
         at = made->links.items[at].next) {
        object *used = &file->objects.items[made->links.items[at].node - 1];
        const char *part = file->parts.zip.entries[used->entry].name;
        if (!used->defined)
            return DAMAGED("%.200s: object %zu is used, but is not there", part, used->id);
        if (!used->has_geometry && !used->foreign)
            return DAMAGED("%.200s: object %zu has neither a mesh nor components", part, used->id);
        if (!used->has_geometry)
            return DAMAGED(
                "%.200s: object %zu has a <%.100s>, which is not supported; export it as a mesh",
                part, used->id, used->foreign);
        if (used->reached) continue;
        used->reached = true;
        TRY(check_uses(file, used->node, depth + 1));
    }
    return CAROM_OK;
}

static carom_status read_package(reader *file, span bytes)
{
    size_t root = 0;
    TRY(crm_open_package(file->made, bytes, &file->parts));
    TRY(crm_find_start_part(&file->parts, "3dmodel", &root));
    TRY(ARENA_ALLOCATE(&file->made->memory, file->queued, file->parts.zip.count));
    TRY(LIST_PUSH(&file->queue, root));
    file->queued[root] = true;
    for (size_t i = 0; i < file->queue.count; i++) {
        file->entry = file->queue.items[i];
        crm_dictionary_free(&file->core_prefixes);
        TRY(crm_read_part(&file->parts, file->entry,
                          (xml_handlers){.start = on_start, .end = on_end, .user = file}));
    }
    return check_uses(file, ROOT_NODE, 0);
}

carom_status crm_read_3mf(model *made, span bytes)
{
    reader file = {.made = made};
    const carom_status status = read_package(&file, bytes);
    crm_close_package(&file.parts);
    crm_dictionary_free(&file.object_numbers);
    crm_dictionary_free(&file.core_prefixes);
    carom_free(file.objects.items);
    carom_free(file.queue.items);
    return status;
}
