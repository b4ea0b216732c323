/* CPU quotas, read from made-up copies of the files in which Linux shows them. */
#include "base/processors.h"
#include "support/harness.h"

#include <ftw.h>
#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>

static char root[32];

static void put(const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        (void)mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static int make_root(void **state)
{
    (void)state;
    snprintf(root, sizeof root, "cgroups-XXXXXX");
    return !mkdtemp(root);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk)
{
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static int remove_root(void **state)
{
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

#define assert_quota(processors) assert_int_equal(crm_processor_quota(root), (processors))

static const char UNIFIED[] = "21 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                              "30 21 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n";

TEST(a_unified_quota_is_rounded_up)
{
    assert_quota(UINT32_MAX);
    put("proc/self/mountinfo", UNIFIED);
    assert_quota(UINT32_MAX);
    put("proc/self/cgroup", "0::/\n");
    assert_quota(UINT32_MAX);
    const struct {
        const char *text;
        uint32_t processors;
    } limits[] = {{"200000 100000\n", 2},
                  {"200001 100000\n", 3},
                  {"1000 100000", 1},
                  {"max 100000\n", UINT32_MAX},
                  {"100000 0\n", UINT32_MAX},
                  {"100000\n", UINT32_MAX},
                  {"99999999999999999999 1\n", UINT32_MAX},
                  {"", UINT32_MAX}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        put("sys/fs/cgroup/cpu.max", limits[i].text);
        assert_quota(limits[i].processors);
    }
}

TEST(the_tightest_group_that_holds_the_process_counts)
{
    put("proc/self/mountinfo", UNIFIED);
    put("proc/self/cgroup", "1:name=systemd:/other\n0::/pods/one/job\n");
    put("sys/fs/cgroup/other/cpu.max", "100000 100000\n");
    put("sys/fs/cpu.max", "100000 100000\n");
    put("sys/fs/cgroup/pods/one/job/cpu.max", "800000 100000\n");
    assert_quota(8);
    put("sys/fs/cgroup/pods/one/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/pods/cpu.max", "150000 50000\n");
    assert_quota(3);
}

TEST(the_first_version_is_read_from_its_cpu_controller)
{
    put("proc/self/mountinfo",
        "31 21 0:27 /docker/a\\040b /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
        "32 21 0:28 /docker/a\\040b /cg/cpu\\040time rw master:9 - cgroup cgroup rw,cpuacct,cpu\n"
        "33 21 0:29 / /cg/unified rw - cgroup2 cgroup2 rw\n");
    put("proc/self/cgroup", "3:cpuset:/\n2:cpuacct,cpu:/docker/a b/job\n0::/\n");
    put("cg/cpuset/cpu.cfs_quota_us", "1\n");
    put("cg/cpuset/cpu.cfs_period_us", "1\n");
    put("cg/cpu time/cpu.cfs_quota_us", "-1\n");
    put("cg/cpu time/cpu.cfs_period_us", "100000\n");
    assert_quota(UINT32_MAX);
    put("cg/cpu time/cpu.cfs_quota_us", "600000\n");
    assert_quota(6);
    put("cg/cpu time/job/cpu.cfs_quota_us", "35000\n");
    put("cg/cpu time/job/cpu.cfs_period_us", "10000\n");
    assert_quota(4);
    put("proc/self/cgroup", "2:cpuacct,cpu:/docker/a be/job\n");
    assert_quota(6);
}

/* An image of many layers has such a line. */
TEST(a_long_mount_does_not_hide_the_others)
{
    static char mounts[20000];
    snprintf(mounts, sizeof mounts, "20 1 0:9 / / rw - overlay overlay lowerdir=%015000d\n%s", 0,
             UNIFIED);
    put("proc/self/mountinfo", mounts);
    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/cpu.max", "500000 100000\n");
    assert_quota(5);
}

TEST(the_default_threads_keep_to_the_affinity_mask)
{
#if defined(__linux__)
    cpu_set_t before, one;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    assert_in_range(crm_processor_count(), 1, CPU_COUNT(&before));
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    unsetenv("CAROM_THREADS");
    carom_context *context = NULL;
    assert_ok(carom_context_create(NULL, &context));
    assert_int_equal(sched_setaffinity(0, sizeof before, &before), 0);
    assert_int_equal(carom_context_threads(context), 1);
    carom_context_destroy(context);
#else
    skip();
#endif
}

#define IN_A_ROOT(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_A_ROOT(a_unified_quota_is_rounded_up),
        IN_A_ROOT(the_tightest_group_that_holds_the_process_counts),
        IN_A_ROOT(the_first_version_is_read_from_its_cpu_controller),
        IN_A_ROOT(a_long_mount_does_not_hide_the_others),
        cmocka_unit_test(the_default_threads_keep_to_the_affinity_mask),
    };
    return RUN_TESTS(tests);
}
