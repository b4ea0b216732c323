#include "peers/fcl_family.h"

#include <coal/BVH/BVH_model.h>
#include <coal/broadphase/broadphase_dynamic_AABB_tree.h>
#include <coal/broadphase/broadphase_dynamic_AABB_tree_array.h>
#include <coal/collision.h>
#include <coal/distance.h>

namespace
{

class Coal
{
  public:
    static constexpr const char *version = COAL_VERSION;

    using Transform = coal::Transform3s;
    using Triangle = coal::Triangle;
    using Geometry = coal::CollisionGeometry;
    using Object = coal::CollisionObject;
    using Box = coal::Box;
    template <class Volume> using Model = coal::BVHModel<Volume>;
    using Aabb = coal::AABB;
    using Obb = coal::OBB;
    using Rss = coal::RSS;
    using ObbRss = coal::OBBRSS;
    using Kios = coal::kIOS;
    using Tree = coal::DynamicAABBTreeCollisionManager;
    using ArrayTree = coal::DynamicAABBTreeArrayCollisionManager;

    /* By default Coal also bounds the distance of a pair that is apart, which nobody asked for. */
    Coal() { request.break_distance = request.distance_upper_bound = 0; }

    static Transform transform(const Eigen::Matrix3d &rotation, const Eigen::Vector3d &position)
    {
        return {rotation, position};
    }

    template <class Visit>
    static void each_pair(const coal::BroadPhaseCollisionManager &manager, Visit visit)
    {
        struct Callback : coal::CollisionCallBackBase {
            Visit &visit;
            explicit Callback(Visit &visit) : visit(visit) {}
            bool collide(Object *a, Object *b) override
            {
                visit(a, b);
                return false;
            }
        } callback(visit);
        manager.collide(&callback);
    }

    size_t contacts(const Geometry &a, const Transform &pose_a, const Geometry &b,
                    const Transform &pose_b, size_t most)
    {
        request.num_max_contacts = most;
        collision.clear();
        return coal::collide(&a, pose_a, &b, pose_b, request, collision);
    }

    static double distance(const Geometry &a, const Transform &pose_a, const Geometry &b,
                           const Transform &pose_b)
    {
        coal::DistanceResult result;
        return coal::distance(&a, pose_a, &b, pose_b, coal::DistanceRequest(false, false), result);
    }

  private:
    coal::CollisionRequest request{coal::NO_REQUEST, 1};
    coal::CollisionResult collision;
};

} // namespace

const Library *bench_peer()
{
    static const fcl_family::Peer<Coal> peer;
    return &peer;
}
