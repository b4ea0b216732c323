#include "import/collada_nodes.h"

#include "support/failure.h"

#include <math.h>
#include <string.h>

static bool normalize(double v[3])
{
    const double length = hypot(hypot(v[0], v[1]), v[2]);
    for (int i = 0; i < 3; i++) v[i] /= length;
    return length > 0;
}

static void cross(const double a[3], const double b[3], double product[3])
{
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

typedef bool transform_reader(const double *numbers, transform *map);

static bool read_translate(const double *numbers, transform *map)
{
    *map = translation(numbers);
    return true;
}

static bool read_scale(const double *numbers, transform *map)
{
    *map = scaling(numbers[0], numbers[1], numbers[2]);
    return true;
}

static bool read_rows(const double *numbers, transform *map)
{
    return read_matrix(numbers, false, map);
}

/* An axis of any length, and degrees. Each cosine is taken as a sine, to keep right angles exact.
 */
static bool read_rotate(const double *numbers, transform *map)
{
    double axis[3] = {numbers[0], numbers[1], numbers[2]};
    const double degrees = remainder(numbers[3], 360);
    *map = scaling(1, 1, 1);
    if (degrees == 0) return true;
    if (!normalize(axis)) return FAIL("the axis of a <rotate> has no length");
    const double sine = sin(degrees * (M_PI / 360)),
                 cosine = sin((180 - fabs(degrees)) * (M_PI / 360));
    *map = rotation((double[]){sine * axis[0], sine * axis[1], sine * axis[2], cosine});
    return true;
}

/* An eye, a point towards which -z is turned, and a direction near +y. */
static bool read_lookat(const double *numbers, transform *map)
{
    double axes[3][3];
    for (int i = 0; i < 3; i++) axes[2][i] = numbers[i] - numbers[3 + i];
    cross(numbers + 6, axes[2], axes[0]);
    if (!normalize(axes[0]) || !normalize(axes[2])) return FAIL("a <lookat> gives no direction");
    cross(axes[2], axes[0], axes[1]);
    *map = translation(numbers);
    for (int i = 0; i < 9; i++) map->row[i / 3][i % 3] = axes[i % 3][i / 3];
    return true;
}

typedef struct transform_kind {
    const char *name;
    size_t count;
    transform_reader *read;
} transform_kind;

static const transform_kind *kind_of(tag found)
{
    static const transform_kind kinds[] = {{"translate", 3, read_translate},
                                           {"scale", 3, read_scale},
                                           {"rotate", 4, read_rotate},
                                           {"lookat", 9, read_lookat},
                                           {"matrix", 16, read_rows}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (is_named(found, kinds[i].name)) return &kinds[i];
    return NULL;
}

bool is_transform(tag found)
{
    return kind_of(found) != NULL;
}

bool apply_transform(tag found, transform *map)
{
    const transform_kind *kind = kind_of(found);
    if (count_words(found) != kind->count)
        return FAIL("a <%s> needs %zu numbers, but has %zu", kind->name, kind->count,
                    count_words(found));
    double numbers[16];
    const char *text = found.end + 1;
    for (size_t i = 0; i < kind->count; i++) {
        numbers[i] = take_number(&text);
        if (!isfinite(numbers[i]))
            return FAIL("number %zu of a <%s> is malformed, NaN or infinite", i + 1, kind->name);
    }
    transform step;
    if (!kind->read(numbers, &step)) return false;
    *map = compose(*map, step);
    return true;
}

typedef struct named_node {
    const char *id;
    size_t length, index;
    bool in_library;
} named_node;

typedef struct node_graph {
    const node_entry *entries;
    named_node *by_id;
    size_t named;
    int *heights; /* 0 until a node is reached, and -1 while it is being searched. */
    tag *culprit;
} node_graph;

static int compare_ids(const void *first, const void *second)
{
    const named_node *a = first, *b = second;
    if (a->length != b->length) return a->length < b->length ? -1 : 1;
    return memcmp(a->id, b->id, a->length);
}

/* Of nodes with one id, Assimp takes that in the library. */
static int compare_nodes(const void *first, const void *second)
{
    const named_node *a = first, *b = second;
    const int order = compare_ids(a, b);
    if (order != 0) return order;
    return a->in_library != b->in_library ? b->in_library - a->in_library
                                          : (a->index > b->index) - (a->index < b->index);
}

static void index_ids(node_graph *graph, size_t count)
{
    named_node *nodes = graph->by_id;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const node_entry *entry = &graph->entries[i];
        const char *id = attribute(entry->element, "id");
        if (id) nodes[found++] = (named_node){id, strcspn(id, "\"'"), i, entry->in_library};
    }
    qsort(nodes, found, sizeof *nodes, compare_nodes);
    for (size_t i = 0; i < found; i++)
        if (graph->named == 0 || compare_ids(&nodes[graph->named - 1], &nodes[i]) != 0)
            nodes[graph->named++] = nodes[i];
}

/* The node that an entry stands for; SIZE_MAX if there is none, which Assimp reports. */
static size_t resolve(const node_graph *graph, size_t index)
{
    const tag element = graph->entries[index].element;
    if (!is_named(element, "instance_node")) return index;
    const char *url = attribute(element, "url");
    const named_node wanted = {.id = url + 1, .length = strcspn(url + 1, "\"'")};
    const named_node *found =
        bsearch(&wanted, graph->by_id, graph->named, sizeof wanted, compare_ids);
    return found ? found->index : SIZE_MAX;
}

/* Raises `*height` to the levels of nodes in an entry. */
static bool measure_entry(node_graph *graph, size_t entry, int depth, int *height)
{
    const size_t node = resolve(graph, entry);
    if (node == SIZE_MAX) return true;
    *graph->culprit = graph->entries[entry].element;
    if (graph->heights[node] < 0) {
        const char *id = attribute(graph->entries[node].element, "id");
        return FAIL("node \"%.*s\" contains itself", id ? (int)strcspn(id, "\"'") : 0,
                    id ? id : "");
    }
    if (depth + graph->heights[node] - (graph->heights[node] > 0) > MAX_NODE_DEPTH)
        return FAIL("nodes are nested more than %d deep", MAX_NODE_DEPTH);
    if (graph->heights[node] == 0) {
        int below = 0;
        graph->heights[node] = -1;
        for (size_t i = node + 1; i < graph->entries[node].end; i = graph->entries[i].end)
            if (!measure_entry(graph, i, depth + 1, &below)) return false;
        graph->heights[node] = below + 1;
    }
    if (graph->heights[node] > *height) *height = graph->heights[node];
    return true;
}

bool check_nesting(const node_entry *entries, size_t count, tag *culprit)
{
    node_graph graph = {.entries = entries,
                        .by_id = allocate(count, sizeof(named_node)),
                        .heights = allocate(count, sizeof(int)),
                        .culprit = culprit};
    index_ids(&graph, count);
    bool ok = true;
    int height = 0;
    for (size_t i = 0; ok && i < count; i = entries[i].end)
        ok = measure_entry(&graph, i, 0, &height);
    free(graph.by_id);
    free(graph.heights);
    return ok;
}
