/* FCL on pairs of posed shapes. Its two solvers are called directly, since fcl::collide() and
 * fcl::distance() would first bound both shapes, corner by corner. */
#include "peers/fcl_family.h"
#include "peers/row_trial.h"

#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/distance.h>

namespace
{

using Libccd = fcl::detail::GJKSolver_libccd<double>;
using Own = fcl::detail::GJKSolver_indep<double>;

struct Types {
    using Shape = fcl::CollisionGeometryd;
    using Pose = fcl::Transform3d;
    using Geometry = Shape;
    using Transform = Pose;
    using Triangle = fcl::Triangle;
    template <class Volume> using Model = fcl::BVHModel<Volume>;

    static Pose transform(const Eigen::Matrix3d &rotation, const Eigen::Vector3d &position)
    {
        return Eigen::Translation3d(position) * Pose(rotation);
    }
    static Pose pose(const carom_pose &pose) { return fcl_family::to_transform<Types>(pose); }

    static std::shared_ptr<Shape> shape(const Solid &solid)
    {
        const Eigen::Vector3d half = fcl_family::to_eigen(solid.half);
        const fcl_family::Arrays<Types> arrays(solid.surface);
        switch (solid.kind) {
        case Solid::box: return std::make_shared<fcl::Boxd>(2 * half);
        case Solid::capsule: return std::make_shared<fcl::Capsuled>(half.x(), 2 * half.z());
        case Solid::cylinder: return std::make_shared<fcl::Cylinderd>(half.x(), 2 * half.z());
        case Solid::ellipsoid: return std::make_shared<fcl::Ellipsoidd>(half);
        case Solid::mesh: return arrays.build<fcl::OBBRSSd>();
        case Solid::hull: break;
        }
        /* The faces give it the neighbours that it climbs along, above 32 corners. */
        const auto faces = std::make_shared<std::vector<int>>();
        for (const auto &[i, j, k] : solid.surface.triangles)
            faces->insert(faces->end(), {3, int(i), int(j), int(k)});
        return std::make_shared<fcl::Convexd>(
            std::make_shared<std::vector<Eigen::Vector3d>>(arrays.vertices),
            arrays.triangles.size(), faces, true);
    }
};

template <class Solver, class Kind> class Direct : public Types
{
  public:
    explicit Direct(const ShapePairs &problem) : question(problem.question)
    {
        if constexpr (std::is_same_v<Solver, Own>)
            solver.enableCachedGuess(problem.calls == ShapePairs::warm);
    }
    double operator()(const Shape &a, const Pose &pose_a, const Shape &b, const Pose &pose_b)
    try {
        return ask(static_cast<const Kind &>(a), pose_a, static_cast<const Kind &>(b), pose_b);
    } catch (const std::exception &) { /* Its EPA throws when it meets a thin face. */
        return NAN;
    }

  private:
    double ask(const Kind &a, const Pose &pose_a, const Kind &b, const Pose &pose_b)
    {
        double distance = NAN;
        contacts.clear();
        if (question == ShapePairs::collide || question == ShapePairs::contacts)
            return solver.shapeIntersect(a, pose_a, b, pose_b,
                                         question == ShapePairs::contacts ? &contacts : nullptr);
        if (question == ShapePairs::distance)
            solver.shapeDistance(a, pose_a, b, pose_b, &distance, &point_a, &point_b);
        else if constexpr (std::is_same_v<Solver, Libccd>)
            solver.shapeSignedDistance(a, pose_a, b, pose_b, &distance, &point_a, &point_b);
        else if (solver.shapeIntersect(a, pose_a, b, pose_b, &contacts))
            distance = -std::abs(contacts.at(0).penetration_depth);
        return distance;
    }

    ShapePairs::Question question;
    Solver solver;
    std::vector<fcl::ContactPointd> contacts;
    Eigen::Vector3d point_a, point_b;
};

class AgainstMesh : public Types
{
  public:
    AgainstMesh(const ShapePairs &problem, fcl::GJKSolverType solver) : question(problem.question)
    {
        request.gjk_solver_type = gap_request.gjk_solver_type = solver;
    }
    double operator()(const Shape &a, const Pose &pose_a, const Shape &b, const Pose &pose_b)
    {
        collision.clear();
        if (question == ShapePairs::collide)
            return fcl::collide(&a, pose_a, &b, pose_b, request, collision) > 0;
        fcl::DistanceResultd gap;
        return fcl::distance(&a, pose_a, &b, pose_b, gap_request, gap);
    }

  private:
    ShapePairs::Question question;
    fcl::CollisionRequestd request;
    fcl::CollisionResultd collision;
    fcl::DistanceRequestd gap_request{true};
};

template <class Kind> Settings each_solver(const ShapePairs &problem)
{
    return {setting<RowTrial<Direct<Own, Kind>>>("own solver", problem),
            setting<RowTrial<Direct<Libccd, Kind>>>("libccd solver", problem)};
}

} // namespace

Settings fcl_family::shape_pairs(const ShapePairs &problem)
{
    if (problem.has_mesh())
        return {setting<RowTrial<AgainstMesh>>("own solver", problem, fcl::GST_INDEP),
                setting<RowTrial<AgainstMesh>>("libccd solver", problem, fcl::GST_LIBCCD)};
    switch (problem.convex_kind()) {
    case Solid::box: return each_solver<fcl::Boxd>(problem);
    case Solid::capsule: return each_solver<fcl::Capsuled>(problem);
    case Solid::cylinder: return each_solver<fcl::Cylinderd>(problem);
    case Solid::ellipsoid: return each_solver<fcl::Ellipsoidd>(problem);
    default: return each_solver<fcl::Convexd>(problem);
    }
}
