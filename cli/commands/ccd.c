/* carom ccd: the impacts of a mesh whose vertices move from one frame to the next. */
#include "inputs.h"
#include "output/json_writer.h"
#include "output/progress.h"
#include "output/table.h"
#include "picture/pictures.h"
#include "support/text.h"

#include "carom/surface.h"

#include <math.h>
#include <string.h>

enum { LISTED_IMPACTS = 20 };

typedef struct step {
    carom_mesh_file frames[2];
    carom_feature_pair first;
    carom_feature_pairs all;
} step;

static bool check_frames(const carom_mesh_file frames[2], const char *const paths[2])
{
    const char *const advice = "the frames must be one mesh, with its vertices in one order";
    if (frames[0].vertex_count != frames[1].vertex_count)
        return FAIL("%s has %zu vertices, but %s has %zu; %s", paths[0], frames[0].vertex_count,
                    paths[1], frames[1].vertex_count, advice);
    if (frames[0].triangle_count != frames[1].triangle_count)
        return FAIL("%s has %zu triangles, but %s has %zu; %s", paths[0], frames[0].triangle_count,
                    paths[1], frames[1].triangle_count, advice);
    for (size_t i = 0; i < frames[0].triangle_count; i++) {
        const uint32_t *a = frames[0].triangles + 3 * i, *b = frames[1].triangles + 3 * i;
        if (memcmp(a, b, 3 * sizeof *a) != 0)
            return FAIL("triangle %zu has the vertices %u %u %u in %s, but %u %u %u in %s; %s", i,
                        a[0], a[1], a[2], paths[0], b[0], b[1], b[2], paths[1], advice);
    }
    return true;
}

static bool read_frames(const arguments *given, carom_context *context, carom_mesh_file *files[2],
                        step *found)
{
    for (int i = 0; i < 2; i++) {
        if (!succeeded(carom_read_mesh(context, given->inputs[i], &files[i]))) return false;
        found->frames[i] = *files[i];
    }
    return true;
}

static bool find_impacts(const arguments *given, carom_context *context, step *found)
{
    const carom_mesh_file *frames = found->frames;
    const carom_elements elements = {.size = sizeof elements,
                                     .triangles = carom_view_u32(frames->triangles, 3),
                                     .triangle_count = frames->triangle_count};
    const carom_surface_options options = {
        .size = sizeof options, .skip_resting = given->skip_resting, .thickness = given->thickness};
    carom_surface *surface = NULL;
    progress_begin("finding impacts");
    const bool ok =
        succeeded(carom_surface_create(&elements, &surface)) &&
        succeeded(carom_surface_move(context, surface, carom_view_f64(frames[0].vertices, 3),
                                     carom_view_f64(frames[1].vertices, 3),
                                     frames->vertex_count)) &&
        succeeded(carom_surface_first_impact(context, surface, &options, &found->first)) &&
        (!given->all || succeeded(carom_surface_impacts(context, surface, &options, &found->all)));
    progress_end();
    carom_surface_destroy(surface);
    return ok;
}

static bool is_edge_edge(const carom_feature_pair *pair)
{
    return pair->count_a == 2;
}

static void write_vertices(json_writer *out, const char *key, const carom_feature_pair *pair)
{
    begin_list(out, key, ONE_LINE);
    for (int k = 0; k < 4; k++) write_count(out, NULL, pair->vertices[k]);
    end_list(out);
}

static void write_first(json_writer *out, const carom_feature_pair *first)
{
    begin_object(out, "first", LINE_EACH);
    write_string(out, "kind", is_edge_edge(first) ? "edge_edge" : "vertex_face");
    write_vertices(out, "vertices", first);
    begin_list(out, "weights", ONE_LINE);
    for (int k = 0; k < 4; k++) write_number(out, NULL, first->weights[k]);
    end_list(out);
    write_count(out, "triangle_a", first->triangle_a);
    write_count(out, "triangle_b", first->triangle_b);
    write_vector(out, "point", first->point);
    write_vector(out, "normal", first->normal);
    write_boolean(out, "starts_in_contact", first->flags & CAROM_STARTS_IN_CONTACT);
    write_boolean(out, "converged", !(first->flags & CAROM_NOT_CONVERGED));
    end_object(out);
}

static void write_report(const step *found, bool all)
{
    static const char *const keys[2][2] = {{"vertex_face", "vertex_face_times"},
                                           {"edge_edge", "edge_edge_times"}};
    json_writer out = {.stream = stdout};
    begin_object(&out, NULL, LINE_EACH);
    write_number(&out, "time", found->first.time);
    if (isfinite(found->first.time))
        write_first(&out, &found->first);
    else
        write_null(&out, "first");
    for (int list = 0; list < 4 && all; list++) {
        const bool edges = list / 2, times = list % 2;
        begin_list(&out, keys[edges][times], LINE_EACH);
        for (size_t i = 0; i < found->all.count; i++) {
            const carom_feature_pair *pair = &found->all.items[i];
            if (is_edge_edge(pair) != edges) continue;
            if (times)
                write_number(&out, NULL, pair->time);
            else
                write_vertices(&out, NULL, pair);
        }
        end_list(&out);
    }
    end_object(&out);
}

static void add_pair(table *sheet, const carom_feature_pair *pair)
{
    const uint32_t *v = pair->vertices;
    if (is_edge_edge(pair))
        table_cell(sheet, "edge %u-%u and edge %u-%u", v[0], v[1], v[2], v[3]);
    else
        table_cell(sheet, "vertex %u and triangle %u", v[0], pair->triangle_b);
}

static double size_of_frame(const carom_mesh_file *frame)
{
    double size = 0;
    for (size_t i = 3; i < 3 * frame->vertex_count; i++)
        size = fmax(size, fabs(frame->vertices[i] - frame->vertices[i % 3]));
    return size;
}

static int by_time(const void *first, const void *second)
{
    const carom_feature_pair *a = first, *b = second;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    return memcmp(a->vertices, b->vertices, sizeof a->vertices);
}

static void print_all(carom_feature_pairs *all, double size)
{
    size_t edges = 0;
    for (size_t i = 0; i < all->count; i++) edges += is_edge_edge(&all->items[i]);
    printf("\n%zu impact%s: %zu of a vertex and a triangle, %zu of two edges.\n\n", all->count,
           plural(all->count), all->count - edges, edges);
    qsort(all->items, all->count, sizeof *all->items, by_time);
    table sheet = {.alignment = "lll", .headed = true};
    table_heading(&sheet, (const char *const[]){"Time", "Pair", "At"});
    for (size_t i = 0; i < all->count && i < LISTED_IMPACTS; i++) {
        table_cell(&sheet, "%.9g", all->items[i].time);
        add_pair(&sheet, &all->items[i]);
        table_cell(&sheet, "%s", describe_point(all->items[i].point, size).text);
    }
    table_finish(&sheet);
    if (all->count > LISTED_IMPACTS)
        printf("...and %zu later; --json lists them all.\n", all->count - LISTED_IMPACTS);
}

static void print_report(step *found)
{
    const carom_feature_pair *first = &found->first;
    if (!isfinite(first->time)) {
        printf("Clear: nothing meets during the step (%zu triangle%s).\n",
               found->frames->triangle_count, plural(found->frames->triangle_count));
        return;
    }
    const double size = size_of_frame(found->frames);
    table sheet = {.alignment = "ll"};
    TABLE_ENTRY(&sheet, "First impact", "%.12g%s", first->time,
                first->flags & CAROM_STARTS_IN_CONTACT ? " (the step starts in contact)"
                : first->flags & CAROM_NOT_CONVERGED   ? " (clear until then; not converged)"
                                                       : " of the step");
    table_cell(&sheet, "Pair");
    add_pair(&sheet, first);
    TABLE_ENTRY(&sheet, "At", "%s", describe_point(first->point, size).text);
    TABLE_ENTRY(&sheet, "Direction", "%s", describe_point(first->normal, 1).text);
    table_finish(&sheet);
    if (found->all.count > 0) print_all(&found->all, size);
}

static exit_status run_ccd(const arguments *given, carom_context *context)
{
    step found = {0};
    carom_mesh_file *files[2] = {NULL};
    const bool ok =
        (given->input_count == 2 ||
         FAIL("ccd takes two frames of one mesh, but %zu file%s given", given->input_count,
              given->input_count == 1 ? " was" : "s were")) &&
        check_page(given->output, given->inputs[0]) && read_frames(given, context, files, &found) &&
        check_frames(found.frames, given->inputs) && find_impacts(given, context, &found) &&
        (!given->output ||
         draw_impacts(found.frames, &found.first, &found.all, given->inputs[0], given->output));
    if (ok && given->json)
        write_report(&found, given->all);
    else if (ok)
        print_report(&found);
    for (int i = 0; i < 2; i++) carom_mesh_file_destroy(files[i]);
    carom_free(found.all.items);
    return !ok ? STATUS_ERROR : isfinite(found.first.time) ? STATUS_COLLISION : STATUS_CLEAR;
}

const command ccd_command = {
    .name = "ccd",
    .operands = "FRAME0 FRAME1",
    .summary = "Find when a deforming mesh first meets itself",
    .details =
        "Moves each vertex on a straight line from one frame to the other, and finds the first\n"
        "time, from 0 to 1, at which a vertex meets a triangle or an edge meets an edge.\n"
        "Those that share a vertex are skipped. Equal vertices are not merged, so an STL\n"
        "file, which has no shared ones, starts in contact with itself.\n"
        "The exit status is 1 if there is an impact. -o FILE.html shows it in a page.\n",
    .examples = "  carom ccd cloth_041.ply cloth_042.ply\n"
                "  carom ccd before.obj after.obj --thickness 0.002 --all --json\n",
    .takes = {[OPTION_GAP] = true,
              [OPTION_ALL] = true,
              [OPTION_SKIP_RESTING] = true,
              [OPTION_OUTPUT] = true},
    .shows_progress = true,
    .run = run_ccd,
};
