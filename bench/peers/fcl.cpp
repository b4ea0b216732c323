#include "peers/fcl_family.h"

#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/broadphase/broadphase_dynamic_AABB_tree_array.h>
#include <fcl/config.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/distance.h>

/* FCL's headers leave its double-precision code to the packaged library, which is built for any
 * processor. Instantiated here, the inner loops are compiled for this one and take its place. */
#ifdef BENCH_NATIVE
namespace fcl
{
using Rotation = const Matrix3d &;
using Vector = const Vector3d &;
template bool obbDisjoint(Rotation, Vector, Vector, Vector);
template double rectDistance(Rotation, Vector, const double[2], const double[2], Vector3d *,
                             Vector3d *);
template class OBB<double>;
template class RSS<double>;
template class detail::Intersect<double>;
template class detail::TriangleDistance<double>;
template class detail::MeshCollisionTraversalNodeOBB<double>;
template class detail::MeshCollisionTraversalNodeOBBRSS<double>;
template class detail::MeshDistanceTraversalNodeRSS<double>;
template class detail::MeshDistanceTraversalNodeOBBRSS<double>;
} // namespace fcl
#endif

namespace
{

class Fcl
{
  public:
    static constexpr const char *version = FCL_VERSION;

    using Transform = fcl::Transform3d;
    using Triangle = fcl::Triangle;
    using Geometry = fcl::CollisionGeometryd;
    using Object = fcl::CollisionObjectd;
    using Box = fcl::Boxd;
    template <class Volume> using Model = fcl::BVHModel<Volume>;
    using Aabb = fcl::AABBd;
    using Obb = fcl::OBBd;
    using Rss = fcl::RSSd;
    using ObbRss = fcl::OBBRSSd;
    using Kios = fcl::kIOSd;
    using Tree = fcl::DynamicAABBTreeCollisionManagerd;
    using ArrayTree = fcl::DynamicAABBTreeCollisionManager_Arrayd;

    static Transform transform(const Eigen::Matrix3d &rotation, const Eigen::Vector3d &position)
    {
        Transform pose = Transform::Identity();
        pose.linear() = rotation;
        pose.translation() = position;
        return pose;
    }

    template <class Visit>
    static void each_pair(const fcl::BroadPhaseCollisionManagerd &manager, Visit visit)
    {
        manager.collide(&visit, [](Object *a, Object *b, void *data) {
            (*static_cast<Visit *>(data))(a, b);
            return false;
        });
    }

    size_t contacts(const Geometry &a, const Transform &pose_a, const Geometry &b,
                    const Transform &pose_b, size_t most)
    {
        collision.clear();
        return fcl::collide(&a, pose_a, &b, pose_b, fcl::CollisionRequestd(most), collision);
    }

    static double distance(const Geometry &a, const Transform &pose_a, const Geometry &b,
                           const Transform &pose_b)
    {
        fcl::DistanceResultd result;
        return fcl::distance(&a, pose_a, &b, pose_b, fcl::DistanceRequestd(), result);
    }

  private:
    fcl::CollisionResultd collision;
};

} // namespace

const Library *bench_peer()
{
    static const fcl_family::Peer<Fcl> peer;
    return &peer;
}
