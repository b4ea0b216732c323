#include "input/motion.h"

#include "carom/mesh.h"
#include "input/poses.h"
#include "support/names.h"

#include <math.h>
#include <string.h>

enum { MOST_RULES = 10 };

/* What a key's value must be, if it is there. A list of rules ends with an empty one. */
typedef struct rule {
    const char *key;
    bool (*check)(const field *value);
} rule;

static bool follows(const field *object, const rule *rules)
{
    for (; rules->key; rules++) {
        const field value = member(object, rules->key);
        if (value.json && !rules->check(&value)) return false;
    }
    return true;
}

static bool check_each(const field *list, bool (*check)(const field *value))
{
    if (!expect_list(list)) return false;
    for (size_t i = 0; i < length_of(list); i++) {
        const field entry = element(list, i);
        if (!check(&entry)) return false;
    }
    return true;
}

static bool check_vector(const field *value)
{
    double xyz[3];
    return read_numbers(value, 3, xyz);
}

static bool check_nonnegative(const field *value)
{
    double number = 0;
    return read_nonnegative(value, &number);
}

static bool check_positive(const field *value)
{
    double number = 0;
    return read_number(value, &number) &&
           (number > 0 || FAIL_AT(value, "expected more than 0, but found %g", number));
}

static bool check_fraction(const field *value)
{
    double number = 0;
    return read_nonnegative(value, &number) &&
           (number <= 1 || FAIL_AT(value, "expected at most 1, but found %g", number));
}

const char *const response_names[3] = {"impulse", "penalty", "event"};

bool find_response(const char *name, uint32_t *response)
{
    spelling guess = {.typed = name};
    for (*response = 0; *response < COUNT_OF(response_names); ++*response) {
        if (strcmp(name, response_names[*response]) == 0) return true;
        spelling_consider(&guess, response_names[*response]);
    }
    return FAIL_UNKNOWN("response", &guess);
}

static bool check_response(const field *value)
{
    const char *name = NULL;
    return read_string(value, &name) && (find_response(name, &(uint32_t){0}) || BLAME(value));
}

static bool check_repeats(const field *value)
{
    return read_whole(value, 1, 100000, &(uint32_t){0});
}

static bool check_switch(const field *value)
{
    return read_boolean(value, &(bool){false});
}

static bool check_text(const field *value)
{
    return read_string(value, &(const char *){NULL});
}

static bool check_color(const field *value)
{
    const char *text = NULL;
    return read_string(value, &text) && ((strlen(text) == 7 && *text == '#' &&
                                          strspn(text + 1, "0123456789abcdefABCDEF") == 6) ||
                                         FAIL_AT(value, "expected a colour such as \"#3f88c5\""));
}

/* For an object that has no keys but those of its rules. */
static bool follows_only(const field *object, const rule *rules)
{
    const char *keys[MOST_RULES + 1] = {NULL};
    for (size_t i = 0; i < MOST_RULES && rules[i].key; i++) keys[i] = rules[i].key;
    return expect_keys(object, keys) && follows(object, rules);
}

static bool check_penalty(const field *value)
{
    static const rule rules[] = {{"proximity", check_positive},
                                 {"stiffness", check_positive},
                                 {"substeps", check_repeats},
                                 {0}};
    return follows_only(value, rules);
}

static bool check_inertia(const field *value)
{
    if (length_of(value) != 3)
        return FAIL_AT(value, "expected 3 moments, or a matrix of 3 rows of 3 numbers");
    return check_each(value, json_is_array(element(value, 0).json) ? check_vector : check_positive);
}

static bool check_keyframes(const field *list)
{
    static const char *const keys[] = {"time", "position", "rotation", NULL};
    if (!expect_list(list)) return false;
    double previous = -INFINITY;
    for (size_t i = 0; i < length_of(list); i++) {
        const field frame = element(list, i), when = member(&frame, "time");
        carom_pose pose;
        double time = 0;
        if (!expect_keys(&frame, keys) || !read_number(&when, &time) || !read_pose(&frame, &pose))
            return false;
        if (time <= previous)
            return FAIL_AT(&when, "expected a time after %g, but found %g", previous, time);
        previous = time;
    }
    return true;
}

static bool check_vertex_index(const field *value)
{
    size_t index = 0;
    return read_index(value, CAROM_MAX_TRIANGLES, &index);
}

static bool check_pinned(const field *list)
{
    return check_each(list, check_vertex_index);
}

static bool check_script(const field *value)
{
    static const rule rules[] = {{"vertices", check_pinned},
                                 {"pivot", check_vector},
                                 {"velocity", check_vector},
                                 {"angular_velocity", check_vector},
                                 {"until", check_nonnegative},
                                 {"keyframes", check_keyframes},
                                 {0}};
    const bool by_rates = member(value, "velocity").json ||
                          member(value, "angular_velocity").json || member(value, "until").json;
    return follows_only(value, rules) &&
           (!by_rates || !member(value, "keyframes").json ||
            FAIL_AT(value, "script vertices by velocities or by \"keyframes\", but not by both"));
}

static bool check_scripts(const field *list)
{
    return check_each(list, check_script);
}

static bool check_frames(const field *list)
{
    return check_each(list, check_text) &&
           (member(list->parent, "frame_time").json ||
            FAIL_AT(list, "frames need a \"frame_time\" beside them"));
}

static bool check_deformable(const field *value)
{
    static const rule rules[] = {
        {"thickness", check_nonnegative},  {"pinned", check_pinned},
        {"scripted", check_scripts},       {"frames", check_frames},
        {"frame_time", check_positive},    {"stretch_stiffness", check_positive},
        {"stretch_limit", check_positive}, {"bending_stiffness", check_positive},
        {"damping", check_positive},       {0}};
    return follows_only(value, rules);
}

static const rule material_rules[] = {
    {"restitution", check_fraction}, {"friction", check_nonnegative}, {0}};

bool check_scene_motion(const field *root)
{
    static const rule rules[] = {{"gravity", check_vector},     {"duration", check_nonnegative},
                                 {"step", check_positive},      {"response", check_response},
                                 {"iterations", check_repeats}, {"sleep", check_switch},
                                 {"penalty", check_penalty},    {0}};
    return follows(root, rules);
}

bool check_body_motion(const field *entry)
{
    static const rule rules[] = {{"mass", check_positive},       {"density", check_positive},
                                 {"inertia", check_inertia},     {"center_of_mass", check_vector},
                                 {"velocity", check_vector},     {"angular_velocity", check_vector},
                                 {"keyframes", check_keyframes}, {"deformable", check_deformable},
                                 {"color", check_color},         {0}};
    static const rule rigid_rules[] = {{"rolling_friction", check_nonnegative},
                                       {"spinning_friction", check_nonnegative},
                                       {"sensor", check_switch},
                                       {0}};
    for (const rule *own = rigid_rules; own->key && member(entry, "deformable").json; own++)
        if (member(entry, own->key).json)
            return FAIL_AT(entry, "\"%s\" is only for rigid bodies", own->key);
    return follows(entry, rules) && follows(entry, rigid_rules) && follows(entry, material_rules);
}

bool check_pair_motion(const field *entry)
{
    static const char *const keys[] = {"a", "b", "restitution", "friction", NULL};
    return expect_keys(entry, keys) && follows(entry, material_rules);
}
