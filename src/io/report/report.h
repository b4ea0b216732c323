/* The formats of findings. */
#ifndef CAROM_IO_REPORT_REPORT_H
#define CAROM_IO_REPORT_REPORT_H

#include "check/findings.h"
#include "io/output.h"

typedef void report_writer(const report *found, const char *subject, output *out);

report_writer crm_write_report_json, crm_write_report_page, crm_write_report_table,
    crm_write_report_junit;

#endif
