#include "picture/page.h"

#include "output/literals.h"
#include "support/files.h"
#include "support/text.h"

#include <string.h>

static const char STYLE[] =
    "body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff;\n"
    "  max-width: 1140px; margin: 24px auto; padding: 0 16px; overflow-wrap: anywhere }\n"
    "h1 { font-size: 22px }\n"
    "table { border-collapse: collapse; margin: 16px 0 }\n"
    "td, th { padding: 2px 24px 2px 0; text-align: left; vertical-align: top }\n"
    "td:first-child { color: #566070; min-width: 7em }\n"
    ".r { text-align: right }\n"
    ".views { display: grid; gap: 12px; margin: 12px 0;\n"
    "  grid-template-columns: repeat(auto-fit, minmax(240px, 1fr)) }\n"
    "figure { margin: 0; display: flex; flex-direction: column; border: 1px solid #d5dae1 }\n"
    "figcaption { font-size: 13px; padding: 4px 8px; background: #f1f3f6 }\n"
    "svg { display: block; margin: auto }\n"
    ".key { display: inline-block; padding: 2px 8px; font-size: 13px }\n";

void page_begin(FILE *stream, const char *subject, const char *path)
{
    char *name = printable(base_name(path));
    fprintf(stream,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
            "<style>\n%s</style>\n<title>%s of ",
            STYLE, subject);
    put_markup(stream, name);
    fprintf(stream, "</title>\n</head>\n<body>\n<h1>%s of ", subject);
    put_markup(stream, name);
    fputs("</h1>\n", stream);
    free(name);
}

void page_end(FILE *stream)
{
    fputs("</body>\n</html>\n", stream);
}

void page_table(FILE *stream, table sheet)
{
    const size_t columns = strlen(sheet.alignment);
    fputs("<table>\n", stream);
    for (size_t first = 0; first < sheet.cell_count; first += columns) {
        const char *tag = first == 0 && sheet.headed ? "th" : "td";
        fputs("<tr>", stream);
        for (size_t i = 0; i < columns; i++) {
            fprintf(stream, "<%s%s>", tag, sheet.alignment[i] == 'r' ? " class=\"r\"" : "");
            put_markup(stream, sheet.cells[first + i]);
            fprintf(stream, "</%s>", tag);
        }
        fputs("</tr>\n", stream);
    }
    fputs("</table>\n", stream);
    table_free(&sheet);
}
