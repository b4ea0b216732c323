/* A sparse, symmetric and positive definite matrix of 6 by 6 blocks, and its Cholesky factor. Each
 * row keeps all its blocks from the first that is not zero, since that is where the factor fills
 * in. Reverse Cuthill-McKee order keeps that *envelope* narrow. */
#ifndef CAROM_MATH_ENVELOPE_H
#define CAROM_MATH_ENVELOPE_H

#include "base/memory.h"

enum { BLOCK_SIDE = 6 };

typedef struct matrix_block {
    double columns[BLOCK_SIDE][BLOCK_SIDE];
} matrix_block;

/* It starts zeroed. */
typedef struct envelope_matrix {
    uint32_t count;    /* Of rows of blocks. */
    uint32_t *rows;    /* For each node of the graph. */
    uint32_t *firsts;  /* For each row, its first column. */
    size_t *diagonals; /* For each row, the place of its last block. */
    matrix_block *blocks;
    double products; /* Of two blocks, in one factoring. */
} envelope_matrix;

/* Fills all but `blocks`, for a connected graph. Its links may repeat. */
carom_status crm_envelope_plan(const carom_index_pair *links, size_t link_count, uint32_t count,
                               envelope_matrix *matrix);
void crm_envelope_free(envelope_matrix *matrix);

static inline size_t envelope_size(const envelope_matrix *matrix)
{
    return matrix->diagonals[matrix->count - 1] + 1;
}

/* The column is from the row's first up to the row. */
static inline matrix_block *envelope_block(const envelope_matrix *matrix, uint32_t row,
                                           uint32_t column)
{
    return &matrix->blocks[matrix->diagonals[row] - (row - column)];
}

/* In place. Returns false if rounding has made the matrix indefinite. */
bool crm_envelope_factor(const envelope_matrix *matrix);

/* Replaces a right-hand side, in the order of the rows, by the solution. */
void crm_envelope_solve(const envelope_matrix *factor, double *vector);

#endif
