#include "input/motion.h"

#include "carom/mesh.h"
#include "input/poses.h"
#include "support/names.h"

#include <math.h>
#include <string.h>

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

static bool check_response(const field *value)
{
    static const char *const responses[] = {"impulse", "penalty", "event"};
    spelling guess = {0};
    if (!read_string(value, &guess.typed)) return false;
    for (size_t i = 0; i < COUNT_OF(responses); i++) {
        if (strcmp(guess.typed, responses[i]) == 0) return true;
        spelling_consider(&guess, responses[i]);
    }
    set_unknown("response", &guess);
    return BLAME(value);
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

static bool check_deformable(const field *value)
{
    static const char *const keys[] = {"thickness", "pinned", NULL};
    static const rule rules[] = {{"thickness", check_nonnegative}, {"pinned", check_pinned}, {0}};
    return expect_keys(value, keys) && follows(value, rules);
}

static const rule material_rules[] = {
    {"restitution", check_fraction}, {"friction", check_nonnegative}, {0}};

bool check_scene_motion(const field *root)
{
    static const rule rules[] = {{"gravity", check_vector},
                                 {"duration", check_nonnegative},
                                 {"step", check_positive},
                                 {"response", check_response},
                                 {0}};
    return follows(root, rules);
}

bool check_body_motion(const field *entry)
{
    static const rule rules[] = {{"mass", check_positive},
                                 {"density", check_positive},
                                 {"inertia", check_inertia},
                                 {"center_of_mass", check_vector},
                                 {"velocity", check_vector},
                                 {"angular_velocity", check_vector},
                                 {"keyframes", check_keyframes},
                                 {"deformable", check_deformable},
                                 {0}};
    return follows(entry, rules) && follows(entry, material_rules);
}

bool check_pair_motion(const field *entry)
{
    static const char *const keys[] = {"a", "b", "restitution", "friction", NULL};
    return expect_keys(entry, keys) && follows(entry, material_rules);
}
