/* Jolt's casts of shapes and rays, straight at a shape and with no physics system between. */
#include "peers/jolt.h"

#include "inputs/vectors.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace
{

Solid enlarged(Solid solid, double factor)
{
    solid.half = factor * solid.half;
    for (carom_vec3 &vertex : solid.surface.vertices) vertex = factor * vertex;
    return solid;
}

/* Jolt's tolerances are lengths, which suit shapes of about a metre. So it may take the whole scene
 * `factor` times as large. */
class CastTrial : public Trial
{
  public:
    CastTrial(const Casts &problem, double factor) : factor(factor), lengths(problem.rows.size())
    {
        /* As its character controller does. The rounded shape is then exact, and quicker. */
        settings.mUseShrunkenShapeAndConvexRadius = true;
        /* The true normal is wanted, so none need be replaced by a triangle's. */
        settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
        /* About one hit in a thousand ends with a normal that faces the wrong way, and by default
         * is then dropped as a back face. */
        settings.mBackFaceModeConvex = JPH::EBackFaceMode::CollideWithBackFaces;
        for (const Solid &solid : problem.shapes)
            shapes.push_back(shape_of(enlarged(solid, factor)));
        const auto place = [&](uint32_t shape, const carom_pose &pose) {
            JPH::Quat rotation = rotation_of(pose.rotation);
            if (problem.shapes[shape].kind == Solid::capsule)
                rotation = rotation * JPH::Quat::sRotation(JPH::Vec3::sAxisX(), JPH::JPH_PI / 2);
            return JPH::Mat44::sRotationTranslation(rotation, vector_of(factor * pose.position))
                .PreTranslated(shapes[shape]->GetCenterOfMass());
        };
        for (const Casts::Row &row : problem.rows)
            rows.push_back({shapes[row.a], shapes[row.b], place(row.a, row.pose_a),
                            place(row.b, row.pose_b), vector_of(factor * row.move)});
    }
    void run() override
    {
        const JPH::Vec3 scale = JPH::Vec3::sOne();
        for (size_t i = 0; i < rows.size(); i++) {
            const Row &row = rows[i];
            JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
            JPH::CollisionDispatch::sCastShapeVsShapeWorldSpace(
                JPH::ShapeCast(row.b, scale, row.pose_b, row.move), settings, row.a, scale, {},
                row.pose_a, {}, {}, first);
            lengths[i] =
                first.HadHit() ? first.mHit.mFraction * row.move.Length() / factor : Casts::no_hit;
        }
    }
    Answers answers() const override { return lengths; }

  private:
    struct Row {
        const JPH::Shape *a, *b;
        JPH::Mat44 pose_a, pose_b;
        JPH::Vec3 move;
    };
    const double factor;
    JPH::ShapeCastSettings settings;
    std::vector<JPH::RefConst<JPH::Shape>> shapes;
    std::vector<Row> rows;
    Answers lengths;
};

class RayTrial : public Trial
{
  public:
    explicit RayTrial(const RayCasts &problem)
        : shape(shape_of({Solid::mesh, {}, problem.mesh})), lengths(problem.origins.size()),
          normals(lengths.size())
    {
        for (size_t i = 0; i < lengths.size(); i++)
            rays.emplace_back(vector_of(problem.origins[i]),
                              reach * vector_of(problem.directions[i]));
    }
    void run() override
    {
        for (size_t i = 0; i < rays.size(); i++) {
            JPH::RayCastResult hit;
            lengths[i] = RayCasts::no_hit;
            if (!shape->CastRay(rays[i], {}, hit)) continue;
            lengths[i] = reach * hit.mFraction;
            normals[i] =
                shape->GetSurfaceNormal(hit.mSubShapeID2, rays[i].GetPointOnRay(hit.mFraction));
        }
    }
    Answers answers() const override { return lengths; }

  private:
    static constexpr float reach = 2; /* Its rays have an end, and this is past every mesh. */
    JPH::RefConst<JPH::Shape> shape;
    std::vector<JPH::RayCast> rays;
    Answers lengths;
    std::vector<JPH::Vec3> normals;
};

} // namespace

Settings jolt_casts(const Casts &problem)
{
    return {setting<CastTrial>("as given", problem, 1.0),
            setting<CastTrial>("10 times as large", problem, 10.0)};
}

Settings jolt_ray_casts(const RayCasts &problem)
{
    return {setting<RayTrial>("", problem)};
}
