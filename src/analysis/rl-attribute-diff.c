#include "analysis/rl-attribute-diff.h"

#include "analysis/rl-attribute-spelling.h"

#include <fnmatch.h>
#include <glib/gi18n.h>

struct RlAttributeDiff {
    RlAttributes *a;
    RlAttributes *b;
    GArray *implied_a; /* RlAttribute: see list_implied(). */
    GArray *implied_b;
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

static void add_implied(GArray *implied, const RlAttributes *set, const char *path) {
    size_t count;
    rl_attributes_find_object(set, path, &count);
    const char *first_path = count == 0 ? rl_attributes_resolve(set, path) : NULL;
    if (!first_path)
        return;
    const size_t first = rl_attributes_find_object(set, first_path, &count);
    for (size_t i = first; i < first + count; i++) {
        RlAttribute copy = *rl_attributes_get(set, i);
        copy.object = path;
        g_array_append_val(implied, copy);
    }
}

static int compare_attributes(gconstpointer a, gconstpointer b) {
    return rl_attribute_compare_keys(a, b);
}

/* The attributes that a set has at paths which only the other lists, because they lead through a
 * second name of a group. Sorted. */
static GArray *list_implied(const RlAttributes *set, const RlAttributes *other) {
    GArray *implied = g_array_new(FALSE, FALSE, sizeof(RlAttribute));
    if (!set || !other || !rl_attributes_has_aliases(set))
        return implied;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const size_t n_objects = rl_attributes_get_n_objects(other);
    for (size_t i = 0; i < n_objects + rl_attributes_get_count(other); i++) {
        const char *path = i < n_objects ? rl_attributes_get_object(other, i)->path
                                         : rl_attributes_get(other, i - n_objects)->object;
        if (g_hash_table_add(seen, (gpointer)path))
            add_implied(implied, set, path);
    }
    g_array_sort(implied, compare_attributes);
    return implied;
}

/* Goes through a set and its implied attributes as one sorted list. */
typedef struct {
    const RlAttributes *set;
    const GArray *implied;
    size_t at_set;
    size_t at_implied;
} Side;

static const RlAttribute *peek_implied(const Side *side) {
    return side->at_implied < side->implied->len
               ? &g_array_index(side->implied, RlAttribute, side->at_implied)
               : NULL;
}

static const RlAttribute *peek(const Side *side) {
    const RlAttribute *implied = peek_implied(side);
    if (!side->set || side->at_set == rl_attributes_get_count(side->set))
        return implied;
    const RlAttribute *listed = rl_attributes_get(side->set, side->at_set);
    return implied && rl_attribute_compare_keys(implied, listed) < 0 ? implied : listed;
}

static void advance(Side *side, const RlAttribute *taken) {
    if (taken && taken == peek_implied(side))
        side->at_implied++;
    else if (taken)
        side->at_set++;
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
    diff->implied_a = list_implied(a, b);
    diff->implied_b = list_implied(b, a);
    Side side_a = {a, diff->implied_a, 0, 0}, side_b = {b, diff->implied_b, 0, 0};
    while (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
        RlDiffRow row = {.a = peek(&side_a), .b = peek(&side_b)};
        if (!row.a && !row.b)
            return g_steal_pointer(&diff);
        int order = row.a && row.b ? rl_attribute_compare_keys(row.a, row.b) : 0;
        if (order < 0)
            row.b = NULL;
        else if (order > 0)
            row.a = NULL;
        advance(&side_a, row.a);
        advance(&side_b, row.b);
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
    g_array_unref(diff->implied_a);
    g_array_unref(diff->implied_b);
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
