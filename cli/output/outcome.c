#include "output/outcome.h"

#include "carom/deformable.h"
#include "output/json_writer.h"
#include "output/table.h"
#include "support/text.h"

#include <math.h>
#include <search.h>
#include <string.h>

enum { LISTED_BODIES = 40, PRINTED_WARNINGS = 5 };

/* The table shows 0 for less than this many of a body's sizes in each unit of time. */
static const double UNSEEN_SPEED = 1e-4;

static const struct warning_kind {
    const char *name, *sentence;
} warning_kinds[] = {
    [CAROM_EVENT_STARTED_OVERLAPPING] = {"started_overlapping",
                                         "start overlapping, and are eased apart"},
    [CAROM_EVENT_CRUSHED] =
        {"crushed",
         "are forced into each other, by things that cannot give way or by too much speed"},
    [CAROM_EVENT_TOO_MANY_IMPACTS] = {"too_many_impacts",
                                      "have too many impacts in one step to take them one by one"},
    [CAROM_EVENT_CROSSED] = {"crossed",
                             "have a crossing, which the penalty response does not prevent"},
    [CAROM_EVENT_PASSED_THROUGH] =
        {"passed_through", "are driven into each other, and neither has a mass to give way with"},
};

static void keep_if_sensed(outcome *seen, carom_event own)
{
    const carom_body_pair pair = own.bodies;
    if (seen->run->start.items[pair.user_b].sensor)
        own.bodies = (carom_body_pair){pair.b, pair.a, pair.user_b, pair.user_a};
    if (seen->run->start.items[own.bodies.user_a].sensor)
        APPEND(seen->sensed, seen->sensed_count, own);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(a, b);
}

bool keep_events(outcome *seen)
{
    const carom_event *events = NULL;
    size_t count = 0;
    if (!succeeded(carom_simulation_events(seen->run->simulation, &events, &count))) return false;
    for (size_t i = 0; i < count; i++) {
        const carom_event own = events[i];
        if (own.kind == CAROM_EVENT_IMPACT) {
            APPEND(seen->impacts, seen->impact_count, own);
            for (carom_event *at = &seen->impacts[seen->impact_count - 1];
                 at > seen->impacts && at[-1].time > own.time; at--) {
                at[0] = at[-1];
                at[-1] = own;
            }
        }
        if (own.kind == CAROM_EVENT_CONTACT_BEGINS || own.kind == CAROM_EVENT_CONTACT_ENDS)
            keep_if_sensed(seen, own);
        if (own.kind >= COUNT_OF(warning_kinds) || !warning_kinds[own.kind].name) continue;
        char *key = format_text("%u %zu %zu", (unsigned)own.kind, (size_t)own.bodies.user_a,
                                (size_t)own.bodies.user_b);
        if (*(char **)allocated(tsearch(key, &seen->warned, compare_keys)) == key)
            APPEND(seen->warnings, seen->warning_count, own);
        else
            free(key);
    }
    return true;
}

static const char *name_of(const outcome *seen, uint64_t user)
{
    return seen->run->start.items[user].name;
}

static double size_of_body(const outcome *seen, size_t index)
{
    return size_of(carom_shape_bounds(member_of(seen->run->file->assembly, index).shape));
}

static bool conclude(outcome *seen)
{
    for (size_t i = 0; i < seen->warning_count && i < PRINTED_WARNINGS; i++) {
        const carom_event *own = &seen->warnings[i];
        const bool itself = own->bodies.a == own->bodies.b;
        print_warning("at time %g, %s%s%s%s %s", own->time, itself ? "parts of " : "",
                      name_of(seen, own->bodies.user_a), itself ? "" : " and ",
                      itself ? "" : name_of(seen, own->bodies.user_b),
                      warning_kinds[own->kind].sentence);
        carom_assembly *start = seen->run->file->assembly;
        const size_t printed = carom_assembly_warnings(start).count;
        if (own->kind == CAROM_EVENT_STARTED_OVERLAPPING &&
            !succeeded(carom_assembly_warn_of_caps(seen->run->context, start, own->bodies.user_a,
                                                   own->bodies.user_b)))
            return false;
        print_warnings(carom_assembly_warnings(start), printed);
    }
    if (seen->warning_count > PRINTED_WARNINGS)
        print_warning("%zu more like these; --json lists them all",
                      seen->warning_count - PRINTED_WARNINGS);
    return succeeded(carom_simulation_states(seen->run->simulation, &seen->end));
}

static double degrees_from_upright(carom_quat q)
{
    return acos(fmax(fmin(1 - 2 * (q.x * q.x + q.y * q.y), 1), -1)) * 180 / M_PI;
}

/* A body that started upright and at rest has fallen if it has tipped over, or dropped off. */
static bool has_fallen(const outcome *seen, size_t index)
{
    const carom_body_state *start = &seen->run->start.items[index], *end = &seen->end.items[index];
    const carom_vec3 v = start->velocity;
    if (start->kind != CAROM_BODY_DYNAMIC || carom_shape_type_of(start->shape) == CAROM_SPHERE ||
        degrees_from_upright(start->pose.rotation) > 1 || v.x != 0 || v.y != 0 || v.z != 0 ||
        seen->run->options.gravity.z >= 0)
        return false;
    return degrees_from_upright(end->pose.rotation) > 30 ||
           start->center_of_mass.z - end->center_of_mass.z > size_of_body(seen, index) / 2;
}

static void print_fallen(const outcome *seen)
{
    size_t count = 0;
    for (size_t i = 0; i < seen->end.count; i++) {
        if (!has_fallen(seen, i) || count++ >= LISTED_BODIES) continue;
        char *name = printable(name_of(seen, i));
        printf("%s%s", count == 1 ? "\nFell: " : ", ", name);
        free(name);
    }
    if (count > LISTED_BODIES) printf(", and %zu more", count - LISTED_BODIES);
    if (count > 0) putchar('\n');
}

static void print_sensed(const outcome *seen)
{
    if (seen->sensed_count == 0) return;
    putchar('\n');
    table sheet = {.alignment = "rlll", .headed = true};
    table_heading(&sheet, (const char *const[]){"Time", "Body", "Event", "Sensor"});
    for (size_t i = 0; i < seen->sensed_count && i < LISTED_BODIES; i++) {
        const carom_event *own = &seen->sensed[i];
        table_cell(&sheet, "%.6g", own->time);
        table_cell(&sheet, "%s", name_of(seen, own->bodies.user_b));
        table_cell(&sheet, "%s", own->kind == CAROM_EVENT_CONTACT_BEGINS ? "enters" : "leaves");
        table_cell(&sheet, "%s", name_of(seen, own->bodies.user_a));
    }
    table_finish(&sheet);
    if (seen->sensed_count > LISTED_BODIES)
        printf("...and %zu more; --json lists them all.\n", seen->sensed_count - LISTED_BODIES);
}

bool print_outcome(outcome *seen)
{
    if (!conclude(seen)) return false;
    printf("At time %g, after %zu impact%s:\n\n", carom_simulation_time(seen->run->simulation),
           seen->impact_count, plural(seen->impact_count));
    table sheet = {.alignment = "llrr", .headed = true};
    table_heading(&sheet, (const char *const[]){"Body", "Position", "Speed", "Tilt"});
    size_t count = 0;
    for (size_t i = 0; i < seen->end.count; i++) {
        const carom_body_state *own = &seen->end.items[i];
        if (own->mass == 0 || count++ >= LISTED_BODIES) continue;
        const double speed = hypot(hypot(own->velocity.x, own->velocity.y), own->velocity.z);
        const double size = size_of_body(seen, i);
        table_cell(&sheet, "%s", name_of(seen, i));
        table_cell(&sheet, "%s", describe_point(own->pose.position, 100 * size).text);
        if (own->asleep)
            table_cell(&sheet, "at rest");
        else
            table_cell(&sheet, "%.3g", speed < UNSEEN_SPEED * size ? 0 : speed);
        if (own->shape)
            table_cell(&sheet, "%.0f°", degrees_from_upright(own->pose.rotation));
        else
            table_cell(&sheet, "%s", "");
    }
    table_finish(&sheet);
    if (count > LISTED_BODIES)
        printf("...and %zu more; --json lists them all.\n", count - LISTED_BODIES);
    print_fallen(seen);
    print_sensed(seen);
    return true;
}

static void write_body(json_writer *out, const outcome *seen, const carom_body_state *own)
{
    const carom_quat q = own->pose.rotation;
    const double rotation[4] = {q.w, q.x, q.y, q.z};
    carom_deformable_info soft = {0};
    if (!own->shape)
        (void)carom_simulation_describe_deformable(seen->run->simulation, own->body, &soft);
    begin_object(out, NULL, own->shape ? ONE_LINE : LINE_EACH);
    write_string(out, "name", own->name);
    write_vector(out, "position", own->pose.position);
    begin_list(out, "rotation", ONE_LINE);
    for (int k = 0; k < 4; k++) write_number(out, NULL, rotation[k]);
    end_list(out);
    write_vector(out, "velocity", own->velocity);
    write_vector(out, "angular_velocity", own->angular_velocity);
    write_boolean(out, "asleep", own->asleep);
    if (!own->shape) begin_list(out, "vertices", LINE_EACH);
    for (size_t i = 0; i < soft.vertex_count; i++) write_vector(out, NULL, soft.vertices[i]);
    if (!own->shape) end_list(out);
    end_object(out);
}

static void write_events(json_writer *out, const char *key, const outcome *seen,
                         const carom_event *events, size_t count)
{
    begin_list(out, key, LINE_EACH);
    for (size_t i = 0; i < count; i++) {
        const carom_event *own = &events[i];
        begin_object(out, NULL, ONE_LINE);
        write_number(out, "time", own->time);
        write_string(out, "a", name_of(seen, own->bodies.user_a));
        write_string(out, "b", name_of(seen, own->bodies.user_b));
        write_vector(out, "point", own->point);
        if (own->kind == CAROM_EVENT_IMPACT) {
            write_vector(out, "normal", own->normal);
            write_number(out, "impulse", own->impulse);
        } else {
            write_string(out, "kind", warning_kinds[own->kind].name);
        }
        end_object(out);
    }
    end_list(out);
}

static void write_sensed(json_writer *out, const outcome *seen)
{
    begin_list(out, "sensed", LINE_EACH);
    for (size_t i = 0; i < seen->sensed_count; i++) {
        const carom_event *own = &seen->sensed[i];
        begin_object(out, NULL, ONE_LINE);
        write_number(out, "time", own->time);
        write_string(out, "sensor", name_of(seen, own->bodies.user_a));
        write_string(out, "body", name_of(seen, own->bodies.user_b));
        write_string(out, "kind", own->kind == CAROM_EVENT_CONTACT_BEGINS ? "begins" : "ends");
        end_object(out);
    }
    end_list(out);
}

bool write_outcome(outcome *seen)
{
    carom_energy energy;
    if (!conclude(seen) || !succeeded(carom_simulation_energy(seen->run->simulation, &energy)))
        return false;
    json_writer out = {.stream = stdout};
    begin_object(&out, NULL, LINE_EACH);
    write_number(&out, "time", carom_simulation_time(seen->run->simulation));
    write_boolean(&out, "completed", seen->completed);
    begin_object(&out, "energy", ONE_LINE);
    write_number(&out, "kinetic", energy.kinetic);
    write_number(&out, "potential", energy.potential);
    write_number(&out, "elastic", energy.elastic);
    end_object(&out);
    begin_list(&out, "bodies", LINE_EACH);
    for (size_t i = 0; i < seen->end.count; i++) write_body(&out, seen, &seen->end.items[i]);
    end_list(&out);
    write_events(&out, "impacts", seen, seen->impacts, seen->impact_count);
    write_sensed(&out, seen);
    write_events(&out, "warnings", seen, seen->warnings, seen->warning_count);
    end_object(&out);
    return true;
}

void outcome_free(outcome *seen)
{
    carom_free(seen->end.items);
    free(seen->impacts);
    free(seen->warnings);
    free(seen->sensed);
    while (seen->warned) {
        char *key = *(char **)seen->warned;
        tdelete(key, &seen->warned, compare_keys);
        free(key);
    }
}
