/* Guessing which word was meant. */
#include "carom/writing.h"
#include "io/text/text.h"

enum { COMPARED_LENGTH = 64 };

static bool same_letter(char a, char b)
{
    return lower_case(a) == lower_case(b);
}

static size_t fewer(size_t a, size_t b)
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
            best = fewer(best, fewer(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = fewer(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

void carom_spelling_consider(carom_spelling *guess, const char *word)
{
    if (!guess || !guess->typed || !word) return;
    /* An abbreviation counts as one slip, however much it leaves out. */
    const size_t length = strlen(guess->typed);
    const bool abbreviates = length >= 3 && strncmp(word, guess->typed, length) == 0;
    const size_t edits = abbreviates ? 1 : edit_distance(guess->typed, word);
    if (guess->nearest && edits >= guess->edits) return;
    *guess = (carom_spelling){guess->typed, word, edits, edits <= 1 + length / 4};
}
