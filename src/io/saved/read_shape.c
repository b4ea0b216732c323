/* Reads saved shapes. Each goes through its usual constructor, so no byte is taken on trust. */
#include "carom/carom.h"
#include "io/saved_reader.h"
#include "io/source.h"
#include "shape/compound/compound.h"

#include <inttypes.h>

static size_t members_of(const carom_shape *shape)
{
    return shape->kind == KIND_COMPOUND ? as_compound(shape)->member_count : 1;
}

static carom_status take_primitive(reader *in, carom_shape_type type, carom_shape **shape)
{
    const bool has_three = type == CAROM_BOX || type == CAROM_ELLIPSOID;
    double n[3] = {0};
    TRY(take(in, n, has_three ? 3 : type == CAROM_SPHERE ? 1 : 2, sizeof *n));
    switch (type) {
    case CAROM_SPHERE: return carom_sphere_create(n[0], shape);
    case CAROM_BOX: return carom_box_create(vec3_of(n[0], n[1], n[2]), shape);
    case CAROM_CAPSULE: return carom_capsule_create(n[0], n[1], shape);
    case CAROM_CYLINDER: return carom_cylinder_create(n[0], n[1], shape);
    case CAROM_CONE: return carom_cone_create(n[0], n[1], shape);
    default: return carom_ellipsoid_create(vec3_of(n[0], n[1], n[2]), shape);
    }
}

static carom_status take_convex(reader *in, carom_shape **shape)
{
    uint32_t count = 0;
    TRY(take_rows(in, 3, sizeof(double), &count, &in->arrays[0]));
    return carom_convex_create(carom_view_f64(in->arrays[0], 3), count, shape);
}

static carom_status take_mesh(reader *in, carom_shape **shape)
{
    uint32_t fill = 0, vertices = 0, triangles = 0;
    TRY(take(in, &fill, 1, sizeof fill));
    TRY(take_rows(in, 3, sizeof(double), &vertices, &in->arrays[0]));
    TRY(take_rows(in, 3, sizeof(uint32_t), &triangles, &in->arrays[1]));
    const carom_mesh_options options = {.size = sizeof options, .fill = (carom_fill)fill};
    return carom_mesh_create(in->context, carom_view_f64(in->arrays[0], 3), vertices,
                             carom_view_u32(in->arrays[1], 3), triangles, &options, shape);
}

static carom_status take_tube(reader *in, bool swept, carom_shape **shape)
{
    const int columns = swept ? 4 : 2;
    uint32_t count = 0;
    TRY(take_rows(in, (size_t)columns, sizeof(double), &count, &in->arrays[0]));
    return (swept ? carom_swept_create
                  : carom_revolved_create)(carom_view_f64(in->arrays[0], columns), count, shape);
}

/* Takes the index of an earlier record. */
static carom_status take_reference(reader *in, const carom_shape **shape)
{
    uint32_t index = 0;
    TRY(take(in, &index, 1, sizeof index));
    if (index >= in->record_count)
        return FAIL(CAROM_INVALID_INPUT, "it refers to record %" PRIu32 ", which is not before it",
                    index);
    *shape = in->records[index].shape;
    if (!in->records[index].used) in->unused_members -= members_of(*shape);
    in->records[index].used = true;
    return CAROM_OK;
}

static carom_status take_compound(reader *in, carom_shape **shape)
{
    uint32_t count = 0;
    TRY(take(in, &count, 1, sizeof count));
    TRY(expect(in, count, PART_BYTES));
    carom_part *parts = in->arrays[0] = crm_allocate(count, sizeof *parts);
    if (!parts) return CAROM_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        TRY(take_reference(in, &parts[i].shape));
        TRY(take(in, &parts[i].pose, 7, sizeof(double)));
    }
    return carom_compound_create(parts, count, shape);
}

static carom_status take_shape(reader *in, uint32_t type, carom_shape **shape)
{
    switch (type) {
    case CAROM_SPHERE:
    case CAROM_BOX:
    case CAROM_CAPSULE:
    case CAROM_CYLINDER:
    case CAROM_CONE:
    case CAROM_ELLIPSOID: return take_primitive(in, (carom_shape_type)type, shape);
    case CAROM_HALFSPACE: return carom_halfspace_create(shape);
    case CAROM_CONVEX: return take_convex(in, shape);
    case CAROM_MESH: return take_mesh(in, shape);
    case CAROM_COMPOUND: return take_compound(in, shape);
    case CAROM_SWEPT:
    case CAROM_REVOLVED: return take_tube(in, type == CAROM_SWEPT, shape);
    case CAROM_LEVEL_SET: return crm_take_level_set(in, shape);
    case CAROM_SPHERE_TREE: return crm_take_sphere_tree(in, shape);
    default:
        return FAIL(CAROM_BAD_FILE,
                    "it holds a type of shape (%" PRIu32 ") that is newer than carom %s; "
                    "upgrade to read it",
                    type, carom_version());
    }
}

static carom_status take_record(reader *in, const char *last)
{
    uint32_t type = 0;
    uint64_t length = 0;
    in->end = last;
    TRY(take(in, &type, 1, sizeof type));
    TRY(take(in, &length, 1, sizeof length));
    TRY(expect(in, length, 1));
    in->end = in->at + length;

    carom_shape **shape = &in->records[in->record_count].shape;
    const carom_status status = take_shape(in, type, shape);
    for (int i = 0; i < 2; i++) {
        carom_free(in->arrays[i]);
        in->arrays[i] = NULL;
    }
    TRY(status);
    if (in->at != in->end) return FAIL(CAROM_INVALID_INPUT, "it is longer than its contents");
    in->unused_members += members_of(*shape);
    if (in->unused_members > CAROM_MAX_PARTS)
        return FAIL(CAROM_INVALID_INPUT, "there are more than %d parts", CAROM_MAX_PARTS);
    return CAROM_OK;
}

static carom_status take_records(reader *in, uint32_t count, const char *last)
{
    for (; in->record_count < count; in->record_count++) {
        const carom_status status = take_record(in, last);
        if (status == CAROM_INVALID_INPUT)
            return FAIL(CAROM_BAD_FILE, "record %" PRIu32 " is invalid: %s", in->record_count,
                        carom_last_error());
        TRY(status);
    }
    if (in->at != last) return FAIL(CAROM_BAD_FILE, "there are bytes after the last record");
    for (uint32_t i = 0; i + 1 < count; i++)
        if (!in->records[i].used)
            return FAIL(CAROM_BAD_FILE, "record %" PRIu32 " is no part of the shape", i);
    return CAROM_OK;
}

static carom_status decode(carom_context *context, const char *bytes, size_t size,
                           carom_shape **shape)
{
    uint32_t count = 0;
    TRY(crm_open_envelope(&SAVED_SHAPE, bytes, size, RECORD_HEAD_BYTES, &count));
    reader in = {.context = context, .at = bytes + HEADER_BYTES};
    TRY(ALLOCATE_ZEROED(in.records, count));
    const carom_status status = take_records(&in, count, bytes + size - CHECKSUM_BYTES);
    if (status == CAROM_OK) *shape = carom_shape_retain(in.records[count - 1].shape);
    for (uint32_t i = 0; i < count; i++) carom_shape_release(in.records[i].shape);
    carom_free(in.records);
    return status;
}

carom_status carom_shape_decode(carom_context *context, const void *bytes, size_t size,
                                carom_shape **shape)
{
    REQUIRE(shape);
    *shape = NULL;
    if (size > 0) REQUIRE(bytes);
    return name_source(decode(context, bytes, size, shape), "the saved shape");
}

carom_status carom_shape_load(carom_context *context, const char *path, carom_shape **shape)
{
    REQUIRE(shape);
    *shape = NULL;
    REQUIRE(path);
    char *bytes = NULL;
    size_t size = 0;
    TRY(crm_read_enveloped_file(&SAVED_SHAPE, path, &bytes, &size));
    const carom_status status = name_source(decode(context, bytes, size, shape), path);
    carom_free(bytes);
    return status;
}
