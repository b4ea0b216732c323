#include "inputs/obj_file.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

ObjFile::ObjFile(const Mesh &mesh)
    : name(std::filesystem::temp_directory_path() / "carom-bench-XXXXXX.obj")
{
    std::FILE *file = fdopen(mkstemps(name.data(), sizeof ".obj" - 1), "w");
    if (!file) throw std::runtime_error("cannot create " + name);
    for (const carom_vec3 &p : mesh.vertices)
        std::fprintf(file, "v %.9f %.9f %.9f\n", p.x, p.y, p.z);
    for (const Triangle &t : mesh.triangles)
        std::fprintf(file, "f %u %u %u\n", t[0] + 1, t[1] + 1, t[2] + 1);
    const bool failed = std::ferror(file);
    if (std::fclose(file) != 0 || failed) {
        std::remove(path());
        throw std::runtime_error("cannot write " + name);
    }
}

ObjFile::~ObjFile()
{
    std::remove(path());
}
