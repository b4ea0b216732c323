#include "io/mesh/parts.h"

#include "base/dictionary.h"

static const span no_name = {"", 0};

carom_status crm_add_label(part_labels *labels, span name, size_t first_triangle)
{
    if (labels->count == 0) TRY(LIST_PUSH(labels, (part_label){no_name, 0}));
    if (labels->items[labels->count - 1].first_triangle == first_triangle) labels->count--;
    return LIST_PUSH(labels, (part_label){name, first_triangle});
}

/* The distinct names so far. */
typedef struct name_table {
    span *names; /* By part. */
    uint32_t count;
    dictionary parts;
} name_table;

static carom_status find_part(name_table *table, span name, bool merge, uint32_t *part)
{
    const dictionary_entry *known = crm_dictionary_find(&table->parts, name.start, name.length);
    *part = known ? (uint32_t)known->value : table->count;
    if (known) return CAROM_OK;
    table->names[table->count++] = name;
    return merge ? crm_dictionary_set(&table->parts, name.start, name.length, *part) : CAROM_OK;
}

/* One block holds the pointers and then the text. */
static carom_status copy_names(const name_table *table, carom_mesh_file *file)
{
    size_t size = table->count * sizeof(char *);
    for (uint32_t part = 0; part < table->count; part++) size += table->names[part].length + 1;
    const char **pointers = (const char **)crm_allocate_zeroed(size, 1);
    if (!pointers) return CAROM_OUT_OF_MEMORY;

    char *text = (char *)(pointers + table->count);
    for (uint32_t part = 0; part < table->count; part++) {
        pointers[part] = memcpy(text, table->names[part].start, table->names[part].length);
        text += table->names[part].length + 1;
    }
    file->part_count = table->count;
    file->part_names = pointers;
    return CAROM_OK;
}

/* The last label only marks the end. */
static carom_status number_parts(const part_labels *labels, bool merge, name_table *table,
                                 carom_mesh_file *file)
{
    uint32_t *parts = NULL;
    TRY(ALLOCATE(table->names, labels->count));
    TRY(ALLOCATE(parts, file->triangle_count));
    file->triangle_parts = parts;

    for (size_t i = 0; i + 1 < labels->count; i++) {
        const part_label *label = &labels->items[i];
        uint32_t part = 0;
        TRY(find_part(table, label->name, merge, &part));
        for (size_t t = label[0].first_triangle; t < label[1].first_triangle; t++) parts[t] = part;
    }
    return copy_names(table, file);
}

carom_status crm_assign_parts(part_labels *labels, bool merge, carom_mesh_file *file)
{
    TRY(crm_add_label(labels, no_name, file->triangle_count));
    name_table table = {0};
    const carom_status status = number_parts(labels, merge, &table, file);
    carom_free(table.names);
    crm_dictionary_free(&table.parts);
    return status;
}
