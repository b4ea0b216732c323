/* A robot that follows its path among obstacles. A segment takes one second of the replay. */
#include "picture/pictures.h"

#include "carom/compound.h"

enum { USUAL_FRAMES = 300, MOST_FRAMES_A_SEGMENT = 60 };

typedef struct stage {
    const robot_run *run;
    carom_replay *page;
    double *values;
    carom_pose *poses;
    double time; /* Of the last frame; negative before the first. */
} stage;

static bool add_actors(const stage *own)
{
    const robot_run *run = own->run;
    const carom_robot_description *robot = run->info.description;
    bool ok = true;
    for (uint32_t i = 0; ok && i < robot->link_count; i++) {
        const carom_link *link = &robot->links[i];
        const bool strikes = !run->clear && (i == run->gap.pair.a || i == run->gap.pair.b);
        carom_shape *whole = NULL;
        ok = link->part_count == 0 ||
             (succeeded(carom_compound_create(link->parts, link->part_count, &whole)) &&
              succeeded(carom_replay_add_shape(own->page, link->name,
                                               strikes ? CAROM_LOOK_ALERT : CAROM_LOOK_COLORED,
                                               whole, NULL)));
        carom_shape_release(whole);
    }
    for (size_t i = 0; ok && run->obstacles && i < carom_assembly_count(run->obstacles); i++) {
        const carom_member body = member_of(run->obstacles, i);
        const bool struck =
            !run->clear && run->gap.pair.b == CAROM_NO_INDEX && run->gap.pair.user == i;
        ok = succeeded(carom_replay_add_shape(own->page, body.name,
                                              struck ? CAROM_LOOK_GHOST : CAROM_LOOK_BACKGROUND,
                                              body.shape, NULL));
    }
    return ok;
}

static bool show_at(stage *own, size_t segment, double fraction)
{
    const robot_run *run = own->run;
    const carom_robot_description *robot = run->info.description;
    const double time = (double)segment + fraction;
    if (time <= own->time) return true;
    own->time = time;
    follow_path(run, segment, fraction, own->values);
    bool ok = (time == 0 || succeeded(carom_replay_begin_frame(own->page, time))) &&
              succeeded(carom_robot_link_poses(run->robot, carom_view_f64(own->values, 0), 1,
                                               own->poses));
    uint32_t actor = 0;
    for (size_t i = 0; ok && i < robot->link_count; i++)
        ok = robot->links[i].part_count == 0 ||
             succeeded(carom_replay_place(own->page, actor++, &own->poses[i]));
    for (size_t i = 0; ok && run->obstacles && i < carom_assembly_count(run->obstacles); i++) {
        const carom_member body = member_of(run->obstacles, i);
        ok = succeeded(carom_replay_place(own->page, actor++, &body.pose));
    }
    return ok;
}

static bool show_contact(stage *own)
{
    const robot_run *run = own->run;
    char *label = format_text("%s meets %s", name_in_gap(run, false), name_in_gap(run, true));
    const bool ok =
        show_at(own, run->segment, run->fraction) &&
        succeeded(carom_replay_mark(own->page, label, run->gap.point_a, (carom_vec3){0}));
    free(label);
    return ok;
}

/* The replay ends at the first contact. A long path shows only some of its rows. */
static bool show_path(stage *own)
{
    const robot_run *run = own->run;
    const double end = run->clear ? (double)run->length - 1 : (double)run->segment + run->fraction;
    const size_t segments = (size_t)end + 1, stride = 1 + segments / (10 * (size_t)USUAL_FRAMES);
    size_t frames = 1 + USUAL_FRAMES / segments;
    if (frames > MOST_FRAMES_A_SEGMENT) frames = MOST_FRAMES_A_SEGMENT;
    bool ok = true;
    for (size_t i = 0; ok && (double)i < end * (double)frames; i += stride)
        ok = show_at(own, i / frames, (double)(i % frames) / (double)frames);
    return ok && (run->clear ? show_at(own, run->length - 1, 0) : show_contact(own));
}

bool draw_robot(const robot_run *run, const char *path)
{
    stage own = {run, .values = allocate(run->info.value_count, sizeof *own.values),
                 .poses = allocate(run->info.description->link_count, sizeof *own.poses),
                 .time = -1};
    const bool ok = begin_page(run->has_path ? "A path" : "The robot", run->source, &own.page) &&
                    add_facts(own.page, tabulate_robot(run)) && add_actors(&own) && show_path(&own);
    free(own.values);
    free(own.poses);
    return finish_page(ok, own.page, path);
}
