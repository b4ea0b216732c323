#include "command.h"

#include "carom/level_set.h"
#include "carom/response.h"
#include "carom/sphere_tree.h"
#include "output/table.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Stores an option's value in its field of `arguments`. A failure says what was expected. */
typedef bool value_reader(const char *text, void *target);

static bool read_length(const char *text, void *target)
{
    char *end = NULL;
    const double length = strtod(text, &end);
    if (*end == ',') return FAIL("a number with a decimal point");
    if (end == text || *end || isnan(length)) return FAIL("a number, in the unit of the files");
    if (fabs(length) > CAROM_MAX_LENGTH) return FAIL("a length of at most %g", CAROM_MAX_LENGTH);
    *(double *)target = length;
    return true;
}

static bool read_thickness(const char *text, void *target)
{
    return read_length(text, target) && (*(double *)target >= 0 || FAIL("a length of at least 0"));
}

static bool read_overshoot(const char *text, void *target)
{
    return read_length(text, target) && (*(double *)target > 0 || FAIL("a length of more than 0"));
}

static bool read_between(const char *text, long least, long most, uint32_t *target)
{
    char *end = NULL;
    const long count = strtol(text, &end, 10);
    if (end == text || *end || count < least || count > most)
        return FAIL("a whole number from %ld to %ld", least, most);
    *target = (uint32_t)count;
    return true;
}

static bool read_thread_count(const char *text, void *target)
{
    return read_between(text, 1, CAROM_MAX_THREADS, target);
}

static bool read_resolution(const char *text, void *target)
{
    return read_between(text, 1, CAROM_MAX_RESOLUTION, target);
}

static bool read_band(const char *text, void *target)
{
    return read_between(text, 0, CAROM_MAX_RESOLUTION, target);
}

static bool read_sphere_count(const char *text, void *target)
{
    return read_between(text, 1, CAROM_MAX_FIT_SPHERES, target);
}

static bool read_name(const char *text, void *target)
{
    *(const char **)target = text;
    return *text || FAIL("a name");
}

static bool read_another(const char *text, void *target)
{
    word_list *list = target;
    APPEND(list->items, list->count, text);
    return *text || FAIL("a name");
}

static bool read_package(const char *text, void *target)
{
    const char *equals = strchr(text, '=');
    return equals && equals > text && equals[1] ? read_another(text, target) : FAIL("NAME=DIR");
}

static bool read_time(const char *text, void *target)
{
    char *end = NULL;
    const double time = strtod(text, &end);
    *(double *)target = time;
    return (end != text && !*end && time > 0 && time <= CAROM_MAX_LENGTH) ||
           FAIL("a time of more than 0");
}

static bool read_every(const char *text, void *target)
{
    return read_between(text, 1, INT32_MAX, target);
}

static bool read_response(const char *text, void *target)
{
    static carom_response chosen;
    *(const carom_response **)target = &chosen;
    for (chosen = 0; carom_response_name(chosen); chosen++)
        if (strcmp(text, carom_response_name(chosen)) == 0) return true;
    return FAIL("impulse, penalty or event");
}

typedef struct option {
    const char *name;
    const char *value_name; /* With `read`, NULL for a switch, whose field is a bool. */
    value_reader *read;
    size_t offset;
    const char *help;
    bool universal;
} option;

static const option options[OPTION_COUNT] = {
    [OPTION_SRDF] = {"--srdf", "FILE", read_name, offsetof(arguments, srdf),
                     "Leave out the pairs of links that this file disables", false},
    [OPTION_PACKAGE] = {"--package", "NAME=DIR", read_package, offsetof(arguments, packages),
                        "Seek package://NAME in DIR; may be repeated", false},
    [OPTION_WORLD] = {"--world", "INPUT", read_another, offsetof(arguments, worlds),
                      "Take obstacles from a mesh or a scene; may be repeated", false},
    [OPTION_PATH] = {"--path", "FILE", read_name, offsetof(arguments, path),
                     "Check the path in this CSV file", false},
    [OPTION_MARGIN] = {"--clearance", "D", read_thickness, offsetof(arguments, clearance),
                       "Require a gap of more than D (default 0)", false},
    [OPTION_CLEARANCE] = {"--clearance", "D", read_length, offsetof(arguments, clearance),
                          "Require a gap of more than D (default 0); below 0, allow overlap",
                          false},
    [OPTION_TOLERANCE] = {"--tolerance", "D", read_thickness, offsetof(arguments, tolerance),
                          "Pass parts that touch, or overlap by no more than D", false},
    [OPTION_AGAINST] = {"--against", "INPUT", read_another, offsetof(arguments, against),
                        "Test only the other inputs against this; may be repeated", false},
    [OPTION_IGNORE] = {"--ignore", "A B", read_another, offsetof(arguments, ignored),
                       "Leave out these pairs, named with * and ?; may be repeated", false},
    [OPTION_BASELINE] = {"--baseline", "FILE", read_name, offsetof(arguments, baseline),
                         "Fail only what is new or worse since this JSON report", false},
    [OPTION_MOTION] = {"--motion", NULL, NULL, offsetof(arguments, motion),
                       "Follow the scene's keyframes and scripted velocities", false},
    [OPTION_RESOLUTION] = {"--resolution", "N", read_resolution, offsetof(arguments, resolution),
                           "Use N cells along the longest side (default 128)", false},
    [OPTION_BAND] = {"--band", "N", read_band, offsetof(arguments, band),
                     "Store only the nodes within N cells of the surface", false},
    [OPTION_THICKNESS] = {"--thickness", "T", read_thickness, offsetof(arguments, thickness),
                          "Grow the mesh by T/2, which makes a surface T thick", false},
    [OPTION_GAP] = {"--thickness", "D", read_thickness, offsetof(arguments, thickness),
                    "Count a gap of D as contact (default 0)", false},
    [OPTION_ALL] = {"--all", NULL, NULL, offsetof(arguments, all),
                    "Find the impact of every pair, and not only the first", false},
    [OPTION_SKIP_RESTING] = {"--skip-resting", NULL, NULL, offsetof(arguments, skip_resting),
                             "Pass over contacts at the start while they do not close", false},
    [OPTION_SPHERE_COUNT] = {"--count", "N", read_sphere_count, offsetof(arguments, count),
                             "Use at most N spheres (default 64, unless D is given)", false},
    [OPTION_OVERSHOOT] = {"--overshoot", "D", read_overshoot, offsetof(arguments, overshoot),
                          "Use about the fewest spheres that reach at most D outside", false},
    [OPTION_INSCRIBED] = {"--inscribed", NULL, NULL, offsetof(arguments, inscribed),
                          "Find the largest spheres inside instead; they do not cover", false},
    [OPTION_LINK] = {"--link", "NAME", read_name, offsetof(arguments, link),
                     "Name the link (default: the mesh file's name, less its ending)", false},
    [OPTION_SOLID] = {"--solid", NULL, NULL, offsetof(arguments, solid),
                      "Fill the mesh in spite of its holes", false},
    [OPTION_PARTS] = {"--parts", NULL, NULL, offsetof(arguments, parts),
                      "Make a body of each object in a mesh, or else of each shell", false},
    [OPTION_SELF] = {"--self", NULL, NULL, offsetof(arguments, self),
                     "Also find the triangles of one body that meet each other", false},
    [OPTION_RESPONSE] = {"--response", "NAME", read_response, offsetof(arguments, response),
                         "Answer contacts by impulse, penalty or event", false},
    [OPTION_DURATION] = {"--duration", "T", read_time, offsetof(arguments, duration),
                         "Run for T, in place of the scene's duration", false},
    [OPTION_STEP] = {"--step", "T", read_time, offsetof(arguments, step),
                     "Take steps of T, in place of the scene's", false},
    [OPTION_EVERY] = {"--every", "N", read_every, offsetof(arguments, every),
                      "Write every Nth step", false},
    [OPTION_OUTPUT] = {"-o", "FILE", read_name, offsetof(arguments, output),
                       "Write FILE, in the format that its ending chooses", false},
    [OPTION_JSON] = {"--json", NULL, NULL, offsetof(arguments, json),
                     "Print one JSON object, with numbers at full precision", true},
    [OPTION_THREADS] = {"--threads", "N", read_thread_count, offsetof(arguments, threads),
                        "Use N threads (default: one for each processor)", true},
    [OPTION_HELP] = {"--help", NULL, NULL, offsetof(arguments, help), "Show this help", true},
};

static bool takes(const command *chosen, size_t id)
{
    return options[id].universal || chosen->takes[id];
}

static bool find_option(const command *chosen, const char *name, const option **found)
{
    if (strcmp(name, "-h") == 0) name = options[OPTION_HELP].name;
    if (strcmp(name, "--output") == 0) name = options[OPTION_OUTPUT].name;
    carom_spelling guess = {.typed = name};
    bool exists = false;
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        *found = &options[id];
        const bool same = strcmp(name, options[id].name) == 0;
        if (same && takes(chosen, id)) return true;
        exists |= same;
        if (takes(chosen, id)) carom_spelling_consider(&guess, options[id].name);
    }
    if (exists) return FAIL("%s does not take %s", chosen->name, name);
    return FAIL_UNKNOWN("option", &guess);
}

/* Reads the option at `*word`, and moves on to its value if that is a word of its own. The value
 * is taken whatever it looks like, so it may be a negative number. */
static bool parse_option(const command *chosen, char *const **word, arguments *given)
{
    const char *equals = strchr(**word, '=');
    char *name = format_text("%.*s", (int)strcspn(**word, "="), **word);
    const option *found = NULL;
    const bool known = find_option(chosen, name, &found);
    free(name);
    if (!known) return false;

    void *target = (char *)given + found->offset;
    if (!found->read) {
        *(bool *)target = true;
        return !equals || FAIL("%s takes no value", found->name);
    }
    const char *value = equals ? equals + 1 : *++*word;
    if (!value) return FAIL("%s needs a value", found->name);
    if (found == &options[OPTION_OUTPUT]) APPEND(given->outputs, given->output_count, value);
    if (!found->read(value, target))
        return FAIL("%s needs %s, not \"%s\"", found->name, failure_cause(), value);
    if (found != &options[OPTION_IGNORE]) return true;
    value = *++*word;
    return (value && strncmp(value, "--", 2) != 0 && found->read(value, target)) ||
           FAIL("--ignore needs two names");
}

bool parse_arguments(const command *chosen, char *const *words, arguments *given)
{
    *given = (arguments){.tolerance = -1};
    bool options_ended = false;
    for (char *const *word = words; *word && !given->help; word++) {
        if (options_ended || (*word)[0] != '-')
            APPEND(given->inputs, given->input_count, *word);
        else if (strcmp(*word, "--") == 0)
            options_ended = true;
        else if (!parse_option(chosen, &word, given))
            return false;
    }
    if (given->output_count > 1 && !chosen->takes_many_outputs)
        return FAIL("%s writes one file, so give -o once", chosen->name);
    if (chosen->takes_one_file && given->input_count > 1 && !given->help)
        return FAIL("%s takes one %s, but %zu files were given%s", chosen->name,
                    chosen == &robot_command ? "robot" : "mesh", given->input_count,
                    chosen->takes[OPTION_OUTPUT] ? "; name the file to write with -o" : "");
    return given->input_count > 0 || given->help ||
           FAIL("%s needs a file; see \"carom %s --help\"", chosen->name, chosen->name);
}

void free_arguments(arguments *given)
{
    free((void *)given->inputs);
    free((void *)given->outputs);
    free((void *)given->packages.items);
    free((void *)given->worlds.items);
    free((void *)given->against.items);
    free((void *)given->ignored.items);
}

void print_command_help(const command *chosen)
{
    printf("Usage: carom %s %s [options]\n\n%s\nOptions:\n", chosen->name, chosen->operands,
           chosen->details);
    table sheet = {.alignment = "ll", .indent = 2};
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        if (!takes(chosen, id)) continue;
        const option *shown = &options[id];
        table_cell(&sheet, "%s %s", shown->name, shown->value_name ? shown->value_name : "");
        table_cell(&sheet, "%s", shown->help);
    }
    table_finish(&sheet);
    printf("\nExamples:\n%s", chosen->examples);
}
