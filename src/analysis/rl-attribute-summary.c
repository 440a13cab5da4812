#include "analysis/rl-attribute-summary.h"

#include "analysis/rl-attribute-spelling.h"

#include <glib/gi18n.h>

static gboolean is_timestamp(const RlAttribute *attribute) {
    enum { MAX_BYTES = 40 };
    g_autoptr(GString) text = g_string_new(NULL);
    rl_spelling_append_attribute(text, attribute, MAX_BYTES);
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text->str, zone);
    return time != NULL;
}

GArray *rl_attribute_summary_pick(const RlAttributeDiff *diff, size_t max_rows) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GArray) stamps = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < rl_attribute_diff_get_n_rows(diff) && rows->len < max_rows; i++) {
        const RlDiffRow *row = rl_attribute_diff_get_row(diff, i);
        if (row->status != RL_DIFF_SAME && row->status != RL_DIFF_UNREADABLE)
            g_array_append_vals(
                row->status == RL_DIFF_CHANGED && is_timestamp(row->a) ? stamps : rows, &i, 1);
    }
    return g_array_append_vals(rows, stamps->data, (guint)MIN(stamps->len, max_rows - rows->len));
}

void rl_attribute_summary_init(RlAttributeSummary *summary, const RlAttributeDiff *diff,
                               size_t index, size_t max_value_bytes) {
    const RlDiffRow *row = rl_attribute_diff_get_row(diff, index);
    /* Two long arrays can start alike, so the one element that differs stands for them. */
    g_autoptr(GArray) pairs =
        row->n_differences == 1
            ? rl_attribute_list_differences(row->a, row->b, rl_attribute_diff_get_tolerance(diff),
                                            1, NULL)
            : NULL;
    const RlElementPair *pair =
        pairs && pairs->len > 0 && *g_array_index(pairs, RlElementPair, 0).index
            ? &g_array_index(pairs, RlElementPair, 0)
            : NULL;
    g_autofree char *path = rl_diff_row_dup_path(row);
    summary->name = row->n_differences > 1
                        ? g_strdup_printf(ngettext("%s (%llu element)", "%s (%llu elements)",
                                                   row->n_differences),
                                          path, (unsigned long long)row->n_differences)
                        : g_strconcat(path, pair ? pair->index : "", NULL);
    for (guint r = 0; r < 2; r++) {
        const RlAttribute *side = r ? row->b : row->a;
        summary->values[r] = g_string_new(side ? NULL : _("(absent)"));
        if (pair)
            rl_spelling_append_value(summary->values[r], r ? pair->b : pair->a, max_value_bytes);
        else
            rl_diff_row_append_cell(summary->values[r], row, side, max_value_bytes);
    }
}

void rl_attribute_summary_clear(RlAttributeSummary *summary) {
    g_free(summary->name);
    for (guint r = 0; r < 2; r++)
        if (summary->values[r])
            g_string_free(summary->values[r], TRUE);
}
