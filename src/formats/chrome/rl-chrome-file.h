/* What one file holds. It cannot go to the builder as it is read: its rank and its base time may
 * come last, and the lanes' numbers and the zero of time depend on the run's other files. */
#pragma once

#include "base/rl-column.h"
#include "formats/chrome/rl-chrome-details.h"
#include "formats/chrome/rl-chrome-number.h"
#include "model/rl-builder.h"

enum { RL_CHROME_NO_RANK = -1, RL_CHROME_MAX_RANK = 1000000000 };

/* An event's members, as the parser found them. */
typedef struct {
    char phase; /* 0 unless it is one character. */
    RlChromeNumber has_ts, has_dur;
    int64_t ts_ns, dur_ns;
    GString *name, *cat, *pid, *tid, *id;
    GString *label; /* `args.name` or `args.labels`. */
    RlChromeDetails details;
} RlChromeEvent;

typedef enum {
    RL_CHROME_UNPAIRED,
    RL_CHROME_STATE,
    RL_CHROME_INSTANT,
    RL_CHROME_OPEN_STATE,
    RL_CHROME_STRAY_END,
    RL_CHROME_END, /* Of the state that has it as its partner. */
} RlChromeRole;

/* Names, categories and ids are indices into the file's strings. */
typedef struct {
    int64_t time_ns;
    union {
        int64_t end_ns; /* Of a state. */
        int64_t id;     /* Until it is paired. */
    };
    uint32_t name;
    uint32_t cat;
    uint32_t lane;
    uint32_t text;    /* The size of its details, until the builder has them; then their handle. */
    uint32_t partner; /* The index of a state's end plus one, or 0. */
    char phase;
    uint8_t role; /* An RlChromeRole. */
    bool id_is_string;
} RlChromeRecord;

typedef struct {
    int64_t send_ns, recv_ns;
    uint32_t send_lane, recv_lane;
} RlChromeArrow;

typedef struct {
    uint32_t pid, tid;
    uint32_t name;
    uint32_t handle; /* The builder's. */
    gboolean has_rows;
} RlChromeLane;

typedef struct {
    char *name; /* Without its folder. */
    int64_t base_ns;
    gboolean has_base;
    int32_t rank;
    int32_t world_size; /* 0 if it is not declared. */
    gboolean is_cut;
    GPtrArray *warnings;
    RlAttributes *attributes;

    GStringChunk *bytes;
    GPtrArray *strings; /* Valid UTF-8. The first is "". */
    GHashTable *string_numbers;
    RlColumn lanes;
    GHashTable *lane_numbers;
    uint32_t last_name, last_cat, last_pid, last_tid; /* An event often repeats them. */
    GHashTable *process_names, *process_labels;       /* By pid. */

    size_t n_names;   /* Of the strings, those that were first seen as an event's name. */
    RlCensus *census; /* If there is one, events are only counted. Not owned. */

    RlColumn records; /* In the file's order. */
    RlColumn details; /* Those of the records, one after another, each with its NUL. */
    RlColumn points;  /* Records of flows, until they are paired. */
    RlColumn arrows;
    RlRange span; /* Of its rows, without the base; it ends before it starts if there are none. */

    uint64_t n_undrawn[128]; /* By phase. */
    uint64_t n_untimed, n_past_limit;
} RlChromeFile;

RlChromeFile *rl_chrome_file_new(const char *path);
void rl_chrome_file_free(RlChromeFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlChromeFile, rl_chrome_file_free)

static inline const char *rl_chrome_file_get_string(const RlChromeFile *file, uint32_t number) {
    return file->strings->pdata[number];
}

static inline RlChromeLane *rl_chrome_file_get_lane(const RlChromeFile *file, size_t number) {
    return (RlChromeLane *)file->lanes.data + number;
}

void rl_chrome_file_add(RlChromeFile *file, const RlChromeEvent *event);

/* "GPU 0 (python) / stream 7". */
char *rl_chrome_file_dup_label(const RlChromeFile *file, const RlChromeLane *lane);
