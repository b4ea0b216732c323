#include "carom_gpu_trials.h"

#include "carom_shape_pairs.h"

#include <cmath>

namespace
{

using Block = Owned<void, carom_free>;

template <class Item> std::vector<Item> fetch(Site site, const Item *items, size_t count)
{
    if (!site.resident) return {items, items + count};
    std::vector<Item> copy(count);
    check(carom_gpu_copy(site.context, copy.data(), items, count * sizeof(Item)));
    return copy;
}

/* A copy of some items at a site. */
template <class Item> class Array
{
  public:
    Array(Site site, std::vector<Item> items) : site(site), items(std::move(items))
    {
        if (!site.resident) return;
        const size_t bytes = this->items.size() * sizeof(std::array<Item, 1>);
        void *room = nullptr;
        check(carom_gpu_allocate(site.context, bytes, &room));
        block.reset(room);
        check(carom_gpu_copy(site.context, room, this->items.data(), bytes));
    }
    Array(Site site, size_t count) : Array(site, std::vector<Item>(count)) {}

    Item *data() { return block ? static_cast<Item *>(block.get()) : items.data(); }
    size_t size() const { return items.size(); }
    carom_view view(size_t offset = 0)
    {
        return {reinterpret_cast<char *>(data()) + offset, sizeof(Item), CAROM_F64};
    }
    std::vector<Item> read() const
    {
        return block ? fetch(site, static_cast<const Item *>(block.get()), size()) : items;
    }

  private:
    Site site;
    std::vector<Item> items;
    Block block;
};

class PointsTrial : public Trial
{
  public:
    PointsTrial(const ClosestPoints &problem, Site site)
        : shape(make_shape(problem.mesh)), site(site), with_sign(problem.with_sign),
          points(site, problem.points), closest(site, points.size()), distances(site, points.size())
    {
    }
    void run() override
    {
        carom_nearest_columns columns = {};
        columns.size = sizeof columns;
        (with_sign ? columns.distance : columns.unsigned_distance) = distances.data();
        columns.closest = closest.data();
        const carom_posed_shapes side = {shape.get(), nullptr, {}};
        check(carom_signed_distance_batch(site.context, &side, points.view(), points.size(),
                                          &columns));
    }
    Answers answers() const override { return distances.read(); }

  protected:
    Shape shape;
    const Site site;

  private:
    const bool with_sign;
    Array<carom_vec3> points, closest;
    Array<double> distances;
};

Shape level_set_of(carom_context *context, const Shape &mesh,
                   const carom_level_set_options &options)
{
    carom_shape *field = nullptr;
    check(carom_level_set_from_shape(context, mesh.get(), &options, &field));
    return Shape(field);
}

class SampleTrial : public PointsTrial
{
  public:
    SampleTrial(const FieldJob &problem, Site site) : PointsTrial(problem.given, site)
    {
        shape = level_set_of(nullptr, shape, problem.options);
    }
};

class BuildTrial : public Trial
{
  public:
    BuildTrial(const FieldJob &problem, Site site)
        : problem(problem), context(site.context), mesh(make_shape(problem.given.mesh))
    {
    }
    void prepare() override { field.reset(); }
    void run() override { field = level_set_of(context, mesh, problem.options); }
    Answers answers() const override
    {
        Answers distances;
        for (const carom_vec3 &point : problem.given.points) {
            carom_nearest nearest;
            check(carom_signed_distance(field.get(), nullptr, point, &nearest));
            distances.push_back(nearest.distance);
        }
        return distances;
    }

  private:
    const FieldJob &problem;
    carom_context *context;
    Shape mesh, field;
};

class BoxesTrial : public Trial
{
  public:
    BoxesTrial(const Boxes &problem, Site site) : site(site), boxes(site, problem) {}
    void run() override
    {
        check(carom_overlapping_boxes(site.context, boxes.view(), boxes.view(sizeof(carom_vec3)),
                                      boxes.size(), &pairs));
    }
    Answers answers() const override { return digest(fetch(site, pairs.items, pairs.count)); }

  private:
    const Site site;
    Array<carom_aabb> boxes;
    List<carom_index_pairs> pairs;
};

std::vector<carom_vec3> vertices_of(const MeshFile &file)
{
    const auto *first = reinterpret_cast<const carom_vec3 *>(file->vertices);
    return {first, first + file->vertex_count};
}

/* A run includes the move, and so the trees. */
class StepTrial : public Trial
{
  public:
    StepTrial(const Step &problem, Site site)
        : site(site), first_only(problem.first_only), before(site, vertices_of(problem.before)),
          after(site, vertices_of(problem.after))
    {
        carom_elements elements = {};
        elements.size = sizeof elements;
        elements.triangles = carom_view_u32(problem.before->triangles, 3);
        elements.triangle_count = problem.before->triangle_count;
        carom_surface *made = nullptr;
        check(carom_surface_create(&elements, &made));
        surface.reset(made);
    }
    void run() override
    {
        check(carom_surface_move(site.context, surface.get(), before.view(), after.view(),
                                 before.size()));
        check(first_only ? carom_surface_first_impact(site.context, surface.get(), nullptr, &first)
                         : carom_surface_impacts(site.context, surface.get(), nullptr, &all));
    }
    Answers answers() const override
    {
        if (first_only) return {first.time};
        Answers found;
        for (const carom_feature_pair &pair : fetch(site, all.items, all.count)) {
            found.push_back(pair.time);
            found.insert(found.end(), pair.vertices, pair.vertices + 4);
        }
        return found;
    }

  private:
    const Site site;
    const bool first_only;
    Array<carom_vec3> before, after;
    Owned<carom_surface, carom_surface_destroy> surface;
    carom_feature_pair first = {};
    List<carom_feature_pairs> all;
};

/* Each row has its own two shapes. */
class PairsTrial : public Trial
{
  public:
    PairsTrial(const ShapePairs &problem, Site site)
        : site(site), verdicts(problem.question == ShapePairs::collide), count(problem.rows.size()),
          collides(site, count), distances(site, count), vectors(site, 3 * count)
    {
        std::vector<const carom_shape *> names;
        for (const Solid &solid : problem.shapes) {
            names.push_back(shapes.emplace_back(make_shape(solid)).get());
            if (site.resident) check(carom_gpu_shape(site.context, names.back(), &names.back()));
        }
        for (const bool second : {false, true}) {
            std::vector<const carom_shape *> each;
            Poses placed;
            for (const ShapePairs::Row &row : problem.rows) {
                each.push_back(names[second ? row.b : row.a]);
                placed.push_back(second ? row.pose_b : row.pose_a);
            }
            sides.push_back({{site, each}, {site, placed}});
        }
    }
    void run() override
    {
        const carom_posed_shapes a = {nullptr, sides[0].shapes.data(), sides[0].poses.view()};
        const carom_posed_shapes b = {nullptr, sides[1].shapes.data(), sides[1].poses.view()};
        carom_separation_columns columns = {};
        columns.size = sizeof columns;
        columns.distance = distances.data();
        columns.normal = vectors.data();
        columns.point_a = vectors.data() + count;
        columns.point_b = vectors.data() + 2 * count;
        check(verdicts
                  ? carom_collide_batch(site.context, &a, &b, count, 0, &collides.data()->value)
                  : carom_distance_batch(site.context, &a, &b, count, INFINITY, &columns));
    }
    Answers answers() const override
    {
        if (!verdicts) return distances.read();
        Answers found;
        for (const Verdict verdict : collides.read()) found.push_back(verdict.value);
        return found;
    }

  private:
    struct Verdict {
        bool value;
    };
    struct Side {
        Array<const carom_shape *> shapes;
        Array<carom_pose> poses;
    };
    const Site site;
    const bool verdicts;
    const size_t count;
    std::vector<Shape> shapes;
    std::vector<Side> sides;
    Array<Verdict> collides;
    Array<double> distances;
    Array<carom_vec3> vectors;
};

} // namespace

Setting at_site(Site site, const ClosestPoints &problem)
{
    return setting<PointsTrial>("", problem, site);
}

Setting at_site(Site site, const FieldJob &problem)
{
    return problem.builds ? setting<BuildTrial>("", problem, site)
                          : setting<SampleTrial>("", problem, site);
}

Setting at_site(Site site, const Boxes &problem)
{
    return setting<BoxesTrial>("", problem, site);
}

Setting at_site(Site site, const Step &problem)
{
    return setting<StepTrial>("", problem, site);
}

Setting at_site(Site site, const ShapePairs &problem)
{
    return setting<PairsTrial>("", problem, site);
}
