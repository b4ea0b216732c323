/* carom simulate: where the bodies of a scene go. */
#include "carom/replay.h"
#include "command.h"
#include "input/motion.h"
#include "output/destination.h"
#include "output/mesh_frames.h"
#include "output/outcome.h"
#include "output/progress.h"
#include "support/text.h"

#include <math.h>
#include <signal.h>

/* By default a page or a glTF file gets about this many frames for each unit of time, and this many
 * in all. */
static const double FRAME_RATE = 80, MOST_FRAMES = 1500, MOST_STEPS = 1e12;

static volatile sig_atomic_t interrupted;

/* A second Ctrl-C ends the program at once. */
static void note_interrupt(int number)
{
    interrupted = 1;
    signal(number, SIG_DFL);
}

typedef struct recorder {
    const arguments *given;
    const dynamics *run;
    carom_replay *replay; /* NULL unless a file needs it. */
    size_t every;
    double last_time;
} recorder;

static bool is_frames(const char *path)
{
    return has_ending(path, ".obj");
}

static bool check_output(const char *path, const char *source)
{
    if (has_ending(path, ".html") || has_ending(path, ".glb") || has_ending(path, ".csv"))
        return check_destination(path, source);
    if (!is_frames(path))
        return FAIL("%s: end the name in .html, .glb or .csv, or give numbered meshes, as in "
                    "frames/%%04d.obj",
                    path);
    char *first = numbered_path(path, 0);
    const bool ok = first && check_destination(first, source);
    free(first);
    return ok;
}

static bool start_recording(recorder *kept, double steps)
{
    const arguments *given = kept->given;
    const dynamics *run = kept->run;
    bool replayed = false, each_step = false;
    for (size_t i = 0; i < given->output_count; i++) {
        replayed |= !is_frames(given->outputs[i]);
        each_step |= is_frames(given->outputs[i]) || has_ending(given->outputs[i], ".csv");
    }
    const double usual = fmax(fmin(round(1 / (FRAME_RATE * run->options.step)), floor(steps / 100)),
                              ceil(steps / MOST_FRAMES));
    kept->every = given->every ? given->every : each_step ? 1 : (size_t)fmax(usual, 1);
    kept->last_time = -1;
    if (!replayed) return true;
    char *settings =
        format_text("%s, in steps of %g", response_names[run->options.response], run->options.step);
    bool ok = succeeded(carom_replay_create(base_name(given->inputs[0]), &kept->replay)) &&
              succeeded(carom_replay_note(kept->replay, "Response", settings));
    free(settings);
    for (size_t i = 0; ok && i < run->all.body_count; i++)
        if (run->colors[i] != CAROM_NO_INDEX)
            ok = succeeded(
                carom_replay_color(kept->replay, run->all.bodies[i].name, run->colors[i]));
    return ok;
}

static bool capture(recorder *kept)
{
    const double time = carom_simulation_time(kept->run->simulation), last = kept->last_time;
    kept->last_time = time;
    return !kept->replay || time <= last ||
           succeeded(carom_replay_capture(kept->replay, kept->run->simulation));
}

static bool record(recorder *kept, size_t step)
{
    if (step % kept->every != 0) return true;
    for (size_t i = 0; i < kept->given->output_count; i++)
        if (is_frames(kept->given->outputs[i]) &&
            !write_mesh_frame(kept->run, kept->given->outputs[i], step / kept->every))
            return false;
    return capture(kept);
}

/* A file that cannot be written does not keep the others from it. */
static bool save_replays(recorder *kept)
{
    bool ok = capture(kept);
    for (size_t i = 0; i < kept->given->output_count; i++) {
        const char *path = kept->given->outputs[i];
        if (!is_frames(path) && !succeeded(carom_replay_save(kept->replay, path)))
            ok = FAIL("cannot write %s", failure_cause());
    }
    return ok;
}

static bool take_steps(dynamics *run, recorder *kept, outcome *seen, double steps)
{
    carom_context *context = run->all.context;
    for (size_t step = 1; (double)step <= steps; step++) {
        const double now = carom_simulation_time(run->simulation),
                     next = fmin((double)step * run->options.step, run->duration);
        if (interrupted) return FAIL("interrupted at time %g", now);
        for (size_t i = 0; i < run->script_count; i++)
            if (!follow_script(context, &run->scripts[i], run->simulation, next)) return false;
        const bool ok = succeeded(carom_simulation_advance(context, run->simulation, next - now));
        if (!keep_events(seen) || !ok || !record(kept, step)) return false;
        show_share((double)step / steps);
    }
    return true;
}

/* Whatever stops a run, what was computed is kept. */
static bool simulate(const arguments *given, dynamics *run, recorder *kept, outcome *seen)
{
    const double steps = ceil(run->duration / run->options.step * (1 - 1e-12) - 1e-6);
    if (steps > MOST_STEPS)
        return FAIL("a duration of %g takes more than %g steps of %g", run->duration, MOST_STEPS,
                    run->options.step);
    if (!start_recording(kept, steps) ||
        !succeeded(carom_simulation_states(run->simulation, &seen->start)) || !record(kept, 0))
        return false;
    signal(SIGINT, note_interrupt);
    progress_begin("simulating");
    seen->completed = take_steps(run, kept, seen, steps);
    progress_end();
    char *cause =
        seen->completed ? NULL : format_text("%s; the run up to then is kept", failure_cause());
    const bool saved = save_replays(kept);
    bool ok = (given->json ? write_outcome : print_outcome)(seen) && saved;
    for (size_t i = 0; ok && !given->json && i < given->output_count; i++) {
        char *path = printable(given->outputs[i]);
        printf("%sWrote %s\n", i ? "" : "\n", path);
        free(path);
    }
    if (ok && cause) ok = FAIL("%s", cause);
    free(cause);
    return ok;
}

static exit_status run_simulate(const arguments *given, carom_context *context)
{
    dynamics run = {.all.context = context};
    recorder kept = {.given = given, .run = &run};
    outcome seen = {.run = &run};
    bool ok =
        given->input_count == 1 ||
        FAIL("simulate takes one scene, but %zu files were given; name a file to write with -o",
             given->input_count);
    for (size_t i = 0; ok && i < given->output_count; i++)
        ok = check_output(given->outputs[i], given->inputs[0]);
    ok = ok &&
         read_dynamics(given->inputs[0], (overrides){given->response, given->duration, given->step},
                       &run) &&
         simulate(given, &run, &kept, &seen);
    carom_replay_destroy(kept.replay);
    outcome_free(&seen);
    dynamics_free(&run);
    return ok ? STATUS_CLEAR : STATUS_ERROR;
}

const command simulate_command = {
    .name = "simulate",
    .operands = "SCENE",
    .summary = "Move rigid bodies, cloth, rods and particles through time",
    .details = "Runs a scene, and reports where its bodies end up and their impacts.\n\n"
               "-o may be given several times. It writes .html (a replay to watch), .glb (an\n"
               "animation), .csv (trajectories), or numbered .obj meshes. After Ctrl-C or a\n"
               "conflict, all that was computed is still written, and the exit status is 2.\n",
    .examples = "  carom simulate bowling.json -o bowling.html\n"
                "  carom simulate cradle.json --response event -o cradle.csv --json\n"
                "  carom simulate drape.json -o frames/%04d.obj --every 8\n",
    .takes = {[OPTION_RESPONSE] = true,
              [OPTION_DURATION] = true,
              [OPTION_STEP] = true,
              [OPTION_OUTPUT] = true,
              [OPTION_EVERY] = true},
    .takes_many_outputs = true,
    .run = run_simulate,
};
