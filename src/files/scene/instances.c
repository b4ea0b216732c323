/* Builds a mesh once for all the places where a file puts it with the same stretch.
 *
 * Each part's transform is a pose after a stretch, which holds its unit, its scale and any
 * mirroring. Files round their matrices, so stretches count as the same within a tolerance, and
 * what that moves a part by is added to its rounding. */
#include "base/sort.h"
#include "carom/compound.h"
#include "files/scene/asset.h"
#include "io/mesh/mesh_load.h"

/* A part of each axis: what a few matrices of floats, or of six decimals, lose together. */
static const double SAME_STRETCH = 4e-6;

/* A file's copies are shared within one body only if they add more triangles than this. Until then
 * one mesh is the better shape: it numbers its triangles as the file does. */
static const double SHARED_FROM = 1e6;

/* Smaller meshes are built side by side, and larger ones each on all the threads. */
enum { SMALL_MESH = 20000 };

typedef struct instance {
    transform stretch, rotation;
    double signature; /* Close for close stretches; NaN if the part is flattened. */
    uint32_t leader;  /* The part whose shape it has. */
    bool shared;
} instance;

typedef struct sharing {
    asset_store *store;
    model *source;
    const recipe *how;
    instance *instances;
    piece *pieces;
    bool only_shared;
} sharing;

/* Weights from 1 to 2 with no simple ratio, so that unlike stretches seldom have like sums. */
static double signature_of(const transform *stretch)
{
    const vec3 *axes = stretch->axes;
    const double second = norm(axes[1]), third = norm(axes[2]);
    return log(axes[0].x) + 1.414 * log(second) + 1.732 * log(third) + 1.118 * axes[1].x / second +
           1.323 * axes[2].x / third + 1.618 * axes[2].y / third;
}

static vec3 differences(const transform *a, const transform *b)
{
    return (vec3){norm(sub(a->axes[0], b->axes[0])), norm(sub(a->axes[1], b->axes[1])),
                  norm(sub(a->axes[2], b->axes[2]))};
}

static bool is_same_stretch(const transform *a, const transform *b)
{
    const vec3 apart = differences(a, b);
    for (int axis = 0; axis < 3; axis++)
        if (!(coordinate(apart, axis) <= SAME_STRETCH * norm(a->axes[axis]))) return false;
    return true;
}

/* `order` ends up by mesh, and then by signature. Its first entries are then reused for the
 * leaders. */
static carom_status find_leaders(const sharing *s, keyed *order)
{
    const double WINDOW = 16 * SAME_STRETCH;
    const model_part *parts = s->source->parts.items;
    size_t count = 0;
    for (uint32_t i = 0; i < s->source->parts.count; i++) {
        instance *own = &s->instances[i];
        own->leader = i;
        own->signature = crm_affine_split(&parts[i].to_world, &own->rotation, &own->stretch)
                             ? signature_of(&own->stretch)
                             : NAN;
        if (isfinite(own->signature)) order[count++] = (keyed){key_of_number(own->signature), i};
    }
    TRY(crm_sort_keyed(order, count));
    for (size_t i = 0; i < count; i++) order[i].key = parts[order[i].value].mesh;
    TRY(crm_sort_keyed(order, count));
    for (size_t i = 0, leaders = 0; i < count; i++) {
        instance *own = &s->instances[order[i].value];
        for (size_t k = leaders; !own->shared && k-- > 0 && order[k].key == order[i].key;) {
            instance *leader = &s->instances[order[k].value];
            if (leader->signature < own->signature - WINDOW) break;
            if (!is_same_stretch(&leader->stretch, &own->stretch)) continue;
            own->leader = leader->leader;
            own->shared = leader->shared = true;
        }
        if (!own->shared) order[leaders++] = order[i];
    }
    return CAROM_OK;
}

static bool is_built(const sharing *s, size_t index)
{
    return s->instances[index].leader == index && (s->instances[index].shared || !s->only_shared);
}

static carom_status build_parts(const sharing *s, carom_context *context, const model_part *parts,
                                size_t count, piece *made)
{
    carom_mesh_file *file = NULL;
    TRY(crm_copy_parts(s->source, parts, count, &file));
    made->rounding = sqrt(3) * file->rounding; /* All three coordinates may be off at once. */
    const carom_status status = crm_build_mesh_file(
        context, file, (carom_mesh_options){.fill = s->how->fill}, &made->shape);
    carom_mesh_file_destroy(file);
    return status;
}

/* A mesh that is placed once is built where it stands. */
static carom_status build_leader(const sharing *s, carom_context *context, size_t index)
{
    model_part part = s->source->parts.items[index];
    if (s->instances[index].shared) part.to_world = s->instances[index].stretch;
    return within(part.name, build_parts(s, context, &part, 1, &s->pieces[index]));
}

static carom_status build_small_leaders(void *data, size_t begin, size_t end)
{
    const sharing *s = data;
    for (size_t i = begin; i < end; i++)
        if (is_built(s, i) && triangles_of(s->source, &s->source->parts.items[i]) < SMALL_MESH)
            TRY(build_leader(s, NULL, i));
    return CAROM_OK;
}

/* The pose puts the middle of the mesh exactly where the file does. */
static void follow_leader(const sharing *s, size_t index, double rounding)
{
    const instance *own = &s->instances[index], *leader = &s->instances[own->leader];
    const model_part *part = &s->source->parts.items[index];
    const aabb bounds = s->source->meshes.items[part->mesh].bounds;
    const vec3 centre = aabb_centre(bounds);
    const transform rotation = own->rotation;
    const vec3 excess = sub(transform_direction(&own->stretch, centre),
                            transform_direction(&leader->stretch, centre));
    piece *made = &s->pieces[index];
    if (own != leader) made->shape = carom_shape_retain(s->pieces[own->leader].shape);
    made->posed = true;
    made->pose = (carom_pose){add(part->to_world.origin, transform_direction(&rotation, excess)),
                              crm_rotation_of(rotation.axes)};
    made->rounding =
        rounding + dot(differences(&own->stretch, &leader->stretch), aabb_sides(bounds)) / 2;
}

static carom_status build_pieces(sharing *s)
{
    const model *source = s->source;
    const size_t count = source->parts.count;
    double triangles = 0, vertices = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_built(s, i)) continue;
        triangles += (double)triangles_of(source, &source->parts.items[i]);
        vertices += (double)source->meshes.items[source->parts.items[i].mesh].vertex_count;
    }
    TRY(crm_allow_copies(source, triangles, vertices));
    TRY(crm_parallel_for(s->store->context, count, 4, build_small_leaders, s));
    for (size_t i = 0; i < count; i++)
        if (is_built(s, i) && !s->pieces[i].shape) TRY(build_leader(s, s->store->context, i));
    /* A leader's rounding is its own mesh's, since its stretch differs from its own by nothing. */
    for (size_t i = 0; i < count; i++)
        if (s->instances[i].shared) follow_leader(s, i, s->pieces[s->instances[i].leader].rounding);
    return CAROM_OK;
}

/* Gives a piece for each part. It scales the model by the recipe. */
static carom_status share(sharing *s, asset *made)
{
    model *source = s->source;
    const size_t count = source->parts.count;
    keyed *order = NULL;
    source->rounding *= largest(magnitudes(s->how->scale));
    for (size_t i = 0; i < count; i++)
        source->parts.items[i].to_world =
            composed(scaling(s->how->scale), source->parts.items[i].to_world);
    TRY(ARENA_ALLOCATE(&source->memory, s->instances, count));
    TRY(ARENA_ALLOCATE(&source->memory, order, count));
    TRY(find_leaders(s, order));
    TRY(crm_add_asset(s->store, count, made));
    s->pieces = made->pieces;
    return build_pieces(s);
}

carom_status crm_build_model_parts(asset_store *store, model *source, const recipe *how,
                                   asset *made)
{
    TRY(share(&(sharing){.store = store, .source = source, .how = how}, made));
    size_t triangles = 0;
    for (size_t i = 0; i < made->count; i++) {
        const model_part *part = &source->parts.items[i];
        piece *own = &made->pieces[i];
        TRY(*part->name ? crm_arena_copy(&store->memory, part->name, strlen(part->name), &own->name)
                        : crm_arena_format(&store->memory, &own->name, "part %zu", i));
        /* Past what an index can hold, each part counts its own. */
        own->first_triangle =
            triangles < UINT32_MAX - CAROM_MAX_TRIANGLES ? (uint32_t)triangles : 0;
        triangles += triangles_of(source, part);
    }
    return CAROM_OK;
}

static bool is_worth_sharing(const model *source)
{
    double triangles = 0;
    for (size_t i = 0; i < source->parts.count; i++)
        triangles += (double)triangles_of(source, &source->parts.items[i]);
    return triangles - (double)source->corners.count / 3 > SHARED_FROM;
}

/* Only solids stand alone. All else is one more mesh, in which the faces that several nodes hold
 * still close one shell. */
carom_status crm_build_model_compound(asset_store *store, model *source, const recipe *how,
                                      asset *made)
{
    if (!is_worth_sharing(source)) return CAROM_OK;
    sharing s = {.store = store, .source = source, .how = how, .only_shared = true};
    asset each, rest;
    TRY(share(&s, &each));
    carom_part *parts = NULL;
    size_t count = 0, left = 0;
    double rounding = 0;
    TRY(ARENA_ALLOCATE(&source->memory, parts, each.count + 1));
    for (size_t i = 0; i < each.count; i++) {
        const piece *own = &each.pieces[i];
        if (own->shape && !(crm_traits_of(own->shape) & HAS_SURFACE))
            parts[count++] = (carom_part){own->shape, own->pose};
        else
            source->parts.items[left++] = source->parts.items[i];
        rounding = fmax(rounding, own->rounding);
    }
    TRY(crm_add_asset(store, 1, &rest));
    if (left > 0) {
        TRY(build_parts(&s, store->context, source->parts.items, left, rest.pieces));
        parts[count++] = (carom_part){rest.pieces->shape, {.rotation.w = 1}};
    }
    *made = rest;
    if (left == each.count) return CAROM_OK;
    TRY(crm_add_asset(store, 1, made));
    *made->pieces =
        (piece){.rounding = fmax(rounding, rest.pieces->rounding), .nested_parts = count};
    return carom_compound_build(store->context, parts, count, &made->pieces->shape);
}
