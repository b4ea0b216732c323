/* A mesh written out as OBJ, in a temporary file that lasts as long as this object. */
#ifndef BENCH_INPUTS_OBJ_FILE_H
#define BENCH_INPUTS_OBJ_FILE_H

#include "problems.h"

#include <string>

class ObjFile
{
  public:
    explicit ObjFile(const Mesh &mesh);
    ObjFile(const ObjFile &) = delete;
    ObjFile &operator=(const ObjFile &) = delete;
    ~ObjFile();

    const char *path() const { return name.c_str(); }

  private:
    std::string name;
};

#endif
