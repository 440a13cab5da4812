#include "rl-test-run.h"

#include "formats/rl-load.h"

#include <inttypes.h>

void rl_test_add_state(RlBuilder *builder, int32_t rank, const char *name, int64_t begin_ns,
                       int64_t end_ns) {
    const uint32_t lane = rl_builder_lane(builder, rank, 0);
    rl_builder_add_state(builder, lane, rl_builder_next_order(builder, lane),
                         rl_builder_category(builder, name), begin_ns, end_ns, NULL);
}

void rl_test_add_arrow(RlBuilder *builder, int32_t sender, int32_t receiver, int64_t send_ns,
                       int64_t recv_ns) {
    const uint32_t from = rl_builder_lane(builder, sender, 0);
    const uint32_t to = rl_builder_lane(builder, receiver, 0);
    rl_builder_add_arrow(builder, &(RlArrow){send_ns, recv_ns, 8, from, to, 0, RL_ARROW_MESSAGE});
}

RlRun *rl_test_finish(RlBuilder *builder) {
    g_autoptr(GError) error = NULL;
    RlRun *run = rl_builder_finish(builder, NULL, &error);
    g_assert_no_error(error);
    rl_builder_free(builder);
    return run;
}

RlRun *rl_test_load(const char *path) {
    g_autoptr(GError) error = NULL;
    RlRun *run = rl_run_load(path, NULL, &error);
    g_assert_no_error(error);
    return run;
}

static void append_cargo(GString *rows, const char *cargo) {
    if (cargo)
        g_string_append_printf(rows, " [%s]", cargo);
}

static void append_lane(GString *rows, const RlRun *run, const RlLane *lane) {
    g_autofree char *place = g_strdup_printf("%d.%d", lane->rank, lane->thread);
    for (uint32_t edge = 0; edge < lane->n_edges; edge++) {
        if (!rl_lane_is_begin(lane, edge))
            continue;
        const RlState state = rl_lane_get_state(lane, edge);
        g_string_append_printf(rows, ";state %s %s %" PRId64 " %" PRId64,
                               run->categories[state.category].name, place, state.begin_ns,
                               state.end_ns);
        append_cargo(rows, rl_lane_get_cargo(lane, state.begin_edge));
        append_cargo(rows, rl_lane_get_cargo(lane, state.end_edge));
    }
    for (size_t i = 0; i < lane->n_events; i++) {
        const RlEvent *event = &lane->events[i];
        g_string_append_printf(rows, ";event %s %s %" PRId64, run->categories[event->category].name,
                               place, event->time_ns);
        append_cargo(rows, rl_lane_get_text(lane, event->text));
    }
    for (size_t i = 0; i < lane->n_leftovers; i++) {
        const RlLeftover *left = &lane->leftovers[i];
        if (left->kind == RL_LEFTOVER_OPEN_STATE || left->kind == RL_LEFTOVER_STRAY_END)
            g_string_append_printf(rows, ";%s %s %s %" PRId64,
                                   left->kind == RL_LEFTOVER_OPEN_STATE ? "open" : "stray",
                                   run->categories[left->category].name, place, left->time_ns);
        else
            g_string_append_printf(rows, ";%s %s %" PRId64 " %d %d %" PRId64,
                                   left->kind == RL_LEFTOVER_LONE_SEND ? "send" : "recv", place,
                                   left->time_ns, left->peer_rank, left->tag, left->bytes);
    }
}

static gint compare_rows(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char *dup_sorted(const char *text) {
    g_auto(GStrv) rows = g_strsplit(text, ";", -1);
    for (char **row = rows; *row; row++)
        g_strstrip(*row);
    qsort(rows, g_strv_length(rows), sizeof *rows, compare_rows);
    return g_strstrip(g_strjoinv("\n", rows));
}

void rl_test_assert_rows(const RlRun *run, const char *expected) {
    g_autoptr(GString) rows = g_string_new(NULL);
    for (size_t i = 0; i < run->n_lanes; i++)
        append_lane(rows, run, &run->lanes[i]);
    for (size_t bin = 0; bin < run->n_arrow_bins; bin++)
        for (size_t i = 0; i < run->arrow_bins[bin].n_arrows; i++) {
            const RlArrow *arrow = &run->arrow_bins[bin].arrows[i];
            const RlLane *from = &run->lanes[arrow->send_lane], *to = &run->lanes[arrow->recv_lane];
            g_string_append_printf(rows, ";arrow %d.%d %d.%d %" PRId64 " %" PRId64 " %d %" PRId64,
                                   from->rank, from->thread, to->rank, to->thread, arrow->send_ns,
                                   arrow->recv_ns, arrow->tag, arrow->bytes);
        }
    g_autofree char *found = dup_sorted(rows->str), *wanted = dup_sorted(expected);
    g_assert_cmpstr(found, ==, wanted);
}

void rl_test_assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        g_error("\"%s\" is not in \"%s\"", part, text);
}

void rl_test_assert_warning(const RlRun *run, const char *part) {
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < run->warnings->len; i++)
        g_string_append_printf(all, "%s\n", (const char *)run->warnings->pdata[i]);
    rl_test_assert_contains(all->str, part);
}
