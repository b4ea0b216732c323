#include "carom_level_sets.h"

namespace
{

Shape make_field(const LevelSet &problem, carom_context *context)
{
    carom_level_set_options options = {};
    options.size = sizeof options;
    options.resolution = problem.resolution;
    options.band = problem.band;
    carom_shape *field = nullptr;
    check(carom_level_set_from_shape(context, make_shape(problem.mesh, context).get(), &options,
                                     &field));
    return Shape(field);
}

void sample(carom_context *context, const Shape &field, const LevelSet &problem, Answers &distances,
            carom_vec3 *gradients)
{
    const carom_posed_shapes target = {field.get(), nullptr, {}};
    carom_nearest_columns columns = {};
    columns.size = sizeof columns;
    columns.distance = distances.data();
    columns.gradient = gradients;
    check(carom_signed_distance_batch(context, &target, carom_view_f64(&problem.points[0].x, 3),
                                      problem.points.size(), &columns));
}

Answers in_cells(Answers distances, const LevelSet &problem)
{
    for (double &distance : distances) distance /= problem.cell();
    return distances;
}

class BuildTrial : public Trial
{
  public:
    BuildTrial(const LevelSet &problem, carom_context *context) : problem(problem), context(context)
    {
    }
    void prepare() override { field.reset(); }
    void run() override { field = make_field(problem, context); }
    Answers answers() const override
    {
        Answers distances(problem.points.size());
        sample(context, field, problem, distances, nullptr);
        return in_cells(distances, problem);
    }

  private:
    const LevelSet &problem;
    carom_context *context;
    Shape field;
};

class SampleTrial : public Trial
{
  public:
    SampleTrial(const LevelSet &problem, carom_context *context)
        : problem(problem), context(context), field(make_field(problem, context)),
          distances(problem.points.size()), gradients(problem.points.size())
    {
    }
    void run() override { sample(context, field, problem, distances, gradients.data()); }
    Answers answers() const override { return in_cells(distances, problem); }

  private:
    const LevelSet &problem;
    carom_context *context;
    Shape field;
    Answers distances;
    std::vector<carom_vec3> gradients;
};

} // namespace

Settings carom_level_sets(const LevelSet &problem, carom_context *context)
{
    if (problem.question == LevelSet::build) return {setting<BuildTrial>("", problem, context)};
    return {setting<SampleTrial>("", problem, context)};
}
