#include "output/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double SECONDS_BETWEEN_DRAWINGS = 0.1;

static struct progress_line {
    const char *activity; /* NULL while nothing is shown. */
    int step, width;
    double fraction, next_drawing;
} line;

static double seconds_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void progress_begin(const char *activity)
{
    line = (struct progress_line){.activity = isatty(STDERR_FILENO) ? activity : NULL, .step = 1};
    show_progress(NULL, 0);
}

void progress_end(void)
{
    if (line.width > 0) fprintf(stderr, "\r%*s\r", line.width, "");
    line = (struct progress_line){0};
}

bool show_progress(void *user, double fraction)
{
    (void)user;
    if (!line.activity) return true;
    line.step += fraction < line.fraction; /* The library counts each of its stages from 0. */
    line.fraction = fraction;
    const double now = seconds_now();
    if (now < line.next_drawing) return true;
    line.next_drawing = now + SECONDS_BETWEEN_DRAWINGS;
    line.width =
        fprintf(stderr, "\rcarom: %s: step %d, %3.0f%%", line.activity, line.step, 100 * fraction);
    return true;
}
