/* Reads back the findings of a check from its JSON report. */
#include "files/scene/loader.h"

/* A report of release 0.1.0 has no kinds, and its overlaps may have been of any. */
static carom_status read_kind(const field *row, carom_clash *kind)
{
    const field given = get_field(row, "kind"), collides = get_field(row, "collides"),
                touches = get_field(row, "touches");
    if (!given.json) {
        bool meets = false;
        TRY(read_boolean(&collides, &meets));
        *kind = !meets                            ? CAROM_CLASH_TOO_CLOSE
                : json_is(&touches, JSON_IS_TRUE) ? CAROM_CLASH_TOUCHES
                                                  : CAROM_CLASH_DUPLICATE;
        return CAROM_OK;
    }
    carom_spelling guess = {0};
    TRY(read_string(&given, &guess.typed));
    for (*kind = CAROM_CLASH_TOO_CLOSE; carom_clash_name(*kind); ++*kind) {
        if (strcmp(guess.typed, carom_clash_name(*kind)) == 0) return CAROM_OK;
        carom_spelling_consider(&guess, carom_clash_name(*kind));
    }
    return UNKNOWN_AT(&given, "kind", &guess);
}

static carom_status read_pair(const field *row, carom_known_clash *known)
{
    const field a = get_field(row, "a"), b = get_field(row, "b"), given = get_field(row, "depth"),
                depth = given.json ? given : get_field(row, "upper");
    double number = given.json ? INFINITY : -INFINITY; /* What a report writes as null. */
    TRY(read_string(&a, &known->a));
    TRY(read_string(&b, &known->b));
    if (!json_is(&depth, JSON_IS_NULL)) TRY(read_number(&depth, &number));
    known->depth = fmax(given.json ? number : -number, 0);
    return read_kind(row, &known->kind);
}

static carom_status read_self(const field *row, carom_known_clash *known)
{
    const field body = get_field(row, "body"), triangles = get_field(row, "triangle_pairs");
    TRY(read_string(&body, &known->a));
    known->b = known->a;
    known->depth = (double)length_of(&triangles);
    return expect_list(&triangles);
}

/* Moves the findings and their names into one block. */
static carom_status pack(const carom_known_clash *rows, size_t count, carom_baseline **baseline)
{
    size_t size = sizeof **baseline + count * sizeof *rows;
    for (size_t i = 0; i < count; i++) size += strlen(rows[i].a) + strlen(rows[i].b) + 2;
    *baseline = crm_allocate(size, 1);
    if (!*baseline) return CAROM_OUT_OF_MEMORY;
    carom_known_clash *items = (carom_known_clash *)(*baseline + 1);
    char *text = (char *)(items + count);
    **baseline = (carom_baseline){items, count};
    for (size_t i = 0; i < 2 * count; i++) {
        if (i % 2 == 0) items[i / 2] = rows[i / 2];
        const char **name = i % 2 ? &items[i / 2].b : &items[i / 2].a;
        const size_t length = strlen(*name) + 1;
        *name = memcpy(text, *name, length);
        text += length;
    }
    return CAROM_OK;
}

static carom_status read_report(arena *memory, const field *root, carom_baseline **baseline)
{
    const field pairs = get_field(root, "pairs"), self = get_field(root, "self");
    if (!has_field(root, "clear") || !json_is(&pairs, JSON_IS_LIST))
        return DAMAGED("it lacks \"clear\" or \"pairs\"");
    const size_t first_self = length_of(&pairs), count = first_self + length_of(&self);
    carom_known_clash *rows = NULL;
    TRY(ARENA_ALLOCATE(memory, rows, count));
    for (size_t i = 0; i < count; i++) {
        const field row = i < first_self ? get_item(&pairs, i) : get_item(&self, i - first_self);
        TRY((i < first_self ? read_pair : read_self)(&row, &rows[i]));
    }
    return pack(rows, count, baseline);
}

carom_status carom_load_baseline(const char *path, carom_baseline **baseline)
{
    REQUIRE(baseline);
    *baseline = NULL;
    REQUIRE(path);
    arena memory = {0};
    field root;
    carom_status status = crm_read_json_file(&memory, path, &root);
    if (status == CAROM_OK) status = within(path, read_report(&memory, &root, baseline));
    crm_arena_free(&memory);
    if (status != CAROM_BAD_FILE) return status;
    return DAMAGED("%s; a baseline is the JSON report of an earlier check", carom_last_error());
}
