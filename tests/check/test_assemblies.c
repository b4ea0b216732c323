/* Checks of assemblies, through the public interface. */
#include "support/meshes.h"

static void add_box(carom_assembly *assembly, const char *name, vec3 size, vec3 at, uint32_t side)
{
    carom_shape *shape = NULL;
    const carom_pose pose = pose_at(at);
    const carom_member_options options = {.size = sizeof options, .side = side, .name = name};
    assert_ok(carom_box_create(size, &shape));
    assert_ok(carom_assembly_add(assembly, shape, &pose, &options));
    carom_shape_release(shape);
}

/* A board from z = -1 to 0, and then a nail that is driven into it by each depth. */
static carom_assembly *nailed(const double *depths, size_t count)
{
    carom_assembly *assembly = NULL;
    assert_ok(carom_assembly_create(&assembly));
    add_box(assembly, "board", vec3_of(4000, 9, 1), vec3_of(0, 0, -0.5), 1);
    for (size_t i = 0; i < count; i++)
        add_box(assembly, "nail", vec3_of(0.5, 0.5, 3), vec3_of((double)i, 0, 1.5 - depths[i]), 0);
    return assembly;
}

static carom_findings *checked(carom_assembly *assembly, carom_check_options options)
{
    carom_findings *found = NULL;
    options.size = sizeof options;
    assert_ok(carom_check(NULL, assembly, &options, &found));
    return found;
}

TEST(findings_have_kinds_and_are_ranked_by_them)
{
    const double depths[] = {-0.5, -0.05, 0, 0.25, 1.25, 0.5};
    const carom_clash kinds[] = {CAROM_CLASH_TOO_CLOSE, CAROM_CLASH_TOUCHES, CAROM_CLASH_OVERLAPS,
                                 CAROM_CLASH_THROUGH, CAROM_CLASH_OVERLAPS};
    const uint32_t ranking[] = {3, 4, 2, 1, 0};
    carom_assembly *assembly = nailed(depths, COUNT_OF(depths));
    carom_findings *found = checked(assembly, (carom_check_options){.clearance = 0.1});
    assert_int_equal(found->pair_count, COUNT_OF(kinds));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_int_equal(found->pairs[i].b, i + 2);
        assert_int_equal(found->pairs[i].kind, kinds[i]);
        /* The accuracy for flat shapes is 1e-9 of the board's size. */
        assert_near(found->pairs[i].depth, fmax(depths[i + 1], 0), 4e-6);
    }
    assert_memory_equal(found->ranking, ranking, sizeof ranking);
    assert_string_equal(found->pairs[0].name_b, "nail #2");
    assert_string_equal(found->closest->name_b, "nail");
    carom_findings_destroy(found);
    carom_assembly_destroy(assembly);
}

TEST(a_baseline_passes_what_a_tolerance_leaves)
{
    carom_assembly *assembly = nailed((double[]){0.05, 0.5}, 2);
    const carom_known_clash known[] = {{"nail #2", "board", 0.46, CAROM_CLASH_OVERLAPS, 0},
                                       {"board", "nail", 0.05, CAROM_CLASH_OVERLAPS, 0}};
    carom_findings *found =
        checked(assembly, (carom_check_options){.tolerance = &(double){0.1},
                                                .baseline = &(carom_baseline){known, 2}});
    assert_true(found->clear && found->pair_count > 0);
    assert_int_equal(found->pair_count, 1);
    assert_int_equal(found->resolved.count, 1);
    assert_string_equal(found->resolved.items[0].b, "nail");
    carom_findings_destroy(found);
    carom_assembly_destroy(assembly);
}

TEST(a_script_is_followed_until_it_ends)
{
    carom_assembly *assembly = nailed((double[]){-1}, 1);
    carom_script plan = {.size = sizeof plan, .velocity = {0, 0, -2}, .until = 0.4};
    assert_ok(carom_assembly_script(assembly, 1, &plan));
    carom_findings *found = checked(assembly, (carom_check_options){.motion = 1, .duration = 5});
    assert_true(found->clear);
    assert_near(found->closest->figure, 0.2, 0.005 * 0.2);
    carom_findings_destroy(found);

    plan.until = 1;
    assert_ok(carom_assembly_script(assembly, 1, &plan));
    found = checked(assembly, (carom_check_options){.motion = 1});
    assert_int_equal(found->pair_count, 1);
    assert_true(found->pairs[0].time <= 0.5 && found->pairs[0].time >= 0.5 - 1e-4);
    carom_findings_destroy(found);

    plan.until = INFINITY;
    assert_ok(carom_assembly_script(assembly, 1, &plan));
    const carom_check_options endless = {.size = sizeof endless, .motion = 1};
    assert_fails(carom_check(NULL, assembly, &endless, &found), CAROM_INVALID_INPUT, "a duration");
    carom_assembly_destroy(assembly);
}

TEST(bad_options_are_refused_by_name)
{
    carom_assembly *assembly = nailed((double[]){0.5}, 1);
    const carom_known_clash nameless = {.a = "board"};
    const struct {
        carom_check_options options;
        const char *words;
    } cases[] = {{{.tolerance = &(double){-1}}, "tolerance"},
                 {{.tolerance = &(double){NAN}}, "tolerance"},
                 {{.clearance = INFINITY}, "clearance"},
                 {{.duration = 1}, "only for a check of motion"},
                 {{.motion = 1}, "no motion"},
                 {{.baseline = &(carom_baseline){&nameless, 1}}, "row 0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        carom_check_options options = cases[i].options;
        carom_findings *found = &(carom_findings){0};
        options.size = sizeof options;
        assert_fails(carom_check(NULL, assembly, &options, &found), CAROM_INVALID_INPUT,
                     cases[i].words);
        assert_null(found);
    }
    assert_fails(carom_assembly_ignore_names(assembly, "*", "nut?"), CAROM_INVALID_INPUT, "nut?");
    assert_fails(carom_assembly_ignore(assembly, 0, 2), CAROM_INVALID_INPUT, "2 bodies");
    carom_assembly_destroy(assembly);
}

enum { MANY = 1500 };

static carom_assembly *many_nails(void)
{
    double depths[MANY];
    for (int i = 0; i < MANY; i++) depths[i] = (i % 20) * 0.1 - 0.45;
    return nailed(depths, MANY);
}

static bool stop(__attribute__((unused)) void *user, __attribute__((unused)) double fraction)
{
    return false;
}

TEST(the_progress_callback_cancels_a_check)
{
    carom_assembly *assembly = many_nails();
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        const carom_context_options options = {sizeof options, threads, .progress = stop};
        carom_context *context = NULL;
        carom_findings *found = NULL;
        assert_ok(carom_context_create(&options, &context));
        assert_int_equal(carom_check(context, assembly, NULL, &found), CAROM_CANCELLED);
        assert_null(found);
        carom_context_destroy(context);
    }
    carom_assembly_destroy(assembly);
}

TEST(threads_do_not_change_a_report)
{
    carom_assembly *assembly = many_nails();
    carom_bytes reports[2] = {{0}, {0}};
    for (uint32_t i = 0; i < 2; i++) {
        const carom_context_options options = {.size = sizeof options, .threads = 1 + 2 * i};
        carom_context *context = NULL;
        carom_findings *found = NULL;
        assert_ok(carom_context_create(&options, &context));
        assert_ok(carom_check(context, assembly, NULL, &found));
        assert_int_equal(found->pair_count, MANY * 15 / 20);
        assert_ok(carom_findings_encode(found, CAROM_REPORT_JSON, NULL, &reports[i]));
        carom_findings_destroy(found);
        carom_context_destroy(context);
    }
    assert_int_equal(reports[0].count, reports[1].count);
    assert_memory_equal(reports[0].items, reports[1].items, reports[0].count);
    for (int i = 0; i < 2; i++) carom_free(reports[i].items);
    carom_assembly_destroy(assembly);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(findings_have_kinds_and_are_ranked_by_them),
        cmocka_unit_test(a_baseline_passes_what_a_tolerance_leaves),
        cmocka_unit_test(a_script_is_followed_until_it_ends),
        cmocka_unit_test(bad_options_are_refused_by_name),
        cmocka_unit_test(the_progress_callback_cancels_a_check),
        cmocka_unit_test(threads_do_not_change_a_report),
    };
    return RUN_TESTS(tests);
}
