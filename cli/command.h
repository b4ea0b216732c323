/* What a command is, and what the command line asks of it. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "carom/context.h"
#include "carom/response.h"
#include "support/failure.h"

typedef struct word_list {
    const char **items;
    size_t count;
} word_list;

typedef struct arguments {
    const char **inputs;
    size_t input_count;
    const char **outputs;
    size_t output_count;
    word_list packages, worlds;
    const char *srdf, *path;
    word_list against, ignored;           /* The second holds pairs of patterns. */
    const char *output, *link, *baseline; /* NULL unless given. `output` is the last of those. */
    double tolerance;                     /* Negative unless given. */
    const carom_response *response;       /* NULL unless given. */
    double duration, step;                /* 0 unless given. */
    double clearance, thickness, overshoot;
    uint32_t resolution, band, count, every; /* 0 unless given. */
    uint32_t threads;                        /* 0 leaves the choice to the library. */
    bool parts, self, motion, solid, inscribed, all, skip_resting, json, help;
} arguments;

typedef enum option_id {
    OPTION_SRDF,
    OPTION_PACKAGE,
    OPTION_WORLD,
    OPTION_PATH,
    OPTION_MARGIN,
    OPTION_CLEARANCE,
    OPTION_TOLERANCE,
    OPTION_AGAINST,
    OPTION_IGNORE,
    OPTION_BASELINE,
    OPTION_MOTION,
    OPTION_RESOLUTION,
    OPTION_BAND,
    OPTION_THICKNESS,
    OPTION_GAP,
    OPTION_ALL,
    OPTION_SKIP_RESTING,
    OPTION_SPHERE_COUNT,
    OPTION_OVERSHOOT,
    OPTION_INSCRIBED,
    OPTION_LINK,
    OPTION_SOLID,
    OPTION_PARTS,
    OPTION_SELF,
    OPTION_RESPONSE,
    OPTION_DURATION,
    OPTION_STEP,
    OPTION_OUTPUT,
    OPTION_EVERY,
    OPTION_JSON,
    OPTION_THREADS,
    OPTION_HELP,
    OPTION_COUNT
} option_id;

typedef struct command {
    const char *name;
    const char *operands;     /* As the usage line shows them. */
    const char *summary;      /* One line, for the list of commands. */
    const char *details;      /* The paragraphs above the options in its help... */
    const char *examples;     /* ...and the lines below them. */
    bool takes[OPTION_COUNT]; /* Its options, besides those that all commands have. */
    bool takes_one_file, takes_many_outputs;
    bool shows_progress;
    exit_status (*run)(const arguments *given, carom_context *context);
} command;

extern const command ccd_command, check_command, distance_command, info_command, levelset_command,
    robot_command, simulate_command, spheres_command;

/* Reads the words after the command's name. End with free_arguments() in any case. */
bool parse_arguments(const command *chosen, char *const *words, arguments *given);
void free_arguments(arguments *given);

void print_command_help(const command *chosen);

#endif
