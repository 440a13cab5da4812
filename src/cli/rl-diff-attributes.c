#include "cli/rl-diff-attributes.h"

#include "analysis/rl-attribute-spelling.h"
#include "base/rl-error.h"
#include "base/rl-json.h"
#include "base/rl-text.h"
#include "formats/hdf5/rl-h5-attributes.h"
#include "formats/hdf5/rl-h5-guard.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <string.h>

enum {
    MAX_CELL_BYTES = 256,
    MAX_LINE_BYTES = 100,
    MAX_ELEMENT_BYTES = 40,
    MAX_ELEMENTS = 5,
    CONTEXT_BYTES = 20
};

static RlAttributes *load(const char *path, GError **error) {
    g_autoptr(RlSource) source = rl_source_open(path, NULL);
    if (!source || !rl_h5_recognize(source)) {
        g_autoptr(RlRun) run = rl_cli_load(path, NULL, error);
        return run ? rl_attributes_ref(run->attributes) : NULL;
    }
    g_autoptr(RlAttributes) attributes = rl_attributes_new();
    if (!rl_h5_guard_read_attributes(path, attributes, NULL, error)) {
        rl_error_prefix_path(error, path);
        return NULL;
    }
    rl_attributes_seal(attributes);
    return g_steal_pointer(&attributes);
}

static void report_unreadable(const char *path, const RlAttribute *attribute) {
    if (!attribute || !attribute->problem)
        return;
    g_autofree char *message =
        g_str_equal(attribute->name, RL_H5_WHOLE_OBJECT)
            ? g_strdup_printf(_("%s: cannot read all of %s: %s"), path, attribute->object,
                              attribute->problem)
            : g_strdup_printf(_("%s: cannot read attribute “%s” of %s: %s"), path, attribute->name,
                              attribute->object, attribute->problem);
    g_autofree char *shown = rl_text_dup_display(message);
    g_printerr("rankline: %s\n", shown);
}

static bool has_count(const RlDiffRow *row) {
    return row->status == RL_DIFF_SAME || row->status == RL_DIFF_CHANGED;
}

static void write_tsv(const RlAttributeDiff *diff) {
    g_autoptr(GString) line = g_string_new("object\tattribute\tstatus\tdifferences\ta\tb\n");
    g_autoptr(GString) cell = g_string_new(NULL);
    for (size_t i = 0; rl_cli_write(line) && i < rl_attribute_diff_get_n_rows(diff); i++) {
        const RlDiffRow *row = rl_attribute_diff_get_row(diff, i);
        if (row->status == RL_DIFF_UNREADABLE)
            continue;
        rl_text_append_escaped(line, rl_diff_row_get_either(row)->object, -1);
        rl_text_append_escaped(g_string_append_c(line, '\t'), rl_diff_row_get_either(row)->name,
                               -1);
        g_string_append_printf(line, "\t%s\t", rl_diff_status_get_key(row->status));
        if (has_count(row))
            g_string_append_printf(line, "%" PRIu64, row->n_differences);
        for (int side = 0; side < 2; side++) {
            /* With its length, because a text can hold NULs. */
            rl_diff_row_append_cell(g_string_truncate(cell, 0), row, side ? row->b : row->a,
                                    MAX_CELL_BYTES);
            rl_text_append_escaped(g_string_append_c(line, '\t'), cell->str, (gssize)cell->len);
        }
        g_string_append_c(line, '\n');
    }
}

/* Text that JSON cannot carry is escaped as in TSV, so that different bytes still look different.
 */
static void add_json_bytes(RlJson *json, const char *key, const char *bytes, size_t length) {
    if (g_utf8_validate_len(bytes, length, NULL)) {
        rl_json_add_text(json, key, bytes);
        return;
    }
    g_autoptr(GString) escaped = g_string_new(NULL);
    rl_text_append_escaped(escaped, bytes, (gssize)length);
    rl_json_add_text(json, key, escaped->str);
}

static void add_json_cell(RlJson *json, const char *key, const RlDiffRow *row,
                          const RlAttribute *side) {
    g_autoptr(GString) cell = g_string_new(NULL);
    rl_diff_row_append_cell(cell, row, side, MAX_CELL_BYTES);
    if (side)
        add_json_bytes(json, key, cell->str, cell->len);
    else
        rl_json_add_text(json, key, NULL);
}

static void write_json(const RlAttributeDiff *diff) {
    const RlDiffCounts *counts = rl_attribute_diff_get_counts(diff);
    g_autoptr(RlJson) json = rl_json_new();
    rl_json_open_object(json, NULL);
    rl_json_open_object(json, "counts");
    for (RlDiffStatus status = 0; status < RL_DIFF_N_STATUSES; status++)
        rl_json_add_int(json, rl_diff_status_get_key(status), (int64_t)counts->by_status[status]);
    rl_json_add_int(json, "common", (int64_t)counts->n_common);
    rl_json_add_int(json, "different", (int64_t)counts->n_different);
    rl_json_add_int(json, "ignored", (int64_t)counts->n_ignored);
    rl_json_close_object(json);
    rl_json_open_array(json, "rows");
    for (size_t i = 0; i < rl_attribute_diff_get_n_rows(diff); i++) {
        const RlDiffRow *row = rl_attribute_diff_get_row(diff, i);
        const RlAttribute *either = rl_diff_row_get_either(row);
        if (row->status == RL_DIFF_UNREADABLE)
            continue;
        rl_json_open_object(json, NULL);
        add_json_bytes(json, "object", either->object, strlen(either->object));
        add_json_bytes(json, "attribute", either->name, strlen(either->name));
        rl_json_add_text(json, "status", rl_diff_status_get_key(row->status));
        if (has_count(row))
            rl_json_add_int(json, "differences", (int64_t)row->n_differences);
        else
            rl_json_add_text(json, "differences", NULL);
        add_json_cell(json, "a", row, row->a);
        add_json_cell(json, "b", row, row->b);
        rl_json_close_object(json);
    }
    rl_json_close_array(json);
    rl_json_close_object(json);
}

/* Writes the raw bytes as one line, and empties the string. */
static void write_line(int indent, GString *raw) {
    g_autofree char *shown = rl_spelling_dup_display(raw->str, raw->len);
    g_string_printf(raw, "%*s%s\n", indent, "", shown);
    rl_cli_write(raw);
}

static void write_side(GString *line, const char *label, const RlDiffRow *row,
                       const RlAttribute *side) {
    if (!side)
        return;
    g_string_printf(line, "%s: ", label);
    rl_diff_row_append_cell(line, row, side, MAX_LINE_BYTES);
    write_line(4, line);
}

/* Of a long text, the part around the first byte that differs from the other's. */
static void append_element(GString *line, RlValue value, RlValue other) {
    size_t length = 0, other_length, n_prefix = 0, n_suffix;
    const char *text = NULL;
    if (value.type->type_class == RL_CLASS_STRING) {
        text = rl_value_get_text(value, &length);
        const char *other_text = rl_value_get_text(other, &other_length);
        rl_attribute_find_shared_ends(text, length, other_text, other_length, &n_prefix, &n_suffix);
    }
    if (n_prefix <= CONTEXT_BYTES) {
        rl_spelling_append_value(line, value, MAX_ELEMENT_BYTES);
        return;
    }
    const char *from = g_utf8_find_prev_char(text, text + n_prefix - CONTEXT_BYTES);
    const char *to =
        g_utf8_find_next_char(text + MIN(length - 1, n_prefix + CONTEXT_BYTES), text + length);
    from = from ? from : text;
    g_string_append(line, from > text ? "…" : "");
    g_string_append_len(line, from, (to ? to : text + length) - from);
    g_string_append(line, to ? "…" : "");
}

static bool is_long_text(RlValue value) {
    size_t length = 0;
    if (value.type->type_class == RL_CLASS_STRING)
        rl_value_get_text(value, &length);
    return length > MAX_LINE_BYTES;
}

static void write_elements(GString *line, const RlDiffRow *row, RlTolerance tolerance) {
    g_autoptr(GArray) pairs =
        rl_attribute_list_differences(row->a, row->b, tolerance, MAX_ELEMENTS, NULL);
    for (guint i = 0; i < pairs->len; i++) {
        const RlElementPair *pair = &g_array_index(pairs, RlElementPair, i);
        if (!*pair->index && !is_long_text(pair->a) && !is_long_text(pair->b))
            return; /* A lone value has been shown whole. */
        if (*pair->index)
            g_string_printf(line, "%s: ", pair->index);
        append_element(line, pair->a, pair->b);
        append_element(g_string_append(line, " → "), pair->b, pair->a);
        g_autofree char *change = rl_element_pair_dup_change(pair);
        if (change)
            g_string_append_printf(line, " (%s)", change);
        write_line(4, line);
    }
    if (row->n_differences > pairs->len)
        write_line(4, g_string_assign(line, "…"));
}

static void write_difference(GString *line, const RlDiffRow *row, RlTolerance tolerance) {
    const char *name = rl_diff_row_get_either(row)->name;
    if (row->status == RL_DIFF_CHANGED) {
        g_autofree char *count = rl_text_dup_count(row->n_differences);
        g_string_printf(
            line,
            ngettext("%s: changed, %s element", "%s: changed, %s elements", row->n_differences),
            name, count);
    } else if (row->status == RL_DIFF_NOT_COMPARABLE) {
        g_autofree char *reason = rl_diff_row_dup_reason(row);
        g_string_printf(line, _("%s: not comparable. %s"), name, reason);
    } else {
        g_string_printf(line, row->a ? _("%s: only in A") : _("%s: only in B"), name);
    }
    write_line(2, line);
    write_side(line, "A", row, row->a);
    write_side(line, "B", row, row->b);
    if (row->status == RL_DIFF_CHANGED)
        write_elements(line, row, tolerance);
}

static void write_summary(GString *line, const RlDiffCounts *counts) {
    const struct {
        const char *label;
        size_t count;
        bool is_shown_at_zero;
    } parts[] = {
        {_("Common"), counts->n_common, true},
        {_("changed"), counts->by_status[RL_DIFF_CHANGED], true},
        {_("not comparable"), counts->by_status[RL_DIFF_NOT_COMPARABLE], false},
        {_("only in A"), counts->by_status[RL_DIFF_ONLY_A], true},
        {_("only in B"), counts->by_status[RL_DIFF_ONLY_B], true},
        {_("unreadable"), counts->by_status[RL_DIFF_UNREADABLE], false},
        {_("ignored"), counts->n_ignored, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *count = rl_text_dup_count(parts[i].count);
        if (parts[i].count > 0 || parts[i].is_shown_at_zero)
            g_string_append_printf(line, "%s%s: %s", i > 0 ? ", " : "", parts[i].label, count);
    }
    write_line(0, line);
    g_autofree char *total = rl_text_dup_count(counts->n_different);
    if (counts->n_different > 0)
        g_string_printf(
            line, ngettext("%s difference found", "%s differences found", counts->n_different),
            total);
    else if (counts->by_status[RL_DIFF_UNREADABLE] > 0)
        g_string_assign(line, _("No differences found in what could be read"));
    else
        g_string_assign(line, _("No differences found"));
    write_line(0, line);
}

static void write_text(const RlAttributeDiff *diff, const char *path_a, const char *path_b) {
    g_autoptr(GString) line = g_string_new(NULL);
    write_line(0, g_string_append(g_string_assign(line, "A: "), path_a));
    write_line(0, g_string_append(g_string_assign(line, "B: "), path_b));
    const char *object = NULL;
    for (size_t i = 0; i < rl_attribute_diff_get_n_rows(diff); i++) {
        const RlDiffRow *row = rl_attribute_diff_get_row(diff, i);
        if (row->status == RL_DIFF_SAME || row->status == RL_DIFF_UNREADABLE)
            continue;
        if (g_strcmp0(object, rl_diff_row_get_either(row)->object) != 0) {
            object = rl_diff_row_get_either(row)->object;
            write_line(0, line);
            write_line(0, g_string_assign(line, object));
        }
        write_difference(line, row, rl_attribute_diff_get_tolerance(diff));
    }
    write_line(0, line);
    write_summary(line, rl_attribute_diff_get_counts(diff));
}

RlExit rl_diff_attributes_run(const char *path_a, const char *path_b, const RlDiffOptions *options,
                              RlOutputFormat format, GError **error) {
    g_autoptr(RlAttributes) a = load(path_a, error);
    g_autoptr(RlAttributes) b = a ? load(path_b, error) : NULL;
    g_autoptr(RlAttributeDiff) diff = b ? rl_attribute_diff_new(a, b, options, NULL, error) : NULL;
    if (!diff)
        return RL_EXIT_ERROR;
    for (size_t i = 0; i < rl_attribute_diff_get_n_rows(diff); i++) {
        report_unreadable(path_a, rl_attribute_diff_get_row(diff, i)->a);
        report_unreadable(path_b, rl_attribute_diff_get_row(diff, i)->b);
    }
    if (format == RL_OUTPUT_TSV)
        write_tsv(diff);
    else if (format == RL_OUTPUT_JSON)
        write_json(diff);
    else
        write_text(diff, path_a, path_b);
    const RlDiffCounts *counts = rl_attribute_diff_get_counts(diff);
    if (counts->by_status[RL_DIFF_UNREADABLE] > 0)
        return RL_EXIT_ERROR;
    return counts->n_different > 0 ? RL_EXIT_DIFFERENT : RL_EXIT_OK;
}
