/* Square sheets of cloth. */
#ifndef BENCH_INPUTS_SHEETS_H
#define BENCH_INPUTS_SHEETS_H

#include "carom/surface.h"

#include <functional>
#include <vector>

struct Sheet {
    std::vector<carom_vec3> vertices;
    std::vector<uint32_t> corners;

    /* About that many triangles. `place` takes two parameters from 0 to 1. */
    Sheet(size_t triangles, const std::function<carom_vec3(double, double)> &place);

    carom_view view() const { return carom_view_f64(&vertices[0].x, 3); }
    carom_elements elements() const;
};

#endif
