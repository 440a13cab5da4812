/* A filter in words. Patterns with the same threads make one clause. Each kind of clause is a
 * message of its own, into which only lists of numbers go, so that translators can inflect it. */
#include "analysis/rl-filter-private.h"

#include <glib/gi18n.h>

/* A range with a stride is spelt out up to this many numbers. */
#define MAX_SPELT_OUT 4

typedef enum { AMOUNT_ALL, AMOUNT_ONE, AMOUNT_MANY } Amount;

static int compare_numbers(int32_t a, int32_t b) { return (a > b) - (a < b); }

static int compare_ranges(gconstpointer a_data, gconstpointer b_data) {
    const RlFilterRange *a = a_data, *b = b_data;
    if (a->min != b->min)
        return compare_numbers(a->min, b->min);
    return a->max != b->max ? compare_numbers(a->max, b->max)
                            : compare_numbers(a->stride, b->stride);
}

/* Adds a range as the items of a list: short ones number by number, others ending on a member. */
static void add_items(GArray *items, RlFilterRange range) {
    const int32_t n_steps = (range.max - range.min) / range.stride;
    if (n_steps < (range.stride == 1 ? 2 : MAX_SPELT_OUT)) {
        for (int32_t i = 0; i <= n_steps; i++) {
            const int32_t value = range.min + i * range.stride;
            const RlFilterRange item = {value, value, 1};
            g_array_append_val(items, item);
        }
        return;
    }
    if (range.max != RL_FILTER_NO_MAX)
        range.max = range.min + n_steps * range.stride;
    g_array_append_val(items, range);
}

static char *dup_item(RlFilterRange item) {
    if (item.min == item.max)
        return g_strdup_printf("%d", item.min);
    if (item.max == RL_FILTER_NO_MAX && item.stride == 1)
        /* Translators: this and the next three follow "ranks" or "threads", alone or in a list. */
        return g_strdup_printf(_("%d onward"), item.min);
    if (item.max == RL_FILTER_NO_MAX)
        return g_strdup_printf(_("%d onward in steps of %d"), item.min, item.stride);
    if (item.stride == 1)
        return g_strdup_printf(_("%d to %d"), item.min, item.max);
    return g_strdup_printf(_("%d to %d in steps of %d"), item.min, item.max, item.stride);
}

/* Sorts the items and lists each once: "0, 5 and 9 to 12". */
static char *dup_list(GArray *items, Amount *amount) {
    g_array_sort(items, compare_ranges);
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(items->len, g_free, TRUE);
    *amount = AMOUNT_ONE;
    for (guint i = 0; i < items->len; i++) {
        const RlFilterRange *item = &g_array_index(items, RlFilterRange, i);
        if (rl_filter_range_is_all(*item)) {
            *amount = AMOUNT_ALL;
            return NULL;
        }
        if (i == 0 || compare_ranges(item - 1, item) != 0)
            g_ptr_array_add(words, dup_item(*item));
        if (words->len > 1 || item->min != item->max)
            *amount = AMOUNT_MANY;
    }
    g_autofree char *last = g_ptr_array_steal_index(words, words->len - 1);
    if (words->len == 0)
        return g_steal_pointer(&last);
    /* Translators: between the numbers of a list, except the last two. */
    g_autofree char *others = g_strjoinv(C_("list of numbers", ", "), (char **)words->pdata);
    return g_strdup_printf(C_("list of numbers", "%s and %s"), others, last);
}

static char *dup_all_threads(Amount n_ranks, const char *ranks, gboolean opens) {
    /* Translators: a clause with a capital opens a filter's description. One without follows
     * "also" or "except". Each %s is a number, or a list like "0, 5 and 9 to 12". */
    if (n_ranks == AMOUNT_ALL)
        return g_strdup(opens ? _("All threads of every rank") : _("all threads of every rank"));
    if (n_ranks == AMOUNT_ONE)
        return g_strdup_printf(opens ? _("All threads of rank %s") : _("rank %s"), ranks);
    return g_strdup_printf(opens ? _("All threads of ranks %s") : _("ranks %s"), ranks);
}

static char *dup_one_thread(const char *thread, Amount n_ranks, const char *ranks, gboolean opens) {
    if (n_ranks == AMOUNT_ALL)
        return g_strdup_printf(opens ? _("Thread %s of every rank") : _("thread %s of every rank"),
                               thread);
    if (n_ranks == AMOUNT_ONE)
        return g_strdup_printf(opens ? _("Thread %s of rank %s") : _("thread %s of rank %s"),
                               thread, ranks);
    return g_strdup_printf(opens ? _("Thread %s of ranks %s") : _("thread %s of ranks %s"), thread,
                           ranks);
}

static char *dup_many_threads(const char *threads, Amount n_ranks, const char *ranks,
                              gboolean opens) {
    if (n_ranks == AMOUNT_ALL)
        return g_strdup_printf(
            opens ? _("Threads %s of every rank") : _("threads %s of every rank"), threads);
    if (n_ranks == AMOUNT_ONE)
        return g_strdup_printf(opens ? _("Threads %s of rank %s") : _("threads %s of rank %s"),
                               threads, ranks);
    return g_strdup_printf(opens ? _("Threads %s of ranks %s") : _("threads %s of ranks %s"),
                           threads, ranks);
}

static char *dup_clause(const RlFilterPattern *first, const RlFilterPattern *end, gboolean opens) {
    g_autoptr(GArray) rank_items = g_array_new(FALSE, FALSE, sizeof(RlFilterRange));
    g_autoptr(GArray) thread_items = g_array_new(FALSE, FALSE, sizeof(RlFilterRange));
    for (const RlFilterPattern *pattern = first; pattern < end; pattern++)
        add_items(rank_items, pattern->ranks);
    add_items(thread_items, first->threads);
    Amount n_ranks, n_threads;
    g_autofree char *ranks = dup_list(rank_items, &n_ranks);
    g_autofree char *threads = dup_list(thread_items, &n_threads);
    if (n_threads == AMOUNT_ALL)
        return dup_all_threads(n_ranks, ranks, opens);
    return n_threads == AMOUNT_ONE ? dup_one_thread(threads, n_ranks, ranks, opens)
                                   : dup_many_threads(threads, n_ranks, ranks, opens);
}

/* Patterns that compare equal share a clause. What is hidden comes last, as it applies last. */
static int compare_clauses(gconstpointer a_data, gconstpointer b_data) {
    const RlFilterPattern *a = a_data, *b = b_data;
    return a->hides != b->hides ? a->hides - b->hides : compare_ranges(&a->threads, &b->threads);
}

char *rl_filter_dup_description(const RlFilter *filter) {
    if (rl_filter_is_empty(filter))
        return dup_all_threads(AMOUNT_ALL, NULL, TRUE);
    g_autoptr(GArray) sorted = g_array_copy(filter->patterns);
    g_array_sort(sorted, compare_clauses);
    const RlFilterPattern *first = &g_array_index(sorted, RlFilterPattern, 0);
    const RlFilterPattern *const last = first + sorted->len;
    g_autofree char *opening = filter->only_hides ? dup_all_threads(AMOUNT_ALL, NULL, TRUE) : NULL;
    GString *out = g_string_new(opening);
    while (first < last) {
        const RlFilterPattern *end = first + 1;
        while (end < last && compare_clauses(first, end) == 0)
            end++;
        g_autofree char *clause = dup_clause(first, end, out->len == 0);
        if (out->len == 0)
            g_string_append(out, clause);
        else
            /* Translators: continues a filter's description with a clause like "ranks 3 and 5". */
            g_string_append_printf(out, first->hides ? _("; except %s") : _("; also %s"), clause);
        first = end;
    }
    return g_string_free(out, FALSE);
}
