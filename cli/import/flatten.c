#include "import/flatten.h"

#include "carom/mesh.h"
#include "import/assimp_scene.h"
#include "support/failure.h"

#include <math.h>
#include <string.h>

/* A small file can place a mesh any number of times, so its size does not bound the work. */
enum { MAX_COPIED_TRIANGLES = 20 * 1000 * 1000 };

typedef struct mesh_size {
    size_t vertices, faces, triangles;
} mesh_size;

/* A node that has triangles. */
typedef struct placement {
    const struct aiNode *node;
    transform to_world;
    size_t triangles;
} placement;

typedef struct survey {
    const checked_file *input;
    const struct aiScene *scene;
    mesh_size *mesh_sizes;
    mesh_size stored, placed;
    placement *parts;
    size_t part_count;
} survey;

/* A reference that leads nowhere gives NaN, which is then refused. */
static transform transform_of(const checked_file *input, const struct aiNode *node)
{
    const double place =
        (double)node->mTransformation.b4 * MAX_EXACT_NUMBERS + node->mTransformation.a4;
    if (place == 0) return scaling(1, 1, 1);
    return place >= 1 && place <= (double)input->transform_count
               ? input->transforms[(size_t)place - 1]
               : scaling(NAN, NAN, NAN);
}

static void read_vertex(const checked_file *input, struct aiVector3D vertex, double xyz[3])
{
    xyz[0] = vertex.x;
    xyz[1] = vertex.y;
    xyz[2] = vertex.z;
    for (int i = 0; i < 3 && input->numbers; i++)
        xyz[i] = xyz[i] >= 1 && xyz[i] <= (double)input->number_count
                     ? input->numbers[(size_t)xyz[i] - 1]
                     : NAN;
}

static bool is_finite(const transform *map)
{
    for (int i = 0; i < 12; i++)
        if (!(fabs(map->row[i / 4][i % 4]) <= CAROM_MAX_LENGTH)) return false;
    return true;
}

static bool mirrors(const transform *map)
{
    const double *x = map->row[0], *y = map->row[1], *z = map->row[2];
    const double determinant = x[0] * (y[1] * z[2] - y[2] * z[1]) +
                               x[1] * (y[2] * z[0] - y[0] * z[2]) +
                               x[2] * (y[0] * z[1] - y[1] * z[0]);
    return determinant < 0;
}

/* Points and lines are not. */
static bool is_polygon(const struct aiFace *face)
{
    return face->mNumIndices >= 3;
}

static void add_size(mesh_size *sum, mesh_size term)
{
    sum->vertices += term.vertices;
    sum->faces += term.faces;
    sum->triangles += term.triangles;
}

static bool measure_mesh(const checked_file *input, const struct aiMesh *mesh, mesh_size *size)
{
    if (mesh->mNumVertices && !mesh->mVertices) return FAIL("it has no positions");
    size->vertices = mesh->mNumVertices;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        double v[3];
        read_vertex(input, mesh->mVertices[i], v);
        if (!isfinite(v[0]) || !isfinite(v[1]) || !isfinite(v[2]))
            return FAIL("vertex %u has a coordinate that is malformed, NaN or infinite", i);
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        for (unsigned corner = 0; corner < face->mNumIndices; corner++)
            if (face->mIndices[corner] >= mesh->mNumVertices)
                return FAIL("face %u has an index out of range", i);
        if (is_polygon(face)) add_size(size, (mesh_size){0, 1, face->mNumIndices - 2});
    }
    return true;
}

static bool measure_meshes(survey *found)
{
    for (unsigned i = 0; i < found->scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = found->scene->mMeshes[i];
        if (!measure_mesh(found->input, mesh, &found->mesh_sizes[i]))
            return FAIL("mesh \"%s\": %s", mesh->mName.data, failure_cause());
        add_size(&found->stored, found->mesh_sizes[i]);
    }
    return true;
}

static bool is_within_limits(const survey *found)
{
    const size_t most_vertices = found->stored.vertices + 3 * (size_t)MAX_COPIED_TRIANGLES;
    return (found->placed.triangles <= found->stored.triangles + MAX_COPIED_TRIANGLES &&
            found->placed.vertices <= most_vertices) ||
           FAIL("its repeated meshes add more than the limit of %d triangles",
                MAX_COPIED_TRIANGLES);
}

static bool place_node(survey *found, const struct aiNode *node, const transform *parent, int depth)
{
    const char *name = node->mName.data;
    if (depth > MAX_NODE_DEPTH)
        return FAIL("node \"%s\": nodes are nested more than %d deep", name, MAX_NODE_DEPTH);
    placement part = {.node = node, .to_world = compose(*parent, transform_of(found->input, node))};
    if (!is_finite(&part.to_world))
        return FAIL("node \"%s\": its transform is NaN or too large", name);

    for (unsigned i = 0; i < node->mNumMeshes; i++)
        part.triangles += found->mesh_sizes[node->mMeshes[i]].triangles;
    if (part.triangles > 0) {
        for (unsigned i = 0; i < node->mNumMeshes; i++)
            add_size(&found->placed, found->mesh_sizes[node->mMeshes[i]]);
        APPEND(found->parts, found->part_count, part);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!place_node(found, node->mChildren[i], &part.to_world, depth + 1)) return false;
    return true;
}

static void write_parts(const survey *found, FILE *out)
{
    const placement *parts = found->parts;
    flat_header header = {.part_count = found->part_count};
    for (size_t i = 0; i < found->part_count; i++)
        header.name_bytes += strlen(parts[i].node->mName.data) + 1;
    fwrite(&header, sizeof header, 1, out);
    for (size_t i = 0; i < found->part_count; i++)
        fwrite(&parts[i].triangles, sizeof parts[i].triangles, 1, out);
    for (size_t i = 0; i < found->part_count; i++)
        fprintf(out, "%s%c", parts[i].node->mName.data, '\0');
}

static void write_vertices(const checked_file *input, const struct aiMesh *mesh,
                           const transform *map, FILE *out)
{
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        double v[3], placed[3];
        read_vertex(input, mesh->mVertices[i], v);
        for (int axis = 0; axis < 3; axis++) {
            const double *row = map->row[axis];
            placed[axis] = row[0] * v[0] + row[1] * v[1] + row[2] * v[2] + row[3];
        }
        fwrite(placed, sizeof placed, 1, out);
    }
}

/* A mirrored face is reversed, so that a mirrored solid does not turn into a void. */
static void write_faces(const struct aiMesh *mesh, uint32_t first_vertex, bool mirrored, FILE *out)
{
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (!is_polygon(face)) continue;
        const uint32_t corners = face->mNumIndices;
        fwrite(&corners, sizeof corners, 1, out);
        for (uint32_t i = 0; i < corners; i++) {
            const uint32_t vertex = first_vertex + face->mIndices[mirrored && i ? corners - i : i];
            fwrite(&vertex, sizeof vertex, 1, out);
        }
    }
}

static void write_polygons(const survey *found, FILE *out)
{
    fprintf(out,
            "ply\nformat binary_%s_endian 1.0\n"
            "element vertex %zu\nproperty double x\nproperty double y\nproperty double z\n"
            "element face %zu\nproperty list uint uint vertex_indices\nend_header\n",
            __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "big" : "little", found->placed.vertices,
            found->placed.faces);
    struct aiMesh *const *meshes = found->scene->mMeshes;
    const placement *end = found->parts + found->part_count;
    for (const placement *part = found->parts; part < end; part++)
        for (unsigned i = 0; i < part->node->mNumMeshes; i++)
            write_vertices(found->input, meshes[part->node->mMeshes[i]], &part->to_world, out);

    uint32_t first_vertex = 0;
    for (const placement *part = found->parts; part < end; part++)
        for (unsigned i = 0; i < part->node->mNumMeshes; i++) {
            const struct aiMesh *mesh = meshes[part->node->mMeshes[i]];
            write_faces(mesh, first_vertex, mirrors(&part->to_world), out);
            first_vertex += mesh->mNumVertices;
        }
}

bool flatten_file(const checked_file *input, FILE *out)
{
    const transform to_meters = scaling(input->unit, input->unit, input->unit);
    survey found = {.input = input, .scene = load_assimp_scene(input)};
    if (!found.scene) return false;
    found.mesh_sizes = allocate(found.scene->mNumMeshes, sizeof *found.mesh_sizes);
    const struct aiNode *root = found.scene->mRootNode;
    const bool ok = measure_meshes(&found) && (!root || place_node(&found, root, &to_meters, 0)) &&
                    (found.part_count > 0 || FAIL("the file has no triangles")) &&
                    is_within_limits(&found);
    if (ok) {
        write_parts(&found, out);
        write_polygons(&found, out);
    }
    free(found.parts);
    free(found.mesh_sizes);
    return ok;
}
