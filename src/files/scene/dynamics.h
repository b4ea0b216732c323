/* A scene file as a simulation. Every key has been checked by the time that it is read for this. */
#ifndef CAROM_FILES_SCENE_DYNAMICS_H
#define CAROM_FILES_SCENE_DYNAMICS_H

#include "files/scene/loader.h"

typedef struct dynamics {
    loader all;
    const char *path;
    carom_simulation *simulation;
    carom_body *handles; /* For each body. */
} dynamics;

/* For the entry of a body that has the key "deformable". */
carom_status crm_add_deformable_entry(dynamics *made, const field *entry, const carom_pose *pose,
                                      const carom_rigid_options *common);

/* Puts a body's place and name before the message. */
static inline carom_status blame_body(const field *entry, const char *name, carom_status status)
{
    return is_fault_of_input(status) ? FAIL_AT(entry, "\"%.200s\": %s", name, carom_last_error())
                                     : status;
}

#endif
