/* What there is to say about a shape of any type. */
#ifndef CLI_OUTPUT_SHAPE_FACTS_H
#define CLI_OUTPUT_SHAPE_FACTS_H

#include "carom/sphere_tree.h"
#include "output/json_writer.h"
#include "output/table.h"

/* These add rows to a table of two columns, and keys to an open object. */
void add_shape_facts(table *sheet, const carom_shape *shape);
void write_shape_facts(json_writer *out, const carom_shape *shape);
void write_tree_figures(json_writer *out, const carom_sphere_tree_info *tree);

/* Infinite for a half-space. */
double volume_of(const carom_shape *shape);

#endif
