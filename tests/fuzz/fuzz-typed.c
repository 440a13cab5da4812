/* What people type: filters, times and notes. */
#include "analysis/rl-stats.h"
#include "fuzz-exercise.h"
#include "fuzz.h"

/* Drawing takes a hundred times as long as parsing, so only some inputs get that far. */
static gboolean is_drawn(const char *text) { return g_str_hash(text) % 16 == 0; }

static gboolean run_filter(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    RlFilterPlace place;
    g_autoptr(RlFilter) filter = rl_filter_parse(text, &place, &error);
    if (!filter) {
        rl_fuzz_check_message(error->message);
        g_assert_cmpuint(place.start, <, place.end);
        g_assert_cmpuint(place.end, <=, strlen(text));
        return FALSE;
    }
    g_assert_true(g_utf8_validate(rl_filter_get_text(filter), -1, NULL));
    g_autofree char *description = rl_filter_dup_description(filter);
    rl_fuzz_check_message(description);
    rl_filter_matches(filter, INT32_MAX, INT32_MAX);
    g_array_unref(rl_stats_compute(rl_fuzz_get_run(0), &(RlSelection){filter, RL_RANGE_ALL}));
    if (is_drawn(text)) {
        g_autoptr(RlView) view = rl_fuzz_new_view();
        rl_view_set_filter(view, filter);
        rl_fuzz_exercise_view(view);
    }
    return TRUE;
}

static void add_filter_seeds(GPtrArray *seeds) {
    rl_fuzz_add_texts(seeds, (const char *const[]){"", "4", "0-3", "3:7:2", ",1", "1::2,2:4:2",
                                                   "0 5; 9:12", "0:7 !,1", "start:end:1,*",
                                                   "１–２\u00a0x,0", NULL});
}

static gboolean run_time(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    int64_t time_ns, again_ns;
    if (!rl_time_parse(text, &time_ns, &error)) {
        rl_fuzz_check_message(error->message);
        return FALSE;
    }
    g_assert_cmpint(ABS(time_ns), <=, RL_TIME_LIMIT_NS);
    g_autoptr(GString) seconds = g_string_new(NULL);
    rl_time_append_seconds(seconds, time_ns);
    g_autofree char *moment = rl_time_dup_moment(time_ns, 1);
    g_assert_true(rl_time_parse(size % 2 ? seconds->str : moment, &again_ns, NULL));
    g_assert_cmpint(again_ns, ==, time_ns);
    g_free(rl_time_dup_duration(time_ns));
    const RlRange range = {MIN(time_ns, 500), MAX(time_ns, 501)};
    g_array_unref(rl_stats_compute(rl_fuzz_get_run(0), &(RlSelection){NULL, range}));
    if (is_drawn(text)) {
        g_autoptr(RlView) view = rl_fuzz_new_view();
        rl_view_set_range(view, size % 2 ? range : (RlRange){time_ns - 1, time_ns});
        rl_fuzz_exercise_view(view);
    }
    return TRUE;
}

static void add_time_seeds(GPtrArray *seeds) {
    rl_fuzz_add_texts(seeds,
                      (const char *const[]){"1.5", "1,5 s", " 20 ms", "300µs", "−2e-3", "+.5usec",
                                            "40ns", "2305843009.213693952", NULL});
}

static void check_place(const RlNote *note) {
    g_autofree char *place = rl_note_dup_place(note, RL_MAX_RUNS);
    RlNote again = {0};
    g_assert_true(rl_note_parse_place(place, &again, NULL));
    again.text = note->text;
    g_assert_true(rl_note_equal(note, &again));
}

/* The input is notes with a NUL between them. */
static gboolean run_note(const uint8_t *data, size_t size) {
    g_autoptr(GArray) notes = rl_notes_new();
    g_autofree char *specs = g_malloc0(size + 1);
    memcpy(specs, data, size);
    for (const char *spec = specs; spec <= specs + size; spec += strlen(spec) + 1) {
        g_autoptr(GError) error = NULL;
        if (!rl_notes_parse(notes, spec, &error)) {
            rl_fuzz_check_message(error->message);
            return FALSE;
        }
        check_place(&g_array_index(notes, RlNote, notes->len - 1));
    }
    g_autoptr(RlView) view = rl_fuzz_new_view();
    rl_view_set_notes(view, notes);
    if (size % 2)
        rl_fuzz_exercise_view(view);
    else
        rl_fuzz_exercise_figure(view, &RL_FIGURE_OPTIONS_INIT);
    return TRUE;
}

static void add_note_seeds(GPtrArray *seeds) {
    static const char several[] = "1us@1:one\0"
                                  "1us@1:two\0"
                                  "b:1us:three\0"
                                  "0..2us:four";
    g_ptr_array_add(seeds, g_bytes_new_static(several, sizeof several - 1));
    rl_fuzz_add_texts(seeds, (const char *const[]){"300ns@2:late", "a:0.5us@1.1:<b>&\n慢",
                                                   "b:2e-6:a line", "1us..3us:a span", NULL});
}

const RlFuzzTarget rl_fuzz_filter = {"filter", run_filter, add_filter_seeds, NULL};
const RlFuzzTarget rl_fuzz_time = {"time", run_time, add_time_seeds, NULL};
const RlFuzzTarget rl_fuzz_note = {"note", run_note, add_note_seeds, NULL};
