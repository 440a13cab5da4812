#include "render/rl-figure-waits.h"

#include "analysis/rl-blame.h"
#include "analysis/rl-efficiency.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

enum { MAX_NAME_CHARS = 160 };

void rl_figure_waits_prepare(const RlViewState *state, GPtrArray *warnings) {
    const RlWaitMarks *marks = &state->wait_marks;
    gboolean has_mpi = FALSE, has_answer = FALSE;
    for (guint r = 0; r < state->n_runs; r++) {
        const RlWaits *waits = rl_wait_marks_need(marks, r) ? rl_waits_get(state->runs[r]) : NULL;
        has_mpi |= waits && waits->has_mpi;
        has_answer |= rl_question_find_wait(&marks->why, r, waits) != RL_NO_WAIT;
    }
    const gboolean is_marked = marks->shades_waits || marks->shows_path || marks->why.is_asked;
    const char *sentence =
        is_marked && state->tracks->arrangement == RL_DIFFERENCE
            ? _("waits and the critical path are not drawn on a difference map")
        : is_marked && !has_mpi
            ? _("waits and the critical path are not drawn, as there are no MPI calls")
        : marks->why.is_asked && rl_run_find_lane(state->runs[marks->why.run], marks->why.rank,
                                                  marks->why.thread) == RL_NO_LANE
            ? _("no chain of waits is drawn, as the run lacks the lane that is asked about")
        : marks->why.is_asked && !has_answer
            ? _("no chain of waits is drawn, as no call waits at the place that is asked about")
            : NULL;
    if (sentence && warnings)
        g_ptr_array_add(warnings, g_strdup(sentence));
}

char *rl_figure_waits_dup_efficiency(const RlViewState *state) {
    RlEfficiency runs[RL_MAX_RUNS] = {0};
    for (guint r = 0; r < state->n_runs; r++) {
        const RlSelection selection = rl_view_state_select(state, r, state->range);
        runs[r] = rl_efficiency_compute(state->runs[r], &selection);
    }
    if (!runs[0].is_known && !runs[1].is_known)
        return NULL;
    /* The headline gives the whole runs' figures. */
    const RlRange whole = rl_view_state_get_whole(state);
    const gboolean is_part =
        state->range.from_ns > whole.from_ns || state->range.to_ns < whole.to_ns;
    GString *text = g_string_new(is_part ? _("In the range shown —") : NULL);
    for (RlFactor i = 0; i < RL_N_FACTORS; i++) {
        g_autofree char *a = rl_efficiency_dup_factor(&runs[0], i),
                        *b = rl_efficiency_dup_factor(&runs[1], i);
        g_string_append(text, text->len > 0 ? " " : "");
        if (state->n_runs > 1)
            g_string_append_printf(text, _("%s: %s in A, %s in B."), rl_factor_get_title(i), a, b);
        else
            g_string_append_printf(text, _("%s: %s."), rl_factor_get_title(i), a);
    }
    return g_string_free(text, FALSE);
}

static int64_t find_twin_cost(const GArray *causes, const RlRun *run, const RlLane *lane,
                              const char *name) {
    const uint32_t twin = rl_run_find_lane(run, lane->rank, lane->thread);
    for (guint i = 0; i < causes->len; i++) {
        const RlBlame *cause = &g_array_index(causes, RlBlame, i);
        if (cause->lane == twin &&
            g_str_equal(rl_blame_get_name(run, cause->category, FALSE), name))
            return cause->cost_ns;
    }
    return 0;
}

static GArray *compute_causes(const RlViewState *state, guint run) {
    const RlSelection selection = rl_view_state_select(state, run, state->range);
    return rl_blame_compute(rl_waits_get(state->runs[run]), &selection);
}

static int64_t get_top_cost(const GArray *causes) {
    return causes->len > 0 ? g_array_index(causes, RlBlame, 0).cost_ns : 0;
}

/* Of two runs, it lists the causes of the one with the costliest, with what each costs in both. */
RlFigureTable *rl_figure_waits_new_causes(const RlViewState *state) {
    if (!rl_run_has_mpi(state->runs[0]) && !rl_run_has_mpi(state->runs[state->n_runs - 1]))
        return NULL;
    g_autoptr(GArray) in_a = compute_causes(state, 0),
                      in_b = state->n_runs > 1 ? compute_causes(state, 1) : NULL;
    const guint lead = in_b && get_top_cost(in_b) > get_top_cost(in_a) ? 1 : 0;
    const RlRun *run = state->runs[lead];
    GArray *causes = lead ? in_b : in_a, *twins = lead ? in_a : in_b;
    RlFigureTable *table = g_new(RlFigureTable, 1);
    *table = (RlFigureTable){.name = "causes",
                             .columns = {{_("Waiting caused by"), FALSE, 0},
                                         {run->has_threads ? _("Lane") : _("Rank"), TRUE, 0},
                                         {twins ? "A" : _("Time"), TRUE, lead == 1},
                                         {twins ? "B" : _("Share"), TRUE, lead == 0}},
                             .n_columns = 4,
                             .bar_titles = {"", !twins      ? ""
                                                : lead == 0 ? _("time in A")
                                                            : _("time in B")},
                             .if_empty = _("no waiting"),
                             .n_all = causes->len};
    double total_ns = 0;
    for (guint i = 0; i < causes->len; i++)
        total_ns += (double)g_array_index(causes, RlBlame, i).cost_ns;
    for (; table->n_rows < MIN(causes->len, RL_FIGURE_TABLE_MAX_ROWS); table->n_rows++) {
        const RlBlame *cause = &g_array_index(causes, RlBlame, table->n_rows);
        const RlLane *lane = &run->lanes[cause->lane];
        int64_t costs_ns[RL_MAX_RUNS] = {cause->cost_ns, cause->cost_ns};
        if (twins)
            costs_ns[!lead] = find_twin_cost(twins, state->runs[!lead], lane,
                                             rl_blame_get_name(run, cause->category, FALSE));
        table->rows[table->n_rows] = (RlFigureRow){
            {rl_text_dup_short(rl_blame_get_name(run, cause->category, TRUE), MAX_NAME_CHARS),
             run->has_threads ? g_strdup_printf("%d.%d", lane->rank, lane->thread)
                              : g_strdup_printf("%d", lane->rank),
             rl_time_dup_duration(costs_ns[0]),
             twins ? rl_time_dup_duration(costs_ns[1])
                   : rl_efficiency_dup_percent((double)cause->cost_ns / total_ns)},
            cause->category < run->n_categories
                ? rl_palette_get_color(state->palette, lead, cause->category)
                : RL_COLOR_OF_NO_STATE,
            (double)cause->cost_ns};
    }
    return table;
}
