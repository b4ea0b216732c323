/* Bullet's narrow phase, in doubles. Shapes have no margin, so they are the ones asked about. */
#include "peers/row_trial.h"

#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btPolyhedralContactClipping.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>

namespace
{

enum Method { gjk_epa, pair_detector, box_detector, sat };

class Solver
{
  public:
    using Shape = btConvexShape;
    using Pose = btTransform;

    static std::shared_ptr<Shape> shape(const Solid &solid)
    {
        const btVector3 half(solid.half.x, solid.half.y, solid.half.z);
        const std::vector<carom_vec3> &corners = solid.surface.vertices;
        std::shared_ptr<Shape> made;
        if (solid.kind == Solid::box)
            made.reset(new btBoxShape(half));
        else if (solid.kind == Solid::cylinder)
            made.reset(new btCylinderShapeZ(half));
        else if (solid.kind == Solid::capsule)
            made.reset(new btCapsuleShapeZ(half.x(), 2 * half.z()));
        else
            made.reset(new btConvexHullShape(&corners[0].x, corners.size(), sizeof corners[0]));
        made->setMargin(0); /* A capsule ignores this, and keeps its radius as its margin. */
        return made;
    }

    static Pose pose(const carom_pose &pose)
    {
        const carom_quat q = pose.rotation;
        return Pose(btQuaternion(q.x, q.y, q.z, q.w),
                    btVector3(pose.position.x, pose.position.y, pose.position.z));
    }

    Solver(const ShapePairs &problem, Method method) : question(problem.question), method(method) {}

    double operator()(const Shape &a, const Pose &pose_a, const Shape &b, const Pose &pose_b)
    {
        /* Where GjkEpa2 reports a failure, the slower detector gets a turn. */
        if (method == gjk_epa)
            if (const double answer = by_gjk_epa(a, pose_a, b, pose_b); !std::isnan(answer))
                return answer;
        btDiscreteCollisionDetectorInterface::ClosestPointInput input;
        input.m_transformA = pose_a;
        input.m_transformB = pose_b;
        btPointCollector found;
        if (method == box_detector) {
            btBoxBoxDetector(static_cast<const btBoxShape *>(&a),
                             static_cast<const btBoxShape *>(&b))
                .getClosestPoints(input, found, nullptr);
            return found.m_hasResult;
        }
        btGjkPairDetector(&a, &b, &simplex, &epa).getClosestPoints(input, found, nullptr);
        return question == ShapePairs::collide ? found.m_distance <= 0 : found.m_distance;
    }

  private:
    double by_gjk_epa(const Shape &a, const Pose &pose_a, const Shape &b, const Pose &pose_b) const
    {
        btGjkEpaSolver2::sResults found;
        const btVector3 guess = (pose_a.getOrigin() - pose_b.getOrigin()) * pose_a.getBasis();
        if (question == ShapePairs::depth)
            return btGjkEpaSolver2::Penetration(&a, pose_a, &b, pose_b, -guess, found, false)
                       ? found.distance
                       : NAN;
        const bool apart = btGjkEpaSolver2::Distance(&a, pose_a, &b, pose_b, guess, found);
        if (question == ShapePairs::collide && found.status != found.GJK_Failed) return !apart;
        return apart ? found.distance - a.getMargin() - b.getMargin() : NAN;
    }

    ShapePairs::Question question;
    Method method;
    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver epa;
};

/* The manifold of two hulls: an axis by one of three methods, and then one face clipped to the
 * other. Its dynamics take the pair detector, or SAT on request. */
class Clipper
{
  public:
    using Shape = btPolyhedralConvexShape;
    using Pose = btTransform;

    static std::shared_ptr<Shape> shape(const Solid &solid)
    {
        const auto made = std::static_pointer_cast<Shape>(Solver::shape(solid));
        made->initializePolyhedralFeatures();
        return made;
    }

    static Pose pose(const carom_pose &pose) { return Solver::pose(pose); }

    Clipper(const ShapePairs &problem, Method method)
        : method(method), warm(problem.calls == ShapePairs::warm)
    {
    }

    double operator()(const Shape &a, const Pose &pose_a, const Shape &b, const Pose &pose_b)
    {
        btPointCollector found;
        btVector3 axis;
        if (!find_axis(a, pose_a, b, pose_b, axis, found)) return 0;
        faces[0].resize(0);
        btPolyhedralContactClipping::clipHullAgainstHull(
            axis, *a.getConvexPolyhedron(), *b.getConvexPolyhedron(), pose_a, pose_b,
            -BT_LARGE_FLOAT, 0, faces[0], faces[1], found);
        return 1;
    }

  private:
    /* Returns whether they overlap. The axis points from b to a. */
    bool find_axis(const Shape &a, const Pose &pose_a, const Shape &b, const Pose &pose_b,
                   btVector3 &axis, btPointCollector &found)
    {
        if (method == sat)
            return btPolyhedralContactClipping::findSeparatingAxis(
                *a.getConvexPolyhedron(), *b.getConvexPolyhedron(), pose_a, pose_b, axis, found);
        if (method == gjk_epa) {
            btGjkEpaSolver2::sResults own;
            if (!warm || overlapped != std::pair(&a, &b))
                guess = (pose_b.getOrigin() - pose_a.getOrigin()) * pose_a.getBasis();
            overlapped = {};
            if (btGjkEpaSolver2::Penetration(&a, pose_a, &b, pose_b, guess, own, false)) {
                overlapped = {&a, &b};
                guess = -own.normal;
                axis = pose_a.getBasis() * own.normal;
                return true;
            }
            if (own.status == own.Separated) return false;
        }
        btDiscreteCollisionDetectorInterface::ClosestPointInput input;
        input.m_transformA = pose_a;
        input.m_transformB = pose_b;
        input.m_maximumDistanceSquared = reach * reach;
        btGjkPairDetector(&a, &b, &simplex, &epa).getClosestPoints(input, found, nullptr);
        axis = found.m_normalOnBInWorld;
        return found.m_hasResult && found.m_distance < 0;
    }

    static constexpr double reach = 0.02; /* As in its dynamics: a wider gap ends the search. */
    Method method;
    bool warm;
    std::pair<const Shape *, const Shape *> overlapped; /* In the last call. */
    btVector3 guess;
    btVertexArray faces[2];
    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver epa;
};

class Bullet : public Library
{
  public:
    std::string version() const override
    {
        return std::to_string(btGetVersion() / 100) + "." + std::to_string(btGetVersion() % 100);
    }

    Settings shape_pairs(const ShapePairs &problem) const override
    {
        if (problem.has_mesh() || problem.convex_kind() == Solid::ellipsoid) return {};
        const auto with = [&](const char *name, Method method) {
            return setting<RowTrial<Solver>>(name, problem, method);
        };
        if (problem.question == ShapePairs::distance || problem.question == ShapePairs::depth)
            return {with("GjkEpa2", gjk_epa), with("PairDetector", pair_detector)};
        if (problem.question == ShapePairs::contacts && problem.convex_kind() == Solid::hull)
            return {setting<RowTrial<Clipper>>("SAT, clipped", problem, sat),
                    setting<RowTrial<Clipper>>("PairDetector, clipped", problem, pair_detector),
                    setting<RowTrial<Clipper>>("GjkEpa2, clipped", problem, gjk_epa)};
        Settings settings;
        if (problem.question == ShapePairs::collide) settings.push_back(with("GjkEpa2", gjk_epa));
        if (problem.convex_kind() == Solid::box)
            settings.push_back(with("BoxBoxDetector", box_detector));
        return settings;
    }
};

} // namespace

const Library *bench_peer()
{
    static const Bullet peer;
    return &peer;
}
