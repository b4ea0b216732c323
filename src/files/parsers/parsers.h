/* The work that is left to other libraries. In C, a file in this folder binds each of them. In the
 * Python package, python.c binds Python's own modules in place of jansson, expat and libzip.
 *
 * Damage gives CAROM_BAD_FILE, with a message that does not name the file. No callback from here
 * may report progress, since Python's lock may be held. */
#ifndef CAROM_FILES_PARSERS_PARSERS_H
#define CAROM_FILES_PARSERS_PARSERS_H

#include "base/arena.h"
#include "io/text/text.h"

enum { MAX_JSON_DEPTH = 512, MAX_XML_ENTITIES = 1000 };

#define TOO_DEEP_FOR_JSON()                                                                        \
    FAIL(CAROM_BAD_FILE, "lists and objects are nested more than %d deep", MAX_JSON_DEPTH)

typedef enum json_kind {
    JSON_IS_NULL,
    JSON_IS_FALSE,
    JSON_IS_TRUE,
    JSON_IS_NUMBER, /* Always finite. */
    JSON_IS_STRING,
    JSON_IS_LIST,
    JSON_IS_OBJECT
} json_kind;

typedef struct json_node {
    const char *key; /* Within an object. */
    json_kind kind;
    size_t count; /* Of items, or of a string's bytes. */
    union {
        double number;
        const char *text;
        struct json_node *items;
    };
} json_node;

/* Parses UTF-8. Unless it is `strict`, the last of a repeated key holds, a number that is not
 * finite reads as null, and a character that a C string cannot hold becomes U+FFFD. */
carom_status crm_parse_json(arena *memory, span text, bool strict, json_node *root);

/* Takes UTF-8, whatever the document declares, and leaves the prefixes on names. */
typedef struct xml_parser xml_parser;

typedef struct xml_handlers {
    /* `attributes` holds names and values in turn, and then NULL. */
    carom_status (*start)(void *user, const char *name, const char *const *attributes);
    carom_status (*text)(void *user, span piece);
    carom_status (*end)(void *user);
    carom_status (*entity)(void *user, bool external); /* One is declared. */
    void *user;
} xml_handlers;

/* End with crm_xml_close() in any case. */
carom_status crm_xml_open(xml_handlers handlers, xml_parser **parser);
/* A handler's failure ends it, and is returned. */
carom_status crm_xml_feed(xml_parser *parser, span piece, bool last);
/* Of the current event, or of the damage that the parser found. */
size_t crm_xml_line(const xml_parser *parser);
void crm_xml_close(xml_parser *parser);

#define UNDEFINED_ENTITY(name)                                                                     \
    FAIL(CAROM_BAD_FILE, "the entity \"%.100s\" is not defined in this file", name)

typedef struct zip_entry {
    const char *name;
    uint64_t size; /* Unpacked, as the archive claims it. */
} zip_entry;

typedef struct zip_archive {
    zip_entry *entries;
    size_t count;
    void *handle;
} zip_archive;

/* Keeps `bytes`. End with crm_zip_close() in any case. */
carom_status crm_zip_open(arena *memory, span bytes, zip_archive *archive);
/* Unpacks no more than the size that is claimed, and fails unless that is all and is intact. The
 * entry must be stored or deflated, as the Open Packaging Conventions require. */
carom_status crm_zip_read(const zip_archive *archive, size_t entry, char *content);
void crm_zip_close(zip_archive *archive);

/* Has a CAD kernel turn a file of the `kind` "step" or "ifc" into binary glTF. */
carom_status crm_convert_cad(arena *memory, const char *kind, span bytes, span *glb);

#endif
