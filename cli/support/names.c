#include "support/names.h"

#include "support/failure.h"

#include <ctype.h>
#include <string.h>

void names_set(name_table *table, const char *name, size_t number)
{
    if (!table->entries) table->entries = allocated(json_object());
    json_t *value = json_integer((json_int_t)number);
    if (json_object_set_new_nocheck(table->entries, name, value) != 0) allocated(NULL);
}

bool names_find(const name_table *table, const char *name, size_t *number)
{
    const json_t *value = json_object_get(table->entries, name);
    if (value && number) *number = (size_t)json_integer_value(value);
    return value != NULL;
}

void names_free(name_table *table)
{
    json_decref(table->entries);
    table->entries = NULL;
}

enum { COMPARED_LENGTH = 64 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The fewest insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, COMPARED_LENGTH), columns = strnlen(b, COMPARED_LENGTH);
    size_t edits[COMPARED_LENGTH + 1][COMPARED_LENGTH + 1];
    for (size_t j = 0; j <= columns; j++) edits[0][j] = j;
    for (size_t i = 1; i <= rows; i++) {
        edits[i][0] = i;
        for (size_t j = 1; j <= columns; j++) {
            size_t best = edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = least(best, least(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

void spelling_consider(spelling *guess, const char *word)
{
    /* An abbreviation counts as one slip, however much it leaves out. */
    const size_t length = strlen(guess->typed);
    const bool abbreviates = length >= 3 && strncmp(word, guess->typed, length) == 0;
    const size_t edits = abbreviates ? 1 : edit_distance(guess->typed, word);
    if (guess->nearest && edits >= guess->edits) return;
    guess->nearest = word;
    guess->edits = edits;
}

spelling spelling_among_keys(const char *typed, json_t *object)
{
    spelling guess = {.typed = typed};
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        spelling_consider(&guess, json_object_iter_key(at));
    return guess;
}

bool spelling_is_close(const spelling *guess)
{
    return guess->nearest && guess->edits <= 1 + strlen(guess->typed) / 4;
}

void set_unknown(const char *kind, const spelling *guess)
{
    set_failure("unknown %s \"%s\"", kind, guess->typed);
    if (spelling_is_close(guess))
        set_failure("%s; did you mean \"%s\"?", failure_cause(), guess->nearest);
    else if (guess->nearest)
        set_failure("%s; the nearest is \"%s\"", failure_cause(), guess->nearest);
}
