#include "formats/hdf5/rl-table-rows.h"

#include "base/rl-column.h"
#include "base/rl-error.h"
#include "base/rl-text.h"
#include "formats/hdf5/rl-table-columns.h"
#include "formats/hdf5/rl-table-names.h"

#include <glib/gi18n.h>

enum { BATCH_ROWS = 2048 };

/* Adjacent rows that cannot be read for one reason. */
typedef struct {
    uint64_t first, end;
    const char *column; /* NULL for whole rows. */
    char *cause;        /* NULL while nothing is lost. */
} Loss;

struct RlTableRows {
    hid_t file;
    RlBuilder *builder;
    RlTableColumns *columns;
    RlTableNames *names; /* Opened by the first row that needs it. */
    RlColumn ranks;      /* An int32_t for each lane. */
    RlCensus *census;    /* If there is one, it takes the lanes and names in the builder's place. */
    gboolean is_preview;
    gboolean lacks_peers;
    Loss loss;
    uint64_t first; /* Of the batch. */
    RlTableRow batch[BATCH_ROWS];
};

RlTableRows *rl_table_rows_open(hid_t file, RlBuilder *builder, GError **error) {
    RlTableColumns *columns = rl_table_columns_open(file, error);
    if (!columns)
        return NULL;
    RlTableRows *rows = g_new0(RlTableRows, 1);
    rows->file = file;
    rows->builder = builder;
    rows->columns = columns;
    return rows;
}

void rl_table_rows_free(RlTableRows *rows) {
    g_clear_pointer(&rows->names, rl_table_names_free);
    rl_table_columns_free(rows->columns);
    g_free(rows->ranks.data);
    g_free(rows->loss.cause);
    g_free(rows);
}

int32_t rl_table_rows_get_rank(const RlTableRows *rows, uint32_t lane) {
    return ((const int32_t *)rows->ranks.data)[lane];
}

static gboolean blame(const RlTableRows *rows, RlTableColumn column, size_t index, GError **error) {
    g_prefix_error(error, _("/events, column “%s”, row %zu: "), rl_table_column_get_name(column),
                   (size_t)(rows->first + index));
    return FALSE;
}

/* An optional column gives 0 where it is absent or has no value, and a peer gives -1 for none. */
static inline gboolean get_integer(const RlTableRows *rows, RlTableColumn column, size_t index,
                                   int64_t least, int64_t most, int64_t *value, GError **error) {
    const RlTableField *field = rows->columns->fields[column];
    const RlCellStatus status =
        field ? rl_table_field_get_integer(field, index, least, most, value) : RL_CELL_NOT_A_NUMBER;
    if (G_LIKELY(status == RL_CELL_OK))
        return TRUE;
    *value = column == RL_TABLE_PEER ? -1 : 0;
    if ((status == RL_CELL_NOT_A_NUMBER && column > RL_TABLE_NAME) ||
        (status == RL_CELL_TOO_LOW && column == RL_TABLE_PEER))
        return TRUE;
    if (status == RL_CELL_TOO_LOW || status == RL_CELL_TOO_HIGH)
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, _("is outside the range from %jd to %jd"),
                    (intmax_t)least, (intmax_t)most);
    else
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT, _("is not a whole number"));
    return blame(rows, column, index, error);
}

static const char *get_text(const RlTableRows *rows, RlTableColumn column, size_t index,
                            GError **error) {
    const char *text = rl_table_field_get_text(rows->columns->fields[column], index);
    if (!text) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT, _("is no member of its enum"));
        blame(rows, column, index, error);
    }
    return text;
}

static gboolean decode_time(const RlTableRows *rows, size_t index, RlTableRow *row,
                            GError **error) {
    const RlCellStatus status = rl_table_field_get_time(rows->columns->fields[RL_TABLE_TIME], index,
                                                        rows->columns->unit_ns, &row->time_ns);
    if (status == RL_CELL_OK)
        return TRUE;
    if (status == RL_CELL_NOT_A_NUMBER)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT, _("is not finite"));
    else
        g_set_error_literal(error, RL_ERROR, RL_ERROR_LIMIT,
                            _("is more than 73 years from zero; check the attribute “units”"));
    return blame(rows, RL_TABLE_TIME, index, error);
}

static gboolean decode_kind(const RlTableRows *rows, size_t index, RlTableRow *row,
                            GError **error) {
    static const char *const kinds[] = {"begin", "end", "event", "send", "recv"};
    const char *text = get_text(rows, RL_TABLE_KIND, index, error);
    if (!text)
        return FALSE;
    const int initial = *text | ('a' - 'A'); /* Spares most of the calls. */
    for (uint32_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        if (initial == *kinds[kind] && g_ascii_strcasecmp(text, kinds[kind]) == 0) {
            row->kind = kind & 7;
            return TRUE;
        }
    g_autofree char *shown = rl_text_dup_short(text, 40);
    g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, _("“%s” is not begin, end, event, send or recv"),
                shown);
    return blame(rows, RL_TABLE_KIND, index, error);
}

static gboolean decode_lane(RlTableRows *rows, size_t index, RlTableRow *row, GError **error) {
    int64_t rank, thread;
    if (!get_integer(rows, RL_TABLE_RANK, index, 0, INT32_MAX, &rank, error) ||
        !get_integer(rows, RL_TABLE_THREAD, index, 0, INT32_MAX, &thread, error))
        return FALSE;
    if (rows->census) {
        rl_census_add_lane(rows->census, rl_census_key((int32_t)rank, (int32_t)thread));
        return TRUE;
    }
    const uint32_t lane = rl_builder_lane(rows->builder, (int32_t)rank, (int32_t)thread);
    while (lane >= rows->ranks.length)
        *RL_COLUMN_PUSH(&rows->ranks, int32_t) = 0;
    ((int32_t *)rows->ranks.data)[lane] = (int32_t)rank;
    row->lane = lane & 0x1fffffff;
    return TRUE;
}

static gboolean take_name(RlTableRows *rows, const char *text, RlTableRow *row) {
    if (text && rows->census)
        rl_census_add_name(rows->census, text);
    else if (text)
        row->category = rl_builder_category(rows->builder, text);
    return text != NULL;
}

static gboolean decode_name(RlTableRows *rows, size_t index, RlTableRow *row, GError **error) {
    if (rl_table_field_get_class(rows->columns->fields[RL_TABLE_NAME]) == RL_FIELD_TEXT)
        return take_name(rows, get_text(rows, RL_TABLE_NAME, index, error), row);
    int64_t number;
    if (!get_integer(rows, RL_TABLE_NAME, index, INT64_MIN, INT64_MAX, &number, error))
        return FALSE;
    if (!rows->names)
        rows->names = rl_table_names_open(rows->file, rows->builder, error);
    return (rows->names &&
            (rows->census
                 ? take_name(rows, rl_table_names_get_text(rows->names, number, error), row)
                 : rl_table_names_find(rows->names, number, &row->category, error))) ||
           blame(rows, RL_TABLE_NAME, index, error);
}

/* A cell that its row does not use is not checked: programs leave anything there. */
static gboolean decode_details(RlTableRows *rows, size_t index, RlTableRow *row, GError **error) {
    int64_t tag = 0, comm = 0;
    const gboolean is_message = rl_table_row_is_message(row);
    if (!is_message && !decode_name(rows, index, row, error))
        return FALSE;
    if (rows->census)
        return TRUE;
    if (is_message &&
        (!get_integer(rows, RL_TABLE_TAG, index, INT32_MIN, INT32_MAX, &tag, error) ||
         !get_integer(rows, RL_TABLE_BYTES, index, INT64_MIN, INT64_MAX, &row->bytes, error)))
        return FALSE;
    const gboolean has_comm =
        is_message || (row->kind == RL_ROW_BEGIN &&
                       rl_builder_get_family(rows->builder, row->category) == RL_FAMILY_COLLECTIVE);
    if (has_comm && !get_integer(rows, RL_TABLE_COMM, index, INT32_MIN, INT32_MAX, &comm, error))
        return FALSE;
    row->tag = (int32_t)tag;
    row->comm = (int32_t)comm;
    return TRUE;
}

static gboolean decode_batch(RlTableRows *rows, size_t n_rows, size_t *n_kept, GError **error) {
    for (size_t i = 0; i < n_rows; i++) {
        RlTableRow *row = &rows->batch[*n_kept];
        *row = (RlTableRow){0};
        if (!decode_kind(rows, i, row, error) || !decode_time(rows, i, row, error) ||
            !decode_lane(rows, i, row, error))
            return FALSE;
        if (rl_table_row_is_message(row)) {
            int64_t peer;
            if (!get_integer(rows, RL_TABLE_PEER, i, 0, INT32_MAX, &peer, error))
                return FALSE;
            rows->lacks_peers = !rows->columns->fields[RL_TABLE_PEER];
            if (peer < 0)
                continue;
            row->peer = (int32_t)peer;
        }
        if (!rows->is_preview && !decode_details(rows, i, row, error))
            return FALSE;
        ++*n_kept;
    }
    return rows->census ? rl_census_check(rows->census, error)
                        : rl_builder_check(rows->builder, error);
}

static char *dup_loss_text(const Loss *loss) {
    if (loss->column)
        return g_strdup_printf(_("/events, column “%s”: rows %zu to %zu cannot be read: %s"),
                               loss->column, (size_t)loss->first, (size_t)loss->end - 1,
                               loss->cause);
    return g_strdup_printf(_("/events: rows %zu to %zu cannot be read: %s"), (size_t)loss->first,
                           (size_t)loss->end - 1, loss->cause);
}

static void report_loss(RlTableRows *rows) {
    if (rows->loss.cause && !rows->is_preview) {
        g_autofree char *text = dup_loss_text(&rows->loss);
        rl_builder_warn(rows->builder, "%s", text);
    }
    g_clear_pointer(&rows->loss.cause, g_free);
}

static void lose(RlTableRows *rows, RlTableColumn column, uint64_t end, const char *cause) {
    Loss *loss = &rows->loss;
    const char *name = rows->columns->is_compound ? NULL : rl_table_column_get_name(column);
    if (loss->end != rows->first || loss->column != name || g_strcmp0(loss->cause, cause) != 0) {
        report_loss(rows);
        *loss = (Loss){rows->first, end, name, g_strdup(cause)};
    }
    loss->end = rows->first = end;
}

/* Readies the fields for as many rows before *end as all windows hold, or moves past a loss. */
static gboolean load_batch(RlTableRows *rows, uint64_t *end) {
    for (RlTableColumn column = 0; column < RL_TABLE_N_COLUMNS; column++) {
        RlTableDataset *dataset = rows->columns->datasets[column];
        /* Without these a preview may see more rows than the real scan, but never fewer. */
        if (!dataset || (rows->is_preview && (column == RL_TABLE_NAME || column > RL_TABLE_PEER)))
            continue;
        const RlTableWindow *window = rl_table_dataset_get_window(dataset, rows->first);
        g_autoptr(GError) cause = NULL;
        *end = MIN(*end, window->end);
        if (!window->bytes || !rl_table_field_load(rows->columns->fields[column],
                                                   rl_table_window_get_row(window, rows->first),
                                                   window->row_size, *end - rows->first, &cause)) {
            lose(rows, column, window->end, (cause ? cause : window->cause)->message);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean finish_scan(RlTableRows *rows, gboolean has_read, GError **error) {
    if (rows->loss.cause && !has_read) {
        g_autofree char *text = dup_loss_text(&rows->loss);
        g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED, text);
        return FALSE;
    }
    if (rows->is_preview)
        return TRUE;
    if (rows->loss.cause && rows->loss.end == rows->first)
        rl_builder_set_cut(rows->builder);
    report_loss(rows);
    if (!has_read)
        rl_builder_warn(rows->builder, "%s", _("/events has no rows"));
    if (rows->lacks_peers)
        rl_builder_warn(rows->builder, "%s",
                        _("/events has no column “peer”, so its sends and receives are left out"));
    return TRUE;
}

typedef struct {
    uint64_t stored_end;
    gboolean has_read, is_stopped;
} Scanning;

static gboolean is_at_end(const RlTableRows *rows) {
    return rows->first >= rl_table_dataset_get_length(rows->columns->datasets[RL_TABLE_TIME]);
}

/* Hands on the next batch, or moves past rows that are lost. */
static gboolean advance(RlTableRows *rows, const RlTableScan *scan, Scanning *scanning, RlJob *job,
                        GError **error) {
    /* A row exists where its time is stored. Other columns may rest on their fill values. */
    RlTableDataset *times = rows->columns->datasets[RL_TABLE_TIME];
    const double done = (double)rows->first / (double)rl_table_dataset_get_length(times);
    if (!rl_job_report(job, scan->from + done * (scan->to - scan->from), error))
        return FALSE;
    if (rows->first >= scanning->stored_end) {
        const uint64_t stored =
            rl_table_dataset_find_stored(times, rows->first, &scanning->stored_end);
        if (stored > rows->first)
            lose(rows, RL_TABLE_TIME, stored, _("no data is stored"));
        return TRUE;
    }
    uint64_t end = MIN(scanning->stored_end, rows->first + BATCH_ROWS);
    if (!load_batch(rows, &end))
        return TRUE;
    size_t n_kept = 0;
    if (!decode_batch(rows, end - rows->first, &n_kept, error))
        return FALSE;
    scanning->is_stopped = scan->func && !scan->func(rows->batch, n_kept, scan->data);
    scanning->has_read = TRUE;
    rows->first = end;
    return TRUE;
}

static gboolean count(hid_t file, RlJob *job, GError **error) {
    g_autoptr(RlBuilder) unheard = rl_builder_new(); /* Takes the warnings. */
    g_autoptr(RlCensus) census = rl_census_new();
    g_autoptr(RlTableRows) rows = rl_table_rows_open(file, unheard, error);
    if (!rows)
        return FALSE;
    rows->census = census;
    const RlTableScan scan = {.from = rl_job_get_fraction(job), .to = rl_job_get_fraction(job)};
    for (Scanning scanning = {0}; !is_at_end(rows);)
        if (!advance(rows, &scan, &scanning, job, error))
            return FALSE;
    return TRUE;
}

gboolean rl_table_rows_scan(RlTableRows *rows, const RlTableScan *scan, RlJob *job,
                            GError **error) {
    Scanning scanning = {0};
    g_clear_pointer(&rows->loss.cause, g_free);
    rows->is_preview = scan->is_preview;
    for (rows->first = 0; !is_at_end(rows) && !scanning.is_stopped;) {
        const gboolean was_crowded = rl_builder_is_crowded(rows->builder);
        if (!advance(rows, scan, &scanning, job, error) ||
            (!was_crowded && rl_builder_is_crowded(rows->builder) &&
             !count(rows->file, job, error)))
            return FALSE;
    }
    return scanning.is_stopped || finish_scan(rows, scanning.has_read, error);
}
