/* carom check: what collides, what is too close, and how close the rest comes. */
#include "inputs.h"
#include "output/findings.h"
#include "output/progress.h"

static bool expect_something_to_check(const arguments *given, const carom_assembly *assembly)
{
    if (carom_assembly_count(assembly) > 1 || given->self) return true;
    return FAIL("%s is a single body%s; give a second file, %sor use --self to check it against "
                "itself",
                given->inputs[0], given->parts ? ", even with --parts" : "",
                given->parts ? "" : "use --parts to check its parts against each other, ");
}

static bool check(const arguments *given, carom_context *context, carom_assembly *assembly,
                  const carom_baseline *baseline, carom_findings **found)
{
    const carom_check_options options = {.size = sizeof options,
                                         .self = given->self,
                                         .clearance = given->clearance,
                                         .tolerance =
                                             given->tolerance >= 0 ? &given->tolerance : NULL,
                                         .baseline = baseline,
                                         .motion = given->motion,
                                         .duration = given->duration};
    progress_begin("checking");
    const carom_status status = carom_check(context, assembly, &options, found);
    progress_end();
    return succeeded(status);
}

static exit_status run_check(const arguments *given, carom_context *context)
{
    carom_baseline *baseline = NULL;
    carom_assembly *assembly = NULL;
    carom_findings *found = NULL;
    const bool ok =
        check_reports(given) &&
        (!given->baseline || succeeded(carom_load_baseline(given->baseline, &baseline))) &&
        read_inputs(given, context, &assembly) && expect_something_to_check(given, assembly) &&
        check(given, context, assembly, baseline, &found) &&
        report_findings(given, found, print_check);
    const exit_status status = !ok ? STATUS_ERROR : found->clear ? STATUS_CLEAR : STATUS_COLLISION;
    carom_findings_destroy(found);
    carom_assembly_destroy(assembly);
    carom_free(baseline);
    return status;
}

const command check_command = {
    .name = "check",
    .operands = "INPUT...",
    .summary = "Report what collides, how deeply, and how close the rest comes",
    .details = "Reports the pairs of bodies that collide or come within the clearance, and the\n"
               "closest of the other pairs. Touching counts, and so does lying inside a solid.\n"
               "Each INPUT is a mesh, a CAD file or a scene, and together they form one scene.\n\n"
               "A tolerance passes flush parts and the overlap of facets. A part that goes\n"
               "through a wall, lies inside another or is placed twice still fails.\n\n"
               "The exit status is 1 if anything fails that the baseline does not know, and\n"
               "otherwise 0. -o may be repeated, and writes .json, .csv, .xml (JUnit) or .html.\n",
    .examples = "  carom check shaft.stl housing.obj\n"
                "  carom check gearbox.step --parts --tolerance 0.0001 -o report.html\n"
                "  carom check ducts.ifc --against frame.ifc --parts --baseline known.json\n"
                "  carom check workcell.json --motion --clearance 0.05 --ignore \"bolt*\" \"*\"\n"
                "  carom check scan.ply --self\n",
    .takes = {[OPTION_CLEARANCE] = true,
              [OPTION_TOLERANCE] = true,
              [OPTION_AGAINST] = true,
              [OPTION_IGNORE] = true,
              [OPTION_BASELINE] = true,
              [OPTION_MOTION] = true,
              [OPTION_DURATION] = true,
              [OPTION_PARTS] = true,
              [OPTION_SELF] = true,
              [OPTION_OUTPUT] = true},
    .takes_many_outputs = true,
    .shows_progress = true,
    .run = run_check,
};
