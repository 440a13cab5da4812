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
    RlTableNames *names;         /* Opened by the first row that needs it. */
    RlColumn ranks;              /* An int32_t for each lane. */
    GHashTable *previewed_lanes; /* Their numbers plus one, while a preview runs. */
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
    g_clear_pointer(&rows->previewed_lanes, g_hash_table_unref);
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

/* A preview leaves the builder alone, so that too many lanes are refused before they cost much. */
static uint32_t preview_lane(GHashTable *lanes, gpointer key) {
    const guint found = GPOINTER_TO_UINT(g_hash_table_lookup(lanes, key));
    if (found == 0)
        g_hash_table_insert(lanes, key, GUINT_TO_POINTER(g_hash_table_size(lanes) + 1));
    return (found > 0 ? found : g_hash_table_size(lanes)) - 1;
}

static gboolean decode_lane(RlTableRows *rows, size_t index, RlTableRow *row, GError **error) {
    int64_t rank, thread;
    if (!get_integer(rows, RL_TABLE_RANK, index, 0, INT32_MAX, &rank, error) ||
        !get_integer(rows, RL_TABLE_THREAD, index, 0, INT32_MAX, &thread, error))
        return FALSE;
    const uint32_t lane =
        rows->is_preview
            ? preview_lane(rows->previewed_lanes, rl_pair_key((uint32_t)rank, (uint32_t)thread))
            : rl_builder_lane(rows->builder, (int32_t)rank, (int32_t)thread);
    while (lane >= rows->ranks.length)
        *RL_COLUMN_PUSH(&rows->ranks, int32_t) = 0;
    ((int32_t *)rows->ranks.data)[lane] = (int32_t)rank;
    row->lane = lane & 0x1fffffff;
    return TRUE;
}

static gboolean decode_name(RlTableRows *rows, size_t index, RlTableRow *row, GError **error) {
    if (rl_table_field_get_class(rows->columns->fields[RL_TABLE_NAME]) == RL_FIELD_TEXT) {
        const char *text = get_text(rows, RL_TABLE_NAME, index, error);
        if (text)
            row->category = rl_builder_category(rows->builder, text);
        return text != NULL;
    }
    int64_t number;
    if (!get_integer(rows, RL_TABLE_NAME, index, INT64_MIN, INT64_MAX, &number, error))
        return FALSE;
    if (!rows->names)
        rows->names = rl_table_names_open(rows->file, rows->builder, error);
    return (rows->names && rl_table_names_find(rows->names, number, &row->category, error)) ||
           blame(rows, RL_TABLE_NAME, index, error);
}

/* A cell that its row does not use is not checked: programs leave anything there. */
static gboolean decode_details(RlTableRows *rows, size_t index, RlTableRow *row, GError **error) {
    int64_t tag = 0, comm = 0;
    const gboolean is_message = rl_table_row_is_message(row);
    if (!is_message && !decode_name(rows, index, row, error))
        return FALSE;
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
    return rl_builder_check_lanes(rows->ranks.length, error) &&
           rl_builder_check(rows->builder, error);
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

gboolean rl_table_rows_scan(RlTableRows *rows, const RlTableScan *scan, RlJob *job,
                            GError **error) {
    /* A row exists where its time is stored. Other columns may rest on their fill values. */
    RlTableDataset *times = rows->columns->datasets[RL_TABLE_TIME];
    const uint64_t length = rl_table_dataset_get_length(times);
    uint64_t stored_end = 0;
    gboolean has_read = FALSE;
    g_clear_pointer(&rows->loss.cause, g_free);
    rows->is_preview = scan->is_preview;
    g_clear_pointer(&rows->previewed_lanes, g_hash_table_unref);
    rows->previewed_lanes = scan->is_preview ? g_hash_table_new(rl_pair_hash, NULL) : NULL;
    for (rows->first = 0; rows->first < length;) {
        const double done = (double)rows->first / (double)length;
        if (!rl_job_report(job, scan->from + done * (scan->to - scan->from), error))
            return FALSE;
        if (rows->first >= stored_end) {
            const uint64_t stored = rl_table_dataset_find_stored(times, rows->first, &stored_end);
            if (stored > rows->first)
                lose(rows, RL_TABLE_TIME, stored, _("no data is stored"));
            continue;
        }
        uint64_t end = MIN(stored_end, rows->first + BATCH_ROWS);
        if (!load_batch(rows, &end))
            continue;
        size_t n_kept = 0;
        if (!decode_batch(rows, end - rows->first, &n_kept, error))
            return FALSE;
        if (!scan->func(rows->batch, n_kept, scan->data))
            return TRUE;
        has_read = TRUE;
        rows->first = end;
    }
    return finish_scan(rows, has_read, error);
}
