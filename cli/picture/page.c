/* What all pages share. */
#include "picture/pictures.h"
#include "support/failure.h"
#include "support/files.h"

bool check_page(const char *path, const char *source)
{
    if (path && !has_ending(path, ".html"))
        return FAIL("%s: this command draws a page, so end the name in .html", path);
    return !path || check_destination(path, source);
}

bool begin_page(const char *subject, const char *source, carom_replay **page)
{
    char *title = format_text("%s of %s", subject, base_name(source));
    const bool ok = succeeded(carom_replay_create(title, page)) &&
                    succeeded(carom_replay_begin_frame(*page, 0));
    free(title);
    return ok;
}

bool finish_page(bool ok, carom_replay *page, const char *path)
{
    ok = ok &&
         (succeeded(carom_replay_save(page, path)) || FAIL("cannot write %s", failure_cause()));
    carom_replay_destroy(page);
    return ok;
}

bool add_facts(carom_replay *page, table sheet)
{
    bool ok = true;
    for (size_t i = 0; ok && i + 1 < sheet.cell_count; i += 2)
        ok = succeeded(carom_replay_note(page, sheet.cells[i], sheet.cells[i + 1]));
    table_free(&sheet);
    return ok;
}

bool show_shape(carom_replay *page, const char *name, carom_look look, const carom_shape *shape,
                const carom_pose *pose)
{
    uint32_t actor = 0;
    return succeeded(carom_replay_add_shape(page, name, look, shape, &actor)) &&
           succeeded(carom_replay_place(page, actor, pose));
}
