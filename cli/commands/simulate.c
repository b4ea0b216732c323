/* carom simulate: where the bodies of a scene go. */
#include "output/outcome.h"
#include "output/progress.h"
#include "output/recorder.h"
#include "support/text.h"

#include <math.h>
#include <signal.h>

static const double MOST_STEPS = 1e12;

static volatile sig_atomic_t interrupted;

/* A second Ctrl-C ends the program at once. */
static void note_interrupt(int number)
{
    interrupted = 1;
    signal(number, SIG_DFL);
}

static bool take_steps(scene_run *run, recorder *kept, outcome *seen, double steps)
{
    for (size_t step = 1; (double)step <= steps; step++) {
        const double now = carom_simulation_time(run->simulation),
                     next = fmin((double)step * run->options.step, run->duration);
        if (interrupted) return FAIL("interrupted at time %g", now);
        const bool ok =
            succeeded(carom_simulation_advance(run->context, run->simulation, next - now));
        if (!keep_events(seen) || !ok || !record(kept, step)) return false;
        show_share((double)step / steps);
    }
    return true;
}

/* Whatever stops a run, what was computed is kept. */
static bool simulate(const arguments *given, scene_run *run, recorder *kept, outcome *seen)
{
    const double steps = ceil(run->duration / run->options.step * (1 - 1e-12) - 1e-6);
    if (steps > MOST_STEPS)
        return FAIL("a duration of %g takes more than %g steps of %g", run->duration, MOST_STEPS,
                    run->options.step);
    if (!start_recording(kept, steps) || !record(kept, 0)) return false;
    signal(SIGINT, note_interrupt);
    progress_begin("simulating");
    seen->completed = take_steps(run, kept, seen, steps);
    progress_end();
    char *cause =
        seen->completed ? NULL : format_text("%s; the run up to then is kept", failure_cause());
    if (cause && kept->watched.replay)
        (void)carom_replay_note(kept->watched.replay, "Stopped", failure_cause());
    const bool saved = save_recordings(kept);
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

static bool read_run(const arguments *given, scene_run *run)
{
    const carom_simulation_overrides overrides = {
        .size = sizeof overrides, .response = given->response, .step = given->step};
    if (!succeeded(carom_load_simulation(run->context, given->inputs[0], &overrides, &run->file)))
        return false;
    print_warnings(carom_assembly_warnings(run->file->assembly), 0);
    run->simulation = run->file->simulation;
    run->duration = given->duration > 0 ? given->duration : run->file->duration;
    return succeeded(carom_simulation_get_options(run->simulation, &run->options)) &&
           succeeded(carom_simulation_states(run->simulation, &run->start));
}

static exit_status run_simulate(const arguments *given, carom_context *context)
{
    scene_run run = {.context = context, .options.size = sizeof run.options};
    recorder kept = {.given = given, .run = &run};
    outcome seen = {.run = &run};
    bool ok =
        given->input_count == 1 ||
        FAIL("simulate takes one scene, but %zu files were given; name a file to write with -o",
             given->input_count);
    for (size_t i = 0; ok && i < given->output_count; i++)
        ok = check_recording(given->outputs[i], given->inputs[0]);
    ok = ok && read_run(given, &run) && simulate(given, &run, &kept, &seen);
    recorder_free(&kept);
    outcome_free(&seen);
    carom_simulation_file_destroy(run.file);
    carom_free(run.start.items);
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
