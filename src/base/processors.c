/* A container sees all of its host's processors, but is stopped for the rest of a period once its
 * threads have together run for its quota. What cannot be read or understood sets no limit. */
#include "base/processors.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The formats below repeat the first, less one. */
enum { NAME_ROOM = 1024, LINE_ROOM = 4 * NAME_ROOM };

static FILE *open_in(const char *folder, const char *name)
{
    char path[LINE_ROOM];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < LINE_ROOM ? fopen(path, "re")
                                                                          : NULL;
}

/* A line that does not fit comes back empty. */
static bool read_line(FILE *file, char line[LINE_ROOM])
{
    if (!file || !fgets(line, LINE_ROOM, file)) return false;
    if (strchr(line, '\n') || feof(file)) return true;
    while (fgets(line, LINE_ROOM, file) && !strchr(line, '\n')) continue;
    line[0] = '\0';
    return true;
}

/* The first two numbers of a file. One that is missing, or is "max", reads as 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2])
{
    char line[LINE_ROOM], *rest = NULL;
    FILE *file = open_in(folder, name);
    if (!read_line(file, line)) line[0] = '\0';
    if (file) fclose(file);
    numbers[0] = strtoll(line, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static uint32_t quota_of_group(const char *folder, bool unified)
{
    long long quota[2], period[2];
    read_numbers(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", quota);
    period[0] = quota[1];
    if (!unified) read_numbers(folder, "cpu.cfs_period_us", period);
    if (quota[0] <= 0 || period[0] <= 0) return UINT32_MAX;
    const long long processors = (quota[0] - 1) / period[0] + 1;
    return processors < UINT32_MAX ? (uint32_t)processors : UINT32_MAX;
}

/* In a list with commas between its items. */
static bool lists_cpu(const char *list)
{
    for (const char *at = list; (at = strstr(at, "cpu")); at++)
        if ((at == list || at[-1] == ',') && (at[3] == ',' || at[3] == '\0')) return true;
    return false;
}

/* Finds this process's group, among lines of the form "number:controllers:group". */
static bool find_group(const char *root, bool unified, char group[NAME_ROOM])
{
    char line[LINE_ROOM], controllers[NAME_ROOM];
    bool found = false;
    FILE *file = open_in(root, "proc/self/cgroup");
    while (!found && read_line(file, line))
        found = unified ? sscanf(line, "0::%1023[^\n]", group) == 1
                        : sscanf(line, "%*[^:]:%1023[^:]:%1023[^\n]", controllers, group) == 2 &&
                              lists_cpu(controllers);
    if (file) fclose(file);
    return found;
}

/* The table of mounts writes a space or a backslash as a backslash and three octal digits. */
static void unescape(char *path)
{
    for (char *at = path; (at = strchr(at, '\\')) && strspn(at + 1, "01234567") >= 3; at++) {
        *at = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0'));
        memmove(at + 1, at + 4, strlen(at + 4) + 1);
    }
}

/* The rest of a group's path below `top`. A group that lies elsewhere is taken to be the top. */
static const char *below(const char *top, const char *group)
{
    const size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    const bool within =
        strncmp(group, top, length) == 0 && group[length] == '/' && !strstr(group, "/..");
    return within ? group + length : "";
}

/* A mount shows the groups from `top` down, in the folder `place`. Each of those that holds this
 * process may limit it. */
static uint32_t quota_in_mount(const char *root, const char *line)
{
    char top[NAME_ROOM], place[NAME_ROOM], type[16], options[NAME_ROOM], group[NAME_ROOM];
    const char *tail = strstr(line, " - ");
    if (!tail || sscanf(line, "%*s %*s %*s %1023s %1023s", top, place) != 2 ||
        sscanf(tail, " - %15s %*s %1023s", type, options) != 2)
        return UINT32_MAX;
    const bool unified = strcmp(type, "cgroup2") == 0;
    if (!unified && !(strcmp(type, "cgroup") == 0 && lists_cpu(options))) return UINT32_MAX;
    if (!find_group(root, unified, group)) return UINT32_MAX;
    unescape(top);
    unescape(place);

    char folder[LINE_ROOM];
    if (snprintf(folder, sizeof folder, "%s%s%s", root, place, below(top, group)) >= LINE_ROOM)
        return UINT32_MAX;
    uint32_t least = UINT32_MAX;
    for (char *groups = folder + strlen(root) + strlen(place);;) {
        const uint32_t quota = quota_of_group(folder, unified);
        if (quota < least) least = quota;
        char *last = strrchr(groups, '/');
        if (!last) return least;
        *last = '\0';
    }
}

uint32_t crm_processor_quota(const char *root)
{
    char line[LINE_ROOM];
    uint32_t least = UINT32_MAX;
    FILE *file = open_in(root, "proc/self/mountinfo");
    while (read_line(file, line)) {
        const uint32_t quota = quota_in_mount(root, line);
        if (quota < least) least = quota;
    }
    if (file) fclose(file);
    return least;
}

uint32_t crm_processor_count(void)
{
#if defined(_WIN32)
    long count = pthread_num_processors_np();
#else
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
    const uint32_t quota = crm_processor_quota("");
    if (count > 0 && quota < (uint32_t)count) return quota;
#endif
    return count > 0 ? (uint32_t)count : 1;
}
