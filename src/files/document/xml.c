#include "files/document/xml.h"

#include <math.h>

enum { BYTES_PER_FEED = 1 << 20, LONGEST_DECLARATION = 200, SHOWN_BYTES = 40 };

/* Stands between the parser and a reader's handlers, and keeps the limits. */
typedef struct xml_stream {
    xml_handlers inner;
    xml_parser *parser;
    size_t depth, entities;
    size_t allowance;  /* Bytes of text that may still come. Only entities can use it up. */
    size_t first_line; /* The blank lines before the parser's first. */
    size_t failed_line;
} xml_stream;

static size_t line_of(const xml_stream *stream)
{
    return stream->first_line + crm_xml_line(stream->parser);
}

static carom_status noted(xml_stream *stream, carom_status status)
{
    if (status != CAROM_OK) stream->failed_line = line_of(stream);
    return status;
}

static carom_status allow(xml_stream *stream, size_t bytes)
{
    if (bytes > stream->allowance)
        return noted(stream, DAMAGED("its entities expand to more than the limit of %d MiB",
                                     MAX_ENTITY_BYTES >> 20));
    stream->allowance -= bytes;
    return CAROM_OK;
}

static carom_status pass_start(void *user, const char *name, const char *const *attributes)
{
    xml_stream *stream = user;
    if (++stream->depth > MAX_XML_DEPTH)
        return noted(stream, DAMAGED("elements are nested more than %d deep", MAX_XML_DEPTH));
    /* A declaration can also give attributes a default. No element is shorter than <a/>. */
    size_t bytes = strlen(name) + 3;
    for (const char *const *at = attributes; *at; at++) bytes += strlen(*at) + 2;
    TRY(allow(stream, bytes));
    return noted(stream, stream->inner.start(stream->inner.user, name, attributes));
}

static carom_status pass_text(void *user, span piece)
{
    xml_stream *stream = user;
    TRY(allow(stream, piece.length));
    return stream->inner.text ? stream->inner.text(stream->inner.user, piece) : CAROM_OK;
}

static carom_status pass_end(void *user)
{
    xml_stream *stream = user;
    stream->depth--;
    return noted(stream, stream->inner.end(stream->inner.user));
}

static carom_status count_entity(void *user, bool external)
{
    xml_stream *stream = user;
    if (external)
        return noted(stream, DAMAGED("it declares an external entity, which carom never opens"));
    if (++stream->entities <= MAX_XML_ENTITIES) return CAROM_OK;
    return noted(stream,
                 DAMAGED("it declares more than the limit of %d entities", MAX_XML_ENTITIES));
}

/* Leaves `name` empty for any encoding of Unicode: a declaration that reads as ASCII is in UTF-8,
 * whatever it says. */
static void read_declared_encoding(span bytes, char name[SHOWN_BYTES])
{
    char opening[LONGEST_DECLARATION + 1] = {0};
    memcpy(opening, bytes.start,
           bytes.length < LONGEST_DECLARATION ? bytes.length : LONGEST_DECLARATION);
    opening[strcspn(opening, ">")] = '\0';
    const char *at = strstr(opening, "<?xml") ? strstr(opening, "encoding") : NULL;
    if (!at) return;
    at += strlen("encoding");
    at += strspn(at, " \t\r\n=\"'");
    const size_t length = strcspn(at, "\"'/");
    if (length >= 3 && length < SHOWN_BYTES && !span_is((span){at, 3}, "utf"))
        memcpy(name, at, length);
}

static carom_status feed_all(carom_context *context, span text, xml_stream *stream)
{
    for (; text.length > 0 && is_space(*text.start); text.start++, text.length--)
        stream->first_line += *text.start == '\n';
    stream->allowance = text.length + MAX_ENTITY_BYTES;
    TRY(crm_xml_open((xml_handlers){pass_start, pass_text, pass_end, count_entity, stream},
                     &stream->parser));
    carom_status status = CAROM_OK;
    for (size_t done = 0; status == CAROM_OK && done < text.length;) {
        /* The parser scans an unfinished token again with each piece, so the pieces grow. */
        const size_t usual = BYTES_PER_FEED + done / 8 % INT32_MAX / 2, left = text.length - done;
        const span piece = {text.start + done, left < usual ? left : usual};
        done += piece.length;
        status = crm_xml_feed(stream->parser, piece, false);
        if (status == CAROM_OK)
            TRY(crm_report_progress(context, (double)done / (double)text.length));
    }
    if (status == CAROM_OK) {
        status = crm_xml_feed(stream->parser, span_of(""), true);
        if (status == CAROM_BAD_FILE && !stream->failed_line && stream->depth > 0)
            crm_set_error("the file is cut short");
    }
    if (!is_fault_of_input(status)) return status;
    if (stream->failed_line)
        return DAMAGED("line %zu: %s", stream->failed_line, carom_last_error());
    return DAMAGED("line %zu: the XML is damaged: %s", line_of(stream), carom_last_error());
}

static carom_status run_stream(carom_context *context, span bytes, xml_stream *stream)
{
    char declared[SHOWN_BYTES] = {0};
    read_declared_encoding(bytes, declared);
    block_list blocks = {0};
    span text;
    carom_status status =
        crm_decode_document(&blocks, bytes, *declared ? declared : NULL, "\\x", &text);
    if (status == CAROM_OK) status = feed_all(context, text, stream);
    crm_xml_close(stream->parser);
    crm_free_blocks(&blocks);
    return status;
}

carom_status crm_xml_stream(carom_context *context, span bytes, xml_handlers handlers)
{
    return run_stream(context, bytes, &(xml_stream){.inner = handlers});
}

typedef struct tree_builder {
    xml_stream stream;
    arena *memory;
    xml_element *open, *last_closed;
    /* The text of all the open elements. Until one ends, its `text.length` is where its own starts.
     */
    LIST(char) text;
} tree_builder;

static carom_status open_element(void *user, const char *name, const char *const *attributes)
{
    tree_builder *tree = user;
    size_t count = 0;
    while (attributes[count]) count++;
    xml_element *made = NULL;
    const char **copies = NULL;
    TRY(ARENA_ALLOCATE(tree->memory, made, 1));
    TRY(ARENA_ALLOCATE(tree->memory, copies, count + 1));
    *made = (xml_element){.attributes = copies,
                          .text.length = tree->text.count,
                          .parent = tree->open,
                          .line = line_of(&tree->stream)};
    TRY(crm_arena_copy(tree->memory, name, strlen(name), &made->full_name));
    made->name = without_prefix(made->full_name);
    for (size_t i = 0; i < count; i++)
        TRY(crm_arena_copy(tree->memory, attributes[i], strlen(attributes[i]), &copies[i]));
    if (tree->last_closed)
        tree->last_closed->next = made;
    else if (tree->open)
        tree->open->first_child = made;
    tree->open = made;
    tree->last_closed = NULL;
    return CAROM_OK;
}

static carom_status add_text(void *user, span piece)
{
    tree_builder *tree = user;
    if (piece.length == 0) return CAROM_OK;
    TRY(LIST_RESERVE(&tree->text, piece.length));
    memcpy(tree->text.items + tree->text.count, piece.start, piece.length);
    tree->text.count += piece.length;
    return CAROM_OK;
}

static carom_status close_element(void *user)
{
    tree_builder *tree = user;
    xml_element *own = tree->last_closed = tree->open;
    const size_t start = own->text.length;
    own->text = (span){"", tree->text.count - start};
    tree->text.count = start;
    tree->open = own->parent;
    if (own->text.length == 0) return CAROM_OK;
    return crm_arena_copy(tree->memory, tree->text.items + start, own->text.length,
                          &own->text.start);
}

carom_status crm_xml_read(carom_context *context, arena *memory, span bytes, xml_element **root)
{
    tree_builder tree = {.memory = memory};
    tree.stream.inner = (xml_handlers){open_element, add_text, close_element, NULL, &tree};
    const carom_status status = run_stream(context, bytes, &tree.stream);
    carom_free(tree.text.items);
    *root = tree.last_closed;
    return status;
}

bool crm_next_number(span *list, decimal *number)
{
    const char *at = list->start, *end = at + list->length;
    while (at < end && is_space(*at)) at++;
    if (at == end) return false;
    const char *after = crm_parse_decimal(at, end, number);
    if (after && (after == end || is_space(*after))) {
        *list = (span){after, (size_t)(end - after)};
    } else {
        *number = (decimal){.value = NAN};
        next_word(list);
    }
    return true;
}

carom_status crm_xml_numbers(span text, const char *what, size_t count, double *numbers)
{
    size_t found = 0;
    for (decimal number; crm_next_number(&text, &number); found++) {
        if (!isfinite(number.value))
            return DAMAGED("number %zu of %s is malformed, NaN or infinite", found + 1, what);
        if (found < count) numbers[found] = number.value;
    }
    if (found == count) return CAROM_OK;
    return DAMAGED("%s needs %zu number%s, but has %zu", what, count, count == 1 ? "" : "s", found);
}

carom_status crm_xml_whole(span text, const char *what, size_t most, size_t *whole)
{
    span rest = text;
    decimal number = {.value = NAN};
    if (crm_next_number(&rest, &number) && next_word(&rest).length == 0 && number.value >= 0 &&
        number.value <= (double)most && number.value == floor(number.value) && number.mark != ',') {
        *whole = (size_t)number.value;
        return CAROM_OK;
    }
    return DAMAGED("expected %s, but found \"%.*s\"", what,
                   text.length < SHOWN_BYTES ? (int)text.length : SHOWN_BYTES, text.start);
}
