#include "carom_shape_pairs.h"

#include "inputs/vectors.h"

namespace
{

class PairsTrial : public Trial
{
  public:
    Answers answers() const override
    {
        const bool measures =
            problem.question == ShapePairs::distance || problem.question == ShapePairs::depth;
        return measures ? distances : Answers(collides.get(), collides.get() + count);
    }

  protected:
    explicit PairsTrial(const ShapePairs &problem)
        : problem(problem), count(problem.rows.size()), collides(new bool[count]), distances(count)
    {
        for (const Solid &solid : problem.shapes) shapes.push_back(make_shape(solid));
    }

    const ShapePairs &problem;
    const size_t count;
    std::vector<Shape> shapes;
    std::unique_ptr<bool[]> collides;
    std::vector<double> distances;
    List<carom_contact_list> contacts;
};

class SingleTrial : public PairsTrial
{
  public:
    explicit SingleTrial(const ShapePairs &problem) : PairsTrial(problem) {}
    void run() override
    {
        for (size_t i = 0; i < count; i++) problem.calls == ShapePairs::warm ? ask_warm(i) : ask(i);
    }

  private:
    void ask(size_t i)
    {
        const ShapePairs::Row &row = problem.rows[i];
        const carom_shape *a = shapes[row.a].get(), *b = shapes[row.b].get();
        if (problem.question == ShapePairs::collide) {
            check(carom_collide(a, &row.pose_a, b, &row.pose_b, 0, &collides[i]));
        } else if (problem.question == ShapePairs::contacts) {
            check(carom_contacts(a, &row.pose_a, b, &row.pose_b, 0, &contacts));
            collides[i] = contacts.count > 0;
        } else {
            check(carom_distance(a, &row.pose_a, b, &row.pose_b, INFINITY, &found));
            distances[i] = found.distance;
        }
    }

    void ask_warm(size_t i)
    {
        const ShapePairs::Row &row = problem.rows[i];
        const carom_shape *a = shapes[row.a].get(), *b = shapes[row.b].get();
        if (i == 0 || row.a != problem.rows[i - 1].a || row.b != problem.rows[i - 1].b) cache = {};
        if (problem.question == ShapePairs::collide) {
            check(carom_collide_cached(a, &row.pose_a, b, &row.pose_b, 0, &cache, &collides[i]));
        } else if (problem.question == ShapePairs::contacts) {
            check(carom_contacts_cached(a, &row.pose_a, b, &row.pose_b, 0, &cache, &contacts));
            collides[i] = contacts.count > 0;
        } else {
            check(carom_distance_cached(a, &row.pose_a, b, &row.pose_b, INFINITY, &cache, &found));
            distances[i] = found.distance;
        }
    }

    carom_cache cache = {};
    carom_separation found = {};
};

class BatchTrial : public PairsTrial
{
  public:
    BatchTrial(const ShapePairs &problem, carom_context *context)
        : PairsTrial(problem), context(context), normals(count), points_a(count), points_b(count)
    {
        for (const ShapePairs::Row &row : problem.rows) {
            shapes_a.push_back(shapes[row.a].get());
            shapes_b.push_back(shapes[row.b].get());
            poses_a.push_back(row.pose_a);
            poses_b.push_back(row.pose_b);
        }
    }
    void run() override
    {
        const carom_posed_shapes a = {nullptr, shapes_a.data(), carom_view_poses(poses_a.data())};
        const carom_posed_shapes b = {nullptr, shapes_b.data(), carom_view_poses(poses_b.data())};
        if (problem.question == ShapePairs::collide) {
            check(carom_collide_batch(context, &a, &b, count, 0, collides.get()));
        } else if (problem.question == ShapePairs::contacts) {
            check(carom_contacts_batch(context, &a, &b, count, 0, &contacts));
        } else {
            const carom_separation_columns wanted = columns();
            check(carom_distance_batch(context, &a, &b, count, INFINITY, &wanted));
        }
    }
    Answers answers() const override
    {
        if (problem.question != ShapePairs::contacts) return PairsTrial::answers();
        Answers touching(count);
        for (size_t i = 0; i < contacts.count; i++) touching.at(contacts.items[i].row) = 1;
        return touching;
    }

  private:
    /* What the peers compute too. */
    carom_separation_columns columns()
    {
        carom_separation_columns wanted = {};
        wanted.size = sizeof wanted;
        wanted.distance = distances.data();
        wanted.normal = normals.data();
        wanted.point_a = points_a.data();
        wanted.point_b = points_b.data();
        return wanted;
    }

    carom_context *context;
    std::vector<const carom_shape *> shapes_a, shapes_b;
    Poses poses_a, poses_b;
    std::vector<carom_vec3> normals, points_a, points_b;
};

carom_status create_convex(const Solid &solid, carom_shape **shape)
{
    const carom_vec3 half = solid.half;
    const std::vector<carom_vec3> &corners = solid.surface.vertices;
    switch (solid.kind) {
    case Solid::box: return carom_box_create(2 * half, shape);
    case Solid::capsule: return carom_capsule_create(half.x, 2 * half.z, shape);
    case Solid::cylinder: return carom_cylinder_create(half.x, 2 * half.z, shape);
    case Solid::ellipsoid: return carom_ellipsoid_create(half, shape);
    default: return carom_convex_create(carom_view_f64(&corners[0].x, 3), corners.size(), shape);
    }
}

} // namespace

Settings carom_shape_pairs(const ShapePairs &problem, carom_context *context)
{
    if (problem.calls == ShapePairs::batched) return {setting<BatchTrial>("", problem, context)};
    return context ? Settings{} : Settings{setting<SingleTrial>("", problem)};
}

Shape make_shape(const Solid &solid)
{
    if (solid.kind == Solid::mesh) return make_shape(solid.surface);
    carom_shape *shape = nullptr;
    check(create_convex(solid, &shape));
    return Shape(shape);
}

std::vector<double> signed_distances(const ShapePairs &problem)
{
    const ShapePairs asked = {ShapePairs::distance, ShapePairs::single, problem.shapes,
                              problem.rows};
    SingleTrial trial(asked);
    trial.run();
    return trial.answers();
}
