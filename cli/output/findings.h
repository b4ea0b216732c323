/* Findings as tables, for people. */
#ifndef CLI_OUTPUT_FINDINGS_H
#define CLI_OUTPUT_FINDINGS_H

#include "carom/check.h"
#include "command.h"

typedef void findings_printer(const carom_findings *found);

findings_printer print_check, print_distance;

/* Writes any page, prints the warnings, and then the findings: by `print`, or as JSON. */
bool report_findings(const arguments *given, const carom_findings *found, findings_printer *print);

/* Fails now, before any long work, if a report could not be written or would replace an input. */
bool check_reports(const arguments *given);

#endif
