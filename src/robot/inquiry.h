/* What the threads of one batch share, and the room in which each works. */
#ifndef CAROM_ROBOT_INQUIRY_H
#define CAROM_ROBOT_INQUIRY_H

#include "robot/screen.h"

/* With more bodies in reach than this, the world's own tree serves better. */
enum { MOST_OUTLINES = 64 };

typedef struct inquiry {
    const carom_robot *robot;
    carom_robot_query query;
    const robot_cover *cover;
    void *results;
} inquiry;

/* Checks a caller's arguments. Each row counts as `cost` configurations towards fitting the balls.
 */
carom_status crm_begin_inquiry(carom_context *context, const carom_robot *robot,
                               const carom_robot_query *query, size_t cost, inquiry *made);

typedef struct workspace {
    const inquiry *asked;
    screen screen;
    obstacle_outline outlines[MOST_OUTLINES];
    double extent; /* From the root, of what the outlines were made for. */
    doubt_list doubts;
    double *configurations; /* Room for BLOCK of them. */
    double *speeds;
    carom_pose *frames;
    swept_ball *swept;
    void *block;
} workspace;

/* End with crm_close_workspace() in any case. */
carom_status crm_open_workspace(const inquiry *asked, workspace *own);
void crm_close_workspace(workspace *own);

/* Readies the screen for configurations between some that are `count` rows of the workspace's. */
void crm_outline_world(workspace *own, size_t count);

void crm_set_lane(const workspace *own, unsigned lane, const double *configuration);

/* Sets the first lanes to configurations that are a share of the way from one to another. */
void crm_spread_lanes(const workspace *own, const double *start, const double *end,
                      const double *shares, unsigned count);

/* Runs the screen, and appends to the doubts. */
carom_status crm_run_screen(workspace *own, unsigned lanes, unsigned *colliding);

/* These two take the true shapes of a doubt, where the workspace's `frames` stand. */
carom_status crm_doubt_collides(const workspace *own, doubt asked, double margin, bool *collides);
carom_status crm_measure_doubt(const workspace *own, doubt asked, double cutoff,
                               carom_robot_gap *gap);

/* The same for one of the robot's pairs, or for a limb and the whole world. */
carom_status crm_measure_pair(const workspace *own, limb_pair pair, double cutoff,
                              carom_robot_gap *gap);
carom_status crm_measure_in_world(const workspace *own, uint32_t index, double cutoff,
                                  carom_robot_gap *gap);

#endif
