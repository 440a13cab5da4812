/* One export of a run: its rows, with its own strings, processes and clock. */
#pragma once

#include "base/rl-column.h"
#include "formats/nsight/rl-nsight-rows.h"
#include "model/rl-builder.h"

enum {
    RL_NSIGHT_NVTX_MARK = 34,
    RL_NSIGHT_NVTX_THREAD_NAME = 39,
    RL_NSIGHT_NVTX_PUSH_POP = 59,
    RL_NSIGHT_NVTX_START_END = 60,
};

static inline gboolean rl_nsight_nvtx_is_drawn(const RlNsightNvtx *row) {
    return row->type == RL_NSIGHT_NVTX_MARK || row->type == RL_NSIGHT_NVTX_PUSH_POP ||
           row->type == RL_NSIGHT_NVTX_START_END;
}

typedef struct {
    char *name; /* For people; NULL for a file that is opened by itself. */
    RlNsightRows rows;
    RlAttributes *settings; /* Sealed. */
    GHashTable *strings;    /* By id, where that is not the number of their row, as it mostly is. */
    gboolean has_strings;
    GArray *ranks; /* RlNsightPair: global thread id and rank, by rank. Each rank once. */
    size_t n_repeated_ranks;
    int64_t shift_ns;  /* What the export added to every time. */
    int64_t epoch_ns;  /* The session's start since 1970; 0 if unknown. */
    int64_t offset_ns; /* The session's start on the run's clock. */
    size_t n_bad_times;
} RlNsightPart;

/* From what rl_nsight_rows_send() wrote. */
RlNsightPart *rl_nsight_part_new(int fd, RlAttributes *settings, GError **error);
void rl_nsight_part_free(RlNsightPart *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlNsightPart, rl_nsight_part_free)

static inline int32_t rl_nsight_part_get_rank(const RlNsightPart *part, guint index) {
    return (int32_t)g_array_index(part->ranks, RlNsightPair, index).value;
}

/* NULL for an id without a text. */
const char *rl_nsight_part_find_string(const RlNsightPart *part, int64_t id);

/* The same for a column that may be empty, and then holds 0. That id is a string like any other. */
static inline const char *rl_nsight_part_find_name(const RlNsightPart *part, int64_t id) {
    return id != 0 ? rl_nsight_part_find_string(part, id) : NULL;
}

const char *rl_nsight_part_find_nvtx_name(const RlNsightPart *part, const RlNsightNvtx *row);

/* A time of the file on the run's clock. FALSE if it is past the limit. */
static inline gboolean rl_nsight_part_get_time(const RlNsightPart *part, int64_t time,
                                               int64_t *time_ns) {
    return !__builtin_sub_overflow(time, part->shift_ns, time_ns) &&
           !__builtin_add_overflow(*time_ns, part->offset_ns, time_ns) &&
           *time_ns > -RL_TIME_LIMIT_NS && *time_ns < RL_TIME_LIMIT_NS;
}

typedef enum {
    RL_NSIGHT_SHAPE_NONE, /* Of a type that is not drawn. */
    RL_NSIGHT_SHAPE_BAD,  /* Its times are impossible. */
    RL_NSIGHT_SHAPE_STATE,
    RL_NSIGHT_SHAPE_OPEN, /* A state that never ends. This and a mark have only from_ns. */
    RL_NSIGHT_SHAPE_MARK,
} RlNsightShape;

/* What the row of an event table gives, and when. */
RlNsightShape rl_nsight_part_get_shape(const RlNsightPart *part, RlNsightTable table,
                                       const RlNsightCall *row, RlRange *range);

/* From the session's start to the end of its last event. */
RlRange rl_nsight_part_measure(const RlNsightPart *part);

/* Puts the file's name first, if the run has several. */
void rl_nsight_part_warn(const RlNsightPart *part, RlBuilder *builder, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Counts rows of work, and now and then reports and looks for a reason to stop. */
typedef struct {
    RlBuilder *builder;
    RlJob *job;
    double fraction;
    double step;
    size_t n_steps;
} RlNsightProgress;

/* For work that has no share of its own. */
static inline gboolean rl_nsight_progress_check(RlNsightProgress *progress, GError **error) {
    return progress->n_steps++ % 16384 != 0 ||
           (rl_builder_check(progress->builder, error) &&
            rl_job_report(progress->job, progress->fraction, error));
}

static inline gboolean rl_nsight_progress_step(RlNsightProgress *progress, GError **error) {
    progress->fraction += progress->step;
    return rl_nsight_progress_check(progress, error);
}
