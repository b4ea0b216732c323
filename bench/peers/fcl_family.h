/* FCL and Coal, its fork, share a design. These trials serve both through an `Api`, which names the
 * library's types and wraps the calls that differ. */
#ifndef BENCH_PEERS_FCL_FAMILY_H
#define BENCH_PEERS_FCL_FAMILY_H

#include "library.h"

#include <Eigen/Geometry>

namespace fcl_family
{

inline Eigen::Vector3d to_eigen(carom_vec3 v)
{
    return {v.x, v.y, v.z};
}

template <class Api> typename Api::Transform to_transform(const carom_pose &pose)
{
    const carom_quat q = pose.rotation;
    return Api::transform(Eigen::Quaterniond(q.w, q.x, q.y, q.z).toRotationMatrix(),
                          to_eigen(pose.position));
}

template <class Api> std::vector<typename Api::Transform> to_transforms(const Poses &poses)
{
    std::vector<typename Api::Transform> transforms(poses.size());
    std::transform(poses.begin(), poses.end(), transforms.begin(), to_transform<Api>);
    return transforms;
}

/* A mesh in the library's own arrays. */
template <class Api> struct Arrays {
    std::vector<Eigen::Vector3d> vertices;
    std::vector<typename Api::Triangle> triangles;

    explicit Arrays(const Mesh &mesh)
    {
        for (const carom_vec3 &vertex : mesh.vertices) vertices.push_back(to_eigen(vertex));
        for (const Triangle &t : mesh.triangles) triangles.emplace_back(t[0], t[1], t[2]);
    }

    template <class Volume> std::shared_ptr<typename Api::Geometry> build() const
    {
        auto model = std::make_shared<typename Api::template Model<Volume>>();
        model->beginModel(triangles.size(), vertices.size());
        model->addSubModel(vertices, triangles);
        model->endModel();
        return model;
    }
};

template <class Api, class Volume> class PairTrial : public Trial
{
  public:
    explicit PairTrial(const MeshPair &problem)
        : question(problem.question), fixed(Arrays<Api>(problem.fixed).template build<Volume>()),
          moving(Arrays<Api>(problem.moving).template build<Volume>()),
          poses(to_transforms<Api>(problem.poses)), results(poses.size())
    {
    }
    void run() override
    {
        const auto origin = to_transform<Api>({{0, 0, 0}, {1, 0, 0, 0}});
        const size_t most = question == MeshPair::collide ? 1 : SIZE_MAX;
        for (size_t i = 0; i < poses.size(); i++)
            results[i] = question == MeshPair::distance
                             ? api.distance(*fixed, origin, *moving, poses[i])
                             : double(api.contacts(*fixed, origin, *moving, poses[i], most));
    }
    Answers answers() const override { return results; }

  private:
    Api api;
    MeshPair::Question question;
    std::shared_ptr<typename Api::Geometry> fixed, moving;
    std::vector<typename Api::Transform> poses;
    Answers results;
};

template <class Api, class Volume> class BuildTrial : public Trial
{
  public:
    explicit BuildTrial(const Mesh &mesh) : arrays(mesh) {}
    void prepare() override { model.reset(); }
    void run() override { model = arrays.template build<Volume>(); }

  private:
    Arrays<Api> arrays;
    std::shared_ptr<typename Api::Geometry> model;
};

/* Objects of one geometry under a broad-phase manager, and the pairs found among them. */
template <class Api, class Manager> class CrowdTrial : public Trial
{
  public:
    Answers answers() const override { return digest(pairs); }

  protected:
    using Object = typename Api::Object;

    CrowdTrial(const std::shared_ptr<typename Api::Geometry> &geometry, size_t count, int builder)
        : objects(count, Object(geometry)), builder(builder)
    {
        for (Object &object : objects) pointers.push_back(&object);
    }

    void build()
    {
        manager = std::make_unique<Manager>();
        manager->tree_init_level = builder;
        manager->registerObjects(pointers);
        manager->setup();
    }

    template <class Confirm> void find_pairs(Confirm confirm)
    {
        pairs.clear();
        const Object *first = objects.data();
        Api::each_pair(*manager, [&](const Object *a, const Object *b) {
            if (confirm(*a, *b)) pairs.push_back({uint32_t(a - first), uint32_t(b - first)});
        });
    }

    std::vector<Object> objects;
    std::unique_ptr<Manager> manager;

  private:
    std::vector<Object *> pointers;
    int builder;
    IndexPairs pairs;
};

/* Creating the objects and writing their boxes is not timed. */
template <class Api, class Manager> class BroadPhaseTrial : public CrowdTrial<Api, Manager>
{
  public:
    BroadPhaseTrial(const BroadPhase &problem, int builder)
        : CrowdTrial<Api, Manager>(std::make_shared<typename Api::Box>(1, 1, 1),
                                   problem.frames[0].size(), builder),
          problem(problem)
    {
        place(problem.frames[0]);
        if (problem.question == BroadPhase::next_step) this->build();
    }
    void prepare() override
    {
        if (problem.question == BroadPhase::fresh)
            this->manager.reset();
        else
            place(problem.frames[frame ^= 1]);
    }
    void run() override
    {
        if (this->manager)
            this->manager->update();
        else
            this->build();
        this->find_pairs([](const auto &, const auto &) { return true; });
    }

  private:
    /* Directly, since computing a box from a shape and a pose would round it. */
    void place(const Boxes &boxes)
    {
        using Aabb = typename Api::Aabb;
        for (size_t i = 0; i < boxes.size(); i++)
            const_cast<Aabb &>(this->objects[i].getAABB()) =
                Aabb(to_eigen(boxes[i].lower), to_eigen(boxes[i].upper));
    }

    const BroadPhase &problem;
    size_t frame = 0;
};

template <class Api, class Volume> class SceneTrial : public CrowdTrial<Api, typename Api::Tree>
{
  public:
    explicit SceneTrial(const MovingBodies &problem)
        : CrowdTrial<Api, typename Api::Tree>(Arrays<Api>(problem.mesh).template build<Volume>(),
                                              problem.frames[0].size(), 0),
          frames{to_transforms<Api>(problem.frames[0]), to_transforms<Api>(problem.frames[1])}
    {
        move(frames[0]);
        this->build();
    }
    void run() override
    {
        move(frames[frame ^= 1]);
        this->manager->update();
        this->find_pairs([this](const auto &a, const auto &b) {
            return api.contacts(*a.collisionGeometry(), a.getTransform(), *b.collisionGeometry(),
                                b.getTransform(), 1) > 0;
        });
    }

  private:
    using Transforms = std::vector<typename Api::Transform>;

    void move(const Transforms &poses)
    {
        for (size_t i = 0; i < poses.size(); i++) {
            this->objects[i].setTransform(poses[i]);
            this->objects[i].computeAABB();
        }
    }

    Api api;
    std::array<Transforms, 2> frames;
    size_t frame = 0;
};

/* Each of the two defines this in a file of its own, since their solvers have little in common. */
Settings shape_pairs(const ShapePairs &problem);

/* Trees of axis-aligned boxes and k-DOPs are left out, as are RSS trees for collisions: with those,
 * both libraries copy and refit the mesh in every query. OBB trees cannot measure distance. */
template <class Api> class Peer : public Library
{
  public:
    std::string version() const override { return Api::version; }

    Settings mesh_pair(const MeshPair &problem) const override
    {
        return problem.question == MeshPair::distance
                   ? each_volume<PairTrial, typename Api::Rss>("RSS", problem)
                   : each_volume<PairTrial, Obb>("OBB", problem);
    }
    Settings shape_pairs(const ShapePairs &problem) const override
    {
        return fcl_family::shape_pairs(problem);
    }
    Settings mesh_build(const Mesh &mesh) const override
    {
        return each_volume<BuildTrial, Obb>("OBB", mesh);
    }
    Settings moving_bodies(const MovingBodies &problem) const override
    {
        return each_volume<SceneTrial, Obb>("OBB", problem);
    }
    Settings broad_phase(const BroadPhase &problem) const override
    {
        constexpr int top_down = 0, morton = 2;
        using Tree = BroadPhaseTrial<Api, typename Api::Tree>;
        using Array = BroadPhaseTrial<Api, typename Api::ArrayTree>;
        return {setting<Array>("array, Morton", problem, morton),
                setting<Tree>("tree, Morton", problem, morton),
                setting<Array>("array, top-down", problem, top_down),
                setting<Tree>("tree, top-down", problem, top_down)};
    }

  private:
    using Obb = typename Api::Obb;

    /* The volume made for this problem, and the two that serve for all. */
    template <template <class, class> class Kind, class Specialist, class Problem>
    static Settings each_volume(const char *specialist, const Problem &problem)
    {
        return {setting<Kind<Api, Specialist>>(specialist, problem),
                setting<Kind<Api, typename Api::ObbRss>>("OBBRSS", problem),
                setting<Kind<Api, typename Api::Kios>>("kIOS", problem)};
    }
};

} // namespace fcl_family

#endif
