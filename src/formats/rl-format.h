/* What a format provides. Each has one row in the table of rl-load.c. */
#pragma once

#include "base/rl-job.h"
#include "formats/rl-source.h"
#include "model/rl-run.h"

typedef struct {
    /* Whether a file is of this format, by its content. */
    gboolean (*recognize)(const RlSource *source);
    /* Errors give the cause; the caller adds the path. */
    RlRun *(*read_file)(const RlSource *source, RlJob *job, GError **error);
    /* Reads the recognised files of one folder as one run. NULL if the format has no such form.
     * After RL_ERROR_NO_RUN, the folder's files of other formats are tried. */
    RlRun *(*read_files)(const GPtrArray *paths, RlJob *job, GError **error);
} RlFormat;

extern const RlFormat rl_format_chrome;
extern const RlFormat rl_format_clog1;
extern const RlFormat rl_format_clog2;
extern const RlFormat rl_format_hdf5;
extern const RlFormat rl_format_otf2;
extern const RlFormat rl_format_recording;
