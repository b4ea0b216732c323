// The first example again, as a C++ program would write it, and on threads.
#include <carom/carom.h>

#include <iostream>
#include <memory>

using Shape = std::unique_ptr<carom_shape, decltype(&carom_shape_release)>;
using Context = std::unique_ptr<carom_context, decltype(&carom_context_destroy)>;

int main()
{
    carom_shape *made[2] = {};
    carom_context *threads = nullptr;
    const bool failed = carom_box_create({2, 2, 2}, &made[0]) || carom_sphere_create(1, &made[1]) ||
                        carom_context_create(nullptr, &threads);
    const Shape box(made[0], carom_shape_release), ball(made[1], carom_shape_release);
    const Context context(threads, carom_context_destroy);

    carom_pose pose = {{0, 0, 1.75}, {}};
    pose.rotation.w = 1;
    const carom_posed_shapes boxes = {box.get(), nullptr, {}},
                             balls = {ball.get(), nullptr, carom_view_poses(&pose)};
    double distance = 0;
    carom_vec3 normal = {};
    carom_separation_columns columns = {};
    columns.size = sizeof columns;
    columns.distance = &distance;
    columns.normal = &normal;
    if (failed || carom_distance_batch(context.get(), &boxes, &balls, 1, 10, &columns)) {
        std::cerr << carom_last_error() << '\n';
        return 1;
    }
    std::cout << "distance " << distance << " along z = " << normal.z << '\n';
}
