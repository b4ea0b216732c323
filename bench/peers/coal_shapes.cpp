/* Coal on pairs of posed shapes. One solver serves all rows, since coal::collide() and
 * coal::distance() would build one, with EPA's storage, for each. */
#include "peers/fcl_family.h"
#include "peers/row_trial.h"

#include <coal/BVH/BVH_model.h>
#include <coal/collision_func_matrix.h>
#include <coal/contact_patch_func_matrix.h>
#include <coal/distance_func_matrix.h>
#include <coal/internal/shape_shape_func.h>
#include <coal/shape/convex.h>

namespace
{

struct Types {
    using Shape = coal::CollisionGeometry;
    using Pose = coal::Transform3s;
    using Geometry = Shape;
    using Transform = Pose;
    using Triangle = coal::Triangle;
    template <class Volume> using Model = coal::BVHModel<Volume>;

    static Pose transform(const Eigen::Matrix3d &rotation, const Eigen::Vector3d &position)
    {
        return {rotation, position};
    }
    static Pose pose(const carom_pose &pose) { return fcl_family::to_transform<Types>(pose); }

    static std::shared_ptr<Shape> shape(const Solid &solid)
    {
        const std::shared_ptr<Shape> made = create(solid);
        made->computeLocalAABB();
        return made;
    }

  private:
    static std::shared_ptr<Shape> create(const Solid &solid)
    {
        const Eigen::Vector3d half = fcl_family::to_eigen(solid.half);
        const fcl_family::Arrays<Types> arrays(solid.surface);
        switch (solid.kind) {
        case Solid::box: return std::make_shared<coal::Box>(2 * half);
        case Solid::capsule: return std::make_shared<coal::Capsule>(half.x(), 2 * half.z());
        case Solid::cylinder: return std::make_shared<coal::Cylinder>(half.x(), 2 * half.z());
        case Solid::ellipsoid: return std::make_shared<coal::Ellipsoid>(half);
        case Solid::mesh: return arrays.build<coal::OBBRSS>();
        case Solid::hull: break;
        }
        /* The faces give it the neighbours that it climbs along, above 32 corners. */
        return std::make_shared<coal::Convex<Triangle>>(
            std::make_shared<std::vector<coal::Vec3s>>(arrays.vertices), arrays.vertices.size(),
            std::make_shared<std::vector<Triangle>>(arrays.triangles), arrays.triangles.size());
    }
};

coal::GJKSolver make_solver(const ShapePairs &problem, coal::GJKVariant variant)
{
    coal::GJKSolver solver;
    solver.gjk_variant = variant;
    solver.gjk_initial_guess =
        problem.calls == ShapePairs::warm ? coal::CachedGuess : coal::BoundingVolumeGuess;
    if (problem.has_mesh()) solver.gjk_initial_guess = coal::DefaultGuess;
    if (problem.question == ShapePairs::collide || problem.question == ShapePairs::contacts)
        solver.distance_upper_bound = 0;
    /* The default of 64 leaves some answers wrong. */
    solver.epa_max_iterations = 256;
    return solver;
}

/* GJK and EPA, or the closed form for capsules, with no request or result to fill in. */
class Direct : public Types
{
  public:
    Direct(const ShapePairs &problem, coal::GJKVariant variant)
        : question(problem.question), capsules(problem.convex_kind() == Solid::capsule),
          solver(make_solver(problem, variant))
    {
    }
    double operator()(const Shape &a, const Pose &pose_a, const Shape &b, const Pose &pose_b)
    {
        const bool deep = question == ShapePairs::depth;
        const double distance =
            capsules ? coal::internal::ShapeShapeDistance<coal::Capsule, coal::Capsule>(
                           &a, pose_a, &b, pose_b, &solver, deep, point_a, point_b, normal)
                     : solver.shapeDistance(static_cast<const coal::ShapeBase &>(a), pose_a,
                                            static_cast<const coal::ShapeBase &>(b), pose_b, deep,
                                            point_a, point_b, normal);
        /* Without EPA, an overlap gives a distance within the tolerance of zero. */
        return question == ShapePairs::collide ? distance <= solver.gjk_tolerance : distance;
    }

  private:
    ShapePairs::Question question;
    bool capsules;
    coal::GJKSolver solver;
    coal::Vec3s point_a, point_b, normal;
};

/* Meshes and contact patches, through the tables that Coal's own entry points use. */
class Dispatched : public Types
{
  public:
    Dispatched(const ShapePairs &problem, coal::GJKVariant variant)
        : question(problem.question), solver(make_solver(problem, variant))
    {
        request.enable_contact = question == ShapePairs::contacts;
        request.break_distance = request.distance_upper_bound = 0;
    }
    double operator()(const Shape &a, const Pose &pose_a, const Shape &b, const Pose &pose_b)
    {
        const coal::NODE_TYPE row = a.getNodeType(), column = b.getNodeType();
        if (question == ShapePairs::distance) {
            gap.clear();
            return distances.distance_matrix[row][column](&a, pose_a, &b, pose_b, &solver,
                                                          gap_request, gap);
        }
        collision.clear();
        if (!collisions.collision_matrix[row][column](&a, pose_a, &b, pose_b, &solver, request,
                                                      collision))
            return 0;
        if (question == ShapePairs::collide) return 1;
        patch.clear();
        patches.contact_patch_matrix[row][column](&a, pose_a, &b, pose_b, collision, &patch_solver,
                                                  patch_request, patch);
        return patch.numContactPatches() > 0;
    }

  private:
    ShapePairs::Question question;
    coal::GJKSolver solver;
    coal::DistanceFunctionMatrix distances;
    coal::DistanceRequest gap_request{true, false};
    coal::DistanceResult gap;
    coal::CollisionFunctionMatrix collisions;
    coal::CollisionRequest request{coal::NO_REQUEST, 1};
    coal::CollisionResult collision;
    coal::ContactPatchFunctionMatrix patches;
    coal::ContactPatchRequest patch_request;
    coal::ContactPatchSolver patch_solver{patch_request};
    coal::ContactPatchResult patch{patch_request};
};

template <class Solver> Settings each_variant(const ShapePairs &problem)
{
    return {setting<RowTrial<Solver>>("GJK", problem, coal::DefaultGJK),
            setting<RowTrial<Solver>>("Nesterov", problem, coal::NesterovAcceleration),
            setting<RowTrial<Solver>>("Polyak", problem, coal::PolyakAcceleration)};
}

} // namespace

Settings fcl_family::shape_pairs(const ShapePairs &problem)
{
    if (problem.has_mesh() || problem.question == ShapePairs::contacts)
        return each_variant<Dispatched>(problem);
    if (problem.convex_kind() == Solid::capsule)
        return {setting<RowTrial<Direct>>("closed form", problem, coal::DefaultGJK)};
    return each_variant<Direct>(problem);
}
