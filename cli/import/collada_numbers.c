/* Takes the numbers out of a COLLADA document, and leaves references for Assimp to carry. */
#include "import/collada_nodes.h"

#include "support/failure.h"

#include <math.h>
#include <string.h>

typedef struct open_node {
    size_t entry, transform;
    size_t depth; /* Of its children, among all elements. */
} open_node;

typedef struct extractor {
    checked_file *input;
    bool with_arrays;
    FILE *out;
    const char *copied; /* The text before this has been written or replaced. */
    size_t depth, library_depth;
    node_entry *entries;
    size_t entry_count;
    open_node open[MAX_NODE_DEPTH + 1]; /* The scene comes first. */
    size_t open_count;
} extractor;

/* What is written next stands in for the text between two places. */
static void cut(extractor *e, const char *from, const char *to)
{
    fwrite(e->copied, 1, (size_t)(from - e->copied), e->out);
    e->copied = to;
}

static void extract_array(extractor *e, tag found)
{
    checked_file *input = e->input;
    const char *text = found.end + 1;
    cut(e, text, text);
    for (size_t left = count_words(found); left > 0; left--) {
        APPEND(input->numbers, input->number_count, take_number(&text));
        fprintf(e->out, "%zu ", input->number_count);
    }
    e->copied = text;
}

/* Assimp heeds only the document's own, which is in the root's <asset>. */
static bool extract_unit(extractor *e, tag found)
{
    const double unit = numeric_attribute(found, "meter", 1);
    if (!(unit > 0)) return FAIL("the unit must be a length above 0");
    if (e->depth != 2)
        return unit == e->input->unit || FAIL("a unit other than the document's is not supported");
    e->input->unit = unit;
    cut(e, found.start, found.end - !has_content(found));
    fputs("unit meter=\"1\"", e->out);
    return true;
}

static void add_entry(extractor *e, tag found)
{
    APPEND(e->entries, e->entry_count,
           (node_entry){found, e->entry_count + 1, e->depth == e->library_depth});
}

static bool enter_node(extractor *e, tag found)
{
    add_entry(e, found);
    if (!has_content(found)) return true;
    if (e->open_count == COUNT_OF(e->open))
        return FAIL("nodes are nested more than %d deep", MAX_NODE_DEPTH);
    e->open[e->open_count++] =
        (open_node){e->entry_count - 1, e->input->transform_count, e->depth + 1};
    const transform_reference reference = add_transform(e->input, scaling(1, 1, 1));
    cut(e, found.end + 1, found.end + 1);
    fprintf(e->out, "<translate>%u %u 0</translate>", reference.x, reference.y);
    return true;
}

static bool extract_tag(extractor *e, tag found)
{
    const open_node *parent = e->open_count > 0 ? &e->open[e->open_count - 1] : NULL;
    if (parent && parent->depth != e->depth) parent = NULL;
    if (*found.start == '/') {
        if (parent) e->entries[e->open[--e->open_count].entry].end = e->entry_count;
        if (e->depth == e->library_depth) e->library_depth = SIZE_MAX;
        return true;
    }
    if (is_named(found, "library_nodes") && has_content(found)) e->library_depth = e->depth + 1;
    if (is_named(found, "node") || is_named(found, "visual_scene")) return enter_node(e, found);
    if (is_named(found, "unit")) return extract_unit(e, found);
    if (is_named(found, "float_array") && e->with_arrays) extract_array(e, found);
    if (parent && is_named(found, "instance_node")) add_entry(e, found);
    if (!parent || !is_transform(found)) return true;

    if (!apply_transform(found, &e->input->transforms[parent->transform])) return false;
    const tag closing = next_tag(found.end);
    if (!closing.end || *closing.start != '/') return FAIL("a transform may hold only numbers");
    cut(e, found.start - 1, closing.end + 1);
    return true;
}

static bool extract_all(extractor *e, tag *found)
{
    for (*found = next_tag(e->copied); found->end; *found = next_tag(found->end)) {
        if (*found->start == '?' || *found->start == '!') continue;
        if (!extract_tag(e, *found)) return false;
        if (*found->start == '/')
            e->depth--;
        else
            e->depth += has_content(*found);
    }
    fputs(e->copied, e->out);
    return check_nesting(e->entries, e->entry_count, found);
}

bool extract_collada_numbers(checked_file *input, bool with_arrays, tag *culprit)
{
    blob rewritten = {0};
    extractor e = {.input = input,
                   .with_arrays = with_arrays,
                   .out = allocated(open_memstream(&rewritten.bytes, &rewritten.size)),
                   .copied = input->content.bytes,
                   .library_depth = SIZE_MAX};
    const bool ok = extract_all(&e, culprit);
    const bool written = !ferror(e.out);
    allocated(fclose(e.out) == 0 && written ? rewritten.bytes : NULL);
    free(e.entries);
    free(ok ? input->content.bytes : rewritten.bytes);
    if (ok) input->content = rewritten;
    return ok;
}
