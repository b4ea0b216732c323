/** @file
 * The whole interface of carom. Each subject also has a header of its own.
 *
 * Conventions that hold throughout:
 * - Lengths are in any one unit, and results are in the world frame.
 * - A call that can fail returns a carom_status; carom_last_error() then names the cause.
 * - Options begin with their size. NULL for the whole selects the defaults, and so does a zeroed
 *   field unless its struct says otherwise.
 * - Results that end in `reserved` may gain fields there. It is written as zero.
 * - No pointer to an argument is kept unless the function says so.
 */
#ifndef CAROM_CAROM_H
#define CAROM_CAROM_H

#include "carom/arrangements.h"
#include "carom/assembly.h"
#include "carom/base.h"
#include "carom/batch.h"
#include "carom/bounds.h"
#include "carom/check.h"
#include "carom/collision_step.h"
#include "carom/compound.h"
#include "carom/context.h"
#include "carom/convex.h"
#include "carom/deformable.h"
#include "carom/feature_pairs.h"
#include "carom/files.h"
#include "carom/fit.h"
#include "carom/geometry.h"
#include "carom/impact.h"
#include "carom/level_set.h"
#include "carom/mesh.h"
#include "carom/mesh_file.h"
#include "carom/pose.h"
#include "carom/primitives.h"
#include "carom/probe.h"
#include "carom/query.h"
#include "carom/reference.h"
#include "carom/replay.h"
#include "carom/response.h"
#include "carom/robot.h"
#include "carom/saved.h"
#include "carom/scene.h"
#include "carom/script.h"
#include "carom/sensed.h"
#include "carom/shape.h"
#include "carom/simulation.h"
#include "carom/sphere_tree.h"
#include "carom/surface.h"
#include "carom/swept.h"
#include "carom/writing.h"

#endif
