/* From a model's graph to its parts, and from those to one mesh. */
#include "files/model/model.h"

#include "io/mesh/parts.h"

#include <float.h>

/* How many nodes a part may cost to reach, on average. */
enum { VISITS_PER_PLACEMENT = 32 };

/* Counts what each node expands to, in time that is linear in the graph. */
static carom_status measure(model *made, uint32_t index, int depth)
{
    model_node *own = &made->nodes.items[index];
    if (own->height < 0) return DAMAGED("\"%.200s\" contains itself", own->name ? own->name : "");
    if (depth + own->height > MAX_NODE_DEPTH + 2) return TOO_DEEP_FOR_NODES();
    if (own->height > 0) return CAROM_OK;
    int height = 0;
    own->height = -1;
    own->parts = own->mesh != CAROM_NO_INDEX;
    own->visits = 1;
    for (uint32_t at = own->first_link; at != CAROM_NO_INDEX; at = made->links.items[at].next) {
        const model_node *child = &made->nodes.items[made->links.items[at].node];
        TRY(measure(made, made->links.items[at].node, depth + 1));
        if (child->height > height) height = child->height;
        own->parts += child->parts;
        own->visits += child->parts > 0 ? child->visits : 1;
    }
    own->height = height + 1;
    return CAROM_OK;
}

static aabb placed_bounds(const model *made, const model_part *part)
{
    const aabb own = made->meshes.items[part->mesh].bounds;
    const vec3 *axes = part->to_world.axes;
    const vec3 spread[3] = {magnitudes(axes[0]), magnitudes(axes[1]), magnitudes(axes[2])};
    const vec3 centre = transform_point(&part->to_world, scaled(add(own.lower, own.upper), 0.5)),
               half = combined(scaled(sub(own.upper, own.lower), 0.5), spread);
    return (aabb){sub(centre, half), add(centre, half)};
}

static carom_status place(model *made, uint32_t index, model_part part, aabb *bounds)
{
    const model_node *own = &made->nodes.items[index];
    if (own->name) part.name = own->name;
    part.mesh = own->mesh;
    if (part.mesh != CAROM_NO_INDEX) {
        const aabb box = placed_bounds(made, &part);
        if (!vec3_in_range(box.lower) || !vec3_in_range(box.upper))
            return DAMAGED("the transform of \"%.200s\" is NaN or too large", part.name);
        *bounds = (aabb){lowest(bounds->lower, box.lower), highest(bounds->upper, box.upper)};
        TRY(LIST_PUSH(&made->parts, part));
    }
    for (uint32_t at = own->first_link; at != CAROM_NO_INDEX; at = made->links.items[at].next) {
        const model_link *link = &made->links.items[at];
        if (made->nodes.items[link->node].parts == 0) continue;
        model_part child = part;
        child.to_world = composed(link->absolute ? scaling(vec3_splat(made->unit)) : part.to_world,
                                  link->to_parent);
        TRY(place(made, link->node, child, bounds));
    }
    return CAROM_OK;
}

/* Exporters work in floats: half a step for a vertex, and as much again for its node. A model far
 * from the origin was placed there in doubles, or little would be left of it. */
static double exporter_rounding(aabb bounds)
{
    const double FARTHEST_IN_SIZES = 100;
    const double farthest = largest(highest(magnitudes(bounds.lower), magnitudes(bounds.upper)));
    return FLT_EPSILON * fmin(farthest, FARTHEST_IN_SIZES * largest(aabb_sides(bounds))) +
           DBL_EPSILON * farthest;
}

carom_status crm_expand_model(model *made)
{
    TRY(measure(made, ROOT_NODE, 0));
    const model_node *root = &made->nodes.items[ROOT_NODE];
    if (root->parts == 0) return DAMAGED("the file has no triangles");
    if (root->parts > MAX_PLACEMENTS ||
        root->visits > (double)VISITS_PER_PLACEMENT * MAX_PLACEMENTS)
        return DAMAGED("its instances multiply to more than the limit of %d parts", MAX_PLACEMENTS);
    TRY(LIST_RESERVE(&made->parts, (size_t)root->parts));
    aabb bounds = aabb_empty();
    TRY(place(made, ROOT_NODE, (model_part){"", 0, scaling(vec3_splat(made->unit))}, &bounds));
    made->rounding = exporter_rounding(bounds);
    return CAROM_OK;
}

carom_status crm_allow_copies(const model *whole, double triangles, double vertices)
{
    if (3 * triangles > (double)whole->corners.count + 3.0 * MAX_REPEATED ||
        vertices > (double)whole->vertices.count + 3.0 * MAX_REPEATED)
        return DAMAGED(
            "copies of its repeated meshes would add more than the limit of %d triangles",
            MAX_REPEATED);
    if (fmax(triangles, vertices) <= CAROM_MAX_TRIANGLES) return CAROM_OK;
    return DAMAGED("a mesh may have at most %d triangles and vertices", CAROM_MAX_TRIANGLES);
}

/* The arrays that it fills may be the model's own, if the mesh is already in its place there. A
 * mirrored triangle is reversed, so that a mirrored solid does not turn into a void. */
static void copy_part(const model *whole, const model_part *part, vec3 *vertices, uint32_t *corners,
                      uint32_t first_vertex)
{
    const model_mesh *mesh = &whole->meshes.items[part->mesh];
    const transform map = part->to_world, same = transform_identity();
    const vec3 *points = whole->vertices.items + mesh->first_vertex;
    const uint32_t *given = whole->corners.items + mesh->first_corner;
    const bool mirrors = volume_factor(&map) < 0;
    if (vertices != points || memcmp(&map, &same, sizeof map) != 0)
        for (size_t i = 0; i < mesh->vertex_count; i++)
            vertices[i] = transform_point(&map, points[i]);
    if (corners == given && first_vertex == 0 && !mirrors) return;
    for (size_t i = 0; i < mesh->corner_count; i += 3) {
        const uint32_t second = given[i + 1 + mirrors], third = given[i + 2 - mirrors];
        corners[i] = first_vertex + given[i];
        corners[i + 1] = first_vertex + second;
        corners[i + 2] = first_vertex + third;
    }
}

static carom_status fill_file(const model *whole, const model_part *parts, size_t count,
                              part_labels *labels, carom_mesh_file *file)
{
    file->vertex_count = file->triangle_count = 0;
    for (const model_part *part = parts; part < parts + count; part++) {
        const model_mesh *mesh = &whole->meshes.items[part->mesh];
        TRY(crm_add_label(labels, span_of(part->name), file->triangle_count));
        copy_part(whole, part, (vec3 *)file->vertices + file->vertex_count,
                  (uint32_t *)file->triangles + 3 * file->triangle_count,
                  (uint32_t)file->vertex_count);
        file->vertex_count += mesh->vertex_count;
        file->triangle_count += mesh->corner_count / 3;
        file->rounding = fmax(file->rounding,
                              fmax(whole->rounding, mesh->rounding * stretch_of(&part->to_world)));
    }
    return crm_assign_parts(labels, false, file);
}

/* Takes over the two arrays, which are NULL if there was no room for them. */
static carom_status make_file(const model *whole, const model_part *parts, size_t count,
                              carom_mesh_file arrays, carom_mesh_file **file)
{
    if (!arrays.vertices || !arrays.triangles || ALLOCATE(*file, 1) != CAROM_OK) {
        carom_free((void *)arrays.vertices);
        carom_free((void *)arrays.triangles);
        return CAROM_OUT_OF_MEMORY;
    }
    **file = arrays;
    part_labels labels = {0};
    const carom_status status = fill_file(whole, parts, count, &labels, *file);
    carom_free(labels.items);
    if (status == CAROM_OK) return CAROM_OK;
    carom_mesh_file_destroy(*file);
    *file = NULL;
    return status;
}

carom_status crm_copy_parts(const model *whole, const model_part *parts, size_t count,
                            carom_mesh_file **file)
{
    double triangles = 0, vertices = 0;
    for (size_t i = 0; i < count; i++) {
        triangles += (double)triangles_of(whole, &parts[i]);
        vertices += (double)whole->meshes.items[parts[i].mesh].vertex_count;
    }
    TRY(crm_allow_copies(whole, triangles, vertices));
    const carom_mesh_file arrays = {.vertices = crm_allocate((size_t)vertices, sizeof(vec3)),
                                    .triangles =
                                        crm_allocate((size_t)triangles, 3 * sizeof(uint32_t))};
    return make_file(whole, parts, count, arrays, file);
}

carom_status crm_flatten_model(model *whole, carom_mesh_file **file)
{
    *file = whole->flat;
    whole->flat = NULL;
    if (*file) return CAROM_OK;
    const model_part *parts = whole->parts.items;
    const size_t count = whole->parts.count;
    for (size_t i = 0; i < count; i++)
        if (parts[i].mesh != i) return crm_copy_parts(whole, parts, count, file);
    const carom_mesh_file arrays = {.vertices = &whole->vertices.items->x,
                                    .triangles = whole->corners.items};
    const carom_status status = make_file(whole, parts, count, arrays, file);
    whole->vertices.items = NULL;
    whole->corners.items = NULL;
    return status;
}
