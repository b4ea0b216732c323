/* What the parts of Jolt's adapter share. Jolt works in floats. */
#ifndef BENCH_PEERS_JOLT_H
#define BENCH_PEERS_JOLT_H

#include "library.h"

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>
#include <Jolt/Physics/Collision/ObjectLayer.h>
#include <Jolt/Physics/Collision/Shape/Shape.h>

inline JPH::Vec3 vector_of(carom_vec3 v)
{
    return {float(v.x), float(v.y), float(v.z)};
}

inline JPH::Quat rotation_of(carom_quat q)
{
    return JPH::Quat(float(q.x), float(q.y), float(q.z), float(q.w)).Normalized();
}

/* With no convex radius, which would round the corners off. */
JPH::RefConst<JPH::Shape> shape_of(const Solid &solid);

/* The usual two layers, each with a tree of its own in the broad phase. */
struct Layers : JPH::BroadPhaseLayerInterface,
                JPH::ObjectVsBroadPhaseLayerFilter,
                JPH::ObjectLayerPairFilter {
    static constexpr JPH::ObjectLayer fixed = 0, moving = 1;
    JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override
    {
        return JPH::BroadPhaseLayer(JPH::uint8(layer));
    }
};

Settings jolt_casts(const Casts &problem);
Settings jolt_ray_casts(const RayCasts &problem);
Settings jolt_crowd(const Crowd &problem);
Settings jolt_pile(const Pile &problem);

#endif
