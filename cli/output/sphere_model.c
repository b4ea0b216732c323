#include "output/sphere_model.h"

#include "output/shape_facts.h"

#include <math.h>

static void add_ratio(table *sheet, double ratio)
{
    if (isfinite(ratio))
        table_cell(sheet, "%.3g", ratio);
    else
        table_cell(sheet, "none (a surface)");
}

table tabulate_figures(const sphere_model *fitted)
{
    const carom_sphere_tree_info *figures = &fitted->figures;
    const double size = size_of(carom_shape_bounds(fitted->source));
    table sheet = {.alignment = "ll"};
    TABLE_ENTRY(&sheet, "File", "%s", fitted->path);
    TABLE_ENTRY(&sheet, "Spheres", "%u, %s", (unsigned)figures->leaves,
                fitted->inscribed ? "wholly inside the mesh; they do not cover it"
                                  : "covering the whole mesh");
    TABLE_ENTRY(&sheet, "Levels", "%u", (unsigned)figures->levels);
    TABLE_ENTRY(&sheet, "Overshoot", "%g (%.3g%% of the size)", figures->overshoot,
                size > 0 ? 100 * figures->overshoot / size : 0);
    table_cell(&sheet, "Volume ratio");
    add_ratio(&sheet, figures->volume_ratio);
    return sheet;
}

table tabulate_links(const sphere_model *fitted)
{
    table sheet = {.alignment = "lrrr"};
    table_heading(&sheet, (const char *[]){"Link", "Spheres", "Overshoot", "Volume ratio"});
    for (size_t i = 0; i < fitted->link_count; i++) {
        const sphere_link *link = &fitted->links[i];
        table_cell(&sheet, "%s", link->name);
        table_cell(&sheet, "%u", (unsigned)link->figures.leaves);
        table_cell(&sheet, "%g", link->figures.overshoot);
        add_ratio(&sheet, link->figures.volume_ratio);
    }
    return sheet;
}

static void write_rows(json_writer *out, const sphere_link *link)
{
    for (const carom_ball *own = link->spheres; own < link->spheres + link->figures.leaves; own++) {
        begin_list(out, NULL, ONE_LINE);
        write_number(out, NULL, own->center.x);
        write_number(out, NULL, own->center.y);
        write_number(out, NULL, own->center.z);
        write_number(out, NULL, own->radius);
        end_list(out);
    }
}

bool write_spheres_json(FILE *stream, const void *content)
{
    const sphere_model *fitted = content;
    json_writer out = {.stream = stream};
    begin_object(&out, NULL, LINE_EACH);
    write_string(&out, "file", fitted->path);
    write_boolean(&out, "covers", !fitted->inscribed);
    write_tree_figures(&out, &fitted->figures);
    begin_list(&out, "links", LINE_EACH);
    for (size_t i = 0; i < fitted->link_count; i++) {
        begin_object(&out, NULL, ONE_LINE);
        write_string(&out, "name", fitted->links[i].name);
        write_tree_figures(&out, &fitted->links[i].figures);
        end_object(&out);
    }
    end_list(&out);
    begin_list(&out, "spheres", LINE_EACH);
    for (size_t i = 0; i < fitted->link_count; i++) write_rows(&out, &fitted->links[i]);
    end_list(&out);
    end_object(&out);
    return true;
}
