/* The folder that the recorder fills. */
#pragma once

#include <glib.h>

/* The path of each job's lowest rank, the earliest job first. Each opens as its whole job. */
GPtrArray *rl_recording_list_jobs(const char *folder);

/* Notes in such a file that its job has ended by now. */
void rl_recording_note_stop(const char *path);
