#include "formats/nsight/rl-nsight-table.h"

#include "base/rl-error.h"
#include "formats/hdf5/rl-h5-guard.h"
#include "formats/hdf5/rl-table-dataset.h"
#include "formats/hdf5/rl-table-field.h"

#include <glib/gi18n.h>
#include <inttypes.h>

typedef struct {
    const RlNsightSchema *schema;
    size_t n_columns;
    RlTableDataset *dataset;
    RlTableField *fields[RL_NSIGHT_MAX_COLUMNS]; /* NULL for a column that is not there. */
} Table;

static void table_clear(Table *table) {
    for (size_t i = 0; i < table->n_columns; i++)
        g_clear_pointer(&table->fields[i], rl_table_field_free);
    g_clear_pointer(&table->dataset, rl_table_dataset_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

size_t rl_nsight_schema_count_columns(const RlNsightSchema *schema) {
    size_t n = 0;
    while (schema->columns[n].name)
        n++;
    return n;
}

static gboolean select_columns(const Table *table, GError **error) {
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (const RlNsightColumn *column = table->schema->columns; column->name; column++) {
        if (H5Tget_member_index(rl_table_dataset_get_type(table->dataset), column->name) >= 0) {
            g_ptr_array_add(members, (gpointer)column->name);
        } else if (!(column->flags & RL_NSIGHT_OPTIONAL)) {
            g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, _("has no column “%s”"), column->name);
            return FALSE;
        }
    }
    return rl_table_dataset_select(table->dataset, members, error);
}

static gboolean open_fields(Table *table, GError **error) {
    const hid_t row = rl_table_dataset_get_type(table->dataset);
    for (size_t i = 0; i < table->n_columns; i++) {
        const RlNsightColumn *column = &table->schema->columns[i];
        const int index = H5Tget_member_index(row, column->name);
        if (index < 0)
            continue;
        g_auto(RlH5Id) type = H5Tget_member_type(row, (unsigned)index);
        table->fields[i] = rl_table_field_new(
            type, H5Tget_member_offset(row, (unsigned)index),
            column->flags & RL_NSIGHT_TEXT ? RL_FIELD_TEXT : RL_FIELD_INTEGER, error);
        if (!table->fields[i]) {
            g_prefix_error(error, "%s: ", column->name);
            return FALSE;
        }
    }
    return TRUE;
}

static RlNsightCell get_cell(const Table *table, size_t column, size_t index) {
    RlTableField *field = table->fields[column];
    RlNsightCell cell = {0};
    if (table->schema->columns[column].flags & RL_NSIGHT_TEXT) {
        const char *text = field ? rl_table_field_get_text(field, index) : NULL;
        cell.text = text ? text : "";
    } else if (field) {
        /* A handle may use all 64 bits. It is then too high, but is stored all the same. */
        rl_table_field_get_integer(field, index, INT64_MIN, INT64_MAX, &cell.number);
    }
    return cell;
}

static gboolean give_rows(const Table *table, const RlTableWindow *window, uint64_t first,
                          size_t n_rows, const RlNsightScan *scan) {
    for (size_t i = 0; i < table->n_columns; i++)
        if (table->fields[i] &&
            !rl_table_field_load(table->fields[i], rl_table_window_get_row(window, first),
                                 window->row_size, n_rows, NULL))
            return FALSE;
    for (size_t row = 0; row < n_rows; row++) {
        RlNsightCell cells[RL_NSIGHT_MAX_COLUMNS];
        for (size_t i = 0; i < table->n_columns; i++)
            cells[i] = get_cell(table, i, row);
        scan->func(cells, scan->data);
    }
    return TRUE;
}

static gboolean read_rows(const Table *table, const RlNsightScan *scan, GError **error) {
    const uint64_t length = rl_table_dataset_get_length(table->dataset);
    g_autofree char *cause = NULL;
    uint64_t n_lost = length;
    for (uint64_t row = 0, stored_end = 0; row < length;) {
        if (scan->has_enough && scan->has_enough(scan->data))
            return TRUE;
        if (row >= stored_end)
            row = rl_table_dataset_find_stored(table->dataset, row, &stored_end);
        if (row >= length)
            break;
        const RlTableWindow *window = rl_table_dataset_get_window(table->dataset, row);
        const uint64_t end = MIN(window->end, stored_end);
        if (window->bytes && give_rows(table, window, row, end - row, scan))
            n_lost -= end - row;
        else if (!cause && window->cause)
            cause = g_strdup(window->cause->message);
        row = end;
        rl_job_report(scan->job,
                      scan->from + (scan->to - scan->from) * (double)row / (double)length, NULL);
    }
    if (n_lost > 0)
        g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED,
                    _("%" PRIu64 " of %" PRIu64 " rows cannot be read: %s"), n_lost, length,
                    cause ? cause : _("no data is stored"));
    return n_lost == 0;
}

static gboolean scan_table(hid_t file, const RlNsightSchema *schema, const RlNsightScan *scan,
                           GError **error) {
    if (H5Lexists(file, schema->name, H5P_DEFAULT) == 0)
        return TRUE;
    g_auto(Table) table = {.schema = schema,
                           .n_columns = rl_nsight_schema_count_columns(schema),
                           .dataset = rl_table_dataset_open(file, schema->name, error)};
    return table.dataset && (rl_table_dataset_get_length(table.dataset) == 0 ||
                             (select_columns(&table, error) && open_fields(&table, error) &&
                              read_rows(&table, scan, error)));
}

gboolean rl_nsight_table_scan(hid_t file, const RlNsightSchema *schema, const RlNsightScan *scan,
                              GError **error) {
    if (!rl_h5_guard_enter_part(schema->name, error))
        return FALSE;
    const gboolean ok = scan_table(file, schema, scan, error);
    rl_h5_guard_leave_part();
    return ok;
}
