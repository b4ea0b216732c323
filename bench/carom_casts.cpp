#include "carom_casts.h"

#include "carom_shape_pairs.h"
#include "inputs/vectors.h"

namespace
{

class CastTrial : public Trial
{
  public:
    explicit CastTrial(const Casts &problem) : problem(problem), lengths(problem.rows.size())
    {
        for (const Solid &solid : problem.shapes) shapes.push_back(make_shape(solid));
    }
    void run() override
    {
        for (size_t i = 0; i < lengths.size(); i++) {
            const Casts::Row &row = problem.rows[i];
            lengths[i] = cast_length(shapes[row.a], shapes[row.b], row);
        }
    }
    Answers answers() const override { return lengths; }

  private:
    const Casts &problem;
    std::vector<Shape> shapes;
    Answers lengths;
};

} // namespace

double cast_length(const Shape &a, const Shape &b, const Casts::Row &row)
{
    const carom_motion still = {row.pose_a, {}, {}, {}, {}};
    const carom_motion moving = {row.pose_b, row.move, {}, {}, {}};
    carom_impact impact;
    check(carom_time_of_impact(a.get(), &still, b.get(), &moving, nullptr, &impact));
    return impact.time <= 1 ? impact.time * std::sqrt(dot(row.move, row.move)) : Casts::no_hit;
}

Settings carom_casts(const Casts &problem)
{
    return {setting<CastTrial>("", problem)};
}
