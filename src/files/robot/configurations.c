/* A robot's configurations, from the columns of a CSV file. */
#include "carom/files.h"
#include "carom/writing.h"
#include "files/document/csv.h"

#include <math.h>

enum { MOST_ROWS_ABOVE_A_HEADER = 100 };

typedef struct sheet {
    csv_reader in;
    carom_robot_info robot;
    size_t *columns; /* Of each value. */
    size_t width;    /* Of the header. */
    char mark;       /* The decimal one, once a number has shown it. */
    bool settled;    /* It cannot be one that groups thousands. */
    LIST(double) values;
    size_t count;
} sheet;

static const char *name_of(const sheet *own, size_t value)
{
    return own->robot.description->joints[own->robot.joints[value]].name;
}

static bool is_alike(const char *a, const char *b)
{
    while (*a && lower_case(*a) == lower_case(*b)) a++, b++;
    return *a == *b;
}

static bool names_a_joint(const sheet *own, const char *heading)
{
    for (size_t i = 0; i < own->robot.description->joint_count; i++)
        if (strcmp(own->robot.description->joints[i].name, heading) == 0) return true;
    return false;
}

static carom_status find_column(sheet *own, size_t value)
{
    const char *name = name_of(own, value);
    carom_spelling guess = {.typed = name};
    size_t found = 0;
    for (size_t i = 0; i < own->width; i++) {
        const char *heading = csv_cell(&own->in, i);
        const bool taken = names_a_joint(own, heading);
        if (!taken && *heading) carom_spelling_consider(&guess, heading);
        if (taken ? strcmp(heading, name) != 0 : !is_alike(heading, name)) continue;
        own->columns[value] = i;
        found++;
    }
    if (found > 1) return DAMAGED("the header names the joint \"%.200s\" twice", name);
    if (found == 0 && guess.close)
        return DAMAGED("the header does not name the joint \"%.200s\"; is it \"%.200s\"?", name,
                       guess.nearest);
    return found ? CAROM_OK : DAMAGED("the header does not name the joint \"%.200s\"", name);
}

static size_t count_joints_named(const sheet *own)
{
    size_t count = 0;
    for (size_t value = 0; value < own->robot.value_count; value++)
        for (size_t i = 0; i < own->in.cells.count; i++)
            count += is_alike(csv_cell(&own->in, i), name_of(own, value));
    return count;
}

/* Goes to the row that names the most joints, under the separator with which it does. */
static carom_status find_header(sheet *own)
{
    char chosen = ',';
    size_t most = 0, rows = 1;
    for (const char *separator = "\t;,| "; *separator; separator++) {
        crm_csv_rewind(&own->in, *separator);
        for (size_t row = 1; row <= MOST_ROWS_ABOVE_A_HEADER; row++) {
            const carom_status status = crm_csv_next(&own->in);
            if (is_fault_of_input(status)) break;
            TRY(status);
            const size_t count = count_joints_named(own);
            if (count <= most) continue;
            most = count;
            rows = row;
            chosen = *separator;
        }
    }
    crm_csv_rewind(&own->in, chosen);
    while (rows-- > 0) TRY(crm_csv_next(&own->in));
    return CAROM_OK;
}

static carom_status read_value(sheet *own, size_t value)
{
    const char *cell = csv_cell(&own->in, own->columns[value]), *end = cell + strlen(cell);
    decimal number;
    if (crm_parse_decimal(cell, end, &number) != end || !isfinite(number.value))
        return DAMAGED("\"%.200s\" needs a finite number, but has \"%.40s\"", name_of(own, value),
                       cell);
    if (number.mark && own->mark && number.mark != own->mark)
        return DAMAGED("some numbers have a point and some a comma, so \"%.40s\" is ambiguous",
                       cell);
    if (number.mark) own->mark = number.mark;
    own->settled |= number.mark && (number.places != 3 || number.digits < 4 || number.digits > 6);
    return LIST_PUSH(&own->values, number.value);
}

static carom_status read_row(sheet *own)
{
    /* An unnamed last column would look the same, but so do numbers split at a decimal comma. */
    if (own->in.cells.count > own->width)
        return DAMAGED("it has %zu cells, but the header has %zu", own->in.cells.count, own->width);
    for (size_t i = 0; i < own->robot.value_count; i++) TRY(read_value(own, i));
    own->count++;
    return CAROM_OK;
}

static carom_status read_sheet(sheet *own, span bytes)
{
    TRY(crm_csv_open(&own->in, bytes));
    TRY(find_header(own));
    own->width = own->in.cells.count;
    TRY(ALLOCATE(own->columns, own->robot.value_count));
    TRY(LIST_RESERVE(&own->values, 1));
    for (size_t i = 0; i < own->robot.value_count; i++) TRY(find_column(own, i));
    for (;;) {
        TRY(crm_csv_next(&own->in));
        if (own->in.cells.count == 0) break;
        const carom_status status = own->in.remark ? CAROM_OK : read_row(own);
        if (is_fault_of_input(status))
            return DAMAGED("line %zu: %s", own->in.line, carom_last_error());
        TRY(status);
    }
    if (own->mark == ',' && !own->settled && own->in.separator != ';')
        return DAMAGED("a number such as 2,500 may have a decimal comma or a thousands separator; "
                       "save the file with decimal points");
    return own->count > 0 ? CAROM_OK : DAMAGED("it has no rows below its header");
}

carom_status carom_load_configurations(const char *path, const carom_robot *robot,
                                       double **configurations, size_t *count)
{
    REQUIRE(configurations);
    *configurations = NULL;
    REQUIRE(count);
    *count = 0;
    REQUIRE(path);
    sheet own = {0};
    span bytes;
    TRY(carom_robot_describe(robot, &own.robot));
    carom_status status = crm_read_bytes(&own.in.blocks, path, SIZE_MAX, &bytes);
    if (status == CAROM_OK) status = within(path, read_sheet(&own, bytes));
    crm_csv_close(&own.in);
    carom_free(own.columns);
    if (status != CAROM_OK) {
        carom_free(own.values.items);
        return status;
    }
    *configurations = own.values.items;
    *count = own.count;
    return CAROM_OK;
}
