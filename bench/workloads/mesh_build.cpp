/* From arrays to a mesh that is ready for queries, and the memory that it then holds. */
#include "carom_library.h"
#include "inputs/meshes.h"
#include "workloads/workloads.h"

void mesh_build_rows(Bench &bench)
{
    for (const std::string file : {"koala.obj", "fandisk.off", "featuretype.STL"}) {
        bench.row("build/" + file,
                  [&] { bench.compare(&Library::mesh_build, data_mesh(file), {5}); });
        bench.row("bytes-a-triangle/" + file, [&] {
            const Mesh mesh = data_mesh(file);
            const size_t bytes = carom_shape_memory(make_shape(mesh).get());
            bench.limit("", double(bytes) / double(mesh.triangles.size()), 128, "");
        });
    }
}
