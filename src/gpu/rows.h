/* Running a batch of independent rows on a GPU.
 *
 * A kernel answers the rows that it can, and leaves the others: those that are invalid, or that
 * need a method which only the CPU has. These alone are then brought to the host, and their answers
 * sent back. So every row gets an answer, and every refusal has the CPU's words. */
#ifndef CAROM_GPU_ROWS_H
#define CAROM_GPU_ROWS_H

#include "gpu/call.h"
#include "gpu/kernels/rows.h"

/* A view in a job. */
typedef struct row_input {
    carom_view *view;
    int columns; /* 0 for a view of shapes. */
    const char *name;
} row_input;

/* A pointer in a job to an array with an item for each row, or to NULL. */
typedef struct row_output {
    void *pointer;
    size_t bytes;
    const char *name;
} row_output;

#define ROW_OUTPUT(owner, member)                                                                  \
    {                                                                                              \
        &(owner).member, sizeof *(owner).member, #member                                           \
    }

enum { MAX_ROW_INPUTS = 4, MAX_ROW_OUTPUTS = 15 };

/* The job starts with the caller's arrays. Each step below finds others in their place. */
typedef struct row_plan {
    void *job;
    left_rows *left;
    /* Each list ends at its first zeroed entry. */
    row_input inputs[MAX_ROW_INPUTS + 1];
    row_output outputs[MAX_ROW_OUTPUTS + 1];
    /* Starts the kernels for some rows, with arrays on the GPU. */
    carom_status (*launch)(gpu_call *call, void *job, uint32_t count);
    /* Answers one row, with arrays on the host. */
    carom_status (*answer)(const void *job, size_t row);
} row_plan;

carom_status crm_gpu_rows(carom_context *context, const row_plan *plan, size_t count);

#endif
