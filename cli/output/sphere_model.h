/* The spheres that stand in for a mesh, and the forms in which they are shown and written. */
#ifndef CLI_OUTPUT_SPHERE_MODEL_H
#define CLI_OUTPUT_SPHERE_MODEL_H

#include "carom/robot.h"
#include "carom/sphere_tree.h"
#include "output/destination.h"
#include "output/table.h"

/* The spheres of the whole mesh, of one part, or of a link of a robot. */
typedef struct sphere_link {
    const char *name;
    carom_shape *source, *tree;
    carom_pose pose;     /* Of both, in the whole. */
    carom_ball *spheres; /* Its leaves, as many as `figures` counts. */
    carom_sphere_tree_info figures;
} sphere_link;

typedef struct sphere_model {
    carom_context *context;
    const char *path, *name; /* Of the mesh file, and of the robot. */
    bool inscribed;
    const carom_robot_description
        *robot;         /* Or NULL. `links` are those of its own that have shapes. */
    sphere_link *links; /* At least one. */
    size_t link_count;
    carom_shape *source, *tree;     /* Those of the only link, or compounds of all. */
    carom_sphere_tree_info figures; /* The most levels and overshoot of a link, and totals. */
} sphere_model;

/* Two tables for people: the figures of the whole, and a row for each link. */
table tabulate_figures(const sphere_model *fitted);
table tabulate_links(const sphere_model *fitted);

/* Their content is a sphere_model. */
content_writer write_spheres_json, write_spheres_urdf, write_spheres_yaml;

#endif
