#include "analysis/rl-spread.h"

#include "base/rl-column.h"
#include "base/rl-sort.h"
#include "base/rl-text.h"

#include <inttypes.h>

typedef struct {
    RlSpreadRow row;
    int64_t rank_ns; /* Of the rank being summed. */
    int32_t rank;
    size_t n_ranks;
    guint place; /* Among the categories' rows. */
} Tally;

RlSpread *rl_spread_new(void) {
    RlSpread *spread = g_new(RlSpread, 1);
    for (guint form = 0; form < RL_N_SPREAD_FORMS; form++)
        spread->rows[form] = g_array_new(FALSE, FALSE, sizeof(RlSpreadRow));
    return spread;
}

void rl_spread_free(RlSpread *spread) {
    for (guint form = 0; form < RL_N_SPREAD_FORMS; form++)
        g_array_unref(spread->rows[form]);
    g_free(spread);
}

static void close_rank(Tally *tally) {
    RlSpreadRow *row = &tally->row;
    row->min_ns = tally->n_ranks == 0 ? tally->rank_ns : MIN(row->min_ns, tally->rank_ns);
    if (tally->n_ranks == 0 || tally->rank_ns > row->max_ns) {
        row->max_ns = tally->rank_ns;
        row->max_rank = tally->rank;
    }
    tally->n_ranks++;
    tally->rank_ns = 0;
}

static void add_to_tally(Tally *tally, const RlStatsRow *part, int32_t rank) {
    RlStatsRow *sum = &tally->row.sum;
    if (sum->count > 0 && rank != tally->rank)
        close_rank(tally);
    tally->rank = rank;
    tally->rank_ns = rl_time_add(tally->rank_ns, part->exclusive_ns);
    *sum = (RlStatsRow){RL_NO_LANE, part->category, sum->count + part->count,
                        rl_time_add(sum->inclusive_ns, part->inclusive_ns),
                        rl_time_add(sum->exclusive_ns, part->exclusive_ns)};
}

static int64_t get_total_key(gconstpointer row, gpointer data G_GNUC_UNUSED) {
    return ~((const RlSpreadRow *)row)->sum.exclusive_ns;
}

static int64_t get_place(gconstpointer row, gpointer tallies) {
    return ((const Tally *)tallies)[((const RlSpreadRow *)row)->sum.category].place;
}

static void sort_rows(GArray *rows, guint first, guint n_rows, RlKeyFunc get_key, Tally *tallies) {
    if (n_rows > 1)
        rl_sort_by_key(&g_array_index(rows, RlSpreadRow, first), n_rows, sizeof(RlSpreadRow),
                       get_key, NULL, tallies);
}

static void add_lane(RlSpread *spread, guint index, uint32_t lane, const GArray *sums,
                     double length_ns) {
    GArray *parts = spread->rows[RL_SPREAD_PARTS];
    RlSpreadRow row = {.sum = {.lane = lane, .category = RL_NO_CATEGORY},
                       .run = index,
                       .first_part = parts->len,
                       .n_parts = sums->len};
    int64_t most_ns = -1;
    for (guint i = 0; i < sums->len; i++) {
        const RlStatsRow *sum = &g_array_index(sums, RlStatsRow, i);
        const RlSpreadRow part = {
            .sum = *sum, .run = index, .share = (double)sum->exclusive_ns / length_ns};
        g_array_append_val(parts, part);
        row.sum.count += sum->count;
        row.sum.exclusive_ns = rl_time_add(row.sum.exclusive_ns, sum->exclusive_ns);
        if (sum->exclusive_ns > most_ns) {
            most_ns = sum->exclusive_ns;
            row.sum.category = sum->category;
        }
    }
    row.sum.inclusive_ns = row.sum.exclusive_ns;
    row.share = (double)row.sum.exclusive_ns / length_ns;
    g_array_append_val(spread->rows[RL_SPREAD_LANES], row);
}

void rl_spread_add_run(RlSpread *spread, guint index, const RlRun *run,
                       const RlSelection *selection) {
    GArray *categories = spread->rows[RL_SPREAD_CATEGORIES], *lanes = spread->rows[RL_SPREAD_LANES];
    const guint first_category = categories->len, first_lane = lanes->len;
    const int64_t overlap_ns = MIN(selection->range.to_ns, run->span.to_ns) -
                               MAX(selection->range.from_ns, run->span.from_ns);
    const double length_ns = (double)MAX(overlap_ns, 1);
    g_autofree Tally *tallies = g_new0(Tally, run->n_categories + 1);
    g_autoptr(GArray) sums = g_array_new(FALSE, FALSE, sizeof(RlStatsRow));
    g_auto(RlCursor) cursor = {0};
    size_t n_ranks = 0;
    int32_t rank = 0;
    for (uint32_t lane = 0; lane < run->n_lanes; lane++) {
        if (!rl_selection_has_lane(selection, &run->lanes[lane]))
            continue;
        n_ranks += n_ranks == 0 || rank != run->lanes[lane].rank;
        rank = run->lanes[lane].rank;
        rl_stats_append_lane(g_array_set_size(sums, 0), &cursor, run, lane, selection->range);
        add_lane(spread, index, lane, sums, length_ns);
        for (guint i = 0; i < sums->len; i++) {
            const RlStatsRow *sum = &g_array_index(sums, RlStatsRow, i);
            add_to_tally(&tallies[sum->category], sum, rank);
        }
    }
    for (size_t i = 0; i < run->n_categories && n_ranks > 0; i++) {
        RlSpreadRow *row = &tallies[i].row;
        if (row->sum.count == 0)
            continue;
        close_rank(&tallies[i]);
        row->run = index;
        row->min_ns = tallies[i].n_ranks < n_ranks ? 0 : row->min_ns;
        row->mean_ns = row->sum.exclusive_ns / (int64_t)n_ranks;
        row->share = (double)row->sum.exclusive_ns / (length_ns * (lanes->len - first_lane));
        g_array_append_vals(categories, row, 1);
    }
    sort_rows(categories, first_category, categories->len - first_category, get_total_key, NULL);
    for (guint i = first_category; i < categories->len; i++)
        tallies[g_array_index(categories, RlSpreadRow, i).sum.category].place = i;
    for (guint i = first_lane; i < lanes->len; i++) {
        const RlSpreadRow *row = &g_array_index(lanes, RlSpreadRow, i);
        sort_rows(spread->rows[RL_SPREAD_PARTS], row->first_part, row->n_parts, get_place, tallies);
    }
}

typedef struct {
    uint32_t category, lane, best_lane;
    RlState best;
} Search;

static gboolean keep_longest(const RlState *state, gpointer data) {
    Search *search = data;
    if (state->category == search->category &&
        (search->best_lane == RL_NO_LANE ||
         state->end_ns - state->begin_ns > search->best.end_ns - search->best.begin_ns)) {
        search->best = *state;
        search->best_lane = search->lane;
    }
    return TRUE;
}

gboolean rl_spread_find_longest(const RlRun *run, const RlSelection *selection, uint32_t category,
                                uint32_t *lane, RlState *state, const RlJob *job) {
    Search search = {.category = category, .best_lane = RL_NO_LANE};
    g_auto(RlCursor) cursor = {0};
    for (; search.lane < run->n_lanes; search.lane++) {
        const RlLane *at = &run->lanes[search.lane];
        if (*lane == RL_NO_LANE ? !rl_selection_has_lane(selection, at) : search.lane != *lane)
            continue;
        if (rl_job_is_cancelled(job))
            return FALSE;
        rl_cursor_foreach_state(&cursor, at, selection->range, keep_longest, &search);
    }
    *lane = search.best_lane;
    *state = search.best;
    return search.best_lane != RL_NO_LANE;
}

static void append_name(GString *out, const char *name) {
    if (rl_text_needs_apostrophe(name))
        g_string_append_c(out, '\'');
    rl_text_append_escaped(out, name, -1);
}

static void append_time(GString *out, int64_t time_ns) {
    rl_time_append_seconds(g_string_append_c(out, '\t'), time_ns);
}

GBytes *rl_spread_dup_tsv(const RlSpread *spread, RlSpreadForm form, RlRun *const *runs,
                          guint n_runs, const uint32_t *order, size_t n_rows) {
    static const char *const headers[RL_N_SPREAD_FORMS] = {
        "name\tcount\tinclusive\texclusive\tshare\tmin\tmean\tmax\tmax_rank\n",
        "rank\tthread\tmostly\tcount\tinclusive\texclusive\tshare\n",
        "rank\tthread\tname\tcount\tinclusive\texclusive\tshare\n",
    };
    GString *out = g_string_append(g_string_new(n_runs > 1 ? "run\t" : ""), headers[form]);
    for (size_t i = 0; i < n_rows; i++) {
        const RlSpreadRow *row = &g_array_index(spread->rows[form], RlSpreadRow, order[i]);
        const RlRun *run = runs[row->run];
        if (n_runs > 1)
            g_string_append(out, row->run == 0 ? "A\t" : "B\t");
        if (form != RL_SPREAD_CATEGORIES)
            g_string_append_printf(out, "%d\t%d\t", run->lanes[row->sum.lane].rank,
                                   run->lanes[row->sum.lane].thread);
        append_name(out, rl_run_get_category(run, row->sum.category)->name);
        g_string_append_printf(out, "\t%" PRId64, row->sum.count);
        append_time(out, row->sum.inclusive_ns);
        append_time(out, row->sum.exclusive_ns);
        char share[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(out, "\t%s",
                               g_ascii_formatd(share, sizeof share, "%.6f", row->share));
        if (form == RL_SPREAD_CATEGORIES) {
            append_time(out, row->min_ns);
            append_time(out, row->mean_ns);
            append_time(out, row->max_ns);
            g_string_append_printf(out, "\t%d", row->max_rank);
        }
        g_string_append_c(out, '\n');
    }
    return g_string_free_to_bytes(out);
}
