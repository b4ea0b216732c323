/* Where the meshes of a URDF are. */
#include "files/robot/reader.h"
#include "io/whole_file.h"

#include <glob.h>
#include <stdlib.h>

enum { MOST_LISTED_BYTES = 2500 };

typedef struct search {
    robot_reader *reader;
    const char *package, *file; /* From package://package/file. */
    const char *found, *tried;
} search;

static bool is_file(const char *path)
{
    return crm_measure_file(path, &(size_t){0}) == CAROM_OK;
}

/* Tries a folder as the package's own. */
static carom_status try_folder(search *own, const char *folder)
{
    const char *path = NULL;
    if (own->found) return CAROM_OK;
    TRY(crm_arena_format(&own->reader->memory, &path, "%s/%s", folder, own->file));
    if (is_file(path)) own->found = path;
    if (strlen(own->tried) > MOST_LISTED_BYTES) return CAROM_OK;
    return crm_arena_format(&own->reader->memory, &own->tried, "%s%s%s", own->tried,
                            *own->tried ? ", " : "", folder);
}

/* Tries a folder that is called as the package is, and then one such within it. */
static carom_status try_named(search *own, const char *folder)
{
    const char *inner = NULL;
    if (strcmp(base_name(folder), own->package) == 0) TRY(try_folder(own, folder));
    TRY(crm_arena_format(&own->reader->memory, &inner, "%s/%s", folder, own->package));
    return try_folder(own, inner);
}

/* A workspace often holds repositories, each with several packages. */
static carom_status try_workspace(search *own, const char *folder)
{
    static const char *const depths[] = {"*", "*/*"};
    TRY(try_named(own, folder));
    carom_status status = CAROM_OK;
    for (size_t i = 0; i < COUNT_OF(depths) && !own->found && status == CAROM_OK; i++) {
        const char *pattern = NULL;
        TRY(crm_arena_format(&own->reader->memory, &pattern, "%s/%s/%s", folder, depths[i],
                             own->package));
        glob_t matches;
        if (glob(pattern, 0, NULL, &matches) != 0) continue;
        for (size_t k = 0; k < matches.gl_pathc && status == CAROM_OK; k++)
            status = try_folder(own, matches.gl_pathv[k]);
        globfree(&matches);
    }
    return status;
}

static carom_status try_prefix(search *own, const char *prefix)
{
    const char *folder = NULL;
    TRY(crm_arena_format(&own->reader->memory, &folder, "%s/share/%s", prefix, own->package));
    return try_folder(own, folder);
}

static carom_status try_variable(search *own, const char *name,
                                 carom_status (*attempt)(search *, const char *))
{
    for (const char *list = getenv(name); list && *list; list += strspn(list, ":")) {
        const size_t length = strcspn(list, ":");
        const char *entry = NULL;
        TRY(crm_arena_copy(&own->reader->memory, list, length, &entry));
        if (length > 0) TRY(attempt(own, entry));
        list += length;
    }
    return CAROM_OK;
}

/* The folder that the URDF came in may have been renamed. If its manifest gives another name, a
 * mesh there would be some other package's, so that ends the search. */
static carom_status try_renamed(search *own, const char *folder)
{
    robot_reader *reader = own->reader;
    const char *manifest = NULL;
    if (!own->package) return CAROM_OK;
    TRY(crm_arena_format(&reader->memory, &manifest, "%s/package.xml", folder));
    block_list blocks = {0};
    xml_element *root = NULL;
    span bytes;
    carom_status status = crm_read_bytes(&blocks, manifest, SIZE_MAX, &bytes);
    if (status == CAROM_OK) status = crm_xml_read(reader->context, &reader->memory, bytes, &root);
    crm_free_blocks(&blocks);
    if (status != CAROM_OK && !is_fault_of_input(status)) return status;
    const xml_element *named = status == CAROM_OK ? child_named(root, "name") : NULL;
    const span name =
        named ? next_word(&(span){named->text.start, named->text.length}) : span_of(own->package);
    if (name.length == strlen(own->package) && memcmp(name.start, own->package, name.length) == 0)
        TRY(try_folder(own, folder));
    if (named) own->package = NULL;
    return CAROM_OK;
}

/* From the URDF's folder outwards. */
static carom_status try_around(search *own, size_t most,
                               carom_status (*attempt)(search *, const char *))
{
    const char *beside = NULL;
    TRY(crm_path_beside(&own->reader->memory, own->reader->path, ".", &beside));
    char *folder = realpath(beside, NULL);
    carom_status status = CAROM_OK;
    for (; folder && *folder && most > 0 && !own->found && status == CAROM_OK; most--) {
        status = attempt(own, folder);
        *strrchr(folder, '/') = '\0';
    }
    free(folder);
    return status;
}

static carom_status find_in_package(robot_reader *reader, const char *address, const char *rest,
                                    const char **path)
{
    const size_t length = strcspn(rest, "/");
    search own = {reader, .file = rest + length + strspn(rest + length, "/"), .tried = ""};
    TRY(crm_arena_copy(&reader->memory, rest, length, &own.package));
    for (size_t i = 0; i < reader->options.package_count; i++)
        if (strcmp(reader->options.packages[i].name, own.package) == 0)
            TRY(try_folder(&own, reader->options.packages[i].folder));
    TRY(try_variable(&own, "ROS_PACKAGE_PATH", try_workspace));
    TRY(try_variable(&own, "AMENT_PREFIX_PATH", try_prefix));
    TRY(try_around(&own, SIZE_MAX, try_named));
    TRY(try_around(&own, 3, try_renamed));
    *path = own.found;
    return own.found
               ? CAROM_OK
               : DAMAGED("cannot find %.500s; its package was sought in %s", address, own.tried);
}

carom_status crm_find_resource(robot_reader *reader, const char *address, const char **path)
{
    const char *mark = strstr(address, "://"), *rest = NULL;
    if (!mark) return crm_path_beside(&reader->memory, reader->path, address, path);
    const span scheme = {address, (size_t)(mark - address)};
    TRY(crm_unescape_uri(&reader->memory, mark + strlen("://"), &rest));
    if (span_is(scheme, "file")) return crm_path_beside(&reader->memory, reader->path, rest, path);
    if (!span_is(scheme, "package") && !span_is(scheme, "model"))
        return DAMAGED("%.500s is neither a file nor in a package", address);
    TRY(crm_path_beside(&reader->memory, "", rest, &rest));
    return find_in_package(reader, address, rest, path);
}
