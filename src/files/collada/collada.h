/* COLLADA 1.4 and 1.5, by Khronos's specification. Only what the geometry of the shown scene needs
 * is looked at, so nothing else in a well-formed document can fail it. */
#ifndef CAROM_FILES_COLLADA_COLLADA_H
#define CAROM_FILES_COLLADA_COLLADA_H

#include "base/dictionary.h"
#include "files/document/xml.h"
#include "files/model/model.h"
#include "shape/mesh/repair/polygon.h"

typedef LIST(uint32_t) index_list;

/* Elements by a scope and a name. The first to have those keeps them. It starts zeroed. */
typedef struct element_table {
    dictionary numbers;
    LIST(struct { xml_element *element; }) entries;
    LIST(char) key;
} element_table;

/* `found` is NULL if there is none. */
carom_status crm_find_element(element_table *table, span scope, const char *name,
                              xml_element **found);
carom_status crm_list_element(element_table *table, span scope, const char *name,
                              xml_element *element);
void crm_free_element_table(element_table *table);

typedef struct collada {
    model *made;
    xml_element *root, *scene;
    element_table ids;      /* By an element's name and its id, since exporters reuse ids. */
    element_table joints;   /* By a skeleton's root and a sid; filled as they are needed. */
    dictionary made_meshes; /* By the geometries that a node instances. */

    /* Scratch for the lists of faces, or of influences, that are being read. */
    index_list corners, sizes, shares;
    triangulator scratch;
} collada;

/* The element with a name that `url` points to, which `from` has. One within `near` comes first. */
carom_status crm_collada_resolve(collada *file, const xml_element *from, const char *url,
                                 const char *name, const xml_element *near, xml_element **found);

/* The same, but `found` is NULL if this document has none. */
carom_status crm_collada_look_up(collada *file, const char *url, const char *name,
                                 xml_element **found);

/* Reads an attribute that is a whole number, and leaves `value` if it is absent. */
carom_status crm_collada_count(const xml_element *element, const char *attribute, size_t *value);

/* The length, in the document's unit, of that which holds within an element. */
carom_status crm_collada_unit(const collada *file, const xml_element *element, double *unit);

/* The first `columns` values that a source binds in each of its rows. */
typedef struct collada_rows {
    double *numbers;
    size_t count;
    double rounding;
} collada_rows;

carom_status crm_collada_rows(collada *file, xml_element *source, size_t columns,
                              collada_rows *rows);

/* The words of a source of names. */
carom_status crm_collada_names(collada *file, const xml_element *source, const char ***names,
                               size_t *count);

/* The source of the input with a semantic, in lower case, among an element's children. */
carom_status crm_collada_input(collada *file, const xml_element *holder, const char *semantic,
                               xml_element **source);

/* Where each value of one input lies in a list such as <p>. */
typedef struct collada_layout {
    size_t offset, stride;
} collada_layout;

carom_status crm_collada_layout(const xml_element *holder, const char *semantic,
                                collada_layout *layout, xml_element **input);

/* Appends one input's indices in `list`. -1 becomes CAROM_NO_INDEX. */
carom_status crm_collada_indices(const xml_element *list, collada_layout layout,
                                 index_list *indices);

/* The positions of a geometry, in its own unit. */
carom_status crm_collada_positions(collada *file, xml_element *geometry, collada_rows *positions);

/* Adds a geometry's surface to the open mesh. `moved` is NULL, or takes the place of its positions.
 */
carom_status crm_collada_add_geometry(collada *file, xml_element *geometry,
                                      const collada_rows *moved);

/* Adds what an <instance_controller> shows. A skin leaves it in the frame of its skeleton's tree:
 * then `top` is the <visual_scene> or the library that holds that, and otherwise it is NULL. */
carom_status crm_collada_add_controller(collada *file, const xml_element *instance,
                                        const xml_element **top);

/* A node's own transform, and that to the frame of the scene or the library that holds it. */
carom_status crm_collada_transform(const collada *file, const xml_element *node, transform *map);
carom_status crm_collada_to_top(collada *file, const xml_element *node, transform *map);

/* Adds a polygon's triangles to the open mesh. `corners` holds its outline and then its holes, each
 * of which has three or more and stops at one of `ends`. */
carom_status crm_add_holed_polygon(collada *file, const double *positions,
                                   const index_list *corners, const index_list *ends);

#endif
