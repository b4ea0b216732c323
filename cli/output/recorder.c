#include "output/recorder.h"

#include "output/destination.h"
#include "output/mesh_frames.h"
#include "support/files.h"
#include "support/text.h"

#include <math.h>
#include <sys/stat.h>

/* By default a page or a glTF file gets about this many frames for each unit of time. A long or a
 * large run gets fewer, so that a browser can still open it. */
static const double FRAME_RATE = 80, FEWEST_FRAMES = 100, MOST_FRAMES = 1500, MOST_BYTES = 6e7;
static const double BYTES_OF_BODY = 32, BYTES_OF_VERTEX = 12;

static bool is_frames(const char *path)
{
    return has_ending(path, ".obj");
}

static track *track_of(recorder *kept, const char *path)
{
    if (is_frames(path)) return NULL;
    return has_ending(path, ".csv") ? &kept->tabled : &kept->watched;
}

bool check_recording(const char *path, const char *source)
{
    if (has_ending(path, ".html") || has_ending(path, ".glb") || has_ending(path, ".csv"))
        return check_destination(path, source);
    if (!is_frames(path))
        return FAIL("%s: end the name in .html, .glb or .csv, or give numbered meshes, as in "
                    "frames/%%04d.obj",
                    path);
    char *first = numbered_path(path, 0);
    if (!first) return false;
    char *folder = format_text("%.*s", (int)(base_name(path) - path), path);
    (void)mkdir(folder, 0777); /* If this matters, the next line says why. */
    const bool ok = check_destination(first, source);
    free(folder);
    free(first);
    return ok;
}

static size_t steps_between_pictures(const scene_run *run, double steps)
{
    double bytes = 0;
    for (size_t i = 0; i < run->start.count; i++)
        bytes += BYTES_OF_BODY + BYTES_OF_VERTEX * (double)run->start.items[i].vertex_count;
    const double smooth =
        fmin(round(1 / (FRAME_RATE * run->options.step)), floor(steps / FEWEST_FRAMES));
    return (size_t)fmax(fmax(smooth, 1), ceil(steps / fmin(MOST_FRAMES, 1 + MOST_BYTES / bytes)));
}

static bool start_replay(const recorder *kept, carom_replay **replay)
{
    const scene_run *run = kept->run;
    char *settings = format_text("%s, in steps of %g", carom_response_name(run->options.response),
                                 run->options.step);
    bool ok = succeeded(carom_replay_create(base_name(kept->given->inputs[0]), replay)) &&
              succeeded(carom_replay_note(*replay, "Response", settings));
    free(settings);
    for (size_t i = 0; ok && i < run->start.count; i++)
        if (run->file->looks[i].color != CAROM_NO_INDEX)
            ok = succeeded(
                carom_replay_color(*replay, run->start.items[i].name, run->file->looks[i].color));
    return ok;
}

bool start_recording(recorder *kept, double steps)
{
    const arguments *given = kept->given;
    kept->tabled = (track){.every = given->every ? given->every : 1, .last_time = -1};
    kept->watched = kept->tabled;
    if (!given->every) kept->watched.every = steps_between_pictures(kept->run, steps);
    for (size_t i = 0; i < given->output_count; i++) {
        track *own = track_of(kept, given->outputs[i]);
        if (own && !own->replay && !start_replay(kept, &own->replay)) return false;
    }
    return true;
}

static bool capture(track *own, const carom_simulation *simulation)
{
    const double time = carom_simulation_time(simulation), last = own->last_time;
    own->last_time = time;
    return !own->replay || time <= last || succeeded(carom_replay_capture(own->replay, simulation));
}

bool record(recorder *kept, size_t step)
{
    const carom_simulation *simulation = kept->run->simulation;
    if (step % kept->watched.every == 0 && !capture(&kept->watched, simulation)) return false;
    if (step % kept->tabled.every != 0) return true;
    for (size_t i = 0; i < kept->given->output_count; i++)
        if (is_frames(kept->given->outputs[i]) &&
            !write_mesh_frame(kept->run, kept->given->outputs[i], step / kept->tabled.every))
            return false;
    return capture(&kept->tabled, simulation);
}

/* A file that cannot be written does not keep the others from it. */
bool save_recordings(recorder *kept)
{
    bool ok = true;
    for (size_t i = 0; i < kept->given->output_count; i++) {
        const char *path = kept->given->outputs[i];
        track *own = track_of(kept, path);
        if (!own) continue;
        ok &= capture(own, kept->run->simulation);
        if (!succeeded(carom_replay_save(own->replay, path)))
            ok = FAIL("cannot write %s", failure_cause());
    }
    return ok;
}

void recorder_free(recorder *kept)
{
    carom_replay_destroy(kept->watched.replay);
    carom_replay_destroy(kept->tabled.replay);
}
