/* The keys of a scene file that describe motion. */
#include "files/scene/loader.h"
#include "query/time_of_impact/keyframes.h"

enum { MOST_RULES = 12, MOST_REPEATS = 100000 };

typedef carom_status value_check(const field *value);

/* What a key's value must be, if it is there. A list of rules ends with an empty one. */
typedef struct rule {
    const char *key;
    value_check *check;
} rule;

static carom_status follows(const field *object, const rule *rules)
{
    for (; rules->key; rules++) {
        const field value = get_field(object, rules->key);
        if (value.json) TRY(rules->check(&value));
    }
    return CAROM_OK;
}

/* For an object that has no keys but those of its rules. */
static carom_status follows_only(const field *object, const rule *rules)
{
    const char *keys[MOST_RULES + 1] = {NULL};
    for (size_t i = 0; i < MOST_RULES && rules[i].key; i++) keys[i] = rules[i].key;
    TRY(crm_json_keys(object, keys));
    return follows(object, rules);
}

static carom_status check_each(const field *list, value_check *check)
{
    TRY(expect_list(list));
    for (size_t i = 0; i < length_of(list); i++) {
        const field entry = get_item(list, i);
        TRY(check(&entry));
    }
    return CAROM_OK;
}

static carom_status check_vector(const field *value)
{
    double xyz[3];
    return crm_json_numbers(value, 3, xyz);
}

static carom_status check_nonnegative(const field *value)
{
    return crm_json_nonnegative(value, &(double){0});
}

static carom_status check_positive(const field *value)
{
    double number = 0;
    TRY(read_number(value, &number));
    return number > 0 ? CAROM_OK : FAIL_AT(value, "expected more than 0, but found %g", number);
}

static carom_status check_fraction(const field *value)
{
    double number = 0;
    TRY(crm_json_nonnegative(value, &number));
    return number <= 1 ? CAROM_OK : FAIL_AT(value, "expected at most 1, but found %g", number);
}

static carom_status check_poisson_ratio(const field *value)
{
    double number = 0;
    TRY(crm_json_nonnegative(value, &number));
    return number < 0.5
               ? CAROM_OK
               : FAIL_AT(value, "expected less than 0.5, but found %g; rubber has about 0.49",
                         number);
}

carom_status crm_read_response(const field *value, uint32_t *response)
{
    carom_spelling guess = {0};
    TRY(read_string(value, &guess.typed));
    for (*response = 0; carom_response_name(*response); ++*response) {
        if (strcmp(guess.typed, carom_response_name(*response)) == 0) return CAROM_OK;
        carom_spelling_consider(&guess, carom_response_name(*response));
    }
    return UNKNOWN_AT(value, "response", &guess);
}

static carom_status check_response(const field *value)
{
    return crm_read_response(value, &(uint32_t){0});
}

static carom_status check_repeats(const field *value)
{
    return crm_json_whole(value, 1, MOST_REPEATS, &(size_t){0});
}

static carom_status check_switch(const field *value)
{
    return read_boolean(value, &(bool){false});
}

static carom_status check_text(const field *value)
{
    return read_string(value, &(const char *){NULL});
}

static carom_status check_color(const field *value)
{
    const char *text = NULL;
    TRY(read_string(value, &text));
    if (strlen(text) == 7 && *text == '#' && strspn(text + 1, "0123456789abcdefABCDEF") == 6)
        return CAROM_OK;
    return FAIL_AT(value, "expected a colour such as \"#3f88c5\"");
}

static carom_status check_penalty(const field *value)
{
    static const rule rules[] = {{"proximity", check_positive},
                                 {"stiffness", check_positive},
                                 {"substeps", check_repeats},
                                 {0}};
    return follows_only(value, rules);
}

static carom_status check_inertia(const field *value)
{
    if (length_of(value) != 3)
        return FAIL_AT(value, "expected 3 moments, or a matrix of 3 rows of 3 numbers");
    return check_each(value,
                      value->json->items->kind == JSON_IS_LIST ? check_vector : check_positive);
}

static carom_status check_keyframes(const field *list)
{
    static const char *const keys[] = {"time", "position", "rotation", NULL};
    TRY(expect_list(list));
    double previous = -INFINITY;
    for (size_t i = 0; i < length_of(list); i++) {
        const field frame = get_item(list, i), when = get_field(&frame, "time");
        carom_pose pose;
        double time = 0;
        TRY(crm_json_keys(&frame, keys));
        TRY(read_number(&when, &time));
        TRY(crm_read_pose(&frame, &pose));
        if (time <= previous)
            return FAIL_AT(&when, "expected a time after %g, but found %g", previous, time);
        previous = time;
    }
    return CAROM_OK;
}

carom_status crm_read_keyframes(arena *memory, const field *list, carom_pose start,
                                const carom_keyframe **keyframes, size_t *count)
{
    carom_keyframe *made = NULL, last = {0, start};
    TRY(ARENA_ALLOCATE(memory, made, length_of(list) + 1));
    *keyframes = made;
    *count = 0;
    for (size_t i = 0; i < length_of(list); i++) {
        const field entry = get_item(list, i);
        carom_keyframe next = {number_or(get_field(&entry, "time"), 0), last.pose};
        if (has_field(&entry, "rotation")) TRY(crm_read_pose(&entry, &next.pose));
        next.pose.position = vector_or(get_field(&entry, "position"), last.pose.position);
        if (i == 0 && next.time > 0) made[(*count)++] = last;
        made[(*count)++] = last = next;
    }
    return blame(list, crm_check_keyframes(made, *count));
}

static carom_status check_vertex_index(const field *value)
{
    return crm_json_index(value, CAROM_MAX_TRIANGLES, &(size_t){0});
}

static carom_status check_pinned(const field *list)
{
    return check_each(list, check_vertex_index);
}

static carom_status check_script(const field *value)
{
    static const rule rules[] = {{"vertices", check_pinned},
                                 {"pivot", check_vector},
                                 {"velocity", check_vector},
                                 {"angular_velocity", check_vector},
                                 {"until", check_nonnegative},
                                 {"keyframes", check_keyframes},
                                 {0}};
    TRY(follows_only(value, rules));
    const bool by_rates = has_field(value, "velocity") || has_field(value, "angular_velocity") ||
                          has_field(value, "until");
    if (!by_rates || !has_field(value, "keyframes")) return CAROM_OK;
    return FAIL_AT(value, "script vertices by velocities or by \"keyframes\", but not by both");
}

static carom_status check_scripts(const field *list)
{
    return check_each(list, check_script);
}

static carom_status check_frames(const field *list)
{
    TRY(check_each(list, check_text));
    return has_field(list->parent, "frame_time")
               ? CAROM_OK
               : FAIL_AT(list, "frames need a \"frame_time\" beside them");
}

static carom_status check_deformable(const field *value)
{
    static const rule rules[] = {{"thickness", check_nonnegative},
                                 {"pinned", check_pinned},
                                 {"scripted", check_scripts},
                                 {"frames", check_frames},
                                 {"frame_time", check_positive},
                                 {"stretch_stiffness", check_positive},
                                 {"stretch_limit", check_positive},
                                 {"bending_stiffness", check_positive},
                                 {"damping", check_positive},
                                 {"young_modulus", check_positive},
                                 {"poisson_ratio", check_poisson_ratio},
                                 {0}};
    return follows_only(value, rules);
}

static const rule material_rules[] = {
    {"restitution", check_fraction}, {"friction", check_nonnegative}, {0}};

carom_status crm_check_scene_motion(const field *root)
{
    static const rule rules[] = {{"gravity", check_vector},     {"duration", check_nonnegative},
                                 {"step", check_positive},      {"response", check_response},
                                 {"iterations", check_repeats}, {"sleep", check_switch},
                                 {"penalty", check_penalty},    {0}};
    return follows(root, rules);
}

carom_status crm_check_body_motion(const field *entry)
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
    for (const rule *own = rigid_rules; own->key && has_field(entry, "deformable"); own++)
        if (has_field(entry, own->key))
            return FAIL_AT(entry, "\"%s\" is only for rigid bodies", own->key);
    TRY(follows(entry, rules));
    TRY(follows(entry, rigid_rules));
    return follows(entry, material_rules);
}

carom_status crm_check_pair_motion(const field *entry)
{
    static const char *const keys[] = {"a", "b", "restitution", "friction", NULL};
    TRY(crm_json_keys(entry, keys));
    return follows(entry, material_rules);
}
