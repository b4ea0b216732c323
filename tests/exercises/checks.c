/* Checks of assemblies, and their reports. */
#include "exercises/exercises.h"

/* In each three, a shape runs through a slab, and a ball grazes that as it slides along. */
static carom_assembly *busy_assembly(const trial *t)
{
    carom_shape *shapes[3] = {example_shape((carom_shape_type)t->variant), NULL, NULL};
    assert_ok(carom_box_create(vec3_of(8, 8, 0.05), &shapes[1]));
    assert_ok(carom_sphere_create(0.25, &shapes[2]));
    carom_assembly *assembly = NULL;
    PERSIST_NEW(carom_assembly_create(&assembly), assembly);
    for (uint32_t i = 0; i < t->size; i++) {
        static const char *const names[] = {"part", "slab", "ball"};
        const vec3 places[] = {{0, 0, 1e-3 * i}, {0, 0, 0}, {3, 0, 0.274}};
        const carom_pose pose = pose_at(add(places[i % 3], vec3_of(0, 4.0 * (i - i % 3), 0)));
        const carom_member_options options = {.size = sizeof options, .name = names[i % 3]};
        PERSIST(carom_assembly_add(assembly, shapes[i % 3], &pose, &options),
                carom_assembly_count(assembly) == i);
        const carom_script plan = {.size = sizeof plan, .velocity = {-3, 0, 0}, .until = 1};
        if (i % 3 == 2) PERSIST(carom_assembly_script(assembly, i, &plan), true);
    }
    PERSIST(carom_assembly_ignore_names(assembly, "ball*", "part*"), true);
    PERSIST(carom_assembly_ignore(assembly, 0, 2), true);
    for (int i = 0; i < 3; i++) carom_shape_release(shapes[i]);
    return assembly;
}

static void note_findings(trial *t, carom_findings *found)
{
    carom_bytes bytes = {0};
    for (carom_report_format format = 0; format <= CAROM_REPORT_JUNIT; format++) {
        PERSIST_LIST(carom_findings_encode(found, format, NULL, &bytes), bytes);
        NOTE_LIST(t, bytes);
    }
    carom_free(bytes.items);
    carom_findings_destroy(found);
}

void check_assembly(trial *t)
{
    carom_assembly *assembly = busy_assembly(t);
    carom_findings *found = NULL;
    const carom_known_clash known[] = {{"slab", "part", 9, CAROM_CLASH_THROUGH, 0},
                                       {"old", "older", 1, CAROM_CLASH_INSIDE, 0}};
    const carom_check_options options = {.size = sizeof options,
                                         .self = 1,
                                         .tolerance = &(double){0.01},
                                         .baseline = &(carom_baseline){known, COUNT_OF(known)},
                                         .motion = 1};
    PERSIST_NEW(carom_check(t->context, assembly, &options, &found), found);
    assert_int_equal(found->pair_count, t->size / 3);
    note_findings(t, found);
    PERSIST_NEW(carom_check_distance(t->context, assembly, &found), found);
    note_findings(t, found);

    carom_index_pairs ignored = {0};
    PERSIST_LIST(carom_assembly_ignored(assembly, &ignored), ignored);
    NOTE_LIST(t, ignored);
    carom_free(ignored.items);
    carom_scene *scene = NULL;
    PERSIST_NEW(carom_assembly_to_scene(assembly, &scene), scene);
    carom_scene_destroy(scene);
    carom_assembly_destroy(assembly);
}
