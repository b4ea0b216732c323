/* libccd has algorithms but no shapes, so the support functions here are its user's. */
#include "inputs/vectors.h"
#include "peers/row_trial.h"

#include <ccd/ccd.h>

static_assert(std::is_same_v<ccd_real_t, double>, "libccd must be built for doubles");

namespace
{

struct Convex {
    carom_vec3 half, centre;
    std::vector<carom_vec3> corners;
    std::vector<std::vector<uint32_t>> neighbours;
};

struct Frame {
    std::array<carom_vec3, 3> axes;
    carom_vec3 origin;

    carom_vec3 place(carom_vec3 p) const
    {
        return origin + p.x * axes[0] + p.y * axes[1] + p.z * axes[2];
    }
};

struct Object {
    const Convex &shape;
    const Frame &frame;
    mutable uint32_t corner = 0; /* Where the last climb ended. */
};

using Support = carom_vec3(const Object &object, carom_vec3 direction);

carom_vec3 by_scanning(const Object &object, carom_vec3 direction)
{
    const carom_vec3 *best = nullptr;
    double most = -INFINITY;
    for (const carom_vec3 &corner : object.shape.corners)
        if (const double reach = dot(corner, direction); reach > most) {
            most = reach;
            best = &corner;
        }
    return best ? *best : object.shape.centre;
}

carom_vec3 by_climbing(const Object &object, carom_vec3 direction)
{
    const std::vector<carom_vec3> &corners = object.shape.corners;
    uint32_t best = object.corner;
    double most = dot(corners[best], direction);
    do {
        object.corner = best;
        for (const uint32_t next : object.shape.neighbours[object.corner])
            if (const double reach = dot(corners[next], direction); reach > most) {
                most = reach;
                best = next;
            }
    } while (best != object.corner);
    return corners[best];
}

carom_vec3 of_box(const Object &object, carom_vec3 d)
{
    const carom_vec3 half = object.shape.half;
    return {std::copysign(half.x, d.x), std::copysign(half.y, d.y), std::copysign(half.z, d.z)};
}

carom_vec3 of_cylinder(const Object &object, carom_vec3 d)
{
    const carom_vec3 half = object.shape.half;
    const double across = std::sqrt(d.x * d.x + d.y * d.y), k = across > 0 ? half.x / across : 0;
    return {k * d.x, k * d.y, std::copysign(half.z, d.z)};
}

carom_vec3 of_ellipsoid(const Object &object, carom_vec3 d)
{
    const carom_vec3 r = object.shape.half, p = {r.x * r.x * d.x, r.y * r.y * d.y, r.z * r.z * d.z};
    return 1 / std::sqrt(dot(p, d)) * p;
}

ccd_vec3_t to_ccd(carom_vec3 v)
{
    return {{v.x, v.y, v.z}};
}

template <Support local> void support(const void *data, const ccd_vec3_t *toward, ccd_vec3_t *point)
{
    const Object &object = *static_cast<const Object *>(data);
    const carom_vec3 d = {toward->v[0], toward->v[1], toward->v[2]};
    const auto &[x, y, z] = object.frame.axes;
    *point = to_ccd(object.frame.place(local(object, {dot(d, x), dot(d, y), dot(d, z)})));
}

void centre(const void *data, ccd_vec3_t *point)
{
    const Object &object = *static_cast<const Object *>(data);
    *point = to_ccd(object.frame.place(object.shape.centre));
}

void between_centres(const void *a, const void *b, ccd_vec3_t *direction)
{
    *direction = to_ccd(static_cast<const Object *>(b)->frame.origin -
                        static_cast<const Object *>(a)->frame.origin);
}

enum Method { gjk, mpr };

class Solver
{
  public:
    using Shape = Convex;
    using Pose = Frame;

    static std::shared_ptr<Shape> shape(const Solid &solid)
    {
        Convex made = {solid.half, {0, 0, 0}, solid.surface.vertices, {}};
        for (const carom_vec3 &corner : made.corners)
            made.centre = made.centre + 1.0 / made.corners.size() * corner;
        made.neighbours.resize(made.corners.size());
        for (const Triangle &face : solid.surface.triangles)
            for (size_t i = 0; i < 3; i++) made.neighbours[face[i]].push_back(face[(i + 1) % 3]);
        return std::make_shared<Convex>(made);
    }

    static Pose pose(const carom_pose &pose)
    {
        const carom_quat q = pose.rotation;
        const carom_vec3 v = {q.x, q.y, q.z};
        const auto turn = [&](carom_vec3 p) { return p + 2 * cross(v, cross(v, p) + q.w * p); };
        return {{turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})}, pose.position};
    }

    Solver(const ShapePairs &problem, Method method, ccd_support_fn farthest)
        : question(problem.question), method(method)
    {
        CCD_INIT(&options);
        options.first_dir = between_centres;
        options.support1 = options.support2 = farthest;
        options.center1 = options.center2 = centre;
        options.max_iterations = 1000;
        options.epa_tolerance = options.mpr_tolerance = 1e-6;
    }

    double operator()(const Shape &shape_a, const Pose &pose_a, const Shape &shape_b,
                      const Pose &pose_b) const
    {
        const Object a = {shape_a, pose_a}, b = {shape_b, pose_b};
        if (question == ShapePairs::collide)
            return (method == gjk ? ccdGJKIntersect : ccdMPRIntersect)(&a, &b, &options);
        double depth = 0;
        ccd_vec3_t normal, point;
        const auto penetration = method == gjk ? ccdGJKPenetration : ccdMPRPenetration;
        return penetration(&a, &b, &options, &depth, &normal, &point) == 0 ? -depth : NAN;
    }

  private:
    ShapePairs::Question question;
    Method method;
    ccd_t options;
};

template <Support local>
void add_methods(Settings &settings, const ShapePairs &problem, const std::string &suffix = "")
{
    const ccd_support_fn farthest = support<local>;
    settings.push_back(setting<RowTrial<Solver>>("GJK" + suffix, problem, gjk, farthest));
    settings.push_back(setting<RowTrial<Solver>>("MPR" + suffix, problem, mpr, farthest));
}

class Libccd : public Library
{
  public:
    /* Its headers give no number. */
    std::string version() const override { return "(doubles)"; }

    Settings shape_pairs(const ShapePairs &problem) const override
    {
        Settings settings;
        if (problem.has_mesh() ||
            (problem.question != ShapePairs::collide && problem.question != ShapePairs::depth))
            return settings;
        const Solid::Kind kind = problem.convex_kind();
        if (kind == Solid::hull) add_methods<by_scanning>(settings, problem, ", scan");
        if (kind == Solid::hull) add_methods<by_climbing>(settings, problem, ", climb");
        if (kind == Solid::box) add_methods<of_box>(settings, problem);
        if (kind == Solid::cylinder) add_methods<of_cylinder>(settings, problem);
        if (kind == Solid::ellipsoid) add_methods<of_ellipsoid>(settings, problem);
        return settings;
    }
};

} // namespace

const Library *bench_peer()
{
    static const Libccd peer;
    return &peer;
}
