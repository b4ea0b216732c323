#include "carom_pile.h"

#include "carom_shape_pairs.h"

namespace
{

class PileTrial : public Trial
{
  public:
    PileTrial(const Pile &problem, carom_context *context)
        : problem(problem), context(context), simulation(make_simulation(problem))
    {
        advance(problem.untimed_steps);
    }
    void run() override { advance(Pile::steps_in_a_run); }
    Answers answers() const override
    {
        List<carom_body_states> states;
        check(carom_simulation_states(simulation.get(), &states));
        Poses poses(states.count);
        for (size_t i = 0; i < states.count; i++) poses[i] = states.items[i].pose;
        return problem.judge("carom", poses);
    }

  private:
    void advance(int steps)
    {
        for (int i = 0; i < steps; i++)
            check(carom_simulation_advance(context, simulation.get(), Pile::step));
    }

    const Pile &problem;
    carom_context *context;
    Simulation simulation;
};

} // namespace

Simulation make_simulation(const Pile &problem)
{
    carom_simulation_options options = carom_simulation_defaults();
    options.step = Pile::step;
    options.gravity = {0, 0, -Pile::gravity};
    options.keep_awake = 1;
    carom_simulation *created = nullptr;
    check(carom_simulation_create(&options, &created));
    Simulation simulation(created);
    std::vector<Shape> shapes;
    shapes.reserve(problem.shapes.size());
    for (const Solid &solid : problem.shapes) shapes.push_back(make_shape(solid));
    const carom_vec3 origin = {};
    for (const Pile::Body &body : problem.bodies) {
        carom_rigid_options rigid = {};
        rigid.size = sizeof rigid;
        rigid.mass = body.fixed ? 0 : 1;
        rigid.center_of_mass = &origin;
        rigid.friction = Pile::friction;
        check(carom_simulation_add(created, shapes[body.shape].get(), &body.pose, &rigid, nullptr));
    }
    return simulation;
}

Settings carom_pile(const Pile &problem, carom_context *context)
{
    return {setting<PileTrial>("", problem, context)};
}
