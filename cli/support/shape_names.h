/* What the types of shape are called. */
#ifndef CLI_SUPPORT_SHAPE_NAMES_H
#define CLI_SUPPORT_SHAPE_NAMES_H

#include "carom/shape.h"

/* In a sentence, as in "level set". */
const char *name_type(carom_shape_type type);

/* As the "type" in a scene, as in "levelset". */
const char *type_keyword(carom_shape_type type);

#endif
