/* A COLLADA document's references, arrays and inputs. */
#include "files/collada/collada.h"
#include "io/mesh/precision.h"

enum { MOST_COLUMNS = 16 };

static const char *without_mark(const char *url)
{
    return url + (*url == '#');
}

carom_status crm_find_element(element_table *table, span scope, const char *name,
                              xml_element **found)
{
    const size_t length = strlen(name);
    table->key.count = 0;
    TRY(LIST_RESERVE(&table->key, scope.length + 1 + length));
    char *key = memcpy(table->key.items, scope.start, scope.length);
    key[scope.length] = '\0';
    for (size_t i = 0; i < length; i++) key[scope.length + 1 + i] = name[i];
    table->key.count = scope.length + 1 + length;
    const dictionary_entry *entry = crm_dictionary_find(&table->numbers, key, table->key.count);
    *found = entry ? table->entries.items[entry->value].element : NULL;
    return CAROM_OK;
}

carom_status crm_list_element(element_table *table, span scope, const char *name,
                              xml_element *element)
{
    xml_element *known = NULL;
    TRY(crm_find_element(table, scope, name, &known));
    if (known) return CAROM_OK;
    TRY(LIST_RESERVE(&table->entries, 1));
    table->entries.items[table->entries.count].element = element;
    return crm_dictionary_set(&table->numbers, table->key.items, table->key.count,
                              table->entries.count++);
}

void crm_free_element_table(element_table *table)
{
    crm_dictionary_free(&table->numbers);
    carom_free(table->entries.items);
    carom_free(table->key.items);
}

/* Exporters leave out the # at times, and escape an id's characters or do not. */
carom_status crm_collada_look_up(collada *file, const char *url, const char *name,
                                 xml_element **found)
{
    const char *id = without_mark(url);
    TRY(crm_find_element(&file->ids, span_of(name), id, found));
    if (*found || !strchr(id, '%')) return CAROM_OK;
    TRY(crm_unescape_uri(&file->made->memory, id, &id));
    return crm_find_element(&file->ids, span_of(name), id, found);
}

carom_status crm_collada_resolve(collada *file, const xml_element *from, const char *url,
                                 const char *name, const xml_element *near, xml_element **found)
{
    TRY(crm_collada_look_up(file, url, name, found));
    if (*found && (!near || (*found)->parent == near)) return CAROM_OK;
    FOR_EACH_NAMED (own, near, name) {
        if (strcmp(attribute_or(own, "id", ""), without_mark(url)) != 0) continue;
        *found = own;
        break;
    }
    if (*found) return CAROM_OK;
    if (strchr(without_mark(url), '#'))
        return FAIL_IN(from, "\"%.200s\" is in another file; export the model as one file", url);
    return FAIL_IN(from, "<%s> names \"%.200s\", but there is no such <%s>", from->name, url, name);
}

carom_status crm_collada_count(const xml_element *element, const char *attribute, size_t *value)
{
    const char *text = attribute_or(element, attribute, NULL);
    if (!text) return CAROM_OK;
    return blame_element(element, within(attribute, crm_xml_whole(span_of(text), "a whole number",
                                                                  UINT32_MAX, value)));
}

/* An asset comes first, so no element's children are searched for one. */
carom_status crm_collada_unit(const collada *file, const xml_element *element, double *unit)
{
    const xml_element *given = NULL;
    for (; element && !given; element = element->parent) {
        const xml_element *first =
            element->parent ? element->first_child : child_named(element, "asset");
        if (first && is_named(first, "asset")) given = child_named(first, "unit");
    }
    double metres = 1;
    if (given)
        TRY(blame_element(given, crm_xml_numbers(span_of(attribute_or(given, "meter", "1")),
                                                 "a unit", 1, &metres)));
    if (given && metres <= 0) return FAIL_IN(given, "a unit must be more than 0");
    *unit = metres / file->made->unit;
    return CAROM_OK;
}

/* What is no number is kept as NaN, and fails the file only if the geometry uses it. */
static carom_status parse_array(collada *file, xml_element *array, const collada_rows **parsed)
{
    if ((*parsed = array->made)) return CAROM_OK;
    size_t claimed = 0;
    char *block = NULL;
    collada_rows *made = NULL;
    TRY(crm_collada_count(array, "count", &claimed));
    TRY(ARENA_ALLOCATE(&file->made->memory, made, 1));
    TRY(crm_add_block(&file->made->blocks, (array->text.length / 2 + 1) * sizeof(double), &block));
    made->numbers = (double *)(void *)block;
    precision seen = {0};
    decimal number;
    for (span text = array->text; crm_next_number(&text, &number);) {
        made->numbers[made->count++] = number.value;
        if (!isfinite(number.value)) continue;
        crm_precision_note_text(&seen, &number);
        seen.largest = scalar_max(seen.largest, fabs(number.value));
    }
    if (claimed > made->count)
        return FAIL_IN(array, "a %s claims %zu numbers, but has %zu", array->name, claimed,
                       made->count);
    made->rounding = crm_precision_bound(&seen);
    *parsed = array->made = made;
    return CAROM_OK;
}

/* Of a type such as float, float3 or float4x4. */
static size_t width_of(const char *type)
{
    size_t width = 1;
    for (; *type; type++)
        if (*type >= '2' && *type <= '4' && width <= 4) width *= (size_t)(*type - '0');
    return width;
}

/* Params bind by their order, and not by their names. One without a name is passed over, unless
 * none has any. Gives how many of the `columns` are bound. */
static carom_status bind_params(const xml_element *accessor, size_t stride, size_t columns,
                                size_t *places, size_t *bound)
{
    size_t at = 0;
    *bound = 0;
    FOR_EACH_NAMED (param, accessor, "param") {
        for (size_t left = width_of(attribute_or(param, "type", "")); left > 0; left--, at++)
            if (*attribute_or(param, "name", "") && *bound < columns) places[(*bound)++] = at;
    }
    if (*bound > 0 && places[*bound - 1] >= stride)
        return FAIL_IN(accessor, "an accessor has more params than its stride");
    if (*bound > 0 && (columns < MOST_COLUMNS || *bound == columns)) return CAROM_OK;
    for (*bound = 0; *bound < columns && *bound < stride; ++*bound) places[*bound] = *bound;
    return CAROM_OK;
}

static carom_status find_array(collada *file, const xml_element *source,
                               const xml_element *accessor, xml_element **array)
{
    const char *name = child_named(source, "int_array") ? "int_array" : "float_array";
    const char *url = attribute_or(accessor, "source", "");
    TRY(crm_collada_look_up(file, url, name, array));
    if (!*array && (*array = child_named(source, name))) return CAROM_OK;
    return crm_collada_resolve(file, accessor, url, name, source, array);
}

static carom_status gather_rows(collada *file, const xml_element *source, size_t columns,
                                collada_rows *rows)
{
    const xml_element *accessor = child_named(child_named(source, "technique_common"), "accessor");
    if (!accessor) return FAIL_IN(source, "a source has no accessor");
    xml_element *array = NULL;
    const collada_rows *all = NULL;
    size_t offset = 0, stride = 1, places[MOST_COLUMNS], bound = 0;
    TRY(find_array(file, source, accessor, &array));
    TRY(parse_array(file, array, &all));
    TRY(crm_collada_count(accessor, "offset", &offset));
    TRY(crm_collada_count(accessor, "stride", &stride));
    if (stride == 0) return FAIL_IN(accessor, "an accessor's stride cannot be 0");
    *rows = (collada_rows){NULL, offset < all->count ? (all->count - offset) / stride : 0,
                           all->rounding};
    TRY(crm_collada_count(accessor, "count", &rows->count));
    TRY(bind_params(accessor, stride, columns, places, &bound));
    if (bound == 0 || (bound < columns && !(bound == 2 && columns == 3)))
        return FAIL_IN(accessor, "an accessor gives %zu of the %zu numbers that a row needs", bound,
                       columns);
    const double needed =
        (double)offset + (double)stride * ((double)rows->count - 1) + (double)places[bound - 1] + 1;
    if (rows->count > 0 && needed > (double)all->count)
        return FAIL_IN(accessor, "an accessor claims %.0f numbers, but its array has %zu", needed,
                       all->count);
    rows->numbers = all->numbers;
    if (offset == 0 && stride == columns && bound == columns) return CAROM_OK;
    TRY(blame_element(accessor, crm_spend(file->made, rows->count)));
    TRY(ARENA_ALLOCATE(&file->made->memory, rows->numbers, rows->count * columns));
    for (size_t i = 0; i < rows->count; i++)
        for (size_t k = 0; k < bound; k++)
            rows->numbers[i * columns + k] = all->numbers[offset + i * stride + places[k]];
    return CAROM_OK;
}

/* Only positions are asked for often enough to keep. */
carom_status crm_collada_rows(collada *file, xml_element *source, size_t columns,
                              collada_rows *rows)
{
    if (columns == 3 && source->made) {
        *rows = *(collada_rows *)source->made;
        return CAROM_OK;
    }
    TRY(gather_rows(file, source, columns, rows));
    if (columns != 3) return CAROM_OK;
    collada_rows *kept = NULL;
    TRY(ARENA_ALLOCATE(&file->made->memory, kept, 1));
    *kept = *rows;
    source->made = kept;
    return CAROM_OK;
}

carom_status crm_collada_names(collada *file, const xml_element *source, const char ***names,
                               size_t *count)
{
    const xml_element *array = child_named(source, "Name_array");
    if (!array) array = child_named(source, "IDREF_array");
    if (!array) array = child_named(source, "SIDREF_array");
    if (!array) return FAIL_IN(source, "expected a source of names");
    *count = 0;
    for (span text = array->text; next_word(&text).length > 0;) ++*count;
    TRY(blame_element(array, crm_spend(file->made, *count)));
    TRY(ARENA_ALLOCATE(&file->made->memory, *names, *count));
    span text = array->text;
    for (size_t i = 0; i < *count; i++) {
        const span word = next_word(&text);
        TRY(crm_arena_copy(&file->made->memory, word.start, word.length, &(*names)[i]));
    }
    return CAROM_OK;
}

static bool has_semantic(const xml_element *input, const char *semantic)
{
    return span_is(span_of(attribute_or(input, "semantic", "")), semantic);
}

carom_status crm_collada_input(collada *file, const xml_element *holder, const char *semantic,
                               xml_element **source)
{
    FOR_EACH_NAMED (input, holder, "input")
        if (has_semantic(input, semantic))
            return crm_collada_resolve(file, input, attribute_or(input, "source", ""), "source",
                                       holder->parent, source);
    return FAIL_IN(holder, "<%s> has no input for its %s", holder->name, semantic);
}

carom_status crm_collada_layout(const xml_element *holder, const char *semantic,
                                collada_layout *layout, xml_element **input)
{
    *layout = (collada_layout){0, 1};
    *input = NULL;
    FOR_EACH_NAMED (own, holder, "input") {
        size_t offset = 0;
        TRY(crm_collada_count(own, "offset", &offset));
        if (offset >= layout->stride) layout->stride = offset + 1;
        if (*input || !has_semantic(own, semantic)) continue;
        layout->offset = offset;
        *input = own;
    }
    return CAROM_OK;
}

static carom_status read_index(span word, uint32_t *index)
{
    enum { SAFE_DIGITS = 9 };
    size_t value = 0, length = 0;
    for (; length < word.length && length < SAFE_DIGITS && is_digit(word.start[length]); length++)
        value = 10 * value + (size_t)(word.start[length] - '0');
    if (span_is(word, "-1"))
        value = CAROM_NO_INDEX;
    else if (length < word.length)
        TRY(crm_xml_whole(word, "an index", UINT32_MAX - 1, &value));
    *index = (uint32_t)value;
    return CAROM_OK;
}

carom_status crm_collada_indices(const xml_element *list, collada_layout layout,
                                 index_list *indices)
{
    span text = list->text;
    size_t column = 0;
    for (span word = next_word(&text); word.length > 0; word = next_word(&text)) {
        if (column == layout.offset) {
            TRY(LIST_RESERVE(indices, 1));
            TRY(blame_element(list, read_index(word, &indices->items[indices->count++])));
        }
        if (++column == layout.stride) column = 0;
    }
    if (column == 0) return CAROM_OK;
    return FAIL_IN(list, "<%s> ends in the midst of a corner, which takes %zu indices", list->name,
                   layout.stride);
}
