#include "output/robot_run.h"

#include "output/json_writer.h"
#include "support/text.h"

#include <math.h>

const char *joint_keyword(const carom_joint *joint)
{
    if (joint->type == CAROM_JOINT_FIXED) return "fixed";
    if (joint->type == CAROM_JOINT_PRISMATIC) return "prismatic";
    return isinf(joint->lower) && isinf(joint->upper) ? "continuous" : "revolute";
}

const char *name_in_gap(const robot_run *run, bool second)
{
    const uint32_t link = second ? run->gap.pair.b : run->gap.pair.a;
    return link == CAROM_NO_INDEX ? member_of(run->obstacles, run->gap.pair.user).name
                                  : run->info.description->links[link].name;
}

void follow_path(const robot_run *run, size_t segment, double fraction, double *values)
{
    const size_t width = run->info.value_count;
    const double *start = run->path + segment * width;
    const double *end = segment + 1 < run->length ? start + width : start;
    for (size_t i = 0; i < width; i++) values[i] = start[i] + fraction * (end[i] - start[i]);
}

/* Nothing can collide with these, so the report names them all. */
static void list_bare_links(table *sheet, const carom_robot_description *robot)
{
    const char *label = "No <collision>";
    for (size_t i = 0; i < robot->link_count; i++) {
        if (robot->links[i].part_count > 0) continue;
        TABLE_ENTRY(sheet, label, "%s", robot->links[i].name);
        label = "";
    }
}

table tabulate_robot(const robot_run *run)
{
    const carom_robot_description *robot = run->info.description;
    table sheet = {.alignment = "ll"};
    TABLE_ENTRY(&sheet, "Robot", "%s", robot->name);
    TABLE_ENTRY(&sheet, "Links", "%zu", robot->link_count);
    list_bare_links(&sheet, robot);
    TABLE_ENTRY(&sheet, "Joints", "%zu, of which %zu with a value of their own", robot->joint_count,
                run->info.value_count);
    TABLE_ENTRY(&sheet, "Pairs tested", "%zu", run->info.pair_count);
    TABLE_ENTRY(&sheet, "Reach", "%g", run->info.reach);
    if (run->obstacles)
        TABLE_ENTRY(&sheet, "Obstacles", "%zu", carom_assembly_count(run->obstacles));
    if (run->has_path)
        TABLE_ENTRY(&sheet, "Path", "%zu configuration%s; %s", run->length, plural(run->length),
                    run->clear ? "proved clear all the way" : "not clear");
    if (!run->clear)
        TABLE_ENTRY(&sheet, "First contact", "%s and %s, %.4g%% of the way along segment %zu",
                    name_in_gap(run, false), name_in_gap(run, true), 100 * run->fraction,
                    run->segment);
    else if (!run->has_path && run->gap.pair.a != CAROM_NO_INDEX)
        TABLE_ENTRY(&sheet, "Closest at rest", "%s and %s, %s %g", name_in_gap(run, false),
                    name_in_gap(run, true), run->gap.distance > 0 ? "apart by" : "overlapping by",
                    fabs(run->gap.distance));
    return sheet;
}

void print_robot(const robot_run *run)
{
    table sheet = tabulate_robot(run);
    if (run->needless.count > 0) TABLE_ENTRY(&sheet, "Pairs disabled", "%zu", run->needless.count);
    table_finish(&sheet);
    if (run->has_path || run->info.value_count == 0) return;
    putchar('\n');
    sheet = (table){.alignment = "llrr"};
    table_heading(&sheet, (const char *[]){"Joint", "Type", "Lower", "Upper"});
    for (size_t i = 0; i < run->info.value_count; i++) {
        const carom_joint *joint = &run->info.description->joints[run->info.joints[i]];
        table_cell(&sheet, "%s", joint->name);
        table_cell(&sheet, "%s", joint_keyword(joint));
        table_cell(&sheet, "%g", joint->lower);
        table_cell(&sheet, "%g", joint->upper);
    }
    table_finish(&sheet);
}

static void write_description(json_writer *out, const robot_run *run)
{
    const carom_robot_description *robot = run->info.description;
    write_string(out, "name", robot->name);
    begin_list(out, "links", LINE_EACH);
    for (size_t i = 0; i < robot->link_count; i++) {
        begin_object(out, NULL, ONE_LINE);
        write_string(out, "name", robot->links[i].name);
        write_count(out, "shapes", robot->links[i].part_count);
        end_object(out);
    }
    end_list(out);
    begin_list(out, "joints", LINE_EACH);
    for (size_t i = 0; i < run->info.value_count; i++) {
        const carom_joint *joint = &robot->joints[run->info.joints[i]];
        begin_object(out, NULL, ONE_LINE);
        write_string(out, "name", joint->name);
        write_string(out, "type", joint_keyword(joint));
        write_number(out, "lower", joint->lower);
        write_number(out, "upper", joint->upper);
        end_object(out);
    }
    end_list(out);
    write_count(out, "pairs", run->info.pair_count);
    write_number(out, "reach", run->info.reach);
}

bool write_robot_json(FILE *stream, const void *content)
{
    const robot_run *run = content;
    json_writer out = {.stream = stream};
    begin_object(&out, NULL, LINE_EACH);
    write_description(&out, run);
    if (run->has_path) {
        write_count(&out, "configurations", run->length);
        write_boolean(&out, "clear", run->clear);
        if (run->clear) write_null(&out, "first");
    }
    if (!run->clear) {
        begin_object(&out, "first", LINE_EACH);
        write_count(&out, "segment", run->segment);
        write_number(&out, "fraction", run->fraction);
        write_string(&out, "a", name_in_gap(run, false));
        write_string(&out, "b", name_in_gap(run, true));
        write_vector(&out, "point", run->gap.point_a);
        end_object(&out);
    }
    end_object(&out);
    return true;
}
