#include "import/child.h"

#include "support/failure.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Far more than a sound file needs, yet a runaway on a small one is over within a second. */
enum {
    BASE_MEMORY = 256 << 20,
    MEMORY_PER_BYTE = 200,
    BASE_SECONDS = 5,
    BYTES_PER_SECOND = 100 * 1000
};

/* Unlike the statuses that a sanitizer or the program itself ends with. */
enum { CHILD_REFUSED = 3, CHILD_TOO_LARGE = 4 };

static void limit_processor_time(rlim_t seconds)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_CPU, &limit) != 0 || limit.rlim_cur <= seconds) return;
    limit.rlim_cur = seconds;
    setrlimit(RLIMIT_CPU, &limit);
}

static size_t peak_memory(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (size_t)usage.ru_maxrss;
#else
    return (size_t)usage.ru_maxrss * 1024;
#endif
}

static size_t memory_limit;

static void check_memory(int signal_number)
{
    (void)signal_number;
    if (peak_memory() > memory_limit) _exit(CHILD_TOO_LARGE);
}

/* Memory is polled, since RLIMIT_AS does not bind under a sanitizer or an emulator. */
static void confine(size_t input_bytes)
{
    memory_limit = peak_memory() + BASE_MEMORY + MEMORY_PER_BYTE * input_bytes;
    const struct sigaction on_tick = {.sa_handler = check_memory, .sa_flags = SA_RESTART};
    const struct timeval tick = {.tv_usec = 5000};
    sigaction(SIGPROF, &on_tick, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
    limit_processor_time(BASE_SECONDS + input_bytes / BYTES_PER_SECOND);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGPIPE, SIG_DFL);
}

static _Noreturn void be_child(importer *import, const checked_file *input, int pipe_end)
{
    /* A dying importer's last words would quote the file raw. */
    FILE *out = fdopen(pipe_end, "wb");
    if (!out || !freopen("/dev/null", "w", stderr)) _exit(EXIT_FAILURE);
    confine(input->content.size + input->external_bytes);
    const bool ok = import(input, out);
    if (!ok) fputs(failure_cause(), out);
    if (ferror(out) || fclose(out) != 0) _exit(EXIT_FAILURE);
    _exit(ok ? EXIT_SUCCESS : CHILD_REFUSED);
}

static bool judge_child(pid_t child, const blob *output)
{
    int status = 0;
    if (waitpid(child, &status, 0) < 0) return FAIL("lost the importer: %s", strerror(errno));
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS) return true;
    if (WIFEXITED(status) && WEXITSTATUS(status) == CHILD_REFUSED) return FAIL("%s", output->bytes);
    if (WIFEXITED(status) && WEXITSTATUS(status) == CHILD_TOO_LARGE)
        return FAIL("reading it needs far more memory than a file of its size should; a count is "
                    "wrong, or its nodes multiply without measure");
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return FAIL("reading it takes far longer than a file of its size should; a count is wrong, "
                    "or its nodes multiply without measure");
    return FAIL("the importer broke down on it; the file is damaged, or its nodes contain "
                "themselves");
}

bool run_in_child(importer *import, const checked_file *input, blob *output)
{
    /* If it were inherited as ignored, the child's status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    int ends[2];
    if (pipe(ends) != 0) return FAIL("cannot start the importer: %s", strerror(errno));
    FILE *from_child = allocated(fdopen(ends[0], "rb"));
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        be_child(import, input, ends[1]);
    }
    const bool started = child > 0 || FAIL("cannot start the importer: %s", strerror(errno));
    close(ends[1]);
    const bool received = started && read_stream(from_child, output);
    fclose(from_child);
    return received && judge_child(child, output);
}
