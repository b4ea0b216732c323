/* A pair of bodies, as every command shows it. */
#ifndef CLI_OUTPUT_PAIRS_H
#define CLI_OUTPUT_PAIRS_H

#include "input/world.h"
#include "output/json_writer.h"
#include "output/table.h"

/* Describes a point near the pair, to the digits that matter for the smaller body. */
point_text describe_pair_point(const world *all, const carom_body_separation *pair,
                               carom_vec3 point);

typedef struct remark {
    char text[80];
} remark;

/* What one number cannot tell about the pair, in a few words; usually "". */
remark remark_on_pair(const world *all, const carom_body_separation *pair);

void write_pair(json_writer *out, const char *key, json_layout layout, const world *all,
                const carom_body_separation *pair);

#endif
