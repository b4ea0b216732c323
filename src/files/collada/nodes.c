/* The scene of a COLLADA document. */
#include "files/collada/collada.h"

/* The model's node for an element, and the link by which any parent holds it. */
typedef struct made_node {
    model_link link;
    bool finished, shows; /* It, or something under it, has geometry. */
} made_node;

/* Of elements with one name and id the first holds, but a library's node comes before a scene's. */
static carom_status list_ids(collada *file, xml_element *element, bool in_library)
{
    const char *id = attribute_or(element, "id", NULL);
    if (id) TRY(crm_list_element(&file->ids, span_of(element->name), id, element));
    for (xml_element *child = element->first_child; child; child = child->next)
        if (!is_named(child, "extra") &&
            (element->parent || is_named(child, "library_nodes") == in_library))
            TRY(list_ids(file, child, in_library));
    return CAROM_OK;
}

/* A skinned mesh is in the frame of its skeleton's tree, so its own node's transform is undone. */
static carom_status add_controlled(collada *file, const xml_element *instance, uint32_t holder)
{
    const xml_element *top = NULL;
    uint32_t mesh = CAROM_NO_INDEX;
    model_link link = {.to_parent = transform_identity()};
    TRY(crm_collada_add_controller(file, instance, &top));
    TRY(blame_element(instance, crm_close_mesh(file->made, &mesh)));
    link.absolute = top && top == file->scene;
    if (top && !link.absolute) {
        TRY(crm_collada_to_top(file, instance->parent, &link.to_parent));
        link.to_parent = crm_affine_inverse(&link.to_parent);
    }
    TRY(crm_add_node(file->made, NULL, mesh, &link.node));
    return crm_link_node(file->made, holder, link);
}

/* All the geometries of a node are one part, and nodes with the same ones share a mesh. */
static carom_status find_mesh(collada *file, const xml_element *node, uint32_t *mesh)
{
    size_t count = 0;
    FOR_EACH_NAMED (instance, node, "instance_geometry") count++;
    *mesh = CAROM_NO_INDEX;
    if (count == 0) return CAROM_OK;
    xml_element **geometries =
                    crm_arena_allocate(&file->made->memory, count, sizeof(xml_element *)),
                **next = geometries;
    if (!geometries) return CAROM_OUT_OF_MEMORY;
    FOR_EACH_NAMED (instance, node, "instance_geometry")
        TRY(crm_collada_resolve(file, instance, attribute_or(instance, "url", ""), "geometry", NULL,
                                next++));
    const size_t length = count * sizeof(xml_element *);
    const dictionary_entry *known = crm_dictionary_find(&file->made_meshes, geometries, length);
    if (known) {
        *mesh = (uint32_t)known->value;
        return CAROM_OK;
    }
    for (size_t i = 0; i < count; i++) TRY(crm_collada_add_geometry(file, geometries[i], NULL));
    TRY(blame_element(*geometries, crm_close_mesh(file->made, mesh)));
    TRY(crm_report_progress(file->made->context, 1));
    return crm_dictionary_set(&file->made_meshes, geometries, length, *mesh);
}

static const char *name_of(const xml_element *element)
{
    const char *name = attribute_or(element, "name", "");
    return *name ? name : attribute_or(element, "id", attribute_or(element, "sid", NULL));
}

static carom_status add_node(collada *file, xml_element *node, uint32_t parent, int depth,
                             bool *shows);

static carom_status add_children(collada *file, const xml_element *holder, uint32_t made, int depth,
                                 bool *shows)
{
    for (xml_element *child = holder->first_child; child; child = child->next) {
        xml_element *node = is_named(child, "node") ? child : NULL;
        if (is_named(child, "instance_node"))
            TRY(crm_collada_resolve(file, child, attribute_or(child, "url", ""), "node", NULL,
                                    &node));
        if (node && node->made && !((made_node *)node->made)->finished)
            return FAIL_IN(child, "node \"%.200s\" contains itself", attribute_or(node, "id", ""));
        if (node) TRY(add_node(file, node, made, depth + 1, shows));
        if (!is_named(child, "instance_controller")) continue;
        TRY(add_controlled(file, child, made));
        *shows = true;
    }
    return CAROM_OK;
}

/* The transform of a node that shows nothing, such as a camera's, is never read. */
static carom_status add_node(collada *file, xml_element *node, uint32_t parent, int depth,
                             bool *shows)
{
    made_node *own = node->made;
    if (!own) {
        uint32_t mesh = CAROM_NO_INDEX;
        if (depth > MAX_NODE_DEPTH) return blame_element(node, TOO_DEEP_FOR_NODES());
        TRY(ARENA_ALLOCATE(&file->made->memory, own, 1));
        node->made = own;
        TRY(find_mesh(file, node, &mesh));
        own->shows = mesh != CAROM_NO_INDEX;
        TRY(crm_add_node(file->made, name_of(node), mesh, &own->link.node));
        TRY(add_children(file, node, own->link.node, depth, &own->shows));
        if (own->shows) TRY(crm_collada_transform(file, node, &own->link.to_parent));
        own->finished = true;
    }
    *shows |= own->shows;
    return own->shows ? crm_link_node(file->made, parent, own->link) : CAROM_OK;
}

/* A document with no scene is a library, and all its geometries are taken. */
static carom_status add_library(collada *file)
{
    FOR_EACH_NAMED (library, file->root, "library_geometries")
        FOR_EACH_NAMED (geometry, library, "geometry") {
            uint32_t mesh = CAROM_NO_INDEX;
            model_link link = {.to_parent = transform_identity()};
            TRY(crm_collada_add_geometry(file, geometry, NULL));
            TRY(blame_element(geometry, crm_close_mesh(file->made, &mesh)));
            TRY(crm_add_node(file->made, name_of(geometry), mesh, &link.node));
            TRY(crm_link_node(file->made, ROOT_NODE, link));
        }
    return CAROM_OK;
}

static carom_status read_document(collada *file, span bytes)
{
    model *made = file->made;
    TRY(crm_xml_read(made->context, &made->memory, bytes, &file->root));
    if (!span_is(span_of(file->root->name), "collada"))
        return DAMAGED("it is not a COLLADA document");
    double unit = 1;
    TRY(crm_collada_unit(file, file->root, &unit));
    made->unit = unit;
    TRY(list_ids(file, file->root, true));
    TRY(list_ids(file, file->root, false));
    const xml_element *shown =
        child_named(child_named(file->root, "scene"), "instance_visual_scene");
    file->scene = child_named(child_named(file->root, "library_visual_scenes"), "visual_scene");
    if (shown)
        TRY(crm_collada_resolve(file, shown, attribute_or(shown, "url", ""), "visual_scene", NULL,
                                &file->scene));
    return file->scene ? add_children(file, file->scene, ROOT_NODE, 0, &(bool){false})
                       : add_library(file);
}

carom_status crm_read_collada(model *made, span bytes)
{
    collada file = {.made = made};
    const carom_status status = read_document(&file, bytes);
    carom_free(file.corners.items);
    carom_free(file.sizes.items);
    carom_free(file.shares.items);
    crm_free_element_table(&file.ids);
    crm_free_element_table(&file.joints);
    crm_dictionary_free(&file.made_meshes);
    crm_free_triangulator(&file.scratch);
    return status;
}
