/* Findings as JSON, with a line for each pair. docs/program.md defines the fields. */
#include "io/report/report.h"

/* Writes the fields of one object, with `between` after each but the last. */
typedef struct fields {
    output *out;
    const char *between;
    bool begun;
} fields;

static output *put_key(fields *object, const char *key)
{
    crm_put_format(object->out, "%s\"%s\": ", object->begun ? object->between : "", key);
    object->begun = true;
    return object->out;
}

static void put_truth(output *out, bool truth)
{
    crm_put_text(out, truth ? "true" : "false");
}

static void put_real(output *out, double number)
{
    crm_put_text(out, isfinite(number) ? carom_format_number(number).text : "null");
}

static void put_vector(output *out, vec3 vector)
{
    for (int axis = 0; axis < 3; axis++) {
        crm_put_text(out, axis ? ", " : "[");
        put_real(out, coordinate(vector, axis));
    }
    crm_put_text(out, "]");
}

static void put_index(output *out, uint32_t index)
{
    put_real(out, index == CAROM_NO_INDEX ? (double)NAN : (double)index);
}

static void put_name(output *out, const char *name)
{
    if (name)
        crm_put_string(out, name);
    else
        crm_put_text(out, "null");
}

static void put_pair_fields(fields object, const carom_findings *found, const carom_finding *pair)
{
    const carom_separation *gap = &pair->separation;
    crm_put_string(put_key(&object, "a"), pair->name_a);
    crm_put_string(put_key(&object, "b"), pair->name_b);
    put_name(put_key(&object, "kind"), carom_clash_name(pair->kind));
    if (found->compared && pair != found->closest)
        put_name(put_key(&object, "status"), carom_novelty_name(pair->status));
    if (found->moving) put_real(put_key(&object, "time"), pair->time);
    put_real(put_key(&object, "depth"), pair->depth);
    put_vector(put_key(&object, "place"), pair->place);
    put_truth(put_key(&object, "collides"), pair->collides);
    put_truth(put_key(&object, "touches"), pair->touches);
    put_real(put_key(&object, "distance"), gap->distance);
    put_real(put_key(&object, "lower"), gap->lower);
    put_real(put_key(&object, "upper"), gap->upper);
    put_truth(put_key(&object, "wide_bounds"), gap->flags & CAROM_WIDE_BOUNDS);
    put_truth(put_key(&object, "depth_unknown"), gap->flags & CAROM_DEPTH_UNKNOWN);
    put_vector(put_key(&object, "normal"), gap->normal);
    put_vector(put_key(&object, "point_a"), gap->point_a);
    put_vector(put_key(&object, "point_b"), gap->point_b);
    put_vector(put_key(&object, "deepest"), gap->deepest);
    put_index(put_key(&object, "part_a"), gap->part_a);
    put_index(put_key(&object, "part_b"), gap->part_b);
    put_index(put_key(&object, "triangle_a"), gap->triangle_a);
    put_index(put_key(&object, "triangle_b"), gap->triangle_b);
    put_real(put_key(&object, "u"), gap->u >= 0 ? gap->u : NAN);
    put_real(put_key(&object, "v"), gap->v >= 0 ? gap->v : NAN);
}

static void put_pair(output *out, const carom_findings *found, const carom_finding *pair)
{
    crm_put_text(out, pair ? "{" : "null");
    if (!pair) return;
    put_pair_fields((fields){out, ", ", false}, found, pair);
    crm_put_text(out, "}");
}

static void put_self_finding(output *out, const carom_findings *found,
                             const carom_self_finding *own)
{
    crm_put_text(out, "{\"body\": ");
    crm_put_string(out, own->name);
    if (found->compared)
        crm_put_format(out, ", \"status\": \"%s\"", carom_novelty_name(own->status));
    crm_put_text(out, ", \"triangle_pairs\": [");
    for (size_t i = 0; i < own->count; i++)
        crm_put_format(out, "%s[%u, %u]", i ? ", " : "", (unsigned)own->triangles[i].a,
                       (unsigned)own->triangles[i].b);
    crm_put_text(out, "]}");
}

static output *begin_row(output *out, size_t row)
{
    crm_put_text(out, row ? ",\n    " : "[\n    ");
    return out;
}

static void end_rows(output *out, size_t count)
{
    crm_put_text(out, count ? "\n  ]" : "[]");
}

static void put_resolved(output *out, carom_baseline gone)
{
    for (size_t i = 0; i < gone.count; i++) {
        fields object = {begin_row(out, i), ", ", false};
        crm_put_text(out, "{");
        crm_put_string(put_key(&object, "a"), gone.items[i].a);
        crm_put_string(put_key(&object, "b"), gone.items[i].b);
        crm_put_text(out, "}");
    }
    end_rows(out, gone.count);
}

static void put_check_fields(fields object, const carom_findings *found)
{
    put_truth(put_key(&object, "clear"), found->clear);
    put_real(put_key(&object, "bodies"), (double)found->bodies);
    put_real(put_key(&object, "clearance"), found->clearance);
    if (found->tolerant) put_real(put_key(&object, "tolerance"), found->tolerance);
    if (found->moving) put_real(put_key(&object, "duration"), found->duration);
    output *out = put_key(&object, "pairs");
    for (size_t i = 0; i < found->pair_count; i++)
        put_pair(begin_row(out, i), found, &found->pairs[i]);
    end_rows(out, found->pair_count);
    put_pair(put_key(&object, "closest"), found, found->closest);
    if (found->compared) put_resolved(put_key(&object, "resolved"), found->resolved);
    if (!found->self_checked) return;
    put_key(&object, "self");
    for (size_t i = 0; i < found->self_count; i++)
        put_self_finding(begin_row(out, i), found, &found->self[i]);
    end_rows(out, found->self_count);
}

void crm_write_report_json(const report *found, const char *subject, output *out)
{
    (void)subject;
    const fields object = {out, ",\n  ", false};
    crm_put_text(out, "{\n  ");
    if (found->only_distance)
        put_pair_fields(object, &found->shown, &found->closest);
    else
        put_check_fields(object, &found->shown);
    crm_put_text(out, "\n}\n");
}
