#include "output/mesh_frames.h"

#include "carom/deformable.h"
#include "carom/pose.h"
#include "output/destination.h"
#include "support/files.h"

#include <string.h>

char *numbered_path(const char *pattern, size_t number)
{
    const char *mark = strchr(base_name(pattern), '%');
    const size_t digits = mark ? strspn(mark + 1, "0123456789") : 0;
    if (!mark || digits > 2 || mark[1 + digits] != 'd' || strchr(mark + 1, '%')) {
        set_failure(
            "%s: the name of mesh frames needs one place for a number, as in frames/%%04d.obj",
            pattern);
        return NULL;
    }
    return format_text("%.*s%0*zu%s", (int)(mark - pattern), pattern,
                       (int)strtol(mark + 1, NULL, 10), number, mark + digits + 2);
}

static carom_vec3 placed_point(const carom_pose *pose, carom_vec3 point)
{
    double m[16] = {0};
    (void)carom_pose_to_matrix(pose, m);
    return (carom_vec3){m[0] * point.x + m[1] * point.y + m[2] * point.z + m[3],
                        m[4] * point.x + m[5] * point.y + m[6] * point.z + m[7],
                        m[8] * point.x + m[9] * point.y + m[10] * point.z + m[11]};
}

static bool write_body(FILE *stream, const scene_run *run, size_t index, size_t *first)
{
    const carom_body_look *source = &run->file->looks[index];
    carom_body_state state;
    carom_deformable_info soft = {0};
    if (!succeeded(carom_simulation_state(run->simulation, run->start.items[index].body, &state)) ||
        (!state.shape &&
         !succeeded(carom_simulation_describe_deformable(run->simulation, state.body, &soft))))
        return false;
    fputs("o ", stream);
    for (const char *at = state.name; *at; at++)
        fputc((unsigned char)*at < ' ' || strchr("#\\", *at) ? '_' : *at, stream);
    fputc('\n', stream);
    for (size_t i = 0; i < source->vertex_count; i++) {
        const carom_vec3 p =
            soft.vertices ? soft.vertices[i] : placed_point(&state.pose, source->vertices[i]);
        fprintf(stream, "v %s %s %s\n", carom_format_number(p.x).text,
                carom_format_number(p.y).text, carom_format_number(p.z).text);
    }
    for (size_t i = 0; i < source->element_count; i++) {
        fputc(" plf"[source->corners], stream);
        for (size_t k = 0; k < source->corners; k++)
            fprintf(stream, " %zu", *first + source->elements[3 * i + k]);
        fputc('\n', stream);
    }
    *first += source->vertex_count;
    return true;
}

static bool write_bodies(FILE *stream, const void *content)
{
    const scene_run *run = content;
    size_t first = 1;
    for (size_t i = 0; i < run->start.count; i++)
        if (run->file->looks[i].vertices && !write_body(stream, run, i, &first)) return false;
    return first > 1 || FAIL("the scene has no mesh or deformable body to put in it");
}

bool write_mesh_frame(const scene_run *run, const char *pattern, size_t number)
{
    char *path = numbered_path(pattern, number);
    const bool ok = path && write_destination(path, write_bodies, run);
    free(path);
    return ok;
}
