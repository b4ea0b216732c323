/* Cuts a mesh into pieces that boxes fit well. A cut is judged by the boxes of its two sides, on a
 * sample of the triangles. Those tried are across the piece's box, and along its largest faces. */
#include "base/parallel.h"
#include "fit/boxes.h"
#include "shape/mesh/probe/inside.h"

enum { SAMPLE_SIZE = 600, STATIONS = 8, HALVINGS = 4, FACES = 12, PROBES = 128 };

/* A cut passes a face by this part of the mesh's size, so that the face falls on one side even if
 * a file has rounded its corners to floats. */
static const double FACE_CLEARANCE = 0x1p-17;

/* Among cuts that gain alike, the even one wins. */
static const double EVENNESS = 0.04;

/* What later cuts are expected to gain, as a part of the empty space in a box or in front of a
 * face. Taking one wall off a tub gains nothing yet, but it is the way to the five boards. */
static const double PROMISE = 0.3;

typedef struct cut_search {
    const box_fit *fit;
    mesh_piece *piece;
    mesh_cell sample, side;
    double least; /* The score of the piece's cut. */
} cut_search;

static wall opposite(wall cut)
{
    return (wall){negated(cut.normal), -cut.offset};
}

/* Infinite if the side is empty. */
static carom_status side_cost(cut_search *search, wall cut, double *cost)
{
    const double pad = search->fit->pad;
    TRY(crm_cell_cut(search->fit->mesh, &search->sample, cut, &search->side));
    *cost = INFINITY;
    if (search->side.points.count == 0) return CAROM_OK;
    const point_set points = cell_points(&search->side);
    box_core core;
    crm_core_gather(crm_point_set_support, &points, &search->piece->box, pad, false, &core);
    oriented_box box = crm_box_on_axes(&core, search->piece->box.axes);
    const oriented_box flush = crm_box_about(&core, cut.normal, pad);
    if (box_cost(&flush, pad) < box_cost(&box, pad)) box = flush;
    box = crm_box_settle(&core, box, pad);
    /* The core alone would flatter a box that has turned. */
    box = crm_box_measure(crm_point_set_support, &points, box.axes, &core);
    *cost = box_cost(&box, pad);
    return CAROM_OK;
}

/* `promise` is what the cut is expected to gain later. */
static carom_status try_cut(cut_search *search, wall cut, double promise)
{
    double behind = 0, before = 0;
    TRY(side_cost(search, cut, &behind));
    if (behind - promise >= search->least) return CAROM_OK;
    TRY(side_cost(search, opposite(cut), &before));
    const double score = behind + before + EVENNESS * fabs(behind - before) - promise;
    if (!(score < search->least)) return CAROM_OK;
    search->least = score;
    search->piece->cut = cut;
    return CAROM_OK;
}

static carom_status try_across_box(cut_search *search)
{
    const oriented_box *box = &search->piece->box;
    double spacing = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double step = coordinate(aabb_sides(box->extent), axis) / STATIONS;
        const double lower = coordinate(box->extent.lower, axis), before = search->least;
        for (int i = 1; i < STATIONS && step > 0; i++)
            TRY(try_cut(search, (wall){box->axes[axis], lower + i * step}, 0));
        if (search->least < before) spacing = step;
    }
    for (int i = 0; i < HALVINGS && spacing > 0; i++) {
        const wall best = search->piece->cut;
        spacing /= 2;
        TRY(try_cut(search, (wall){best.normal, best.offset - spacing}, 0));
        TRY(try_cut(search, (wall){best.normal, best.offset + spacing}, 0));
    }
    return CAROM_OK;
}

static bool lies_in(const mesh_cell *cell, size_t polygon, wall plane, double clearance)
{
    for (size_t i = polygon_start(cell, polygon); i < cell->ends.items[polygon]; i++)
        if (fabs(dot(cell->points.items[i], plane.normal) - plane.offset) > clearance) return false;
    return true;
}

typedef struct flat_face {
    wall plane;
    vec3 point; /* Well inside it. */
    double area;
} flat_face;

/* Finds the face of the largest polygon that is in none of the first `known`, if there is one. */
static bool find_face(const mesh_cell *cell, double clearance, flat_face *faces, int known)
{
    flat_face *face = &faces[known];
    double most = 0;
    for (size_t i = 0; i < cell->ends.count; i++) {
        const vec3 area = crm_cell_area(cell, i), *p = cell->points.items + polygon_start(cell, i);
        bool skipped = norm(area) <= scalar_max(most, clearance * clearance);
        for (int k = 0; k < known && !skipped; k++)
            skipped = lies_in(cell, i, faces[k].plane, clearance);
        if (skipped) continue;
        most = norm(area);
        const vec3 normal = scaled(area, 1 / most);
        const size_t count = cell->ends.items[i] - polygon_start(cell, i);
        *face = (flat_face){.plane = {normal, dot(normal, p[0])}};
        for (size_t k = 0; k < count; k++)
            face->point = along(face->point, p[k], 1 / (double)count);
    }
    for (size_t i = 0; i < cell->ends.count && most > 0; i++)
        if (lies_in(cell, i, face->plane, clearance))
            face->area += norm(crm_cell_area(cell, i)) / 2;
    return most > 0;
}

/* A cut passes a face on the side that is outside, which leaves the face with its own material. */
static carom_status try_along_faces(cut_search *search)
{
    const triangle_mesh *mesh = search->fit->mesh;
    const oriented_box *box = &search->piece->box;
    const double clearance = FACE_CLEARANCE * shape_size(&mesh->shape);
    flat_face faces[FACES] = {0};
    for (int i = 0; i < FACES && find_face(&search->sample, clearance, faces, i); i++) {
        const wall plane = faces[i].plane;
        const double width =
            dot(magnitudes(projected(plane.normal, box->axes)), aabb_sides(box->extent));
        for (int side = -1; side <= 1; side += 2)
            if (!crm_mesh_contains(mesh, along(faces[i].point, plane.normal, side * clearance)))
                TRY(try_cut(search, (wall){plane.normal, plane.offset + side * clearance},
                            PROMISE * faces[i].area * width));
    }
    return CAROM_OK;
}

/* Estimates the volume of a box that is outside the mesh, at the points of a lattice. */
static double empty_volume(const triangle_mesh *mesh, const oriented_box *box)
{
    int empty = 0;
    for (int i = 0; i < PROBES; i++) {
        const vec3 steps = {i + 0.5, i * 25 % PROBES + 0.5, i * 37 % PROBES + 0.5};
        const vec3 point =
            along(box->extent.lower, times(steps, aabb_sides(box->extent)), 1.0 / PROBES);
        empty += !crm_mesh_contains(mesh, combined(point, box->axes));
    }
    return box_cost(box, 0) * empty / PROBES;
}

static carom_status survey(cut_search *search, mesh_piece *piece)
{
    const double pad = search->fit->pad;
    const point_set points = cell_points(&piece->cell);
    TRY(crm_box_fit(crm_point_set_support, &points, &piece->box));
    crm_core_gather(crm_point_set_support, &points, &piece->box, pad, true, &piece->core);
    piece->appeal = 0;
    if (piece->cell.wall_count == MAX_WALLS) return CAROM_OK;

    search->piece = piece;
    search->least = INFINITY;
    TRY(crm_cell_sample(&piece->cell, SAMPLE_SIZE, &search->sample));
    TRY(try_across_box(search));
    TRY(try_along_faces(search));
    if (search->least < INFINITY)
        piece->appeal = scalar_max(box_cost(&piece->box, pad) - search->least, 0) +
                        PROMISE * empty_volume(search->fit->mesh, &piece->box);
    return CAROM_OK;
}

/* Both sides have a point, since they had one in the sample. */
static carom_status split(box_fit *fit, cut_search *search, mesh_piece *piece)
{
    mesh_piece *other = &fit->pieces[fit->piece_count++];
    mesh_cell whole = piece->cell;
    piece->cell = (mesh_cell){0};
    carom_status status = crm_cell_cut(fit->mesh, &whole, piece->cut, &piece->cell);
    if (status == CAROM_OK)
        status = crm_cell_cut(fit->mesh, &whole, opposite(piece->cut), &other->cell);
    crm_cell_free(&whole);
    TRY(status);
    TRY(survey(search, piece));
    return survey(search, other);
}

static carom_status cut_all(box_fit *fit, cut_search *search, uint32_t count)
{
    fit->piece_count = 1;
    TRY(crm_cell_of_mesh(fit->mesh, &fit->pieces->cell));
    if (count > 1) TRY(survey(search, fit->pieces));
    while (fit->piece_count < count) {
        TRY(crm_report_progress(fit->context, (double)fit->piece_count / count));
        mesh_piece *best = fit->pieces;
        for (uint32_t i = 1; i < fit->piece_count; i++)
            if (fit->pieces[i].appeal > best->appeal) best = &fit->pieces[i];
        if (best->appeal == 0) break;
        TRY(split(fit, search, best));
    }
    return CAROM_OK;
}

carom_status crm_cut_pieces(box_fit *fit, uint32_t count)
{
    cut_search search = {.fit = fit};
    const carom_status status = cut_all(fit, &search, count);
    crm_cell_free(&search.sample);
    crm_cell_free(&search.side);
    return status;
}
