#include "formats/hdf5/rl-stored-layout.h"

/* The member's C type picks the stored one, so the two cannot drift apart. */
#define TYPE_OF(value)                                                                             \
    _Generic((value), int32_t                                                                      \
             : RL_FIELD_I32, uint32_t                                                              \
             : RL_FIELD_U32, int64_t                                                               \
             : RL_FIELD_I64, uint64_t                                                              \
             : RL_FIELD_U64)
#define FIELD(Struct, member)                                                                      \
    { #member, offsetof(Struct, member), TYPE_OF(((Struct *)NULL)->member) }
#define TABLE(name, Struct, fields)                                                                \
    { name, sizeof(Struct), fields, G_N_ELEMENTS(fields) }

static const RlField u8[] = {{NULL, 0, RL_FIELD_U8}}, u16[] = {{NULL, 0, RL_FIELD_U16}},
                     u32[] = {{NULL, 0, RL_FIELD_U32}}, i64[] = {{NULL, 0, RL_FIELD_I64}};

static const RlField lane[] = {
    FIELD(RlLane, rank),          FIELD(RlLane, thread),       FIELD(RlLane, label),
    FIELD(RlLane, n_rows),        FIELD(RlLane, n_edges),      FIELD(RlLane, n_categories),
    FIELD(RlLane, n_checkpoints), FIELD(RlLane, n_sums),       FIELD(RlLane, n_open_edges),
    FIELD(RlLane, n_events),      FIELD(RlLane, n_leftovers),  FIELD(RlLane, n_cargo),
    FIELD(RlLane, n_collectives), FIELD(RlLane, n_text_bytes),
};
static const RlField checkpoint[] = {
    FIELD(RlCheckpoint, edge),       FIELD(RlCheckpoint, first_sum), FIELD(RlCheckpoint, n_sums),
    FIELD(RlCheckpoint, first_open), FIELD(RlCheckpoint, n_open),
};
static const RlField sum[] = {FIELD(RlSum, exclusive_ns), FIELD(RlSum, inclusive_ns),
                              FIELD(RlSum, n_begins)};
static const RlField event[] = {FIELD(RlEvent, time_ns), FIELD(RlEvent, category),
                                FIELD(RlEvent, text)};
static const RlField leftover[] = {
    FIELD(RlLeftover, time_ns),  FIELD(RlLeftover, bytes),     FIELD(RlLeftover, kind),
    FIELD(RlLeftover, category), FIELD(RlLeftover, peer_rank), FIELD(RlLeftover, tag),
    FIELD(RlLeftover, text),     FIELD(RlLeftover, reserved),
};
static const RlField cargo[] = {FIELD(RlCargo, edge), FIELD(RlCargo, text)};
static const RlField collective[] = {FIELD(RlCollective, edge), FIELD(RlCollective, comm),
                                     FIELD(RlCollective, root)};
static const RlField bin[] = {
    FIELD(RlArrowBin, n_arrows),
    FIELD(RlArrowBin, longest_ns),
    FIELD(RlArrowBin, rarity),
    FIELD(RlArrowBin, duration_class),
};
static const RlField arrow[] = {
    FIELD(RlArrow, send_ns),   FIELD(RlArrow, recv_ns),   FIELD(RlArrow, bytes),
    FIELD(RlArrow, send_lane), FIELD(RlArrow, recv_lane), FIELD(RlArrow, tag),
    FIELD(RlArrow, flags),
};
static const RlField summary[] = {FIELD(RlStoredSummary, start_ns), FIELD(RlStoredSummary, end_ns),
                                  FIELD(RlStoredSummary, is_cut)};

const RlDataset rl_stored_lane_parts[RL_N_LANE_PARTS] = {
    [RL_LANE_TIMES] = TABLE("edge_time_ns", int64_t, i64),
    [RL_LANE_TOPS] = TABLE("edge_top", uint16_t, u16),
    [RL_LANE_ROWS] = TABLE("edge_row", uint16_t, u16),
    [RL_LANE_CATEGORIES] = TABLE("lane_categories", uint32_t, u32),
    [RL_LANE_CHECKPOINTS] = TABLE("checkpoints", RlCheckpoint, checkpoint),
    [RL_LANE_SUMS] = TABLE("sums", RlSum, sum),
    [RL_LANE_OPEN_EDGES] = TABLE("open_edges", uint32_t, u32),
    [RL_LANE_EVENTS] = TABLE("events", RlEvent, event),
    [RL_LANE_LEFTOVERS] = TABLE("leftovers", RlLeftover, leftover),
    [RL_LANE_CARGO] = TABLE("cargo", RlCargo, cargo),
    [RL_LANE_COLLECTIVES] = TABLE("collectives", RlCollective, collective),
    [RL_LANE_TEXTS] = TABLE("texts", uint8_t, u8),
};
const RlDataset rl_stored_lanes = TABLE("lanes", RlLane, lane);
const RlDataset rl_stored_arrow_bins = TABLE("arrow_bins", RlArrowBin, bin);
const RlDataset rl_stored_arrows = TABLE("arrows", RlArrow, arrow);
const RlDataset rl_stored_summary = TABLE("summary", RlStoredSummary, summary);
const RlDataset rl_stored_names = TABLE("category_names", uint8_t, u8);
const RlDataset rl_stored_colors = TABLE("category_colors", uint32_t, u32);
const RlDataset rl_stored_warnings = TABLE("warnings", uint8_t, u8);
const RlDataset rl_stored_undrawn_kinds = TABLE("undrawn_kinds", uint8_t, u8);
const RlDataset rl_stored_undrawn_counts = TABLE("undrawn_counts", int64_t, i64);

static hid_t get_field_type(RlFieldType type, gboolean is_for_file) {
    const hid_t stored[] = {H5T_STD_U8LE,  H5T_STD_U16LE, H5T_STD_I32LE,
                            H5T_STD_U32LE, H5T_STD_I64LE, H5T_STD_U64LE};
    const hid_t native[] = {H5T_NATIVE_UINT8,  H5T_NATIVE_UINT16, H5T_NATIVE_INT32,
                            H5T_NATIVE_UINT32, H5T_NATIVE_INT64,  H5T_NATIVE_UINT64};
    return is_for_file ? stored[type] : native[type];
}

hid_t rl_dataset_create_type(const RlDataset *dataset, gboolean is_for_file) {
    if (!dataset->fields->name)
        return H5Tcopy(get_field_type(dataset->fields->type, is_for_file));
    const hid_t type = H5Tcreate(H5T_COMPOUND, dataset->item_size);
    for (const RlField *field = dataset->fields; field < dataset->fields + dataset->n_fields;
         field++)
        H5Tinsert(type, field->name, field->offset, get_field_type(field->type, is_for_file));
    if (is_for_file)
        H5Tpack(type);
    return type;
}
