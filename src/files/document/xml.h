/* XML documents, as events or as a tree. */
#ifndef CAROM_FILES_DOCUMENT_XML_H
#define CAROM_FILES_DOCUMENT_XML_H

#include "carom/context.h"
#include "files/document/document.h"

enum { MAX_XML_DEPTH = 4096, MAX_ENTITY_BYTES = 16 << 20 };

/* Reads a document in the encoding that it declares, within the limits above. A failure begins with
 * its line. `handlers.text` may be NULL, and `handlers.entity` is not used. */
carom_status crm_xml_stream(carom_context *context, span bytes, xml_handlers handlers);

typedef struct xml_element {
    const char *full_name, *name; /* With its prefix, and without. */
    const char *const *attributes;
    span text; /* Its own, and not that of its children. */
    struct xml_element *parent, *first_child, *next;
    size_t line;
    void *made; /* For the reader: what it has made of this element. */
} xml_element;

carom_status crm_xml_read(carom_context *context, arena *memory, span bytes, xml_element **root);

#define FAIL_IN(element, ...)                                                                      \
    (crm_set_error(__VA_ARGS__), DAMAGED("line %zu: %s", (element)->line, carom_last_error()))

static inline carom_status blame_element(const xml_element *element, carom_status status)
{
    return is_fault_of_input(status) ? FAIL_IN(element, "%s", carom_last_error()) : status;
}

static inline const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static inline const char *find_attribute(const char *const *attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(*attributes, name) == 0) return attributes[1];
    return NULL;
}

static inline const char *attribute_or(const xml_element *element, const char *name,
                                       const char *otherwise)
{
    const char *value = element ? find_attribute(element->attributes, name) : NULL;
    return value ? value : otherwise;
}

static inline bool is_named(const xml_element *element, const char *name)
{
    return strcmp(element->name, name) == 0;
}

/* The first of `element` and its later siblings that has a name, or NULL. */
static inline xml_element *next_named(xml_element *element, const char *name)
{
    while (element && !is_named(element, name)) element = element->next;
    return element;
}

/* `parent` may be NULL. */
static inline xml_element *child_named(const xml_element *parent, const char *name)
{
    return parent ? next_named(parent->first_child, name) : NULL;
}

#define FOR_EACH_NAMED(child, parent, name)                                                        \
    for (xml_element * (child) = child_named(parent, name); (child);                               \
         (child) = next_named((child)->next, name))

/* Takes the next word off a list with white space between its words. It is empty at the end. */
static inline span next_word(span *list)
{
    const char *at = list->start, *end = at + list->length;
    while (at < end && is_space(*at)) at++;
    const char *start = at;
    while (at < end && !is_space(*at)) at++;
    *list = (span){at, (size_t)(end - at)};
    return (span){start, (size_t)(at - start)};
}

/* The same as a number, whose value is NaN if the word is none. False at the end. */
bool crm_next_number(span *list, decimal *number);

/* Reads exactly `count` finite numbers. `what` names them in a message, as in "a <scale>". */
carom_status crm_xml_numbers(span text, const char *what, size_t count, double *numbers);

/* Reads a whole number from 0 to `most`, which may be written as 8.0. */
carom_status crm_xml_whole(span text, const char *what, size_t most, size_t *whole);

#endif
