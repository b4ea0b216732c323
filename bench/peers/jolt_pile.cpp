/* Jolt's dynamics on one thread, with its default solver, slop and caches. */
#include "peers/jolt.h"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <stdexcept>

namespace
{

class PileTrial : public Trial
{
  public:
    explicit PileTrial(const Pile &problem) : problem(problem)
    {
        const auto count = JPH::uint(problem.bodies.size());
        world.Init(count, 0, 32 * count, 16 * count, layers, layers, layers);
        world.SetGravity({0, 0, -float(Pile::gravity)});
        for (const Solid &solid : problem.shapes) shapes.push_back(shape_of(solid));
        for (const Pile::Body &body : problem.bodies) add(body);
        world.OptimizeBroadPhase();
        advance(problem.untimed_steps);
    }
    void run() override { advance(Pile::steps_in_a_run); }
    Answers answers() const override
    {
        Poses poses;
        for (const JPH::BodyID body : bodies) {
            const JPH::Vec3 p = world.GetBodyInterfaceNoLock().GetPosition(body);
            const JPH::Quat q = world.GetBodyInterfaceNoLock().GetRotation(body);
            poses.push_back(
                {{p.GetX(), p.GetY(), p.GetZ()}, {q.GetW(), q.GetX(), q.GetY(), q.GetZ()}});
        }
        return problem.judge("jolt", poses);
    }

  private:
    /* A hull keeps its own centre of mass, since a shape that moved it would cost Jolt time. */
    void add(const Pile::Body &given)
    {
        JPH::BodyCreationSettings body(
            shapes[given.shape], vector_of(given.pose.position), rotation_of(given.pose.rotation),
            given.fixed ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic,
            given.fixed ? Layers::fixed : Layers::moving);
        body.mFriction = float(Pile::friction);
        body.mAllowSleeping = false;
        body.mLinearDamping = body.mAngularDamping = 0;
        body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        body.mMassPropertiesOverride.mMass = 1;
        bodies.push_back(
            world.GetBodyInterfaceNoLock().CreateAndAddBody(body, JPH::EActivation::Activate));
    }
    void advance(int steps)
    {
        for (int i = 0; i < steps; i++)
            if (world.Update(float(Pile::step), 1, &scratch, &jobs) !=
                JPH::EPhysicsUpdateError::None)
                throw std::runtime_error("Jolt ran out of room for contacts");
    }

    const Pile &problem;
    Layers layers;
    JPH::TempAllocatorImpl scratch{256U << 20};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    std::vector<JPH::RefConst<JPH::Shape>> shapes;
    JPH::PhysicsSystem world;
    std::vector<JPH::BodyID> bodies;
};

} // namespace

Settings jolt_pile(const Pile &problem)
{
    /* Its meshes do not collide with each other. */
    if (problem.moves_meshes()) return {};
    return {setting<PileTrial>("", problem)};
}
