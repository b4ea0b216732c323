/* carom check: what collides, what is too close, and how close the rest comes. */
#include "inputs.h"
#include "output/findings.h"
#include "picture/pictures.h"

static bool expect_something_to_check(const arguments *given, const carom_assembly *assembly)
{
    if (carom_assembly_count(assembly) > 1 || given->self) return true;
    return FAIL("%s is a single body%s; give a second file, %sor use --self to check it against "
                "itself",
                given->inputs[0], given->parts ? ", even with --parts" : "",
                given->parts ? "" : "use --parts to check its parts against each other, ");
}

static exit_status run_check(const arguments *given, carom_context *context)
{
    const carom_check_options options = {
        .size = sizeof options, .self = given->self, .clearance = given->clearance};
    carom_assembly *assembly = NULL;
    carom_findings *found = NULL;
    const bool ok = check_page(given->output, given->inputs[0]) &&
                    read_inputs(given, context, &assembly) &&
                    expect_something_to_check(given, assembly) &&
                    succeeded(carom_check(context, assembly, &options, &found)) &&
                    report_findings(given, found, print_check);
    const exit_status status = !ok ? STATUS_ERROR : found->clear ? STATUS_CLEAR : STATUS_COLLISION;
    carom_findings_destroy(found);
    carom_assembly_destroy(assembly);
    return status;
}

const command check_command = {
    .name = "check",
    .operands = "INPUT...",
    .summary = "Report what collides, how deeply, and how close the rest comes",
    .details = "Reports the pairs of bodies that collide or come within the clearance, and the\n"
               "closest of the other pairs. Touching counts, and so does lying inside a solid.\n"
               "Each INPUT is a mesh file or a scene, and together they form one scene.\n\n"
               "A negative clearance lets parts touch. It passes only overlap that is proved\n"
               "shallower, so a press fit or a duplicated part still fails.\n\n"
               "The exit status is 0 if all is clear, and 1 if a pair collides or is within the\n"
               "clearance, or if --self finds anything. -o FILE.html shows it all in a page.\n",
    .examples = "  carom check shaft.stl housing.obj\n"
                "  carom check workcell.json --clearance 0.05\n"
                "  carom check gearbox.glb --parts --clearance -0.001\n"
                "  carom check scan.ply --self\n",
    .takes = {[OPTION_CLEARANCE] = true,
              [OPTION_PARTS] = true,
              [OPTION_SELF] = true,
              [OPTION_OUTPUT] = true},
    .run = run_check,
};
