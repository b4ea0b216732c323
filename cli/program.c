/* The carom program. It never calls setlocale(), so numbers read and print alike everywhere. */
#include "program.h"

#include "inputs.h"
#include "output/progress.h"
#include "output/table.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const command *const commands[] = {&check_command,    &distance_command, &ccd_command,
                                          &info_command,     &levelset_command, &spheres_command,
                                          &simulate_command, &robot_command,    NULL};

static void print_help(void)
{
    puts("Usage: carom COMMAND FILE... [options]\n\n"
         "Finds when and where 3D bodies meet, and where they go next.\n\n"
         "Commands:");
    table sheet = {.alignment = "ll", .indent = 2};
    for (size_t i = 0; commands[i]; i++) {
        table_cell(&sheet, "%s", commands[i]->name);
        table_cell(&sheet, "%s", commands[i]->summary);
    }
    table_finish(&sheet);
    puts("\nFiles:\n"
         "  Meshes  .obj, .stl, .ply, .off, .msh, .gltf, .glb, .dae and .3mf\n"
         "  CAD     .step, .stp and .ifc, with the Python package's extras\n"
         "  Scenes  .json\n"
         "  Robots  .urdf, with .srdf\n"
         "  Shapes  " SAVED_ENDING ", or whatever ending they were saved under\n\n"
         "Exit status: 0 for done or clear, 1 when a check fails, 2 for an error.\n\n"
         "\"carom COMMAND --help\" lists a command's options, and \"carom --version\" names\n"
         "the version and the vector instructions in use.");
}

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static bool find_command(const char *name, const command **found)
{
    carom_spelling guess = {.typed = name};
    for (size_t i = 0; commands[i]; i++) {
        *found = commands[i];
        if (strcmp(name, commands[i]->name) == 0) return true;
        carom_spelling_consider(&guess, commands[i]->name);
    }
    carom_spelling_consider(&guess, "--help");
    carom_spelling_consider(&guess, "--version");
    if (guess.close) return FAIL_UNKNOWN("command", &guess);
    return FAIL("expected a command such as \"check\", but found \"%s\"; see \"carom --help\"",
                name);
}

static exit_status run_on_threads(const command *chosen, const arguments *given)
{
    const carom_context_options options = {.size = sizeof options,
                                           .threads = given->threads,
                                           .progress =
                                               chosen->shows_progress ? show_progress : NULL};
    carom_context *context = NULL;
    if (!succeeded(carom_context_create(&options, &context))) return STATUS_ERROR;
    const exit_status status = chosen->run(given, context);
    carom_context_destroy(context);
    return status;
}

static exit_status run_command(const char *name, char *const *words, bool help)
{
    const command *chosen = NULL;
    arguments given = {.help = help};
    exit_status status = STATUS_CLEAR;
    if (!find_command(name, &chosen) || !(help || parse_arguments(chosen, words, &given)))
        status = STATUS_ERROR;
    else if (given.help)
        print_command_help(chosen);
    else
        status = run_on_threads(chosen, &given);
    free_arguments(&given);
    return status;
}

/* `words` ends with NULL. */
static exit_status run(char *const *words)
{
    if (!words[0]) {
        set_failure("no command was given; see \"carom --help\"");
        return STATUS_ERROR;
    }
    if (strcmp(words[0], "--version") == 0)
        printf("carom %s (%s)\n", carom_version(), carom_instruction_set());
    else if (!is_help(words[0]))
        return run_command(words[0], words + 1, false);
    else if (words[1] && !is_help(words[1]))
        return run_command(words[1], words + 2, true);
    else
        print_help();
    return STATUS_CLEAR;
}

static void warn_of_unused_instruction_set(void)
{
    const char *wanted = getenv("CAROM_ISA");
    if (wanted && *wanted && strcmp(wanted, carom_instruction_set()) != 0)
        print_warning("CAROM_ISA asks for \"%s\", which is not available here; using %s", wanted,
                      carom_instruction_set());
}

int run_program(char *const *words)
{
    signal(SIGPIPE, SIG_IGN); /* A closed pipe is a failed write like any other. */
    signal(SIGXFSZ, SIG_IGN); /* So is a file that passes the limit on its size. */
    warn_of_unused_instruction_set();
    exit_status status = run(words);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        if (errno == EPIPE) return STATUS_ERROR; /* The reader chose to stop, as `head` does. */
        set_failure("cannot write the output: %s", strerror(errno));
        status = STATUS_ERROR;
    }
    if (status == STATUS_ERROR) print_failure();
    return (int)status;
}
