/* A mesh and its spheres, with whichever is outside seen through. */
#include "picture/pictures.h"
#include "support/failure.h"

bool draw_spheres(const sphere_model *fitted, const char *path)
{
    const bool inside = fitted->inscribed;
    carom_replay *page = NULL;
    const bool ok = begin_page(inside ? "Inscribed spheres" : "Spheres", fitted->path, &page) &&
                    add_facts(page, tabulate_figures(fitted)) &&
                    show_shape(page, "mesh", inside ? CAROM_LOOK_GHOST : CAROM_LOOK_COLORED,
                               fitted->source, NULL) &&
                    show_shape(page, "spheres", inside ? CAROM_LOOK_COLORED : CAROM_LOOK_GHOST,
                               fitted->tree, NULL);
    return finish_page(ok, page, path);
}
