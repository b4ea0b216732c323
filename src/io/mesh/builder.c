#include "io/mesh/builder.h"

#include "shape/mesh/repair/polygon.h"

#include <math.h>

/* Where the latest value ended: still within its line, or its bytes. */
static const char *latest(const mesh_builder *mesh)
{
    return mesh->in->at - 1;
}

static carom_status check_limit(const mesh_builder *mesh, const char *place, uint64_t count,
                                const char *what)
{
    if (count <= CAROM_MAX_TRIANGLES) return CAROM_OK;
    return REFUSE(mesh->in, place, "a mesh may have at most %d %s", CAROM_MAX_TRIANGLES, what);
}

carom_status crm_reserve_mesh(mesh_builder *mesh, const char *place, uint64_t vertices,
                              uint64_t triangles)
{
    TRY(check_limit(mesh, place, triangles, "triangles"));
    TRY(check_limit(mesh, place, vertices, "vertices"));
    TRY(LIST_RESERVE(&mesh->coordinates, 3 * (size_t)vertices));
    return LIST_RESERVE(&mesh->indices, 3 * (size_t)triangles);
}

/* True of 1,234 and 123,456, but not of 0,123 or 1,23 or 1234,567. */
static bool could_group_thousands(const decimal *number)
{
    return number->places == 3 && number->scale == -3 && number->digits > 3 && number->digits <= 6;
}

carom_status crm_take_coordinate(mesh_builder *mesh, double *coordinate)
{
    scanner *in = mesh->in;
    skip_blanks(in);
    decimal number;
    if (mesh->points_only && accept_non_finite(in)) {
        *coordinate = NAN;
        return CAROM_OK;
    }
    const char *end = crm_parse_decimal(in->at, in->end, &number);
    if (!end || !ends_number(in, end)) return EXPECTED(in, "a finite number");

    if (number.mark == '.') mesh->point_place = in->at;
    if (number.mark == ',') {
        if (!mesh->comma_place) mesh->comma_place = in->at;
        mesh->comma_is_decimal |= !could_group_thousands(&number);
    }
    crm_precision_note_text(&mesh->precision, &number);
    *coordinate = number.value;
    in->at = end;
    return CAROM_OK;
}

carom_status crm_add_vertex(mesh_builder *mesh, const double position[3])
{
    TRY(check_limit(mesh, latest(mesh), vertices_so_far(mesh) + 1, "vertices"));
    TRY(LIST_RESERVE(&mesh->coordinates, 3));
    for (int axis = 0; axis < 3; axis++) {
        const double size = fabs(position[axis]);
        if (!(size <= CAROM_MAX_LENGTH) && !(mesh->points_only && !isfinite(size)))
            return REFUSE(mesh->in, latest(mesh), "a vertex's %c is %s", "xyz"[axis],
                          isfinite(size) ? "past the limit of 1e50" : "not a finite number");
        if (size > mesh->precision.largest && isfinite(size)) mesh->precision.largest = size;
        mesh->coordinates.items[mesh->coordinates.count++] = isfinite(size) ? position[axis] : NAN;
    }
    return report_position(mesh->in);
}

static inline bool add_run(mesh_builder *mesh, vertex_run run, size_t number_size)
{
    double *next = mesh->coordinates.items + mesh->coordinates.count;
    double largest = mesh->precision.largest;
    for (size_t i = 0; i < run.records; i++) {
        const char *at = run.start + i * run.stride;
        for (size_t k = 0; k < 3 * run.vertices_per_record; k++, at += number_size) {
            const double value = number_size == 4 ? float_from_bits(load_bits(at, 4, false))
                                                  : double_from_bits(load_bits(at, 8, false));
            *next++ = value;
            if (fabs(value) <= largest) continue;
            largest = fabs(value);
            if (!(largest <= CAROM_MAX_LENGTH)) return false;
        }
    }
    mesh->coordinates.count = (size_t)(next - mesh->coordinates.items);
    mesh->precision.largest = largest;
    mesh->precision.has_floats |= number_size == 4;
    mesh->precision.has_doubles |= number_size == 8;
    return true;
}

bool crm_add_vertex_run(mesh_builder *mesh, vertex_run run)
{
    return run.number_size == 4 ? add_run(mesh, run, 4) : add_run(mesh, run, 8);
}

carom_status crm_take_vertex(mesh_builder *mesh)
{
    double position[3];
    for (int axis = 0; axis < 3; axis++) TRY(crm_take_coordinate(mesh, &position[axis]));
    return crm_add_vertex(mesh, position);
}

static carom_status extend_fan(mesh_builder *mesh, uint32_t corner)
{
    TRY(check_limit(mesh, latest(mesh), triangles_so_far(mesh) + 1, "triangles"));
    TRY(LIST_RESERVE(&mesh->indices, 3));
    uint32_t *triangle = mesh->indices.items + mesh->indices.count;
    triangle[0] = mesh->first_corner;
    triangle[1] = mesh->last_corner;
    triangle[2] = corner;
    mesh->indices.count += 3;
    return CAROM_OK;
}

carom_status crm_add_corner(mesh_builder *mesh, int64_t index)
{
    if (index < 0)
        return REFUSE(mesh->in, latest(mesh), "vertex index %lld is negative", (long long)index);
    if ((uint64_t)index >= mesh->vertices_needed) {
        mesh->vertices_needed = (uint64_t)index + 1;
        mesh->highest_place = latest(mesh);
    }
    /* An index that this cuts short is out of range, and is refused at the end. */
    const uint32_t corner = (uint32_t)index;
    if (mesh->corner_count == 0) mesh->first_corner = corner;
    if (mesh->corner_count >= 2) TRY(extend_fan(mesh, corner));
    mesh->last_corner = corner;
    mesh->corner_count++;
    return CAROM_OK;
}

carom_status crm_end_face(mesh_builder *mesh)
{
    const uint32_t corners = mesh->corner_count;
    mesh->corner_count = 0;
    if (corners > 3) {
        const uint32_t first_triangle = (uint32_t)triangles_so_far(mesh) - (corners - 2);
        TRY(LIST_PUSH(&mesh->fans, (fan){first_triangle, corners, latest(mesh)}));
    }
    return report_position(mesh->in);
}

static carom_status check_commas(const mesh_builder *mesh)
{
    if (!mesh->comma_place || (mesh->comma_is_decimal && !mesh->point_place)) return CAROM_OK;
    return REFUSE(mesh->in, mesh->comma_place, "%s; write every number as in 1234.5",
                  mesh->point_place ? "a number has a comma, but others have a decimal point"
                                    : "a comma could mark either decimals or thousands");
}

static carom_status check_indices(const mesh_builder *mesh)
{
    if (mesh->vertices_needed <= vertices_so_far(mesh)) return CAROM_OK;
    return REFUSE(mesh->in, mesh->highest_place,
                  "vertex index %llu is out of range: the file has %zu vertices, counted from %u",
                  (unsigned long long)(mesh->vertices_needed - 1 + mesh->index_base),
                  vertices_so_far(mesh), (unsigned)mesh->index_base);
}

static carom_status triangulate_fans(mesh_builder *mesh)
{
    enum { CORNERS_PER_REPORT = 1 << 16 };
    triangulator scratch = {.context = mesh->in->context};
    carom_status status = CAROM_OK;
    for (size_t i = 0, unreported = 0; i < mesh->fans.count && status == CAROM_OK; i++) {
        const fan face = mesh->fans.items[i];
        status = crm_triangulate(&scratch, mesh->coordinates.items, face.corner_count,
                                 mesh->indices.items + 3 * (size_t)face.first_triangle);
        if (status == CAROM_BAD_FILE)
            status = REFUSE(mesh->in, face.place, "%s", carom_last_error());
        unreported += face.corner_count;
        if (status != CAROM_OK || unreported < CORNERS_PER_REPORT) continue;
        unreported = 0;
        status = crm_report_progress(mesh->in->context, (double)i / (double)mesh->fans.count);
    }
    crm_free_triangulator(&scratch);
    return status;
}

static part_labels *labels_of_parts(mesh_builder *mesh)
{
    for (size_t i = 0; i < mesh->objects.count; i++) {
        const part_label *label = &mesh->objects.items[i];
        if (label->name.length > 0 && label->first_triangle < triangles_so_far(mesh))
            return &mesh->objects;
    }
    return mesh->groups.count > 0 ? &mesh->groups : &mesh->objects;
}

carom_status crm_finish_mesh(mesh_builder *mesh, carom_mesh_file *file)
{
    TRY(check_commas(mesh));
    TRY(check_indices(mesh));
    if (mesh->points_only)
        mesh->indices.count = mesh->fans.count = 0;
    else if (triangles_so_far(mesh) == 0)
        return REFUSE(mesh->in, NULL, "the file has no triangle");
    TRY(triangulate_fans(mesh));

    file->vertex_count = vertices_so_far(mesh);
    file->vertices = mesh->coordinates.items;
    file->triangle_count = triangles_so_far(mesh);
    file->triangles = mesh->indices.items;
    file->rounding = crm_precision_bound(&mesh->precision);
    file->tetrahedron_count = mesh->tetrahedron_count;
    file->tetrahedra = mesh->tetrahedra;
    mesh->tetrahedra = NULL;
    mesh->coordinates.items = NULL;
    mesh->indices.items = NULL;

    if (!mesh->points_only) TRY(crm_assign_parts(labels_of_parts(mesh), mesh->names_resume, file));
    return crm_report_progress(mesh->in->context, 1);
}

void crm_free_builder(mesh_builder *mesh)
{
    carom_free(mesh->coordinates.items);
    carom_free(mesh->indices.items);
    carom_free(mesh->fans.items);
    carom_free(mesh->tetrahedra);
    carom_free(mesh->objects.items);
    carom_free(mesh->groups.items);
}
