/* All overlapping pairs among many boxes: from nothing, and again after a small step. */
#include "inputs/boxes.h"
#include "workloads/workloads.h"

namespace
{

struct Case {
    const char *name;
    Boxes (*make)(size_t count);
    size_t count;
    double fresh_target, step_target;
};

constexpr Case cases[] = {{"10k", similar_boxes, 10000, 10, 5},
                          {"100k", similar_boxes, 100000, 10, 5},
                          {"1M", similar_boxes, 1000000, 10, 5},
                          {"mixed-100k", mixed_boxes, 100000, 3, 3}};

} // namespace

void broad_phase_rows(Bench &bench)
{
    for (const Case &set : cases) {
        const auto add_row = [&](const char *prefix, BroadPhase::Question question, double target) {
            bench.row(std::string(prefix) + set.name, [&] {
                const Boxes boxes = set.make(set.count);
                const BroadPhase problem = {question, {boxes, after_one_step(boxes)}};
                bench.compare(&Library::broad_phase, problem, {target});
            });
        };
        add_row("broad/fresh/", BroadPhase::fresh, set.fresh_target);
        add_row("broad/step/", BroadPhase::next_step, set.step_target);
    }
}
