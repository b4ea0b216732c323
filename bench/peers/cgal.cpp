#include "library.h"

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/orient_polygon_soup.h>
#include <CGAL/Polygon_mesh_processing/polygon_soup_to_polygon_mesh.h>
#include <CGAL/Polygon_mesh_processing/self_intersections.h>
#include <CGAL/Surface_mesh.h>

namespace
{

namespace processing = CGAL::Polygon_mesh_processing;
using Point = CGAL::Epick::Point_3;
using Surface = CGAL::Surface_mesh<Point>;

/* Faces keep their numbers. Where the mesh is not manifold, vertices are split until it is. */
Surface to_surface(const Mesh &mesh)
{
    std::vector<Point> points;
    points.reserve(mesh.vertices.size());
    for (const carom_vec3 &p : mesh.vertices) points.emplace_back(p.x, p.y, p.z);
    std::vector<Triangle> faces = mesh.triangles;
    processing::orient_polygon_soup(points, faces);
    Surface surface;
    processing::polygon_soup_to_polygon_mesh(points, faces, surface);
    return surface;
}

/* Triangles that a split has parted still touch there, and CGAL reports them. This asks it again
 * about two triangles alone, joined at the corners that they really share. */
bool meet_when_joined(const Mesh &mesh, const Triangle &a, const Triangle &b)
{
    if (std::is_permutation(a.begin(), a.end(), b.begin())) return true;
    Surface surface;
    std::map<uint32_t, Surface::Vertex_index> added;
    const auto vertex = [&](uint32_t index) {
        const carom_vec3 p = mesh.vertices[index];
        if (!added.count(index)) added[index] = surface.add_vertex({p.x, p.y, p.z});
        return added[index];
    };
    for (const Triangle &t : {a, b}) {
        const auto u = vertex(t[0]), v = vertex(t[1]), w = vertex(t[2]);
        if (surface.add_face(u, v, w) == Surface::null_face()) surface.add_face(w, v, u);
    }
    return processing::does_self_intersect(surface);
}

class SelfIntersectionTrial : public Trial
{
  public:
    explicit SelfIntersectionTrial(const Mesh &mesh) : mesh(mesh), surface(to_surface(mesh)) {}
    void run() override
    {
        found.clear();
        processing::self_intersections(surface, std::back_inserter(found));
    }
    Answers answers() const override
    {
        IndexPairs pairs;
        for (const auto &[a, b] : found)
            if (meet_when_joined(mesh, mesh.triangles[a], mesh.triangles[b]))
                pairs.push_back({a, b});
        return digest(pairs);
    }

  private:
    const Mesh &mesh;
    Surface surface;
    std::vector<std::pair<Surface::Face_index, Surface::Face_index>> found;
};

class Cgal : public Library
{
  public:
    std::string version() const override { return CGAL_VERSION_STR; }
    Settings self_intersections(const Mesh &mesh) const override
    {
        return {setting<SelfIntersectionTrial>("", mesh)};
    }
};

} // namespace

const Library *bench_peer()
{
    static const Cgal peer;
    return &peer;
}
