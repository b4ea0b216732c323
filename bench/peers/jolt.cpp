#include "peers/jolt.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/RegisterTypes.h>

#include <stdexcept>

namespace
{

JPH::RefConst<JPH::Shape> built(const JPH::ShapeSettings &settings)
{
    const JPH::Shape::ShapeResult result = settings.Create();
    if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
    return result.Get();
}

class Jolt : public Library
{
  public:
    Jolt()
    {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
    std::string version() const override
    {
        return std::to_string(JPH_VERSION_MAJOR) + "." + std::to_string(JPH_VERSION_MINOR);
    }
    Settings casts(const Casts &problem) const override { return jolt_casts(problem); }
    Settings ray_casts(const RayCasts &problem) const override { return jolt_ray_casts(problem); }
    Settings crowd(const Crowd &problem) const override { return jolt_crowd(problem); }
    Settings pile(const Pile &problem) const override { return jolt_pile(problem); }
};

} // namespace

JPH::RefConst<JPH::Shape> shape_of(const Solid &solid)
{
    if (solid.kind == Solid::box) return built(JPH::BoxShapeSettings(vector_of(solid.half), 0));
    /* Its axis is y. */
    if (solid.kind == Solid::capsule)
        return built(JPH::CapsuleShapeSettings(float(solid.half.z), float(solid.half.x)));
    if (solid.kind == Solid::hull) {
        JPH::Array<JPH::Vec3> corners;
        for (const carom_vec3 corner : solid.surface.vertices) corners.push_back(vector_of(corner));
        JPH::ConvexHullShapeSettings settings(corners, 0);
        settings.mHullTolerance = 1e-5F; /* The default would leave corners out. */
        return built(settings);
    }
    JPH::VertexList vertices;
    JPH::IndexedTriangleList triangles;
    for (const carom_vec3 v : solid.surface.vertices)
        vertices.emplace_back(float(v.x), float(v.y), float(v.z));
    for (const Triangle &t : solid.surface.triangles) triangles.emplace_back(t[0], t[1], t[2]);
    return built(JPH::MeshShapeSettings(vertices, triangles));
}

const Library *bench_peer()
{
    static const Jolt peer;
    return &peer;
}
