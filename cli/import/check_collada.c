/* Assimp takes a negative index as 0, reads past the end of an array if its accessor says so,
 * mistakes a fan for one polygon, and the like. A pass over the tags finds these faults; whether
 * the XML is well formed is left to Assimp. */
#include "import/checks.h"

#include "support/failure.h"

#include <math.h>
#include <string.h>

#define BLANKS " \t\r\n"

/* A tag's text, from after its "<" up to its ">". */
typedef struct tag {
    const char *start, *end;
} tag;

typedef struct scan {
    double array_length;    /* Of the float_array in the current source; negative if it has none. */
    double room_for_params; /* What is left of its accessor's stride. */
    bool lacks_faces;       /* The latest list of faces has a count of 0. */
    int node_depth;
} scan;

static bool is_named(tag found, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(found.start, name, length) == 0 && strchr(BLANKS "/>", found.start[length]);
}

static bool has_content(tag found)
{
    return found.end[-1] != '/';
}

/* Where an attribute's value starts; NULL if it is absent. */
static const char *attribute(tag found, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = found.start; at + length < found.end; at++) {
        if (!strchr(BLANKS, at[0]) || strncmp(at + 1, name, length) != 0) continue;
        const char *equals = at + 1 + length + strspn(at + 1 + length, BLANKS);
        if (*equals == '=') return equals + strspn(equals, "=\"'" BLANKS);
    }
    return NULL;
}

static double numeric_attribute(tag found, const char *name, double absent)
{
    const char *value = attribute(found, name);
    return value ? strtod(value, NULL) : absent;
}

static size_t count_words(const char *text)
{
    size_t count = 0;
    for (text += strspn(text, BLANKS); *text && *text != '<'; text += strspn(text, BLANKS)) {
        text += strcspn(text, BLANKS "<");
        count++;
    }
    return count;
}

static bool check_array(scan *state, tag found)
{
    const size_t given = has_content(found) ? count_words(found.end + 1) : 0;
    state->array_length = numeric_attribute(found, "count", 0);
    return (0 <= state->array_length && state->array_length <= (double)given) ||
           FAIL("a float_array claims %.0f numbers, but has %zu", state->array_length, given);
}

static bool check_accessor(scan *state, tag found)
{
    const double count = numeric_attribute(found, "count", 0);
    const double stride = numeric_attribute(found, "stride", 1);
    const double needed = numeric_attribute(found, "offset", 0) + count * stride;
    state->room_for_params = count > 0 ? stride : INFINITY;
    return state->array_length < 0 || (count >= 0 && needed <= state->array_length) ||
           FAIL("an accessor claims %.0f numbers, but its array has %.0f", needed,
                state->array_length);
}

static bool check_param(scan *state)
{
    return state->array_length < 0 || --state->room_for_params >= 0 ||
           FAIL("an accessor has more params than its stride");
}

static bool check_indices(const scan *state, tag found)
{
    enum { MOST_DIGITS = 9, MOST_SHOWN = 20 };
    if (!has_content(found)) return true;
    const char *word = found.end + 1;
    for (word += strspn(word, BLANKS); strncmp(word, "</", 2) != 0; word += strspn(word, BLANKS)) {
        const size_t digits = strspn(word, "0123456789");
        if (digits == 0 || digits > MOST_DIGITS) {
            const size_t length = strcspn(word, *word == '<' ? BLANKS : BLANKS "<");
            return FAIL("expected an index, but found \"%.*s\"",
                        length < MOST_SHOWN ? (int)length : MOST_SHOWN, word);
        }
        if (state->lacks_faces) return FAIL("there are indices, but a count of no faces");
        word += digits;
    }
    return true;
}

static bool check_unit(tag found)
{
    return numeric_attribute(found, "meter", 1) > 0 || FAIL("the unit must be a length above 0");
}

static bool check_instance(tag found)
{
    const char *url = attribute(found, "url");
    return (url && *url == '#') || FAIL("nodes from other files are not supported");
}

static bool enter_node(scan *state, tag found)
{
    state->node_depth += has_content(found);
    return state->node_depth <= MAX_NODE_DEPTH ||
           FAIL("nodes are nested more than %d deep", MAX_NODE_DEPTH);
}

static bool check_tag(scan *state, tag found)
{
    static const char *const face_lists[] = {"triangles", "tristrips", "polygons",
                                             "polylist",  "lines",     "linestrips"};
    static const char *const unsupported[] = {"trifans", "ph", "skew"};
    for (size_t i = 0; i < COUNT_OF(unsupported); i++)
        if (is_named(found, unsupported[i])) return FAIL("<%s> is not supported", unsupported[i]);
    for (size_t i = 0; i < COUNT_OF(face_lists); i++)
        if (is_named(found, face_lists[i]))
            state->lacks_faces = !(numeric_attribute(found, "count", 0) > 0);
    if (is_named(found, "/source") || is_named(found, "/accessor")) state->array_length = -1;
    if (is_named(found, "/mesh")) state->lacks_faces = false;
    if (is_named(found, "/node")) state->node_depth--;

    if (is_named(found, "float_array")) return check_array(state, found);
    if (is_named(found, "accessor")) return check_accessor(state, found);
    if (is_named(found, "param")) return check_param(state);
    if (is_named(found, "p")) return check_indices(state, found);
    if (is_named(found, "unit")) return check_unit(found);
    if (is_named(found, "instance_node")) return check_instance(found);
    return !is_named(found, "node") || enter_node(state, found);
}

/* The last character of the markup that starts at `open`; NULL if it is unfinished. */
static const char *find_close(const char *open)
{
    const char *closer = strncmp(open, "<!--", 4) == 0  ? "-->"
                         : strncmp(open, "<![", 3) == 0 ? "]]>"
                                                        : ">";
    for (const char *at = strchr(open, *closer); at; at = strchr(at + 1, *closer))
        if (strncmp(at, closer, strlen(closer)) == 0) return at + strlen(closer) - 1;
    return NULL;
}

static size_t line_of(const char *text, const char *place)
{
    size_t line = 1;
    for (; text < place; text++) line += *text == '\n';
    return line;
}

bool check_collada(checked_file *input)
{
    decode_text(&input->content);
    const char *path = input->path, *text = input->content.bytes;
    if (!strstr(text, "<COLLADA")) return FAIL("%s: it is not a COLLADA document", path);
    if (!strstr(text, "</COLLADA"))
        return FAIL("%s: line %zu: the file is cut short", path, line_of(text, strchr(text, '\0')));

    scan state = {.array_length = -1};
    for (const char *open = strchr(text, '<'); open;) {
        const tag found = {open + 1, find_close(open)};
        if (!found.end) break;
        if (!check_tag(&state, found))
            return FAIL("%s: line %zu: %s", path, line_of(text, open), failure_cause());
        open = strchr(found.end, '<');
    }
    return true;
}
