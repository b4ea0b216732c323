/* One line on standard error that follows long work, if that is a terminal. */
#ifndef CLI_OUTPUT_PROGRESS_H
#define CLI_OUTPUT_PROGRESS_H

#include <stdbool.h>

/* `activity` is kept until progress_end(), which wipes the line. Print nothing in between. */
void progress_begin(const char *activity);
void progress_end(void);

/* For work that has one stage. */
void show_share(double fraction);

/* For a context's options. It does nothing outside those two calls. */
bool show_progress(void *user, double fraction);

#endif
