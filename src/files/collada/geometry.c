/* The faces of a COLLADA geometry. Lines and splines have no surface, and add nothing. */
#include "carom/convex.h"
#include "files/collada/collada.h"

/* The corners of the faces that are being added index `positions`. */
typedef struct face_reader {
    collada *file;
    collada_rows positions;
    collada_layout layout;
} face_reader;

static carom_status find_mesh(xml_element *geometry, xml_element **mesh)
{
    *mesh = child_named(geometry, "mesh");
    if (!*mesh) *mesh = child_named(geometry, "convex_mesh");
    if (*mesh || !child_named(geometry, "brep")) return CAROM_OK;
    return FAIL_IN(geometry, "a <brep> is not supported; export it as a mesh");
}

static carom_status read_positions(collada *file, const xml_element *vertices,
                                   collada_rows *positions)
{
    xml_element *source = NULL;
    TRY(crm_collada_input(file, vertices, "position", &source));
    return crm_collada_rows(file, source, 3, positions);
}

carom_status crm_collada_positions(collada *file, xml_element *geometry, collada_rows *positions)
{
    xml_element *mesh = NULL;
    TRY(find_mesh(geometry, &mesh));
    const xml_element *vertices = child_named(mesh, "vertices");
    return vertices ? read_positions(file, vertices, positions)
                    : FAIL_IN(geometry, "the geometry has no <vertices>");
}

/* Appends the vertices of a list such as <p>. */
static carom_status read_corners(const face_reader *reader, const xml_element *list,
                                 index_list *corners)
{
    const size_t first = corners->count;
    TRY(crm_collada_indices(list, reader->layout, corners));
    for (size_t i = first; i < corners->count; i++)
        if (corners->items[i] >= reader->positions.count)
            return FAIL_IN(list, "vertex index %d is out of range: there are %zu vertices",
                           (int)corners->items[i], reader->positions.count);
    return CAROM_OK;
}

typedef enum face_form { POLYGON, FAN, STRIP } face_form;

static carom_status expect_finite(const face_reader *reader, const uint32_t *ring, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!vec3_in_range(vec3_from(reader->positions.numbers + 3 * (size_t)ring[i])))
            return DAMAGED("vertex %u has a coordinate that is malformed, NaN or past 1e50",
                           ring[i]);
    return CAROM_OK;
}

static carom_status add_face(const face_reader *reader, const uint32_t *ring, size_t count,
                             face_form form)
{
    if (count < 3) return CAROM_OK;
    uint32_t *corners = NULL;
    TRY(crm_add_triangles(reader->file->made, count - 2, &corners));
    for (size_t i = 0; i < count - 2; i++) {
        const bool odd = form == STRIP && i % 2;
        corners[3 * i] = ring[form == STRIP ? i + odd : 0];
        corners[3 * i + 1] = ring[i + !odd];
        corners[3 * i + 2] = ring[i + 2];
    }
    if (form != POLYGON || count == 3) return CAROM_OK;
    TRY(expect_finite(reader, ring, count));
    return crm_triangulate(&reader->file->scratch, reader->positions.numbers, (uint32_t)count,
                           corners);
}

static carom_status read_holed_polygon(const face_reader *reader, const xml_element *polygon)
{
    index_list *corners = &reader->file->corners, *ends = &reader->file->sizes;
    const xml_element *outline = child_named(polygon, "p");
    if (!outline) return FAIL_IN(polygon, "a <ph> has no <p>");
    TRY(read_corners(reader, outline, corners));
    if (corners->count < 3) return CAROM_OK;
    ends->count = 0;
    TRY(LIST_PUSH(ends, (uint32_t)corners->count));
    FOR_EACH_NAMED (hole, polygon, "h") {
        const size_t first = corners->count;
        TRY(read_corners(reader, hole, corners));
        if (corners->count - first < 3)
            corners->count = first;
        else
            TRY(LIST_PUSH(ends, (uint32_t)corners->count));
    }
    TRY(blame_element(polygon, expect_finite(reader, corners->items, corners->count)));
    return blame_element(
        polygon, crm_add_holed_polygon(reader->file, reader->positions.numbers, corners, ends));
}

/* For polygons, fans and strips, which each have a list of their own. */
static carom_status read_listed_faces(const face_reader *reader, const xml_element *faces,
                                      face_form form)
{
    index_list *ring = &reader->file->corners;
    size_t claimed = 0, found = 0;
    for (const xml_element *face = faces->first_child; face; face = face->next) {
        if (!is_named(face, "p") && !is_named(face, "ph")) continue;
        ring->count = 0;
        found++;
        if (is_named(face, "ph")) {
            TRY(read_holed_polygon(reader, face));
        } else {
            TRY(read_corners(reader, face, ring));
            TRY(blame_element(face, add_face(reader, ring->items, ring->count, form)));
        }
    }
    /* Exporters differ in what they count of fans and strips. */
    if (form == POLYGON) TRY(crm_collada_count(faces, "count", &claimed));
    return claimed <= found
               ? CAROM_OK
               : FAIL_IN(faces, "a list claims %zu faces, but has %zu", claimed, found);
}

/* For triangles and a polylist, which have one list for all. */
static carom_status read_packed_faces(const face_reader *reader, const xml_element *faces,
                                      bool triangles)
{
    index_list *corners = &reader->file->corners, *sizes = &reader->file->sizes;
    corners->count = sizes->count = 0;
    FOR_EACH_NAMED (list, faces, "p") TRY(read_corners(reader, list, corners));
    FOR_EACH_NAMED (list, faces, "vcount")
        TRY(crm_collada_indices(list, (collada_layout){0, 1}, sizes));
    size_t count = triangles ? corners->count / 3 : sizes->count;
    TRY(crm_collada_count(faces, "count", &count));
    if (!triangles && count != sizes->count)
        return FAIL_IN(faces, "a list claims %zu faces, but its <vcount> has %zu", count,
                       sizes->count);
    uint64_t needed = triangles ? 3 * (uint64_t)count : 0;
    for (size_t i = 0; !triangles && i < count; i++) needed += sizes->items[i];
    if (needed != corners->count)
        return FAIL_IN(faces, "the faces (count %zu) need %llu corners, but there are %zu", count,
                       (unsigned long long)needed, corners->count);
    for (size_t i = 0, first = 0; i < count; i++) {
        const size_t size = triangles ? 3 : sizes->items[i];
        if (size >= 3)
            TRY(blame_element(faces, add_face(reader, corners->items + first, size, POLYGON)));
        first += size;
    }
    return CAROM_OK;
}

/* Ends a run of faces that share their positions. */
static carom_status add_vertices(const face_reader *reader, size_t first_corner, double unit)
{
    if (!reader->positions.numbers) return CAROM_OK;
    model *made = reader->file->made;
    vertex_choice chosen;
    vec3 *vertices = NULL;
    TRY(crm_choose_vertices(made, first_corner, reader->positions.count, &chosen));
    TRY(crm_add_vertices(made, chosen.count, &vertices));
    for (size_t i = 0; i < chosen.count; i++)
        vertices[i] = scaled(
            vec3_from(reader->positions.numbers + 3 * (chosen.indices ? chosen.indices[i] : i)),
            unit);
    made->open.rounding = fmax(made->open.rounding, unit * reader->positions.rounding);
    return CAROM_OK;
}

static carom_status add_hull_faces(collada *file, const carom_shape *hull, double rounding,
                                   double unit)
{
    carom_convex_info info;
    TRY(carom_convex_describe(hull, &info));
    const face_reader reader = {
        file, {(double *)&info.vertices->x, info.vertex_count, rounding}, {0, 1}};
    const size_t first_corner = file->made->corners.count;
    for (size_t i = 0; i < info.face_count; i++)
        TRY(add_face(&reader, info.corners + info.faces[i].first, info.faces[i].count, FAN));
    return add_vertices(&reader, first_corner, unit);
}

static carom_status add_hull(collada *file, collada_rows points, double unit)
{
    carom_shape *hull = NULL;
    TRY(crm_spend(file->made, points.count));
    TRY(carom_convex_build(file->made->context, carom_view_f64(points.numbers, 3), points.count,
                           &hull));
    const carom_status status = add_hull_faces(file, hull, points.rounding, unit);
    carom_shape_release(hull);
    return status;
}

/* A list of faces should name the mesh's <vertices>, but some name their positions directly. */
static carom_status open_faces(face_reader *reader, const xml_element *faces,
                               collada_rows *positions)
{
    xml_element *input = NULL, *named = NULL;
    TRY(crm_collada_layout(faces, "vertex", &reader->layout, &input));
    if (input) {
        TRY(crm_collada_look_up(reader->file, attribute_or(input, "source", ""), "vertices",
                                &named));
        const xml_element *own = child_named(faces->parent, "vertices");
        if (own &&
            (!named || strcmp(attribute_or(own, "id", ""), attribute_or(named, "id", "")) == 0))
            return read_positions(reader->file, own, positions);
        if (named) return read_positions(reader->file, named, positions);
    }
    TRY(crm_collada_layout(faces, "position", &reader->layout, &input));
    if (!input) return FAIL_IN(faces, "<%s> names no vertices", faces->name);
    return read_positions(reader->file, faces, positions);
}

static bool has_faces(const xml_element *faces)
{
    static const char *const names[] = {"triangles", "polylist", "polygons", "trifans",
                                        "tristrips"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_named(faces, names[i]))
            return faces->first_child || strcmp(attribute_or(faces, "count", "0"), "0") != 0;
    return false;
}

static carom_status add_mesh(collada *file, const xml_element *mesh, const collada_rows *moved,
                             double unit)
{
    face_reader reader = {.file = file};
    size_t first_corner = file->made->corners.count;
    for (const xml_element *faces = mesh->first_child; faces; faces = faces->next) {
        if (!has_faces(faces)) continue;
        collada_rows positions;
        TRY(open_faces(&reader, faces, &positions));
        if (moved) positions = *moved;
        if (positions.numbers != reader.positions.numbers ||
            positions.count != reader.positions.count) {
            TRY(blame_element(faces, add_vertices(&reader, first_corner, unit)));
            first_corner = file->made->corners.count;
            reader.positions = positions;
        }
        if (is_named(faces, "triangles") || is_named(faces, "polylist"))
            TRY(read_packed_faces(&reader, faces, is_named(faces, "triangles")));
        else
            TRY(read_listed_faces(&reader, faces,
                                  is_named(faces, "polygons")  ? POLYGON
                                  : is_named(faces, "trifans") ? FAN
                                                               : STRIP));
    }
    return blame_element(mesh, add_vertices(&reader, first_corner, unit));
}

carom_status crm_collada_add_geometry(collada *file, xml_element *geometry,
                                      const collada_rows *moved)
{
    xml_element *mesh = NULL;
    TRY(find_mesh(geometry, &mesh));
    if (!mesh) return CAROM_OK;
    const char *hull_of = attribute_or(mesh, "convex_hull_of", NULL);
    const size_t corners = file->made->corners.count;
    double unit = 1;
    if (hull_of) TRY(crm_collada_resolve(file, mesh, hull_of, "geometry", NULL, &geometry));
    if (!moved) TRY(crm_collada_unit(file, geometry, &unit));
    if (!hull_of) TRY(add_mesh(file, mesh, moved, unit));
    if (!is_named(mesh, "convex_mesh") || file->made->corners.count > corners) return CAROM_OK;
    /* A convex mesh that lists no faces stands for the hull of its vertices. */
    collada_rows points;
    TRY(crm_collada_positions(file, geometry, &points));
    return blame_element(mesh, add_hull(file, moved ? *moved : points, unit));
}
