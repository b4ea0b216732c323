/* The pages that `-o FILE.html` gives. */
#ifndef CLI_PICTURE_PICTURES_H
#define CLI_PICTURE_PICTURES_H

#include "carom/mesh_file.h"
#include "carom/replay.h"
#include "output/robot_run.h"
#include "output/sphere_model.h"

/* Fails now, before any long work, unless `path` is NULL or is a page that could be written. */
bool check_page(const char *path, const char *source);

/* Starts a page with its first frame. End with finish_page() in any case. */
bool begin_page(const char *subject, const char *source, carom_replay **page);

/* Saves the page if `ok`, and frees it. */
bool finish_page(bool ok, carom_replay *page, const char *path);

/* Adds the rows of a table of two columns as facts, and frees it. */
bool add_facts(carom_replay *page, table sheet);

bool show_shape(carom_replay *page, const char *name, carom_look look, const carom_shape *shape,
                const carom_pose *pose);

bool draw_level_set(carom_context *context, const char *source, const carom_shape *level_set,
                    const char *path);
bool draw_spheres(const sphere_model *fitted, const char *path);
bool draw_robot(const robot_run *run, const char *path);
bool draw_impacts(const carom_mesh_file frames[2], const carom_feature_pair *first,
                  const carom_feature_pairs *all, const char *source, const char *path);

#endif
