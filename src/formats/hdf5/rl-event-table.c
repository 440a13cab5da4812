/* The matcher needs each lane's rows, and each rank's messages, in time order. What it has been
 * given cannot be taken back, so a first pass finds out whether the file has that order. */
#include "formats/hdf5/rl-event-table.h"

#include "base/rl-column.h"
#include "formats/hdf5/rl-table-columns.h"
#include "formats/hdf5/rl-table-rows.h"
#include "formats/hdf5/rl-table-sorter.h"
#include "formats/rl-matcher.h"

typedef struct {
    int64_t mark_ns;
    int64_t message_ns; /* Of the whole rank, kept in its first lane. */
    uint32_t first_lane;
} Latest;

typedef struct {
    const RlTableRows *rows;
    RlColumn latest;         /* By lane. */
    GHashTable *first_lanes; /* By rank. */
    gboolean is_ordered;
} Order;

typedef struct {
    const RlTableRows *rows;
    RlBuilder *builder;
    RlMatcher *matcher;
} Feed;

gboolean rl_event_table_recognize(hid_t file) { return rl_table_columns_exist(file); }

static void add_lane(Order *order) {
    const uint32_t lane = (uint32_t)order->latest.length;
    gpointer rank = GINT_TO_POINTER(rl_table_rows_get_rank(order->rows, lane));
    gpointer first = GUINT_TO_POINTER(lane);
    if (g_hash_table_contains(order->first_lanes, rank))
        first = g_hash_table_lookup(order->first_lanes, rank);
    g_hash_table_insert(order->first_lanes, rank, first);
    *RL_COLUMN_PUSH(&order->latest, Latest) =
        (Latest){INT64_MIN, INT64_MIN, GPOINTER_TO_UINT(first)};
}

static gboolean check_order(const RlTableRow *rows, size_t n_rows, gpointer data) {
    Order *order = data;
    for (const RlTableRow *row = rows; row < rows + n_rows && order->is_ordered; row++) {
        while (row->lane >= order->latest.length)
            add_lane(order);
        Latest *lanes = order->latest.data;
        int64_t *latest_ns = rl_table_row_is_message(row)
                                 ? &lanes[lanes[row->lane].first_lane].message_ns
                                 : &lanes[row->lane].mark_ns;
        order->is_ordered = row->time_ns >= *latest_ns;
        *latest_ns = row->time_ns;
    }
    return order->is_ordered;
}

static gboolean find_order(RlTableRows *rows, gboolean *is_ordered, RlJob *job, GError **error) {
    g_autoptr(GHashTable) first_lanes = g_hash_table_new(NULL, NULL);
    Order order = {rows, {0}, first_lanes, TRUE};
    const gboolean is_read =
        rl_table_rows_scan(rows, &(RlTableScan){check_order, &order, TRUE, 0, 0.25}, job, error);
    g_free(order.latest.data);
    *is_ordered = order.is_ordered;
    return is_read;
}

static void feed_message(const Feed *feed, const RlTableRow *row) {
    const gboolean is_send = row->kind == RL_ROW_SEND;
    const int32_t rank = rl_table_rows_get_rank(feed->rows, row->lane);
    const RlChannel channel = {row->comm, is_send ? rank : row->peer, row->comm,
                               is_send ? row->peer : rank, row->tag};
    rl_matcher_message(feed->matcher, &(RlMessage){row->time_ns, row->bytes, row->lane, row->peer,
                                                   channel, is_send});
}

static gboolean feed_rows(const RlTableRow *rows, size_t n_rows, gpointer data) {
    const Feed *feed = data;
    for (const RlTableRow *row = rows; row < rows + n_rows; row++) {
        const RlMark mark = {row->time_ns, row->lane, row->category, row->category, 0, row->comm};
        if (row->kind == RL_ROW_BEGIN)
            rl_matcher_begin(feed->matcher, &mark);
        else if (row->kind == RL_ROW_END)
            rl_matcher_end(feed->matcher, &mark);
        else if (row->kind == RL_ROW_EVENT)
            rl_builder_add_event(feed->builder, row->lane,
                                 (RlEvent){row->time_ns, row->category, 0});
        else
            feed_message(feed, row);
    }
    return TRUE;
}

static gboolean feed_sorted(RlTableRows *rows, Feed *feed, RlJob *job, GError **error) {
    g_autoptr(RlTableSorter) sorter = rl_table_sorter_new();
    const RlTableScan hold = {rl_table_sorter_add, sorter, FALSE, rl_job_get_fraction(job), 0.45};
    const RlTableScan drain = {feed_rows, feed, FALSE, 0.55, 0.8};
    return rl_table_rows_scan(rows, &hold, job, error) &&
           rl_table_sorter_drain(sorter, &drain, job, error);
}

gboolean rl_event_table_read(hid_t file, RlBuilder *builder, RlJob *job, GError **error) {
    g_autoptr(RlTableRows) rows = rl_table_rows_open(file, builder, error);
    gboolean is_ordered;
    if (!rows || !find_order(rows, &is_ordered, job, error))
        return FALSE;
    g_autoptr(RlMatcher) matcher = rl_matcher_new(builder);
    Feed feed = {rows, builder, matcher};
    const RlTableScan stream = {feed_rows, &feed, FALSE, 0.25, 0.8};
    if (!(is_ordered ? rl_table_rows_scan(rows, &stream, job, error)
                     : feed_sorted(rows, &feed, job, error)))
        return FALSE;
    return rl_matcher_finish(matcher, job, error) && rl_job_report(job, 0.8, error);
}
