#include "analysis/rl-attribute-diff.h"

#include "analysis/rl-attribute-spelling.h"

#include <fnmatch.h>
#include <glib/gi18n.h>

struct RlAttributeDiff {
    RlAttributes *a;
    RlAttributes *b;
    RlTolerance tolerance;
    GArray *rows;
    RlDiffCounts counts;
};

const char *rl_diff_status_get_key(RlDiffStatus status) {
    static const char *const keys[RL_DIFF_N_STATUSES] = {
        "same", "changed", "only-a", "only-b", "not-comparable", "unreadable",
    };
    return keys[status];
}

char *rl_diff_row_dup_path(const RlDiffRow *row) {
    const RlAttribute *either = rl_diff_row_get_either(row);
    return g_strconcat(either->object, g_str_has_suffix(either->object, "/") ? "" : "/",
                       either->name, NULL);
}

char *rl_diff_row_dup_reason(const RlDiffRow *row) {
    g_autoptr(GString) reason = g_string_new(NULL);
    if (row->status == RL_DIFF_NOT_COMPARABLE)
        rl_attribute_is_comparable(row->a, row->b, reason);
    else if (row->status != RL_DIFF_UNREADABLE)
        return NULL;
    else if (row->a && row->a->problem)
        g_string_printf(reason, _("It cannot be read in A: %s"), row->a->problem);
    else
        g_string_printf(reason, _("It cannot be read in B: %s"), row->b->problem);
    return rl_spelling_dup_display(reason->str, reason->len);
}

void rl_diff_row_append_cell(GString *out, const RlDiffRow *row, const RlAttribute *side,
                             size_t max_bytes) {
    if (!side)
        return;
    if (row->status == RL_DIFF_NOT_COMPARABLE) {
        rl_spelling_append_type(out, side->type, RL_SPELLING_OURS);
        rl_spelling_append_shape(g_string_append_c(out, ' '), side->shape, RL_SPELLING_OURS);
        g_string_append(out, ": ");
    }
    rl_spelling_append_attribute(out, side, max_bytes);
}

static bool is_ignored(const RlDiffRow *row, const char *const *globs) {
    if (!globs || !*globs)
        return false;
    g_autofree char *path = rl_diff_row_dup_path(row);
    for (; *globs; globs++) {
        /* A path is written with its first slash or without. */
        if (fnmatch(*globs, rl_diff_row_get_either(row)->name, 0) == 0 ||
            fnmatch(*globs, path, 0) == 0 || fnmatch(*globs, path + 1, 0) == 0)
            return true;
    }
    return false;
}

static void judge(RlDiffRow *row, RlTolerance tolerance, GCancellable *cancellable) {
    if ((row->a && row->a->problem) || (row->b && row->b->problem)) {
        row->status = RL_DIFF_UNREADABLE;
    } else if (!row->a || !row->b) {
        row->status = row->a ? RL_DIFF_ONLY_A : RL_DIFF_ONLY_B;
    } else if (!rl_attribute_is_comparable(row->a, row->b, NULL)) {
        row->status = RL_DIFF_NOT_COMPARABLE;
    } else {
        row->n_differences = rl_attribute_count_differences(row->a, row->b, tolerance, cancellable);
        row->status = row->n_differences > 0 ? RL_DIFF_CHANGED : RL_DIFF_SAME;
    }
}

static void add_row(RlAttributeDiff *diff, RlDiffRow row) {
    g_array_append_val(diff->rows, row);
    diff->counts.by_status[row.status]++;
    diff->counts.n_common += row.a && row.b;
    diff->counts.n_different += row.status != RL_DIFF_SAME && row.status != RL_DIFF_UNREADABLE;
}

static const RlAttribute *peek(const RlAttributes *set, size_t index) {
    return set && index < rl_attributes_get_count(set) ? rl_attributes_get(set, index) : NULL;
}

RlAttributeDiff *rl_attribute_diff_new(RlAttributes *a, RlAttributes *b,
                                       const RlDiffOptions *options, GCancellable *cancellable,
                                       GError **error) {
    g_autoptr(RlAttributeDiff) diff = g_atomic_rc_box_new0(RlAttributeDiff);
    diff->a = a ? rl_attributes_ref(a) : NULL;
    diff->b = b ? rl_attributes_ref(b) : NULL;
    diff->rows = g_array_new(FALSE, FALSE, sizeof(RlDiffRow));
    if (options)
        diff->tolerance = options->tolerance;
    for (size_t at_a = 0, at_b = 0; !g_cancellable_set_error_if_cancelled(cancellable, error);) {
        RlDiffRow row = {.a = peek(a, at_a), .b = peek(b, at_b)};
        if (!row.a && !row.b)
            return g_steal_pointer(&diff);
        int order = row.a && row.b ? rl_attribute_compare_keys(row.a, row.b) : 0;
        if (order < 0)
            row.b = NULL;
        else if (order > 0)
            row.a = NULL;
        at_a += row.a != NULL;
        at_b += row.b != NULL;
        if (options && is_ignored(&row, options->ignore)) {
            diff->counts.n_ignored++;
            continue;
        }
        judge(&row, diff->tolerance, cancellable);
        add_row(diff, row);
    }
    return NULL;
}

RlAttributeDiff *rl_attribute_diff_ref(RlAttributeDiff *diff) {
    return g_atomic_rc_box_acquire(diff);
}

static void clear_diff(gpointer data) {
    RlAttributeDiff *diff = data;
    g_clear_pointer(&diff->a, rl_attributes_unref);
    g_clear_pointer(&diff->b, rl_attributes_unref);
    g_array_unref(diff->rows);
}

void rl_attribute_diff_unref(RlAttributeDiff *diff) {
    g_atomic_rc_box_release_full(diff, clear_diff);
}

size_t rl_attribute_diff_get_n_rows(const RlAttributeDiff *diff) { return diff->rows->len; }

const RlDiffRow *rl_attribute_diff_get_row(const RlAttributeDiff *diff, size_t index) {
    g_assert(index < diff->rows->len);
    return &g_array_index(diff->rows, RlDiffRow, index);
}

const RlDiffCounts *rl_attribute_diff_get_counts(const RlAttributeDiff *diff) {
    return &diff->counts;
}

RlTolerance rl_attribute_diff_get_tolerance(const RlAttributeDiff *diff) { return diff->tolerance; }
