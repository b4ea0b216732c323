/* Fills an assembly from files. docs/scene-files.md defines a scene. */
#ifndef CAROM_FILES_SCENE_LOADER_H
#define CAROM_FILES_SCENE_LOADER_H

#include "carom/script.h"
#include "files/document/json.h"
#include "files/scene/asset.h"

/* The names of groups, which all the files share. */
typedef struct group_table {
    dictionary bits;   /* Every name but "default", which has the lowest bit. */
    uint64_t occupied; /* The groups that some body lists. */
} group_table;

typedef struct loader {
    carom_assembly *assembly;
    asset_store store;
    bool split;          /* Each part of a mesh becomes a body. */
    uint32_t side;       /* Of the bodies that are added next. */
    size_t copied_parts; /* Those that compounds have taken over from compounds within them. */
    group_table groups;
    LIST(struct { const piece *piece; }) bodies; /* For each member of the assembly. */
} loader;

/* End with crm_free_loader() in any case, having taken `assembly` if it is wanted. */
carom_status crm_begin_loading(carom_context *context, loader *all);
/* Names the bodies for good, and warns of what is doubtful. `path` is for a message. */
carom_status crm_finish_loading(loader *all, const char *path);
void crm_free_loader(loader *all);

/* Adds a body for each piece of an asset: "name" if it is whole, and otherwise "name/piece", or
 * just "piece" if `name` is NULL. No two of these bodies share a name. */
carom_status crm_place_asset(loader *all, asset placed, const char *name, const carom_pose *pose,
                             const carom_body_options *filter);

/* Reads a JSON file strictly. A failure names it. */
carom_status crm_read_json_file(arena *memory, const char *path, field *root);

/* Adds the bodies of a scene. A failure gives the place, but not the path. */
carom_status crm_read_scene(loader *all, const char *path, const field *root);

/* Reads an object's "position" and "rotation", which may both be absent. */
carom_status crm_read_pose(const field *object, carom_pose *pose);

/* The keys that describe motion. Checks and distances do not use their values, but a mistake in one
 * is still an error. */
carom_status crm_check_scene_motion(const field *root);
carom_status crm_check_body_motion(const field *entry);
/* An entry of "pairs", except for the names in it. */
carom_status crm_check_pair_motion(const field *entry);
carom_status crm_read_response(const field *value, uint32_t *response);

/* For a key that those have checked. */
static inline vec3 vector_or(field value, vec3 otherwise)
{
    double xyz[3];
    return value.json && crm_json_numbers(&value, 3, xyz) == CAROM_OK ? vec3_from(xyz) : otherwise;
}

/* Gives the bodies from `first` on, which are the parts of an entry at `pose`, its motion. */
carom_status crm_script_members(loader *all, const field *entry, carom_pose pose, size_t first);

/* Notes how long a scene's scripts are to be followed. */
void crm_note_duration(carom_assembly *assembly, const field *root);

enum { USUAL_DURATION = 2 };

/* `start` stands at time 0, and each keyframe keeps what it does not give. */
carom_status crm_read_keyframes(arena *memory, const field *list, carom_pose start,
                                const carom_keyframe **keyframes, size_t *count);

#endif
