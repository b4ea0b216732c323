/* Bullet's dynamics, in floats and with its default solver, which are its fastest.
 * A hull keeps the default margin around it, so the hull itself gets that much overlap for free. */
#include "library.h"

#include <BulletCollision/Gimpact/btGImpactCollisionAlgorithm.h>
#include <BulletCollision/Gimpact/btGImpactShape.h>
#include <btBulletDynamicsCommon.h>

#include <deque>

namespace
{

btVector3 vector_of(carom_vec3 v)
{
    return {btScalar(v.x), btScalar(v.y), btScalar(v.z)};
}

/* `triangles` must outlive the shape. Only GImpact lets a mesh move. */
std::unique_ptr<btCollisionShape> mesh_of(const Mesh &mesh, bool moves, btTriangleMesh &triangles)
{
    for (const Triangle &t : mesh.triangles)
        triangles.addTriangle(vector_of(mesh.vertices[t[0]]), vector_of(mesh.vertices[t[1]]),
                              vector_of(mesh.vertices[t[2]]));
    if (!moves) return std::make_unique<btBvhTriangleMeshShape>(&triangles, true);
    auto shape = std::make_unique<btGImpactMeshShape>(&triangles);
    shape->updateBound();
    return shape;
}

std::unique_ptr<btCollisionShape> shape_of(const Solid &solid)
{
    if (solid.kind == Solid::box) return std::make_unique<btBoxShape>(vector_of(solid.half));
    auto hull = std::make_unique<btConvexHullShape>();
    for (const carom_vec3 corner : solid.surface.vertices) hull->addPoint(vector_of(corner));
    return hull;
}

class PileTrial : public Trial
{
  public:
    explicit PileTrial(const Pile &problem) : problem(problem)
    {
        world.setGravity({0, 0, -Pile::gravity});
        btGImpactCollisionAlgorithm::registerAlgorithm(&dispatcher);
        for (const Solid &solid : problem.shapes)
            shapes.push_back(
                solid.kind == Solid::mesh
                    ? mesh_of(solid.surface, problem.moves_meshes(), triangles.emplace_back())
                    : shape_of(solid));
        for (const Pile::Body &body : problem.bodies) add(body);
        advance(problem.untimed_steps);
    }
    /* Otherwise each body's removal would search all the pairs. */
    ~PileTrial() override
    {
        btOverlappingPairCache &cache = *broad_phase.getOverlappingPairCache();
        while (const int count = cache.getNumOverlappingPairs()) {
            const btBroadphasePair last = cache.getOverlappingPairArray()[count - 1];
            cache.removeOverlappingPair(last.m_pProxy0, last.m_pProxy1, &dispatcher);
        }
    }
    void run() override { advance(Pile::steps_in_a_run); }
    Answers answers() const override
    {
        Poses poses;
        for (const auto &body : bodies) {
            const btVector3 p = body->getCenterOfMassPosition();
            const btQuaternion q = body->getOrientation();
            poses.push_back({{p.x(), p.y(), p.z()}, {q.w(), q.x(), q.y(), q.z()}});
        }
        return problem.judge("bullet32", poses);
    }

  private:
    void add(const Pile::Body &given)
    {
        btCollisionShape *shape = shapes[given.shape].get();
        btVector3 inertia(0, 0, 0);
        if (!given.fixed) shape->calculateLocalInertia(1, inertia);
        btRigidBody::btRigidBodyConstructionInfo info(given.fixed ? 0 : 1, nullptr, shape, inertia);
        const carom_quat q = given.pose.rotation;
        info.m_startWorldTransform =
            btTransform(btQuaternion(q.x, q.y, q.z, q.w), vector_of(given.pose.position));
        info.m_friction = btSqrt(Pile::friction); /* A pair takes the product. */
        btRigidBody &body = *bodies.emplace_back(new btRigidBody(info));
        if (!given.fixed) body.setActivationState(DISABLE_DEACTIVATION);
        world.addRigidBody(&body);
    }
    void advance(int steps)
    {
        for (int i = 0; i < steps; i++) world.stepSimulation(Pile::step, 0);
    }
    /* Manifolds beyond its pools would come from the heap one by one. */
    static btDefaultCollisionConstructionInfo pools_for(const Pile &problem)
    {
        btDefaultCollisionConstructionInfo info;
        info.m_defaultMaxPersistentManifoldPoolSize = 16 * int(problem.bodies.size());
        info.m_defaultMaxCollisionAlgorithmPoolSize = 16 * int(problem.bodies.size());
        return info;
    }

    const Pile &problem;
    std::deque<btTriangleMesh> triangles;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    btDefaultCollisionConfiguration configuration{pools_for(problem)};
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broad_phase, &solver, &configuration};
};

class Bullet : public Library
{
  public:
    std::string version() const override
    {
        return std::to_string(btGetVersion() / 100) + "." + std::to_string(btGetVersion() % 100);
    }
    Settings pile(const Pile &problem) const override { return {setting<PileTrial>("", problem)}; }
};

} // namespace

const Library *bench_peer()
{
    static const Bullet peer;
    return &peer;
}
