#include "files/3mf/package.h"

static carom_status plain_name(arena *memory, const char *name, const char **plain)
{
    TRY(crm_unescape_uri(memory, name, plain));
    for (char *at = (char *)*plain; *at; at++) *at = (char)(*at == '\\' ? '/' : lower_case(*at));
    while (**plain == '/' || strncmp(*plain, "./", 2) == 0) ++*plain;
    return CAROM_OK;
}

carom_status crm_open_package(model *made, span bytes, package *opened)
{
    *opened = (package){.made = made,
                        .allowance = ((uint64_t)UNPACKED_MIB << 20) +
                                     UNPACKED_RATIO * (uint64_t)bytes.length};
    TRY(within("it is not a ZIP archive, or is cut short",
               crm_zip_open(&made->memory, bytes, &opened->zip)));
    for (size_t i = 0; i < opened->zip.count; i++) {
        const char *name = NULL;
        TRY(plain_name(&made->memory, opened->zip.entries[i].name, &name));
        TRY(enter(&opened->entries, name, i));
    }
    return CAROM_OK;
}

void crm_close_package(package *opened)
{
    crm_zip_close(&opened->zip);
    crm_dictionary_free(&opened->entries);
}

carom_status crm_find_part(package *opened, const char *name, size_t *entry)
{
    const char *plain = NULL;
    TRY(plain_name(&opened->made->memory, name, &plain));
    return look_up(&opened->entries, plain, entry)
               ? CAROM_OK
               : DAMAGED("the archive has no part \"%.200s\"", name);
}

carom_status crm_read_part(package *opened, size_t entry, xml_handlers handlers)
{
    const zip_entry own = opened->zip.entries[entry];
    if (own.size > opened->allowance || own.size > SIZE_MAX / 2)
        return DAMAGED(
            "%.200s: it unpacks to more than the limit of %d MiB plus %d times the file's size",
            own.name, UNPACKED_MIB, UNPACKED_RATIO);
    opened->allowance -= own.size;
    opened->made->allowance += (size_t)own.size;
    char *content = NULL;
    TRY(ALLOCATE(content, (size_t)own.size));
    carom_status status = crm_zip_read(&opened->zip, entry, content);
    if (status == CAROM_OK)
        status = crm_xml_stream(opened->made->context, (span){content, (size_t)own.size}, handlers);
    carom_free(content);
    return within(own.name, status);
}

typedef struct relationship_search {
    package *opened;
    const char *type_ending;
    size_t entry;
} relationship_search;

static carom_status consider(void *user, const char *name, const char *const *attributes)
{
    relationship_search *search = user;
    const char *type = find_attribute(attributes, "Type"),
               *target = find_attribute(attributes, "Target");
    if (strcmp(without_prefix(name), "Relationship") != 0 || !type || !target ||
        search->entry != SIZE_MAX || !span_is(span_of(base_name(type)), search->type_ending))
        return CAROM_OK;
    return crm_find_part(search->opened, target, &search->entry);
}

static carom_status pass_over(void *user)
{
    (void)user;
    return CAROM_OK;
}

carom_status crm_find_start_part(package *opened, const char *type_ending, size_t *entry)
{
    relationship_search search = {opened, type_ending, SIZE_MAX};
    TRY(crm_find_part(opened, "_rels/.rels", entry));
    TRY(crm_read_part(opened, *entry,
                      (xml_handlers){.start = consider, .end = pass_over, .user = &search}));
    *entry = search.entry;
    return *entry != SIZE_MAX ? CAROM_OK
                              : DAMAGED("_rels/.rels: no relationship names a %s", type_ending);
}
