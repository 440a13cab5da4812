#include "base/rl-error.h"
#include "render/rl-theme.h"
#include "rl-test-run.h"
#include "view/rl-legend.h"
#include "view/rl-view.h"

enum { START_NS = -200000, END_NS = 800000, N_RANKS = 40 };

static RlView *new_view(void) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < N_RANKS; rank++)
        rl_test_add_state(builder, rank, "work", START_NS, END_NS);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    RlView *view = rl_view_new();
    rl_view_set_runs(view, run, NULL);
    return view;
}

static void assert_range(RlView *view, int64_t from_ns, int64_t to_ns) {
    g_assert_cmpint(rl_view_get_state(view)->range.from_ns, ==, from_ns);
    g_assert_cmpint(rl_view_get_state(view)->range.to_ns, ==, to_ns);
}

static int64_t get_span(RlView *view) {
    return rl_view_get_state(view)->range.to_ns - rl_view_get_state(view)->range.from_ns;
}

/* Each starts from the range 0 to 1000. */
static const struct Move {
    const char *path;
    double factor, anchor, n_widths;
    RlRange expected;
} moves[] = {
    {"/view/zoom/left", 2, 0, 0, {0, 500}},
    {"/view/zoom/right", 2, 1, 0, {500, 1000}},
    {"/view/zoom/inside", 10, 0.3, 0, {270, 370}},
    {"/view/zoom/out", 0.5, 0.25, 0, {-250, 1750}},
    {"/view/zoom/out-stops-at-the-run", 1e-30, 0.9, 0, {START_NS, END_NS}},
    {"/view/pan/right", 1, 0, 0.25, {250, 1250}},
    {"/view/pan/left", 1, 0, -2, {-2000, -1000}},
    {"/view/pan/stops-at-the-end", 1, 0, 1e30, {END_NS - 1000, END_NS}},
    {"/view/pan/stops-at-the-start", 1, 0, -1e30, {START_NS, START_NS + 1000}},
};

static void test_move(gconstpointer data) {
    const struct Move *row = data;
    g_autoptr(RlView) view = new_view();
    rl_view_set_range(view, (RlRange){0, 1000});
    rl_view_zoom(view, row->factor, row->anchor);
    rl_view_pan(view, row->n_widths);
    assert_range(view, row->expected.from_ns, row->expected.to_ns);
    rl_view_fit(view);
    assert_range(view, START_NS, END_NS);
}

static void test_smallest_steps(void) {
    g_autoptr(RlView) view = new_view();
    rl_view_zoom(view, 1e30, 0.5);
    const RlRange least = rl_view_get_state(view)->range;
    const int64_t least_ns = get_span(view);
    g_assert_true(least_ns > 0 && least_ns < 100);
    g_assert_true(least.from_ns <= 300000 && least.to_ns >= 300000);
    rl_view_zoom(view, 2, 1);
    assert_range(view, least.from_ns, least.to_ns);
    rl_view_pan(view, 0.001);
    assert_range(view, least.from_ns + 1, least.to_ns + 1);
    rl_view_zoom(view, 0.999, 0.5);
    g_assert_cmpint(get_span(view), >, least_ns);
}

static void test_zoom_lanes(void) {
    g_autoptr(RlView) view = new_view();
    rl_view_zoom_lanes(view, 4, 0.5);
    g_assert_cmpfloat_with_epsilon(rl_view_get_state(view)->lane_scroll, 0.375, 1e-9);
    rl_view_set_lane_scroll(view, 9);
    g_assert_cmpfloat_with_epsilon(rl_view_get_state(view)->lane_scroll, 0.75, 1e-9);
    rl_view_zoom_lanes(view, 1e9, 0);
    g_assert_cmpfloat(rl_view_get_state(view)->lane_zoom, <=, N_RANKS);
    rl_view_zoom_lanes(view, 1e-9, 1);
    g_assert_cmpfloat(rl_view_get_state(view)->lane_zoom, ==, 1);
    g_assert_cmpfloat(rl_view_get_state(view)->lane_scroll, ==, 0);
}

static void test_zoom_to_selection(void) {
    g_autoptr(RlView) view = new_view();
    g_assert_false(rl_view_zoom_to_selection(view));
    rl_view_mark(view, &(RlRange){900, 100});
    g_assert_true(rl_view_zoom_to_selection(view));
    assert_range(view, 100, 900);
}

static const struct Note {
    const char *path, *spec;
    RlNoteKind kind;
    guint run;
    RlRange range;
    int32_t rank, thread;
    const char *text; /* NULL for an error. */
} notes[] = {
    {"/note/callout", "0.3s@5:slow", RL_NOTE_CALLOUT, 0, {300000000, 300000000}, 5, 0, "slow"},
    {"/note/thread", "b:2us@5.1:x", RL_NOTE_CALLOUT, 1, {2000, 2000}, 5, 1, "x"},
    {"/note/line", "-4ns:a:b@c..d", RL_NOTE_LINE, 0, {-4, -4}, 0, 0, "a:b@c..d"},
    {"/note/span", "a:1..1.5:io", RL_NOTE_SPAN, 0, {1000000000, 1500000000}, 0, 0, "io"},
    {.path = "/note/error/no-colon", "0.3s"},
    {.path = "/note/error/no-time", "soon:x"},
    {.path = "/note/error/no-rank", "1@:x"},
    {.path = "/note/error/negative-rank", "1@-1:x"},
    {.path = "/note/error/huge-rank", "1@99999999999:x"},
    {.path = "/note/error/backward-span", "2..1:x"},
    {.path = "/note/error/span-on-a-lane", "1..2@3:x"},
    {.path = "/note/error/third-run", "c:1:x"},
};

static void test_note(gconstpointer data) {
    const struct Note *row = data;
    g_autoptr(GArray) parsed = rl_notes_new();
    g_autoptr(GError) error = NULL;
    g_assert_cmpint(rl_notes_parse(parsed, row->spec, &error), ==, row->text != NULL);
    g_assert_cmpuint(parsed->len, ==, row->text != NULL);
    if (!row->text) {
        g_assert_error(error, RL_ERROR, RL_ERROR_SYNTAX);
        rl_test_assert_contains(error->message, row->spec);
        return;
    }
    const RlNote *note = &g_array_index(parsed, RlNote, 0);
    g_assert_true(note->kind == row->kind && note->run == row->run);
    g_assert_true(note->rank == row->rank && note->thread == row->thread);
    g_assert_cmpmem(&note->range, sizeof(RlRange), &row->range, sizeof(RlRange));
    g_assert_cmpstr(note->text, ==, row->text);
}

static double get_distance(RlColor a, RlColor b) {
    double distance = 0;
    for (int shift = 0; shift < 24; shift += 8)
        distance += fabs(rl_color_get_channel(a, shift) - rl_color_get_channel(b, shift));
    return distance;
}

static void test_palette(void) {
    static const char *const names[] = {"phase1",   "phase2",   "phase3",     "phase4",
                                        "phase5",   "phase6",   "phase7",     "phase8",
                                        "MPI_Wait", "MPI_Send", "MPI_Barrier"};
    const size_t n = G_N_ELEMENTS(names);
    RlBuilder *first = rl_builder_new(), *second = rl_builder_new();
    rl_test_add_state(second, 0, "only here", 0, 1);
    for (size_t i = 0; i < n; i++) {
        rl_test_add_state(first, 0, names[i], 0, 1);
        rl_builder_set_color(first, rl_builder_category(first, names[i]),
                             i % 2 ? 0xffffffff : 0xff000000);
        rl_test_add_state(second, 0, names[n - 1 - i], 0, 1);
    }
    g_autoptr(RlRun) a = rl_test_finish(first);
    g_autoptr(RlRun) b = rl_test_finish(second);
    RlLook look;
    rl_look_init(&look);
    RlPalette *palette = rl_palette_new((RlRun *[]){a, b}, 2, &look);
    rl_look_clear(&look);
    for (size_t i = 0; i < n; i++) {
        const RlColor color = rl_palette_get_color(palette, 0, rl_run_find_category(a, names[i]));
        g_assert_cmphex(rl_palette_get_color(palette, 1, rl_run_find_category(b, names[i])), ==,
                        color);
        g_assert_cmpfloat(get_distance(color, rl_theme_get(FALSE).lane), >, 0.15);
        g_assert_cmpfloat(get_distance(color, rl_theme_get(TRUE).lane), >, 0.15);
        for (size_t j = 0; j < i; j++)
            g_assert_cmpfloat(
                get_distance(color,
                             rl_palette_get_color(palette, 0, rl_run_find_category(a, names[j]))),
                >, 0.08);
    }
    rl_palette_unref(palette);
}

/* A negative share stands for none. */
static void assert_entry(GArray *legend, guint index, const char *name, double a, double b) {
    const RlLegendEntry *entry = &g_array_index(legend, RlLegendEntry, index);
    g_assert_cmpstr(entry->name, ==, name);
    g_assert_cmpfloat_with_epsilon(entry->shares[0] < 0 ? -1 : entry->shares[0], a, 1e-9);
    g_assert_cmpfloat_with_epsilon(entry->shares[1] < 0 ? -1 : entry->shares[1], b, 1e-9);
}

static void test_legend(void) {
    RlBuilder *first = rl_builder_new(), *second = rl_builder_new();
    rl_test_add_state(first, 0, "work", 0, 1000);
    rl_test_add_state(first, 0, "wait", 100, 300);
    rl_test_add_state(first, 1, "io", 900, 1000);
    rl_test_add_state(second, 0, "work", 5000, 5500);
    g_autoptr(RlRun) a = rl_test_finish(first);
    g_autoptr(RlRun) b = rl_test_finish(second);
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, a, b);
    g_autoptr(GArray) whole = rl_legend_compute(rl_view_get_state(view));
    g_assert_cmpuint(whole->len, ==, 3);
    assert_entry(whole, 0, "work", 0.4, 1);
    assert_entry(whole, 1, "wait", 0.1, -1);
    assert_entry(whole, 2, "io", 0.05, -1);

    g_autoptr(RlFilter) filter = rl_filter_parse("0", NULL, NULL);
    rl_view_set_filter(view, filter);
    rl_view_set_range(view, (RlRange){200, 1000});
    g_autoptr(GArray) part = rl_legend_compute(rl_view_get_state(view));
    g_assert_cmpuint(part->len, ==, 2);
    assert_entry(part, 0, "work", 0.875, 1);
    assert_entry(part, 1, "wait", 0.125, -1);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++)
        g_test_add_data_func(moves[i].path, &moves[i], test_move);
    g_test_add_func("/view/smallest-steps", test_smallest_steps);
    g_test_add_func("/view/zoom-lanes", test_zoom_lanes);
    g_test_add_func("/view/zoom-to-selection", test_zoom_to_selection);
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
        g_test_add_data_func(notes[i].path, &notes[i], test_note);
    g_test_add_func("/palette/distinct-and-shared", test_palette);
    g_test_add_func("/legend/shares", test_legend);
    return g_test_run();
}
