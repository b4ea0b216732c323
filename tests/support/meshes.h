/* Meshes to test with, as loose triangles, and brute-force answers about them. */
#ifndef TESTS_SUPPORT_MESHES_H
#define TESTS_SUPPORT_MESHES_H

#include "math/vector.h"
#include "support/harness.h"
#include "support/random.h"

typedef struct loose_triangle {
    vec3 corners[3];
} loose_triangle;

/* Starts zeroed. */
typedef struct soup {
    loose_triangle *triangles;
    uint32_t count;
} soup;

void soup_add(soup *mesh, vec3 a, vec3 b, vec3 c);
void soup_add_quad(soup *mesh, vec3 a, vec3 b, vec3 c, vec3 d);

/* These face outwards. The torus lies about the z axis. */
void soup_add_box(soup *mesh, vec3 lower, vec3 upper);
void soup_add_cube(soup *mesh, vec3 centre, double half);
void soup_add_torus(soup *mesh, double major, double minor, int rows, int columns);

typedef struct wall_plan {
    vec3 centre;
    double radius; /* Negative if the wall faces inwards. */
    double dent;   /* The most by which a corner is drawn in, as a part of the radius. */
    uint32_t corners;
} wall_plan;

/* A wall from z = 0 to z = 1, with open ends. Returns the area within it, signed as its radius. */
double soup_add_wall(soup *mesh, generator *random, wall_plan plan);

/* Draws the corners of each triangle from `begin` on a part of the way to its middle. */
void soup_shrink_triangles(soup *mesh, uint32_t begin, double part);
void soup_flip(soup *mesh, uint32_t begin, uint32_t end);
void soup_scale_and_shift(soup *mesh, double scale, vec3 shift);
void soup_free(soup *mesh);

carom_status soup_try_shape(const soup *mesh, carom_context *context, carom_fill fill,
                            carom_shape **shape);
carom_shape *soup_shape(const soup *mesh, carom_fill fill);

/* A cube about the origin, and a mesh that is a single point. */
carom_shape *cube_shape(double half);
carom_shape *point_shape(void);

carom_pose pose_at(vec3 position);
vec3 posed_point(const carom_pose *pose, vec3 point);

/* The sum of the triangles' solid angles, in whole spheres. */
double soup_winding(const soup *mesh, vec3 point);

/* In plain doubles, without any tree. */
double triangle_distance(const loose_triangle *a, const carom_pose *pose_a, const loose_triangle *b,
                         const carom_pose *pose_b);

/* Asks through the public interface, with a mesh that is one point. */
bool shape_holds(const carom_shape *shape, vec3 point);

#endif
