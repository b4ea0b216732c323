#include "carom_crowd.h"

namespace
{

/* Each step lists all the pairs in order, those of balls that stayed put too. */
class CrowdTrial : public Trial
{
  public:
    CrowdTrial(const Crowd &crowd, carom_context *context) : motion(crowd), context(context)
    {
        carom_scene *created = nullptr;
        check(carom_scene_create(&created));
        scene.reset(created);
        carom_shape *sphere = nullptr;
        check(carom_sphere_create(Crowd::radius, &sphere));
        const Shape ball(sphere);
        carom_body_options options = {};
        options.size = sizeof options;
        for (const carom_vec3 centre : crowd.centres) {
            const carom_pose pose = {centre, {1, 0, 0, 0}};
            options.user = bodies.size();
            check(carom_scene_add(created, sphere, &pose, &options, &bodies.emplace_back()));
        }
        for (int i = 0; i < Crowd::untimed_steps; i++) {
            motion.advance();
            step();
        }
    }
    void prepare() override { motion.advance(); }
    void run() override { step(); }
    Answers answers() const override
    {
        IndexPairs pairs;
        for (size_t i = 0; i < found.count; i++)
            pairs.push_back({uint32_t(found.items[i].user_a), uint32_t(found.items[i].user_b)});
        return motion.answers(pairs);
    }

  private:
    void step()
    {
        for (size_t i = 0; i < motion.moved.size(); i++) {
            const carom_pose pose = {motion.places[i], {1, 0, 0, 0}};
            check(carom_scene_move(scene.get(), bodies[motion.moved[i]], &pose));
        }
        check(carom_scene_collisions(context, scene.get(), nullptr, 0, &found));
    }

    CrowdMotion motion;
    carom_context *context;
    Owned<carom_scene, carom_scene_destroy> scene;
    std::vector<carom_body> bodies;
    List<carom_body_pairs> found;
};

} // namespace

Settings carom_crowd(const Crowd &problem, carom_context *context)
{
    return {setting<CrowdTrial>("", problem, context)};
}
