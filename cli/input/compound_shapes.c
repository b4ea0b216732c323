/* Shapes that are made of other shapes. */
#include "carom/compound.h"
#include "input/poses.h"
#include "input/shape_types.h"

#include <math.h>

/* A compound keeps its own record of every part of the compounds in it. A few lines that each use
 * the one before twice would fill any memory, so the records are counted before they are made. */
static bool count_copies(world *all, const field *entry, size_t copies)
{
    all->copied_parts += copies;
    return all->copied_parts <= CAROM_MAX_PARTS ||
           FAIL_AT(entry, "compounds within compounds repeat more than %d parts in all",
                   CAROM_MAX_PARTS);
}

/* Reads one entry of "parts", and adds what it brings to `whole`. */
static bool read_part(shape_reader *reader, const field *entry, carom_part *part, piece *whole)
{
    static const char *const keys[] = {"shape", "position", "rotation", NULL};
    const field shape = member(entry, "shape");
    size_t asset_index = 0;
    if (!expect_holder_keys(entry, keys) || !read_pose(entry, &part->pose) ||
        !read_shape(reader, &shape, &asset_index))
        return false;
    const piece *inner = reader->all->assets[asset_index].pieces;
    if (carom_shape_type_of(inner->shape) == CAROM_HALFSPACE)
        return FAIL_AT(&shape, "a compound cannot hold a half-space; make that a body of its own");
    part->shape = inner->shape;
    whole->traits |= inner->traits;
    whole->rounding = fmax(whole->rounding, inner->rounding + pose_rounding(&part->pose));
    whole->grid_error = fmax(whole->grid_error, inner->grid_error);
    whole->nested_parts += inner->nested_parts ? inner->nested_parts : 1;
    return count_copies(reader->all, entry, inner->nested_parts);
}

bool read_compound(shape_reader *reader, const field *shape, size_t *asset_index)
{
    const field list = member(shape, "parts");
    if (!expect_list(&list)) return false;
    const size_t count = length_of(&list);
    if (count == 0) return FAIL_AT(&list, "a compound needs at least one part");

    carom_part *parts = allocate(count, sizeof *parts);
    piece whole = {0};
    const bool split = reader->split;
    reader->split = false;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const field entry = element(&list, i);
        ok = read_part(reader, &entry, &parts[i], &whole);
    }
    reader->split = split;
    if (ok && !reader->only_checking)
        ok = succeeded(carom_compound_build(reader->all->context, parts, count, &whole.shape)) ||
             BLAME(shape);
    if (ok) *asset_index = world_adopt(reader->all, whole);
    free(parts);
    return ok;
}
