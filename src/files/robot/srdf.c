/* The pairs of links that an SRDF disables. One file often serves several variants of a robot, so
 * a name that this one lacks is passed over, which can only leave more pairs tested. */
#include "files/robot/reader.h"

/* `disabled` has a row for each link, and a pair counts in that of its lower index. */
static carom_status mark_pairs(const robot_reader *reader, const xml_element *root, const char *tag,
                               bool value, bool *disabled)
{
    FOR_EACH_NAMED (element, root, tag) {
        const char *first = NULL, *second = NULL;
        size_t a = 0, b = 0;
        TRY(crm_urdf_required(element, "link1", &first));
        TRY(crm_urdf_required(element, "link2", &second));
        if (look_up(&reader->links, first, &a) && look_up(&reader->links, second, &b))
            disabled[(a < b ? a : b) * reader->made.link_count + (a < b ? b : a)] = value;
    }
    return CAROM_OK;
}

static carom_status mark_links(const robot_reader *reader, const xml_element *root, bool *disabled)
{
    const size_t count = reader->made.link_count;
    FOR_EACH_NAMED (element, root, "disable_default_collisions") {
        const char *name = NULL;
        size_t own = 0;
        TRY(crm_urdf_required(element, "link", &name));
        if (!look_up(&reader->links, name, &own)) continue;
        for (size_t i = 0; i < count; i++)
            disabled[own * count + i] = disabled[i * count + own] = true;
    }
    return CAROM_OK;
}

carom_status crm_read_srdf(robot_reader *reader, const xml_element *root)
{
    if (child_named(root, "link")) return DAMAGED("expected an SRDF, but this is a URDF");
    carom_robot_description *made = &reader->made;
    const uint32_t count = (uint32_t)made->link_count;
    bool *disabled = NULL;
    carom_index_pair *pairs = NULL;
    TRY(ARENA_ALLOCATE(&reader->memory, disabled, (size_t)count * count));
    /* In the order in which MoveIt applies them. */
    TRY(mark_links(reader, root, disabled));
    TRY(mark_pairs(reader, root, "enable_collisions", false, disabled));
    TRY(mark_pairs(reader, root, "disable_collisions", true, disabled));
    size_t most = 0;
    for (uint32_t i = 0; i < count * count; i++) most += disabled[i];
    TRY(ARENA_ALLOCATE(&reader->memory, pairs, most));
    for (uint32_t a = 0; a < count; a++)
        for (uint32_t b = a + 1; b < count; b++)
            if (disabled[a * count + b]) pairs[made->disabled_count++] = (carom_index_pair){a, b};
    if (made->disabled_count == 0 && child_named(root, "disable_collisions"))
        return DAMAGED("none of its pairs of links is in the URDF, so it is for another robot");
    made->disabled = pairs;
    made->tests_neighbours = true;
    return CAROM_OK;
}
