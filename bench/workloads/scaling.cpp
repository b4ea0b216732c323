/* What ten times the input costs carom, in time and in peak memory. */
#include "carom_library.h"
#include "inputs/boxes.h"
#include "inputs/meshes.h"
#include "inputs/obj_file.h"
#include "inputs/sheets.h"
#include "workloads/workloads.h"

#include <cmath>
#include <cstdlib>

namespace
{

class Load : public Trial
{
  public:
    explicit Load(const ObjFile &file) : file(file) {}
    void prepare() override { shape.reset(); }
    void run() override
    {
        carom_shape *mesh = nullptr;
        check(carom_mesh_load(nullptr, file.path(), nullptr, &mesh));
        shape.reset(mesh);
    }

  private:
    const ObjFile &file;
    Shape shape;
};

/* A sheet in ten pleats, whose layers close in until they all but touch. */
Sheet pleated(size_t triangles, double pitch)
{
    return {triangles, [=](double u, double v) {
                const double wave = std::sin(20 * M_PI * u);
                return carom_vec3{0.05 * wave + 0.2 * v, v, pitch * u + 0.01 * std::sin(9 * v)};
            }};
}

/* Refits the trees, and finds all the impacts. */
class SheetStep : public Trial
{
  public:
    explicit SheetStep(size_t triangles)
        : before(pleated(triangles, 0.06)), after(pleated(triangles, 0.04))
    {
        const carom_elements elements = before.elements();
        check(carom_surface_create(&elements, &surface));
    }
    ~SheetStep() override
    {
        carom_free(impacts.items);
        carom_surface_destroy(surface);
    }
    void run() override
    {
        check(carom_surface_move(nullptr, surface, before.view(), after.view(),
                                 before.vertices.size()));
        check(carom_surface_impacts(nullptr, surface, nullptr, &impacts));
    }

  private:
    Sheet before, after;
    carom_surface *surface = nullptr;
    carom_feature_pairs impacts = {};
};

/* Counts the bytes that the library holds while this object lives. For one thread only. */
struct MemoryMeter {
    size_t held = 0, peak = 0;

    MemoryMeter()
    {
        const carom_allocator allocator = {allocate, release, this};
        check(carom_set_allocator(&allocator));
    }
    ~MemoryMeter() { carom_set_allocator(nullptr); }

    static void *allocate(void *user, size_t size)
    {
        auto &meter = *static_cast<MemoryMeter *>(user);
        meter.held += size;
        meter.peak = std::max(meter.peak, meter.held);
        return std::malloc(size);
    }
    static void release(void *user, void *block, size_t size)
    {
        static_cast<MemoryMeter *>(user)->held -= size;
        std::free(block);
    }
};

double peak_megabytes(const Setting &setting)
{
    MemoryMeter meter;
    setting.start()->run();
    return 1e-6 * double(meter.peak);
}

void compare_sizes(const Bench &bench, const Setting &small, const Setting &large)
{
    const std::vector<double> seconds = bench.time({small, large});
    bench.limit("/time", seconds[1] / seconds[0], 15, "x",
                format_seconds(seconds[0]) + " to " + format_seconds(seconds[1]));
    const double less = peak_megabytes(small), more = peak_megabytes(large);
    bench.limit("/memory", more / less, 11, "x",
                format_number(less, " MB") + " to " + format_number(more, " MB"));
}

} // namespace

void scaling_rows(Bench &bench)
{
    bench.row("scaling/boxes", [&] {
        const BroadPhase small = {BroadPhase::fresh, {similar_boxes(100000), {}}};
        const BroadPhase large = {BroadPhase::fresh, {similar_boxes(1000000), {}}};
        const Library &carom = carom_on_one_thread();
        compare_sizes(bench, carom.broad_phase(small).at(0), carom.broad_phase(large).at(0));
    });
    bench.row("scaling/sheet", [&] {
        const size_t small = 100000, large = 1000000;
        compare_sizes(bench, setting<SheetStep>("", small), setting<SheetStep>("", large));
    });
    bench.row("scaling/triangles", [&] {
        const ObjFile small(torus(400, 125)), large(torus(1250, 400));
        compare_sizes(bench, setting<Load>("", small), setting<Load>("", large));
    });
}
