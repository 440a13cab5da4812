#include "recorded.h"

#include "analysis/rl-attribute-spelling.h"
#include "analysis/rl-stats.h"

RlTestResult *run_script(RlTestFolder *folder, const char *script) {
    g_autofree char *whole = g_strconcat(
        "P=$G_TEST_BUILDDIR/record; record() { rankline record -o run.h5 \"$@\"; };"
        "on() { n=$1; shift; record -- \"$MPIEXEC\" -n \"$n\" \"$P/scenario\" \"$@\"; };",
        script, NULL);
    return rl_test_run_script(folder->path, whole, NULL);
}

RlRun *record_in(RlTestFolder *folder, const char *script, int status) {
    g_autoptr(RlTestResult) result = run_script(folder, script);
    if (status >= 0 ? result->status != status : result->status == 0)
        g_error("%s: exits with %d: %s%s", script, result->status, result->out, result->err);
    return rl_test_load(rl_test_folder_get(folder, "run.h5"));
}

RlRun *record(const char *script, int status) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    return record_in(folder, script, status);
}

/* These two allow for equal times, which the correction of a fast clock can give. */
static gboolean is_edge(const RlLane *lane, int64_t time_ns, gboolean is_begin) {
    for (size_t edge = rl_lane_edges_before(lane, time_ns);
         edge < lane->n_edges && lane->time_ns[edge] == time_ns; edge++)
        if (rl_lane_is_begin(lane, edge) == is_begin)
            return TRUE;
    return FALSE;
}

static gboolean is_confirmed(const RlRun *run, const RlArrow *arrow) {
    const RlLane *lane = &run->lanes[arrow->recv_lane];
    const size_t next = rl_lane_edges_before(lane, arrow->recv_ns + 1);
    const size_t end =
        rl_lane_events_before(lane, next < lane->n_edges ? lane->time_ns[next] + 1 : INT64_MAX);
    g_autofree char *size = g_strdup_printf("%" G_GINT64_FORMAT, arrow->bytes);
    for (size_t i = rl_lane_events_before(lane, arrow->recv_ns); i < end; i++)
        if (g_strcmp0(rl_lane_get_text(lane, lane->events[i].text), size) == 0)
            return TRUE;
    return FALSE;
}

void assert_arrows(const RlRun *run, size_t n) {
    g_assert_cmpuint(run->n_arrows, ==, n);
    for (const RlArrowBin *bin = run->arrow_bins; bin < run->arrow_bins + run->n_arrow_bins; bin++)
        for (const RlArrow *arrow = bin->arrows; arrow < bin->arrows + bin->n_arrows; arrow++) {
            g_assert_cmpint(arrow->bytes % 8, ==, run->lanes[arrow->send_lane].rank);
            g_assert_true(is_edge(&run->lanes[arrow->send_lane], arrow->send_ns, TRUE));
            g_assert_true(is_edge(&run->lanes[arrow->recv_lane], arrow->recv_ns, FALSE));
            g_assert_true(is_confirmed(run, arrow));
        }
}

size_t count_states(const RlRun *run, int32_t rank, const char *name) {
    g_autoptr(GArray) rows = rl_stats_compute_by_lane(run, &(RlSelection){NULL, RL_RANGE_ALL});
    size_t n = 0;
    for (guint i = 0; i < rows->len; i++) {
        const RlStatsRow *row = &g_array_index(rows, RlStatsRow, i);
        if (run->lanes[row->lane].rank == rank &&
            g_str_equal(run->categories[row->category].name, name))
            n += (size_t)row->count;
    }
    return n;
}

char *dup_attribute(const RlRun *run, const char *object, const char *name) {
    const RlAttribute *attribute = rl_attributes_find(run->attributes, object, name);
    if (!attribute)
        return NULL;
    GString *text = g_string_new(NULL);
    rl_spelling_append_attribute(text, attribute, 4096);
    return g_string_free(text, FALSE);
}
