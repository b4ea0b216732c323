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

void show_share(double fraction)
{
    const double now = line.activity ? seconds_now() : 0;
    if (!line.activity || now < line.next_drawing) return;
    line.next_drawing = now + SECONDS_BETWEEN_DRAWINGS;
    line.width = line.step > 1
                     ? fprintf(stderr, "\rcarom: %s: stage %d, %3.0f%%", line.activity, line.step,
                               100 * fraction)
                     : fprintf(stderr, "\rcarom: %s: %3.0f%%", line.activity, 100 * fraction);
}

bool show_progress(void *user, double fraction)
{
    (void)user;
    line.step += fraction < line.fraction; /* The library counts each of its stages from 0. */
    line.fraction = fraction;
    show_share(fraction);
    return true;
}
