/* The nodes of a COLLADA document: their transforms, and which holds which. */
#ifndef CLI_IMPORT_COLLADA_NODES_H
#define CLI_IMPORT_COLLADA_NODES_H

#include "import/checks.h"
#include "import/xml_tags.h"

bool is_transform(tag found);

/* Applies a transform's element before what `map` holds already. */
bool apply_transform(tag found, transform *map);

/* A node, or an instance of one. They are listed in the document's order. */
typedef struct node_entry {
    tag element;
    size_t end; /* Of the entries within it. */
    bool in_library;
} node_entry;

/* Fails if a node contains itself, or is nested too deep. `culprit` is then the tag at fault. */
bool check_nesting(const node_entry *entries, size_t count, tag *culprit);

/* Replaces the transforms, the unit and, if `with_arrays`, the numbers in arrays by references to
 * the input's tables. After a failure `culprit` is the tag at fault. */
bool extract_collada_numbers(checked_file *input, bool with_arrays, tag *culprit);

#endif
