#include "inputs/sheets.h"

#include <cmath>

Sheet::Sheet(size_t triangles, const std::function<carom_vec3(double, double)> &place)
{
    const auto cells = uint32_t(std::lround(std::sqrt(double(triangles) / 2)));
    for (uint32_t i = 0; i <= cells; i++)
        for (uint32_t j = 0; j <= cells; j++) {
            const auto here = uint32_t(vertices.size()), across = here + cells + 1;
            vertices.push_back(place(double(i) / cells, double(j) / cells));
            if (i < cells && j < cells)
                corners.insert(corners.end(),
                               {here, across, across + 1, here, across + 1, here + 1});
        }
}

carom_elements Sheet::elements() const
{
    carom_elements made = {};
    made.size = sizeof made;
    made.triangles = carom_view_u32(corners.data(), 3);
    made.triangle_count = corners.size() / 3;
    return made;
}
