/* What ten times the input costs carom, in time and in peak memory. */
#include "carom_library.h"
#include "inputs/boxes.h"
#include "inputs/meshes.h"
#include "inputs/obj_file.h"
#include "workloads/workloads.h"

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
    bench.row("scaling/triangles", [&] {
        const ObjFile small(torus(400, 125)), large(torus(1250, 400));
        compare_sizes(bench, setting<Load>("", small), setting<Load>("", large));
    });
}
