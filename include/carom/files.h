/** @file
 * Scene files, robots, and meshes in every format: OBJ, STL, PLY, OFF, MSH, glTF, COLLADA and 3MF.
 *
 * These functions are in a library of their own, `carom_files`, since they need parsers of JSON,
 * XML and ZIP. They may be called from any thread, and none opens a network connection.
 *
 * Each gives CAROM_IO_ERROR if a file that it was given cannot be read, and CAROM_BAD_FILE if that
 * is damaged or names another that cannot be read. The message has the path, the place and the
 * cause. */
#ifndef CAROM_FILES_H
#define CAROM_FILES_H

#include "carom/check.h"
#include "carom/mesh_file.h"
#include "carom/robot.h"
#include "carom/simulation.h"

CAROM_BEGIN_DECLARATIONS

/** Tells whether a name ends as that of a mesh file does, in any letter case. */
CAROM_API bool carom_is_mesh_name(const char *name);

/** Like carom_mesh_file_read(), for every format. The geometry is what a viewer shows, with a copy
 * of a mesh for each place where the file puts it. */
CAROM_API carom_status carom_read_mesh(carom_context *context, const char *path,
                                       carom_mesh_file **file);

/** The same from memory. `name` chooses the format and appears in messages. A glTF file's external
 * buffers are read from beside it. */
CAROM_API carom_status carom_parse_mesh(carom_context *context, const void *bytes, size_t size,
                                        const char *name, carom_mesh_file **file);

/** Like carom_mesh_load(), for every format. */
CAROM_API carom_status carom_load_mesh(carom_context *context, const char *path,
                                       const carom_mesh_options *options, carom_shape **mesh);

typedef struct carom_load_options {
    uint32_t size; /**< Set to sizeof(carom_load_options). */
    /** If not 0, each part of a mesh file becomes a body or, if it has only one, each shell. */
    uint32_t parts;
    /** If not 0, a body that is a mesh file is always one mesh. Otherwise it is a compound that
     * shares its repeated solids, if copies of those would add over a million triangles. */
    uint32_t whole_meshes;
    carom_fill fill; /**< For the paths that are mesh files. */
    size_t against;  /**< The bodies of this many paths, the last ones, are on side 1. */
} carom_load_options;

/** Makes one assembly of scene files, mesh files and saved shapes, as `carom check` does. It has at
 * least one body.
 *
 * @param[out] assembly  For carom_assembly_destroy(); NULL after a failure.
 */
CAROM_API carom_status carom_load_scene(carom_context *context, const char *const *paths,
                                        size_t count, const carom_load_options *options,
                                        carom_assembly **assembly);

/** Reads the findings of a check from its JSON report.
 *
 * @param[out] baseline  One block, for carom_free(); NULL after a failure.
 * @retval CAROM_BAD_FILE  The file is no such report.
 */
CAROM_API carom_status carom_load_baseline(const char *path, carom_baseline **baseline);

/** What a scene file says of a body, beyond what a simulation holds. */
typedef struct carom_body_look {
    uint32_t color; /**< 0xRRGGBB, or CAROM_NO_INDEX if the file gives none. */
    /** Of each element: 3 for a mesh, 2 for a rod, 1 for particles and 0 for any other shape. */
    uint32_t corners;
    const carom_vec3 *vertices; /**< Scaled, but with none merged or dropped. */
    const uint32_t *elements;   /**< Rows of three indices, of which the first `corners` count. */
    size_t vertex_count, element_count;
} carom_body_look;

/** A scene file, ready to run. Only the library creates one, so it may gain fields at its end. */
typedef struct carom_simulation_file {
    /** At time 0, with its scripts. To keep it beyond the rest, take it and leave NULL here. */
    carom_simulation *simulation;
    double duration;
    /** The same bodies as they start. A body's number there is its `user` value in the simulation,
     * and its index in `looks`. */
    carom_assembly *assembly;
    const carom_body_look *looks;
} carom_simulation_file;

/** Settings that take the place of a scene file's own. */
typedef struct carom_simulation_overrides {
    uint32_t size;                  /**< Set to sizeof(carom_simulation_overrides). */
    uint32_t unused;                /**< Leave at 0. */
    const carom_response *response; /**< NULL keeps the file's, */
    double step;                    /**< and so does 0. */
} carom_simulation_overrides;

/** Reads a scene file as `carom simulate` does.
 *
 * @param[out] file  For carom_simulation_file_destroy(); NULL after a failure.
 */
CAROM_API carom_status carom_load_simulation(carom_context *context, const char *path,
                                             const carom_simulation_overrides *overrides,
                                             carom_simulation_file **file);

/** Frees it, with its simulation and its assembly. NULL is allowed. */
CAROM_API void carom_simulation_file_destroy(carom_simulation_file *file);

/** The folder that `package://name` stands for. */
typedef struct carom_package {
    const char *name, *folder;
} carom_package;

typedef struct carom_robot_options {
    uint32_t size;    /**< Set to sizeof(carom_robot_options). */
    uint32_t unused;  /**< Leave at 0. */
    const char *srdf; /**< A path, or NULL. */
    /** Any other package is sought in ROS_PACKAGE_PATH, in AMENT_PREFIX_PATH and around the URDF.
     */
    const carom_package *packages;
    size_t package_count;
} carom_robot_options;

/** Reads a robot from URDF. Its links have their `<collision>` geometry.
 *
 * @param[out] robot  For carom_robot_destroy(); NULL after a failure.
 */
CAROM_API carom_status carom_load_robot(carom_context *context, const char *path,
                                        const carom_robot_options *options, carom_robot **robot);

/** Reads at least one configuration from a CSV file whose header names the robot's joints.
 *
 * @param[out] configurations  Packed rows, for carom_free(); NULL after a failure.
 */
CAROM_API carom_status carom_load_configurations(const char *path, const carom_robot *robot,
                                                 double **configurations, size_t *count);

CAROM_END_DECLARATIONS

#endif
