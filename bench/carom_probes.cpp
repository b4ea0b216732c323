#include "carom_probes.h"

#include <cmath>

namespace
{

carom_view view_of(const std::vector<carom_vec3> &vectors)
{
    return carom_view_f64(&vectors[0].x, 3);
}

/* A mesh, and the columns that both kinds of batch fill. */
class ProbeTrial : public Trial
{
  protected:
    ProbeTrial(const Mesh &mesh, size_t count, carom_context *context)
        : context(context), shape(make_shape(mesh)), target{shape.get(), nullptr, {}},
          distances(count), vectors(count), triangles(count)
    {
    }

    carom_context *context;
    Shape shape;
    carom_posed_shapes target;
    Answers distances;
    std::vector<carom_vec3> vectors;
    std::vector<uint32_t> triangles;
};

class PointTrial : public ProbeTrial
{
  public:
    PointTrial(const ClosestPoints &problem, carom_context *context)
        : ProbeTrial(problem.mesh, problem.points.size(), context), problem(problem)
    {
    }
    void run() override
    {
        carom_nearest_columns columns = {};
        columns.size = sizeof columns;
        (problem.with_sign ? columns.distance : columns.unsigned_distance) = distances.data();
        columns.closest = vectors.data();
        columns.triangle = triangles.data();
        check(carom_signed_distance_batch(context, &target, view_of(problem.points),
                                          distances.size(), &columns));
    }
    Answers answers() const override { return distances; }

  private:
    const ClosestPoints &problem;
};

class RayTrial : public ProbeTrial
{
  public:
    RayTrial(const RayCasts &problem, carom_context *context)
        : ProbeTrial(problem.mesh, problem.origins.size(), context),
          rays{view_of(problem.origins), view_of(problem.directions), {}}
    {
    }
    void run() override
    {
        carom_ray_hit_columns columns = {};
        columns.size = sizeof columns;
        columns.distance = distances.data();
        columns.normal = vectors.data();
        columns.triangle = triangles.data();
        check(carom_raycast_batch(context, &target, &rays, distances.size(), &columns));
    }
    Answers answers() const override
    {
        Answers lengths = distances;
        std::replace(lengths.begin(), lengths.end(), double(INFINITY), RayCasts::no_hit);
        return lengths;
    }

  private:
    carom_rays rays;
};

} // namespace

Settings carom_closest_points(const ClosestPoints &problem, carom_context *context)
{
    return {setting<PointTrial>("", problem, context)};
}

Settings carom_ray_casts(const RayCasts &problem, carom_context *context)
{
    return {setting<RayTrial>("", problem, context)};
}
