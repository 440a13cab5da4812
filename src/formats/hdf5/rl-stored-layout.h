/* Our own format: the model's columns as they lie in memory, each a dataset that holds lane after
 * lane. docs/run-format.md describes it. Stored files must open for good, so any change to these
 * tables or to the structs behind them needs a new version and a migration. A new table that may be
 * absent needs neither. */
#pragma once

#include "formats/hdf5/rl-h5.h"
#include "model/rl-run.h"

enum { RL_STORED_VERSION = 1 };

typedef enum {
    RL_FIELD_U8,
    RL_FIELD_U16,
    RL_FIELD_I32,
    RL_FIELD_U32,
    RL_FIELD_I64,
    RL_FIELD_U64
} RlFieldType;

typedef struct {
    const char *name; /* NULL for the one field of a plain dataset. */
    size_t offset;
    RlFieldType type;
} RlField;

typedef struct {
    const char *name;
    size_t item_size;
    const RlField *fields;
    size_t n_fields;
} RlDataset;

typedef struct {
    int64_t start_ns, end_ns;
    uint64_t is_cut;
} RlStoredSummary;

extern const RlDataset rl_stored_lane_parts[RL_N_LANE_PARTS];

/* The first two are stored from an RlLane and an RlArrowBin, without the pointers. */
extern const RlDataset rl_stored_lanes, rl_stored_arrow_bins, rl_stored_arrows, rl_stored_summary,
    rl_stored_names, rl_stored_colors, rl_stored_warnings, rl_stored_undrawn_kinds,
    rl_stored_undrawn_counts;

/* The type of the struct in memory, or the packed little-endian one in the file. */
hid_t rl_dataset_create_type(const RlDataset *dataset, gboolean is_for_file);
