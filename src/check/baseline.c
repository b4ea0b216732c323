/* Compares findings with those that were accepted before. */
#include "check/findings.h"

static const double WORSE = 1.1;

typedef struct comparison {
    const carom_baseline *baseline;
    dictionary rows; /* By both names, the lesser first. */
    bool *seen;
    LIST(char) key;
} comparison;

const char *carom_novelty_name(carom_novelty status)
{
    static const char *const names[] = {"new", "worse", "known"};
    return (unsigned)status < sizeof names / sizeof *names ? names[status] : NULL;
}

static carom_status spell_key(comparison *c, const char *a, const char *b)
{
    const bool swapped = strcmp(a, b) > 0;
    c->key.count = 0;
    for (int i = 0; i < 2; i++) {
        const char *name = i == swapped ? a : b;
        const size_t length = strlen(name) + 1;
        TRY(LIST_RESERVE(&c->key, length));
        memcpy(c->key.items + c->key.count, name, length);
        c->key.count += length;
    }
    return CAROM_OK;
}

/* `*known` is NULL for a pair that the baseline lacks. */
static carom_status find_known(comparison *c, const char *a, const char *b,
                               const carom_known_clash **known)
{
    TRY(spell_key(c, a, b));
    const dictionary_entry *row = crm_dictionary_find(&c->rows, c->key.items, c->key.count);
    *known = row ? &c->baseline->items[row->value] : NULL;
    if (row) c->seen[row->value] = true;
    return CAROM_OK;
}

static carom_status index_rows(comparison *c)
{
    if (c->baseline->count > 0) REQUIRE(c->baseline->items);
    TRY(ALLOCATE_ZEROED(c->seen, c->baseline->count));
    for (size_t i = 0; i < c->baseline->count; i++) {
        const carom_known_clash *row = &c->baseline->items[i];
        if (!row->a || !row->b || !(row->depth >= 0))
            return FAIL(CAROM_INVALID_INPUT,
                        "row %zu of the baseline needs two names and a depth of at least 0", i);
        TRY(spell_key(c, row->a, row->b));
        TRY(crm_dictionary_set(&c->rows, c->key.items, c->key.count, i));
    }
    return CAROM_OK;
}

static carom_status list_resolved(const comparison *c, report *found)
{
    carom_known_clash *gone = NULL;
    TRY(ARENA_ALLOCATE(&found->memory, gone, c->rows.entries.count));
    found->shown.resolved.items = gone;
    for (size_t i = 0; c->baseline->items && i < c->rows.entries.count; i++) {
        const size_t row = c->rows.entries.items[i].value;
        carom_known_clash old = c->baseline->items[row];
        if (c->seen[row] || (strcmp(old.a, old.b) == 0 && !found->shown.self_checked)) continue;
        TRY(crm_arena_copy(&found->memory, old.a, strlen(old.a), &old.a));
        TRY(crm_arena_copy(&found->memory, old.b, strlen(old.b), &old.b));
        gone[found->shown.resolved.count++] = old;
    }
    return CAROM_OK;
}

static carom_status compare(comparison *c, report *found)
{
    const carom_known_clash *known = NULL;
    TRY(index_rows(c));
    for (size_t i = 0; i < found->pairs.count; i++) {
        carom_finding *own = &found->pairs.items[i];
        TRY(find_known(c, own->name_a, own->name_b, &known));
        if (!known) continue;
        /* The depth of a touch is rounding, which may grow by any factor. */
        const bool deeper = own->kind >= CAROM_CLASH_OVERLAPS &&
                            own->depth > WORSE * known->depth + FLAT_ACCURACY * own->size;
        own->status = deeper || own->kind > known->kind ? CAROM_NOVELTY_WORSE : CAROM_NOVELTY_KNOWN;
    }
    for (size_t i = 0; i < found->self.count; i++) {
        carom_self_finding *own = &found->self.items[i];
        TRY(find_known(c, own->name, own->name, &known));
        if (known)
            own->status =
                (double)own->count > known->depth ? CAROM_NOVELTY_WORSE : CAROM_NOVELTY_KNOWN;
    }
    return list_resolved(c, found);
}

carom_status crm_compare_with_baseline(const carom_baseline *baseline, report *found)
{
    comparison c = {.baseline = baseline};
    found->shown.compared = true;
    const carom_status status = compare(&c, found);
    crm_dictionary_free(&c.rows);
    carom_free(c.seen);
    carom_free(c.key.items);
    return status;
}
