/* Where neither the facing nor the cells tell the parts of a cluster apart, any closed surface that
 * its patches can form may be a part.
 *
 * Modulo two, those surfaces are a vector space: the sets of patches that use each edge an even
 * number of times. A point is in one of them exactly if a ray from it crosses some surface of a
 * basis an odd number of times. Each of those is given a scrambled word, and each patch the
 * exclusive or of the words of its surfaces. So a ray needs only one word to count them all, and
 * the chance that different surfaces cancel is 2⁻⁶⁴. */
#include "shape/mesh/build/junctions.h"

/* The work for each patch grows as the square of this. A larger cluster takes the walls of its
 * cells as the basis, which is all of it unless patches cross away from their edges. */
enum { MOST_PATCHES = 2048, MOST_WORDS = MOST_PATCHES / 64 };

/* A row of bits for each patch of a cluster, and a column for each surface. */
typedef struct basis {
    uint32_t patches;
    size_t start; /* Of its rows. */
} basis;

typedef struct cycle_finder {
    const junctions *junctions;
    const uint32_t *clusters;
    disjoint_sets cells;
    basis *bases;   /* For each cluster. */
    uint32_t *rows; /* Each patch's place in its basis. */
    uint64_t *bits;
} cycle_finder;

static size_t row_words(const basis *b)
{
    return (b->patches + 63) / 64;
}

static const basis *basis_of(const cycle_finder *f, uint32_t patch)
{
    if (f->clusters[patch] == CAROM_NO_INDEX) return NULL;
    const basis *b = &f->bases[f->clusters[patch]];
    return b->patches <= MOST_PATCHES ? b : NULL;
}

static uint64_t *row_in(const cycle_finder *f, const basis *b, uint32_t row)
{
    return f->bits + b->start + row * row_words(b);
}

/* Spends one of the surfaces that are open at an edge on closing the others there. */
static void close_edge(const cycle_finder *f, const edge_use *uses, size_t count)
{
    const uint32_t *patches = f->junctions->mesh->shells;
    const basis *b = basis_of(f, patches[use_triangle(uses[0])]);
    if (!b) return;
    const size_t width = row_words(b);
    uint64_t open[MOST_WORDS] = {0};
    for (size_t i = 0; i < count; i++) {
        const uint64_t *row = row_in(f, b, f->rows[patches[use_triangle(uses[i])]]);
        for (size_t k = 0; k < width; k++) open[k] ^= row[k];
    }
    size_t first = 0;
    while (first < width && open[first] == 0) first++;
    for (uint32_t i = 0; i < b->patches && first < width; i++) {
        uint64_t *row = row_in(f, b, i);
        if ((row[first] & open[first] & -open[first]) == 0) continue;
        for (size_t k = first; k < width; k++) row[k] ^= open[k];
    }
}

static uint64_t scrambled(uint64_t number)
{
    for (int round = 0; round < 3; round++)
        number = (number + 1 + (number >> 31)) * 0x9e3779b97f4a7c15U;
    return number;
}

static uint64_t word_of(const cycle_finder *f, uint32_t patch)
{
    const basis *b = basis_of(f, patch);
    if (f->clusters[patch] == CAROM_NO_INDEX) return 0;
    if (!b)
        return scrambled(sets_find(f->cells, 2 * patch).root) ^
               scrambled(sets_find(f->cells, 2 * patch + 1).root);
    uint64_t word = 0;
    for (uint32_t k = 0; k < row_words(b); k++)
        for (uint64_t bits = row_in(f, b, f->rows[patch])[k]; bits != 0; bits &= bits - 1)
            word ^=
                scrambled(pair_key(f->clusters[patch], 64 * k + (uint32_t)__builtin_ctzll(bits)));
    return word;
}

/* At first each patch is a surface by itself, unless it has a rim. */
static carom_status start_bases(cycle_finder *f)
{
    const shell_list *patches = f->junctions->patches;
    TRY(ALLOCATE_ZEROED(f->bases, patches->count));
    TRY(ALLOCATE(f->rows, patches->count));
    for (size_t i = 0; i < patches->count; i++)
        if (f->clusters[i] != CAROM_NO_INDEX) f->rows[i] = f->bases[f->clusters[i]].patches++;
    size_t total = 0;
    for (basis *b = f->bases; b < f->bases + patches->count; b++) {
        b->start = total;
        if (b->patches <= MOST_PATCHES) total += b->patches * row_words(b);
    }
    TRY(ALLOCATE_ZEROED(f->bits, total));
    for (uint32_t i = 0; i < patches->count; i++)
        if (basis_of(f, i) && !patches->items[i].open)
            row_in(f, basis_of(f, i), f->rows[i])[f->rows[i] / 64] = (uint64_t)1 << f->rows[i] % 64;
    return CAROM_OK;
}

static carom_status find_cycles(cycle_finder *f)
{
    const junctions *j = f->junctions;
    TRY(start_bases(f));
    FOR_EACH_EDGE (uses, run, j->uses) close_edge(f, uses, run);
    TRY(ALLOCATE(j->mesh->cycles, j->mesh->info.triangles));
    uint64_t *cycles = j->mesh->cycles, any = 0;
    for (uint32_t i = 0; i < j->patches->count; i++)
        cycles[j->patches->items[i].widest_triangle] = word_of(f, i);
    for (uint32_t i = 0; i < j->mesh->info.triangles; i++)
        any |= cycles[i] = cycles[j->patches->items[j->mesh->shells[i]].widest_triangle];
    if (any) return CAROM_OK;
    carom_free(cycles);
    j->mesh->cycles = NULL;
    return CAROM_OK;
}

carom_status crm_find_cycles(const junctions *j, const uint32_t *clusters, disjoint_sets cells)
{
    cycle_finder f = {.junctions = j, .clusters = clusters, .cells = cells};
    const carom_status status = find_cycles(&f);
    carom_free(f.bases);
    carom_free(f.rows);
    carom_free(f.bits);
    return status;
}
