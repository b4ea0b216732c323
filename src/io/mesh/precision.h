/* Infers how finely a file stores its coordinates. */
#ifndef CAROM_IO_MESH_PRECISION_H
#define CAROM_IO_MESH_PRECISION_H

#include "io/text/number.h"

/* What the coordinates so far have shown. It starts zeroed. */
typedef struct precision {
    double largest; /* In magnitude. The caller keeps this and the next two. */
    bool has_floats, has_doubles;

    size_t text_count;
    ptrdiff_t fewest_places, most_places;
    ptrdiff_t most_digits;    /* Among the numbers with a fraction, */
    ptrdiff_t coarsest_scale; /* and the coarsest last digit of those that have so many. */
    bool outlasts_float;      /* Some number is printed with more digits than a float holds. */
    bool rules_out_float;     /* Some number is not the printed form of any float. */
} precision;

SHARED_API void crm_precision_note_text(precision *seen, const decimal *number);

/* The value of carom_mesh_file.rounding. */
SHARED_API double crm_precision_bound(const precision *seen);

#endif
