#include "support/shape_names.h"

#include "support/heap.h"

static const struct type_names {
    const char *keyword, *name;
} names[] = {
    [CAROM_NO_SHAPE] = {"unknown", "shape"},
    [CAROM_SPHERE] = {"sphere", "sphere"},
    [CAROM_BOX] = {"box", "box"},
    [CAROM_CAPSULE] = {"capsule", "capsule"},
    [CAROM_CYLINDER] = {"cylinder", "cylinder"},
    [CAROM_CONE] = {"cone", "cone"},
    [CAROM_ELLIPSOID] = {"ellipsoid", "ellipsoid"},
    [CAROM_HALFSPACE] = {"halfspace", "half-space"},
    [CAROM_CONVEX] = {"convex", "convex hull"},
    [CAROM_MESH] = {"mesh", "mesh"},
    [CAROM_COMPOUND] = {"compound", "compound"},
    [CAROM_SWEPT] = {"swept", "swept shape"},
    [CAROM_REVOLVED] = {"revolved", "revolved shape"},
    [CAROM_LEVEL_SET] = {"levelset", "level set"},
    [CAROM_SPHERE_TREE] = {"spheretree", "sphere tree"},
};

static const struct type_names *names_of(carom_shape_type type)
{
    return &names[(size_t)type < COUNT_OF(names) ? type : CAROM_NO_SHAPE];
}

const char *name_type(carom_shape_type type)
{
    return names_of(type)->name;
}

const char *type_keyword(carom_shape_type type)
{
    return names_of(type)->keyword;
}
