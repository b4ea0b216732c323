#include "math/envelope.h"

#include <math.h>
#include <string.h>

typedef struct graph {
    uint32_t count;
    size_t *starts; /* For each node and one more. */
    uint32_t *neighbours, *queue;
} graph;

static carom_status list_neighbours(const carom_index_pair *links, size_t link_count, graph *g)
{
    TRY(ALLOCATE_ZEROED(g->starts, (size_t)g->count + 2));
    TRY(ALLOCATE(g->neighbours, 2 * link_count));
    TRY(ALLOCATE(g->queue, g->count));
    for (size_t i = 0; i < link_count; i++) {
        g->starts[links[i].a + 2]++;
        g->starts[links[i].b + 2]++;
    }
    for (uint32_t i = 0; i < g->count; i++) g->starts[i + 2] += g->starts[i + 1];
    for (size_t i = 0; i < link_count; i++) {
        g->neighbours[g->starts[links[i].a + 1]++] = links[i].b;
        g->neighbours[g->starts[links[i].b + 1]++] = links[i].a;
    }
    return CAROM_OK;
}

/* Breadth first, from the last row to the first. Returns the node that comes last. */
static uint32_t number_from(const graph *g, uint32_t start, uint32_t *rows)
{
    memset(rows, 0xff, g->count * sizeof *rows);
    uint32_t found = 0;
    g->queue[found++] = start;
    rows[start] = g->count - found;
    for (uint32_t i = 0; i < found; i++)
        for (size_t k = g->starts[g->queue[i]]; k < g->starts[g->queue[i] + 1]; k++) {
            if (rows[g->neighbours[k]] != CAROM_NO_INDEX) continue;
            g->queue[found++] = g->neighbours[k];
            rows[g->neighbours[k]] = g->count - found;
        }
    return g->queue[found - 1];
}

static uint32_t later(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static carom_status plan(const graph *g, envelope_matrix *matrix)
{
    TRY(ALLOCATE(matrix->rows, g->count));
    TRY(ALLOCATE(matrix->firsts, g->count));
    TRY(ALLOCATE(matrix->diagonals, g->count));
    (void)number_from(g, number_from(g, 0, matrix->rows), matrix->rows);
    for (uint32_t node = 0; node < g->count; node++) {
        uint32_t first = matrix->rows[node];
        for (size_t k = g->starts[node]; k < g->starts[node + 1]; k++)
            if (matrix->rows[g->neighbours[k]] < first) first = matrix->rows[g->neighbours[k]];
        matrix->firsts[matrix->rows[node]] = first;
    }
    size_t size = 0;
    for (uint32_t row = 0; row < g->count; row++) {
        size += row - matrix->firsts[row] + 1;
        matrix->diagonals[row] = size - 1;
        for (uint32_t column = matrix->firsts[row]; column <= row; column++)
            matrix->products += 1 + column - later(matrix->firsts[row], matrix->firsts[column]);
    }
    return CAROM_OK;
}

carom_status crm_envelope_plan(const carom_index_pair *links, size_t link_count, uint32_t count,
                               envelope_matrix *matrix)
{
    graph g = {.count = count};
    matrix->count = count;
    carom_status status = list_neighbours(links, link_count, &g);
    if (status == CAROM_OK) status = plan(&g, matrix);
    carom_free(g.starts);
    carom_free(g.neighbours);
    carom_free(g.queue);
    return status;
}

void crm_envelope_free(envelope_matrix *matrix)
{
    carom_free(matrix->rows);
    carom_free(matrix->firsts);
    carom_free(matrix->diagonals);
    carom_free(matrix->blocks);
}

static inline void take_multiple(double *restrict from, const double *restrict column,
                                 double factor)
{
#pragma GCC unroll 6
    for (int r = 0; r < BLOCK_SIDE; r++) from[r] -= factor * column[r];
}

/* Takes away each block of `a` times the transpose of that of `b`. */
static void take_products(matrix_block *from, const matrix_block *a, const matrix_block *b,
                          uint32_t count)
{
    for (int c = 0; c < BLOCK_SIDE; c += 2) {
        double sums[2][BLOCK_SIDE];
        memcpy(sums, from->columns[c], sizeof sums);
        for (uint32_t i = 0; i < count; i++)
            for (int k = 0; k < BLOCK_SIDE; k++) {
                take_multiple(sums[0], a[i].columns[k], b[i].columns[k][c]);
                take_multiple(sums[1], a[i].columns[k], b[i].columns[k][c + 1]);
            }
        memcpy(from->columns[c], sums, sizeof sums);
    }
}

/* A block on the diagonal is its own pivot. Its upper half is never read. */
static bool divide_by_pivot(matrix_block *block, const matrix_block *pivot)
{
    for (int c = 0; c < BLOCK_SIDE; c++) {
        double *column = block->columns[c];
        for (int k = 0; k < c; k++) take_multiple(column, block->columns[k], pivot->columns[k][c]);
        if (!(pivot->columns[c][c] > 0)) return false;
        const double scale = 1 / (block == pivot ? sqrt(column[c]) : pivot->columns[c][c]);
        for (int r = 0; r < BLOCK_SIDE; r++) column[r] *= scale;
    }
    return true;
}

bool crm_envelope_factor(const envelope_matrix *matrix)
{
    for (uint32_t row = 0; row < matrix->count; row++)
        for (uint32_t column = matrix->firsts[row]; column <= row; column++) {
            const uint32_t first = later(matrix->firsts[row], matrix->firsts[column]);
            matrix_block *block = envelope_block(matrix, row, column);
            take_products(block, envelope_block(matrix, row, first),
                          envelope_block(matrix, column, first), column - first);
            if (!divide_by_pivot(block, envelope_block(matrix, column, column))) return false;
        }
    return true;
}

static void substitute_forward(const envelope_matrix *factor, double *vector)
{
    for (uint32_t row = 0; row < factor->count; row++) {
        double *own = vector + (size_t)BLOCK_SIDE * row;
        for (uint32_t column = factor->firsts[row]; column < row; column++)
            for (int c = 0; c < BLOCK_SIDE; c++)
                take_multiple(own, envelope_block(factor, row, column)->columns[c],
                              (vector + (size_t)BLOCK_SIDE * column)[c]);
        const matrix_block *pivot = envelope_block(factor, row, row);
        for (int c = 0; c < BLOCK_SIDE; c++) {
            own[c] /= pivot->columns[c][c];
            for (int r = c + 1; r < BLOCK_SIDE; r++) own[r] -= pivot->columns[c][r] * own[c];
        }
    }
}

void crm_envelope_solve(const envelope_matrix *factor, double *vector)
{
    substitute_forward(factor, vector);
    for (uint32_t row = factor->count; row-- > 0;) {
        double *own = vector + (size_t)BLOCK_SIDE * row;
        const matrix_block *pivot = envelope_block(factor, row, row);
        for (int c = BLOCK_SIDE; c-- > 0;) {
            for (int r = c + 1; r < BLOCK_SIDE; r++) own[c] -= pivot->columns[c][r] * own[r];
            own[c] /= pivot->columns[c][c];
        }
        for (uint32_t column = factor->firsts[row]; column < row; column++) {
            const matrix_block *block = envelope_block(factor, row, column);
            for (int c = 0; c < BLOCK_SIDE; c++)
                for (int r = 0; r < BLOCK_SIDE; r++)
                    (vector + (size_t)BLOCK_SIDE * column)[c] -= block->columns[c][r] * own[r];
        }
    }
}
