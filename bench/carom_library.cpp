#include "carom_library.h"

#include "carom_casts.h"
#include "carom_crowd.h"
#include "carom_level_sets.h"
#include "carom_pile.h"
#include "carom_probes.h"
#include "carom_shape_pairs.h"

#include <cmath>

namespace
{

class PairTrial : public Trial
{
  public:
    explicit PairTrial(const MeshPair &problem)
        : problem(problem), fixed(make_shape(problem.fixed)), moving(make_shape(problem.moving)),
          results(problem.poses.size())
    {
    }
    void run() override
    {
        for (size_t i = 0; i < results.size(); i++) results[i] = answer(&problem.poses[i]);
    }
    Answers answers() const override { return results; }

  private:
    double answer(const carom_pose *pose)
    {
        if (problem.question == MeshPair::collide) {
            bool collides = false;
            check(carom_collide(fixed.get(), nullptr, moving.get(), pose, 0, &collides));
            return collides;
        }
        if (problem.question == MeshPair::all_pairs) {
            check(carom_mesh_crossings(fixed.get(), nullptr, moving.get(), pose, &pairs));
            return double(pairs.count);
        }
        carom_separation separation;
        check(carom_distance(fixed.get(), nullptr, moving.get(), pose, INFINITY, &separation));
        return separation.distance;
    }

    const MeshPair &problem;
    Shape fixed, moving;
    List<carom_index_pairs> pairs;
    Answers results;
};

class BuildTrial : public Trial
{
  public:
    BuildTrial(const Mesh &mesh, carom_context *context) : mesh(mesh), context(context) {}
    void prepare() override { shape.reset(); }
    void run() override { shape = make_shape(mesh, context); }

  private:
    const Mesh &mesh;
    carom_context *context;
    Shape shape;
};

/* A trial whose answer is a set of pairs. */
class PairFinder : public Trial
{
  public:
    explicit PairFinder(carom_context *context) : context(context) {}
    Answers answers() const override { return digest(pairs.items, pairs.count); }

  protected:
    carom_context *context;
    List<carom_index_pairs> pairs;
};

class SelfIntersectionTrial : public PairFinder
{
  public:
    SelfIntersectionTrial(const Mesh &mesh, carom_context *context)
        : PairFinder(context), shape(make_shape(mesh))
    {
    }
    void run() override { check(carom_mesh_self_intersections(context, shape.get(), &pairs)); }

  private:
    Shape shape;
};

/* The call keeps nothing between steps, so a next step is a fresh start on the other frame. */
class BroadPhaseTrial : public PairFinder
{
  public:
    BroadPhaseTrial(const BroadPhase &problem, carom_context *context)
        : PairFinder(context), problem(problem)
    {
    }
    void prepare() override { frame ^= problem.question == BroadPhase::next_step; }
    void run() override
    {
        const Boxes &boxes = problem.frames[frame];
        check(carom_overlapping_boxes(context, carom_view_f64(&boxes[0].lower.x, 6),
                                      carom_view_f64(&boxes[0].upper.x, 6), boxes.size(), &pairs));
    }

  private:
    const BroadPhase &problem;
    size_t frame = 0;
};

class SceneTrial : public Trial
{
  public:
    SceneTrial(const MovingBodies &problem, carom_context *context)
        : problem(problem), context(context), bodies(problem.frames[0].size())
    {
        carom_scene *created = nullptr;
        check(carom_scene_create(&created));
        scene.reset(created);
        const Shape shape = make_shape(problem.mesh);
        carom_body_options options = {};
        options.size = sizeof options;
        for (size_t i = 0; i < bodies.size(); i++) {
            options.user = i;
            check(
                carom_scene_add(created, shape.get(), &problem.frames[0][i], &options, &bodies[i]));
        }
    }
    void run() override
    {
        const Poses &poses = problem.frames[frame ^= 1];
        for (size_t i = 0; i < bodies.size(); i++)
            check(carom_scene_move(scene.get(), bodies[i], &poses[i]));
        check(carom_scene_collisions(context, scene.get(), nullptr, 0, &found));
    }
    Answers answers() const override
    {
        IndexPairs pairs;
        for (size_t i = 0; i < found.count; i++)
            pairs.push_back({uint32_t(found.items[i].user_a), uint32_t(found.items[i].user_b)});
        return digest(pairs);
    }

  private:
    const MovingBodies &problem;
    carom_context *context;
    Owned<carom_scene, carom_scene_destroy> scene;
    std::vector<carom_body> bodies;
    List<carom_body_pairs> found;
    size_t frame = 0;
};

class Carom : public Library
{
  public:
    explicit Carom(uint32_t threads)
    {
        if (threads == 1) return;
        carom_context_options options = {};
        options.size = sizeof options;
        options.threads = threads;
        carom_context *created = nullptr;
        check(carom_context_create(&options, &created));
        context.reset(created);
    }
    std::string version() const override
    {
        return std::string(carom_version()) + " (" + carom_instruction_set() + ")";
    }
    Settings mesh_pair(const MeshPair &problem) const override
    {
        return context ? Settings{} : Settings{setting<PairTrial>("", problem)};
    }
    Settings shape_pairs(const ShapePairs &problem) const override
    {
        return carom_shape_pairs(problem, context.get());
    }
    Settings casts(const Casts &problem) const override
    {
        return context ? Settings{} : carom_casts(problem);
    }
    Settings mesh_build(const Mesh &mesh) const override { return with_context<BuildTrial>(mesh); }
    Settings self_intersections(const Mesh &mesh) const override
    {
        return with_context<SelfIntersectionTrial>(mesh);
    }
    Settings broad_phase(const BroadPhase &problem) const override
    {
        return with_context<BroadPhaseTrial>(problem);
    }
    Settings moving_bodies(const MovingBodies &problem) const override
    {
        return with_context<SceneTrial>(problem);
    }
    Settings crowd(const Crowd &problem) const override
    {
        return carom_crowd(problem, context.get());
    }
    Settings closest_points(const ClosestPoints &problem) const override
    {
        return carom_closest_points(problem, context.get());
    }
    Settings ray_casts(const RayCasts &problem) const override
    {
        return carom_ray_casts(problem, context.get());
    }
    Settings level_set(const LevelSet &problem) const override
    {
        return carom_level_sets(problem, context.get());
    }
    Settings pile(const Pile &problem) const override { return carom_pile(problem, context.get()); }

  private:
    template <class Kind, class Problem> Settings with_context(const Problem &problem) const
    {
        return {setting<Kind>("", problem, context.get())};
    }

    Owned<carom_context, carom_context_destroy> context;
};

} // namespace

const Library &carom_on_one_thread()
{
    static const Carom library(1);
    return library;
}

const Library &carom_on_two_threads()
{
    static const Carom library(2);
    return library;
}

Shape make_shape(const Mesh &mesh, carom_context *context)
{
    carom_shape *shape = nullptr;
    check(carom_mesh_create(context, carom_view_f64(&mesh.vertices[0].x, 3), mesh.vertices.size(),
                            carom_view_u32(mesh.triangles[0].data(), 3), mesh.triangles.size(),
                            nullptr, &shape));
    return Shape(shape);
}
