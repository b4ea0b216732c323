/* Jolt's broad phase, driven as its own step drives it.
 *
 * It finds only the pairs with a ball that moves. Those are decided here by a closed form, which is
 * quicker than its narrow phase, and are left unsorted. */
#include "peers/jolt.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Body/BodyManager.h>
#include <Jolt/Physics/Body/BodyPair.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

namespace
{

class CrowdTrial : public Trial, JPH::BodyPairCollector
{
  public:
    explicit CrowdTrial(const Crowd &crowd) : motion(crowd)
    {
        const size_t count = crowd.centres.size();
        manager.Init(JPH::uint(count), 0, layers);
        tree.Init(&manager, layers);
        std::vector<bool> moves(count, crowd.in_turns);
        for (size_t i = 0; i < crowd.movers; i++) moves[crowd.order[i]] = true;
        for (size_t i = 0; i < count; i++) add(crowd.centres[i], moves[i]);
        std::vector<JPH::BodyID> all = bodies;
        tree.AddBodiesFinalize(all.data(), int(count),
                               tree.AddBodiesPrepare(all.data(), int(count)));
        tree.Optimize();
        for (int i = 0; i < Crowd::untimed_steps; i++) prepare(), run();
    }
    void prepare() override
    {
        manager.DeactivateBodies(active.data(), int(active.size()));
        motion.advance();
        active.clear();
        for (const uint32_t i : motion.moved) active.push_back(bodies[i]);
        manager.ActivateBodies(active.data(), int(active.size()));
    }
    void run() override
    {
        for (size_t i = 0; i < active.size(); i++)
            manager.GetBody(active[i]).SetPositionAndRotationInternal(
                vector_of(motion.places[i]), JPH::Quat::sIdentity(), false);
        tree.NotifyBodiesAABBChanged(active.data(), int(active.size()), false);
        tree.FrameSync();
        tree.LockModifications();
        tree.UpdateFinalize(tree.UpdatePrepare());
        tree.UnlockModifications();
        pairs.clear();
        tree.FindCollidingPairs(active.data(), int(active.size()), 0, layers, layers, *this);
    }
    Answers answers() const override { return motion.answers(pairs); }

  private:
    /* A ball that never moves is static, and so in a tree that is never rebuilt. */
    void add(carom_vec3 centre, bool moves)
    {
        JPH::Body *body = manager.AllocateBody(
            JPH::BodyCreationSettings(ball, vector_of(centre), JPH::Quat::sIdentity(),
                                      moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                      moves ? Layers::moving : Layers::fixed));
        manager.AddBody(body);
        bodies.push_back(body->GetID());
    }
    void AddHit(const JPH::BodyPair &pair) override
    {
        const JPH::Vec3 offset = manager.GetBody(pair.mBodyA).GetCenterOfMassPosition() -
                                 manager.GetBody(pair.mBodyB).GetCenterOfMassPosition();
        if (offset.LengthSq() <= float(4 * Crowd::radius * Crowd::radius))
            pairs.push_back({pair.mBodyA.GetIndex(), pair.mBodyB.GetIndex()});
    }

    CrowdMotion motion;
    Layers layers;
    JPH::RefConst<JPH::Shape> ball = new JPH::SphereShape(float(Crowd::radius));
    JPH::BodyManager manager;
    JPH::BroadPhaseQuadTree tree;
    std::vector<JPH::BodyID> bodies, active;
    IndexPairs pairs;
};

} // namespace

Settings jolt_crowd(const Crowd &problem)
{
    return {setting<CrowdTrial>("", problem)};
}
