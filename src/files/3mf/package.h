/* A ZIP archive of parts, by the Open Packaging Conventions. */
#ifndef CAROM_FILES_3MF_PACKAGE_H
#define CAROM_FILES_3MF_PACKAGE_H

#include "base/dictionary.h"
#include "files/document/xml.h"
#include "files/model/model.h"

/* The parts that are read may unpack to this much, plus so many times the size of the file. */
enum { UNPACKED_MIB = 256, UNPACKED_RATIO = 100 };

typedef struct package {
    model *made;
    zip_archive zip;
    dictionary entries; /* By their plain names. */
    uint64_t allowance;
} package;

/* End with crm_close_package() in any case. */
carom_status crm_open_package(model *made, span bytes, package *opened);
void crm_close_package(package *opened);

/* A part's name has no letter case, may have escapes, and may start with a slash. */
carom_status crm_find_part(package *opened, const char *name, size_t *entry);

/* Unpacks a part and streams its XML. A failure names the part. */
carom_status crm_read_part(package *opened, size_t entry, xml_handlers handlers);

/* The part that the package's own relationships give for a type. */
carom_status crm_find_start_part(package *opened, const char *type_ending, size_t *entry);

#endif
