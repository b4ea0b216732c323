/* What the readers of URDF and SRDF share. */
#ifndef CAROM_FILES_ROBOT_READER_H
#define CAROM_FILES_ROBOT_READER_H

#include "base/dictionary.h"
#include "carom/files.h"
#include "files/document/xml.h"

typedef struct robot_reader {
    carom_context *context;
    const char *path; /* Of the URDF. */
    carom_robot_options options;
    carom_robot_description made;
    dictionary links, joints; /* Their indices, by name. */
    dictionary meshes;        /* Indices into `shapes`, by scale and file. */
    LIST(struct { carom_shape *shape; }) shapes;
    arena memory;
} robot_reader;

/* Gives the <robot> of a file. A failure names the file. */
carom_status crm_open_robot_file(robot_reader *reader, const char *path, xml_element **root);

/* These leave the results alone if there is no such element or attribute. */
carom_status crm_urdf_text(const xml_element *element, const char *name, const char **text);
carom_status crm_urdf_numbers(const xml_element *element, const char *name, size_t count,
                              double *numbers);

/* The same for an attribute that must be there. */
carom_status crm_urdf_required(const xml_element *element, const char *name, const char **text);

/* From the <origin> within an element. */
carom_status crm_urdf_origin(const xml_element *element, carom_pose *pose);

carom_status crm_read_urdf_link(robot_reader *reader, const xml_element *element, carom_link *link);
carom_status crm_read_urdf_joint(robot_reader *reader, const xml_element *element,
                                 carom_joint *joint);
carom_status crm_read_srdf(robot_reader *reader, const xml_element *root);

/* Finds the file that a mesh's "filename" means. */
carom_status crm_find_resource(robot_reader *reader, const char *address, const char **path);

#endif
