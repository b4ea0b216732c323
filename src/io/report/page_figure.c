#include "io/report/page_figure.h"

#include "check/assembly.h"
#include "check/skin.h"
#include "shape/compound/compound.h"
#include "shape/ops.h"

/* Around what is round, and along each piece of a curve. */
enum { FACETS = 16, FINE_FACETS = 96, BANDS = 2, FINE_BANDS = 4 };
enum { MOST_FINE_MEMBERS = 32 };

typedef struct page_figure {
    tessellation solid;
    LIST(uint32_t) sheets; /* More corners, of the same vertices. */
    bool one_sided;        /* Only the parity of crossings tells what is inside. */
} page_figure;

static bool is_round(const carom_shape *shape)
{
    return shape->curved || shape->rounded;
}

bool crm_has_fine_figure(const carom_shape *shape)
{
    return is_round(shape) &&
           (shape->kind != KIND_COMPOUND || as_compound(shape)->member_count <= MOST_FINE_MEMBERS);
}

static carom_status add_sheet(page_figure *own, uint32_t first, const uint32_t *corners,
                              size_t count)
{
    for (size_t i = 0; i < count; i++) TRY(LIST_PUSH(&own->sheets, first + corners[i]));
    return CAROM_OK;
}

/* With its caps, and however its file wound the triangles. */
static carom_status add_mesh(page_figure *own, const triangle_mesh *mesh, uint32_t first)
{
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++) {
        const uint32_t *c = mesh->triangles[i].corners;
        const triangle_role role = mesh->roles[i];
        if (role.spare) continue;
        if (is_sheet_triangle(mesh, i)) {
            TRY(add_sheet(own, first, c, 3));
            continue;
        }
        const bool inwards = role.facing < 0;
        own->one_sided |= role.facing == 0;
        TRY(crm_draw_triangle(&own->solid, first + c[0], first + c[1 + inwards],
                              first + c[2 - inwards]));
    }
    return CAROM_OK;
}

static carom_status add_member(page_figure *own, const carom_shape *shape)
{
    tessellation *drawn = &own->solid;
    const uint32_t first = (uint32_t)drawn->vertices.count;
    const size_t before = drawn->corners.count;
    TRY(shape->ops->tessellate(shape, drawn));
    if (shape->kind != KIND_MESH && !(crm_traits_of(shape) & HAS_SURFACE)) return CAROM_OK;
    const size_t added = drawn->corners.count - before;
    drawn->corners.count = before;
    if (shape->kind == KIND_MESH) return add_mesh(own, as_mesh(shape), first);
    return added > 0 ? add_sheet(own, 0, drawn->corners.items + before, added) : CAROM_OK;
}

static carom_status draw(page_figure *own, const carom_shape *shape)
{
    if (shape->kind != KIND_COMPOUND || as_compound(shape)->ball) return add_member(own, shape);
    const compound_shape *compound = as_compound(shape);
    for (uint32_t i = 0; i < compound->member_count; i++) {
        own->solid.frame = member_of(compound, i).frame;
        TRY(add_member(own, member_of(compound, i).shape));
    }
    return CAROM_OK;
}

static void put_figure(page_data *data, const page_figure *own, const carom_shape *shape)
{
    const vec3 centre = shape->centre;
    const tessellation *solid = &own->solid;
    crm_put_text(data->json, "{");
    crm_put_numbers(&data->block, solid->vertices.items, 3 * solid->vertices.count, 8);
    crm_put_place(data, "vertices");
    crm_put_numbers(&data->block, solid->corners.items, solid->corners.count, 4);
    crm_put_numbers(&data->block, own->sheets.items, own->sheets.count, 4);
    crm_put_place(data, "triangles");
    crm_put_format(data->json,
                   "\"solid\":%zu,\"facets\":%u,\"oneSided\":%d,\"centre\":", solid->corners.count,
                   is_round(shape) ? (unsigned)solid->around : 0, own->one_sided);
    crm_put_decimals(data->json, (double[]){centre.x, centre.y, centre.z}, 3);
    crm_put_text(data->json, "}");
}

carom_status crm_put_page_figure(page_data *data, const carom_shape *shape, bool fine)
{
    if (shape->kind == KIND_HALFSPACE) {
        crm_put_text(data->json, "null");
        return CAROM_OK;
    }
    page_figure own = {.solid = {.frame = transform_identity(),
                                 .around = fine ? FINE_FACETS : FACETS,
                                 .along = fine ? FINE_BANDS : BANDS}};
    const carom_status status = draw(&own, shape);
    if (status == CAROM_OK) put_figure(data, &own, shape);
    carom_free(own.solid.vertices.items);
    carom_free(own.solid.corners.items);
    carom_free(own.sheets.items);
    return status;
}
