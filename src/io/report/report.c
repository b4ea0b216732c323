#include "io/report/report.h"

#include "io/text/text.h"

static const struct {
    const char *ending;
    report_writer *write;
} formats[] = {[CAROM_REPORT_JSON] = {".json", crm_write_report_json},
               [CAROM_REPORT_HTML] = {".html", crm_write_report_page},
               [CAROM_REPORT_CSV] = {".csv", crm_write_report_table},
               [CAROM_REPORT_JUNIT] = {".xml", crm_write_report_junit}};

enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

carom_status carom_findings_encode(const carom_findings *findings, carom_report_format format,
                                   const char *subject, carom_bytes *bytes)
{
    REQUIRE(bytes);
    bytes->count = 0;
    REQUIRE(findings);
    if ((unsigned)format >= FORMAT_COUNT)
        return FAIL(CAROM_INVALID_INPUT, "the format is not a carom_report_format");
    output out = {.bytes = bytes};
    formats[format].write((const report *)findings, subject ? subject : "an assembly", &out);
    if (out.status != CAROM_OK) bytes->count = 0;
    return out.status;
}

carom_status carom_report_format_of(const char *path, carom_report_format *format)
{
    REQUIRE(path);
    REQUIRE(format);
    for (unsigned i = 0; i < FORMAT_COUNT; i++) {
        *format = i;
        if (has_ending(path, formats[i].ending)) return CAROM_OK;
    }
    return FAIL(CAROM_INVALID_INPUT,
                "%s: the name of a report must end in .json, .csv, .xml or .html", path);
}

carom_status carom_findings_save(const carom_findings *findings, const char *subject,
                                 const char *path)
{
    carom_report_format format = CAROM_REPORT_JSON;
    TRY(carom_report_format_of(path, &format));
    carom_bytes bytes = {0};
    carom_status status = carom_findings_encode(findings, format, subject, &bytes);
    if (status == CAROM_OK) status = carom_replace_file(path, bytes.items, bytes.count);
    carom_free(bytes.items);
    return status;
}
