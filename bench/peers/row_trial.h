/* What the peers' trials on pairs of posed shapes share. */
#ifndef BENCH_PEERS_ROW_TRIAL_H
#define BENCH_PEERS_ROW_TRIAL_H

#include "library.h"

/* Asks `Solver` about each row. It has the types `Shape` and `Pose`, makes them outside the timing
 * with the static shape() and pose(), and answers with operator(). */
template <class Solver> class RowTrial : public Trial
{
  public:
    template <class... Options>
    explicit RowTrial(const ShapePairs &problem, Options... options)
        : solver(problem, options...), results(problem.rows.size())
    {
        for (const Solid &solid : problem.shapes) shapes.push_back(Solver::shape(solid));
        for (const ShapePairs::Row &row : problem.rows)
            rows.push_back({shapes[row.a].get(), shapes[row.b].get(), Solver::pose(row.pose_a),
                            Solver::pose(row.pose_b)});
    }
    void run() override
    {
        for (size_t i = 0; i < rows.size(); i++)
            results[i] = solver(*rows[i].a, rows[i].pose_a, *rows[i].b, rows[i].pose_b);
    }
    Answers answers() const override { return results; }

  private:
    struct Row {
        const typename Solver::Shape *a, *b;
        typename Solver::Pose pose_a, pose_b;
    };

    Solver solver;
    std::vector<std::shared_ptr<typename Solver::Shape>> shapes;
    std::vector<Row> rows;
    Answers results;
};

#endif
