/* Assimp takes a negative index as 0, reads past the end of an array if its accessor says so,
 * mistakes a fan for one polygon, and the like. A pass over the tags finds these faults. */
#include "import/checks.h"

#include "import/collada_nodes.h"
#include "support/failure.h"

#include <math.h>
#include <string.h>

typedef struct scan {
    double array_length;    /* Of the float_array in the current source; negative if it has none. */
    double room_for_params; /* What is left of its accessor's stride. */
    size_t numbers;         /* In all the arrays. */
    /* Of the latest list of faces. */
    bool lacks_faces; /* Its count is 0. */
    double faces, indices_per_corner;
    double corners; /* Negative if only its indices tell. */
} scan;

static bool check_array(scan *state, tag found)
{
    const size_t given = count_words(found);
    state->numbers += given;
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

static void start_faces(scan *state, tag found)
{
    state->faces = numeric_attribute(found, "count", 0);
    state->lacks_faces = !(state->faces > 0);
    state->indices_per_corner = 1;
    state->corners = is_named(found, "triangles") ? 3 * state->faces : -1;
}

static bool check_corner_counts(scan *state, tag found)
{
    const size_t given = count_words(found);
    if (!(state->faces > 0)) return true;
    if ((double)given != state->faces)
        return FAIL("a list claims %.0f faces, but its <vcount> has %zu", state->faces, given);
    const char *text = found.end + 1;
    state->corners = 0;
    for (size_t i = 0; i < given; i++) state->corners += take_number(&text);
    return state->corners >= 0 || FAIL("a <vcount> must hold counts of corners");
}

static bool check_index_count(const scan *state, tag found)
{
    const double needed = state->corners * state->indices_per_corner;
    return !(state->faces > 0) || needed < 0 || needed == (double)count_words(found) ||
           FAIL("the faces (count %.0f) need %.0f indices, but there are %zu", state->faces, needed,
                count_words(found));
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

static bool check_instance(tag found)
{
    const char *url = attribute(found, "url");
    return (url && *url == '#') || FAIL("nodes from other files are not supported");
}

static bool check_tag(scan *state, tag found)
{
    static const char *const face_lists[] = {"triangles", "tristrips", "polygons",
                                             "polylist",  "lines",     "linestrips"};
    static const char *const unsupported[] = {"trifans", "ph", "skew"};
    for (size_t i = 0; i < COUNT_OF(unsupported); i++)
        if (is_named(found, unsupported[i])) return FAIL("<%s> is not supported", unsupported[i]);
    for (size_t i = 0; i < COUNT_OF(face_lists); i++)
        if (is_named(found, face_lists[i])) start_faces(state, found);
    if (is_named(found, "/source") || is_named(found, "/accessor")) state->array_length = -1;
    if (is_named(found, "/mesh")) *state = (scan){.array_length = -1, .numbers = state->numbers};
    if (is_named(found, "input"))
        state->indices_per_corner =
            fmax(state->indices_per_corner, numeric_attribute(found, "offset", 0) + 1);

    if (is_named(found, "float_array")) return check_array(state, found);
    if (is_named(found, "accessor")) return check_accessor(state, found);
    if (is_named(found, "param")) return check_param(state);
    if (is_named(found, "p")) return check_indices(state, found) && check_index_count(state, found);
    if (is_named(found, "vcount")) return check_corner_counts(state, found);
    return !is_named(found, "instance_node") || check_instance(found);
}

static size_t line_of(const char *text, const char *place)
{
    size_t line = 1;
    for (; text < place; text++) line += *text == '\n';
    return line;
}

bool check_collada(checked_file *input)
{
    if (!decode_text(input->path, &input->content)) return false;
    const char *path = input->path, *text = input->content.bytes;
    if (!strstr(text, "<COLLADA")) return FAIL("%s: it is not a COLLADA document", path);
    if (!strstr(text, "</COLLADA"))
        return FAIL("%s: line %zu: the file is cut short", path, line_of(text, strchr(text, '\0')));

    scan state = {.array_length = -1};
    tag found = next_tag(text);
    while (found.end && check_tag(&state, found)) found = next_tag(found.end);
    return (!found.end &&
            extract_collada_numbers(input, state.numbers < MAX_EXACT_NUMBERS, &found)) ||
           FAIL("%s: line %zu: %s", path, line_of(text, found.start), failure_cause());
}
