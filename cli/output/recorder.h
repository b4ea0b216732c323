/* The files that a simulation leaves: a page, an animation, a table, and numbered meshes. */
#ifndef CLI_OUTPUT_RECORDER_H
#define CLI_OUTPUT_RECORDER_H

#include "carom/replay.h"
#include "run.h"

typedef struct track {
    carom_replay *replay; /* NULL unless a file needs it. */
    size_t every;
    double last_time;
} track;

typedef struct recorder {
    const arguments *given;
    const scene_run *run;
    track watched, tabled; /* For pages and glTF files; for tables, which keep more frames. */
} recorder;

/* Fails now, before any long work, unless `path` has a known ending and could be written. */
bool check_recording(const char *path, const char *source);

/* For a run of so many steps. End with recorder_free() in any case. */
bool start_recording(recorder *kept, double steps);

bool record(recorder *kept, size_t step);

/* Adds the present state, and writes all but the meshes, which record() has written. */
bool save_recordings(recorder *kept);

void recorder_free(recorder *kept);

#endif
