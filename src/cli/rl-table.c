#include "cli/rl-table.h"

#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <inttypes.h>

enum { MAX_TEXT_CHARS = 72 };

struct RlTable {
    RlOutputFormat format;
    const RlTableColumn *columns;
    size_t n_columns;
    size_t column;
    RlJson *json;
    RlJson *own_json;
    GString *line;
    GPtrArray *cells; /* Text is aligned, so it waits for the last row. */
};

RlTable *rl_table_new(RlOutputFormat format, const RlTableColumn *columns, size_t n_columns,
                      RlJson *json, const char *key) {
    RlTable *table = g_new(RlTable, 1);
    *table = (RlTable){format, columns, n_columns,          0,
                       json,   NULL,    g_string_new(NULL), g_ptr_array_new_with_free_func(g_free)};
    if (format == RL_OUTPUT_JSON) {
        if (!json)
            table->json = table->own_json = rl_json_new();
        rl_json_open_array(table->json, key);
        return table;
    }
    for (size_t i = 0; i < n_columns && columns[i].key; i++)
        rl_table_add_text(table, format == RL_OUTPUT_TSV ? columns[i].key : _(columns[i].title));
    return table;
}

static const char *begin_json_cell(RlTable *table) {
    if (table->column == 0)
        rl_json_open_object(table->json, NULL);
    return table->columns[table->column].key;
}

static void end_cell(RlTable *table) {
    table->column = (table->column + 1) % table->n_columns;
    if (table->format == RL_OUTPUT_TSV) {
        g_string_append_c(table->line, table->column == 0 ? '\n' : '\t');
        rl_cli_write(table->line);
    } else if (table->format == RL_OUTPUT_JSON && table->column == 0) {
        rl_json_close_object(table->json);
    }
}

void rl_table_add_text(RlTable *table, const char *text) {
    if (table->format == RL_OUTPUT_JSON)
        rl_json_add_text(table->json, begin_json_cell(table), text);
    else if (table->format == RL_OUTPUT_TSV)
        rl_text_append_escaped(table->line, text ? text : "", -1);
    else
        g_ptr_array_add(table->cells, rl_text_dup_short(text ? text : "", MAX_TEXT_CHARS));
    end_cell(table);
}

void rl_table_add_int(RlTable *table, int64_t value) {
    if (table->format == RL_OUTPUT_JSON)
        rl_json_add_int(table->json, begin_json_cell(table), value);
    else if (table->format == RL_OUTPUT_TSV)
        g_string_append_printf(table->line, "%" PRId64, value);
    else
        g_ptr_array_add(table->cells, g_strdup_printf("%" PRId64, value));
    end_cell(table);
}

void rl_table_add_time(RlTable *table, int64_t duration_ns) {
    if (table->format == RL_OUTPUT_JSON)
        rl_json_add_seconds(table->json, begin_json_cell(table), duration_ns);
    else if (table->format == RL_OUTPUT_TSV)
        rl_time_append_seconds(table->line, duration_ns);
    else
        g_ptr_array_add(table->cells, rl_time_dup_duration(duration_ns));
    end_cell(table);
}

static size_t measure(const char *text) {
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

static void write_aligned(const RlTable *table) {
    g_autofree size_t *widths = g_new0(size_t, table->n_columns);
    for (guint i = 0; i < table->cells->len; i++)
        widths[i % table->n_columns] =
            MAX(widths[i % table->n_columns], measure(table->cells->pdata[i]));
    for (guint i = 0; i < table->cells->len; i++) {
        const size_t column = i % table->n_columns;
        const char *text = table->cells->pdata[i];
        const int padding = (int)(widths[column] - measure(text));
        const gboolean is_number = table->columns[column].is_number;
        g_string_append_printf(table->line, "%*s%s%*s", is_number ? padding : 0, "", text,
                               (is_number ? 0 : padding) + 2, "");
        if (column + 1 == table->n_columns) {
            g_string_truncate(table->line, strlen(g_strchomp(table->line->str)));
            rl_cli_write(g_string_append_c(table->line, '\n'));
        }
    }
}

void rl_table_finish(RlTable *table) {
    if (table->format == RL_OUTPUT_JSON)
        rl_json_close_array(table->json);
    write_aligned(table);
    g_clear_pointer(&table->own_json, rl_json_free);
    g_string_free(table->line, TRUE);
    g_ptr_array_unref(table->cells);
    g_free(table);
}
