/* carom distance: the closest pair of bodies. */
#include "inputs.h"
#include "output/findings.h"
#include "picture/pictures.h"

static exit_status run_distance(const arguments *given, carom_context *context)
{
    carom_assembly *assembly = NULL;
    carom_findings *found = NULL;
    const bool ok = check_page(given->output, given->inputs[0]) &&
                    read_inputs(given, context, &assembly) &&
                    (carom_assembly_count(assembly) > 1 ||
                     FAIL("%s is a single body; give a second file%s", given->inputs[0],
                          given->parts ? "" : ", or use --parts to measure between its parts")) &&
                    succeeded(carom_check_distance(context, assembly, &found)) &&
                    report_findings(given, found, print_distance);
    carom_findings_destroy(found);
    carom_assembly_destroy(assembly);
    return ok ? STATUS_CLEAR : STATUS_ERROR;
}

const command distance_command = {
    .name = "distance",
    .operands = "INPUT...",
    .summary = "Find the closest pair of bodies, or the deepest overlap",
    .details = "Finds the two bodies that are closest, their distance and their closest points.\n"
               "In overlap the distance is negative: minus the length of a move that frees them.\n"
               "Each INPUT is a mesh file or a scene, and together they form one scene.\n"
               "The exit status is 0 even if the two collide. -o FILE.html shows them in a page.\n",
    .examples = "  carom distance shaft.stl housing.stl\n"
                "  carom distance workcell.json --json\n",
    .takes = {[OPTION_PARTS] = true, [OPTION_OUTPUT] = true},
    .run = run_distance,
};
