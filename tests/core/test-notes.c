/* Editing notes, and where their labels come to lie. */
#include "render/rl-figure.h"
#include "render/rl-frame.h"
#include "render/rl-note-layer.h"
#include "rl-test-run.h"
#include "view/rl-view-notes.h"

static RlRun *new_run(int32_t n_ranks, int64_t start_ns) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < n_ranks; rank++)
        for (int64_t step = 0; step < 5; step++)
            rl_test_add_state(builder, rank, "work", start_ns + step * 2000,
                              start_ns + step * 2000 + 2000);
    return rl_test_finish(builder);
}

/* A goes from 0 to 10 µs, and B from 50 to 60. */
static RlView *new_view(int32_t n_ranks) {
    g_autoptr(RlRun) a = new_run(n_ranks, 0), b = new_run(n_ranks, 50000);
    RlView *view = rl_view_new();
    rl_view_set_runs(view, a, b);
    return view;
}

static void add(RlView *view, const char *spec) {
    g_autoptr(GArray) notes = rl_notes_new();
    g_assert_true(rl_notes_parse(notes, spec, NULL));
    g_assert_true(rl_view_add_note(view, &g_array_index(notes, RlNote, 0)));
}

static void assert_notes(RlView *view, const char *expected) {
    g_autoptr(GString) all = g_string_new(NULL);
    for (int32_t i = 0; rl_view_get_note(view, i); i++) {
        g_autofree char *place = rl_note_dup_place(rl_view_get_note(view, i), 2);
        g_string_append_printf(all, "%s:%s;", place, rl_view_get_note(view, i)->text);
    }
    g_assert_cmpstr(all->str, ==, expected);
}

static void retype(RlView *view, const char *text, gboolean continues) {
    RlNote note = *rl_view_get_note(view, 0);
    note.text = (char *)text;
    rl_view_change_note(view, 0, &note, continues);
}

static void test_undo(void) {
    g_autoptr(RlView) view = new_view(4);
    add(view, "1@2.1:");
    retype(view, "a", TRUE);
    retype(view, "ab", TRUE);
    add(view, "b:-0.5..10:c");
    retype(view, "d", FALSE);
    rl_view_remove_note(view, 1);
    static const char *const steps[] = {"a:1s@2.1:d;", "a:1s@2.1:d;b:-0.5s..10s:c;",
                                        "a:1s@2.1:ab;b:-0.5s..10s:c;", "a:1s@2.1:ab;", ""};
    for (size_t i = 1; i < G_N_ELEMENTS(steps); i++) {
        rl_view_undo(view, -1);
        assert_notes(view, steps[i]);
    }
    g_assert_false(rl_view_can_undo(view, -1));
    for (size_t i = G_N_ELEMENTS(steps) - 1; i-- > 0;) {
        rl_view_undo(view, 1);
        assert_notes(view, steps[i]);
    }
    rl_view_undo(view, -1);
    g_assert_cmpint(rl_view_get_selected_note(view), ==, 1);
    retype(view, "e", FALSE);
    rl_view_cancel_edit(view);
    assert_notes(view, steps[1]);
    g_assert_false(rl_view_can_undo(view, 1));
}

static void test_history_follows_runs(void) {
    g_autoptr(RlView) view = new_view(4);
    add(view, "b:1:x");
    rl_view_remove_note(view, 0);
    rl_view_swap_runs(view);
    rl_view_undo(view, -1);
    assert_notes(view, "a:1s:x;");
    add(view, "b:2:y");
    rl_view_remove_note(view, 1);
    rl_view_set_runs(view, rl_view_get_state(view)->runs[0], NULL);
    g_assert_false(rl_view_can_undo(view, -1));
    assert_notes(view, "a:1s:x;");
}

static void test_limit(void) {
    g_autoptr(RlView) view = new_view(4);
    g_autoptr(GArray) notes = rl_notes_new();
    for (int32_t i = 0; i < RL_MAX_NOTES; i++)
        g_assert_true(rl_notes_parse(notes, "5us@1:crowd", NULL));
    g_assert_false(rl_notes_parse(notes, "1:x", NULL));
    rl_view_set_notes(view, notes);
    g_assert_false(rl_view_add_note(view, rl_view_get_note(view, 0)));
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    rl_scene_free(rl_figure_draw(&(RlFigure){.size = {600, 400, 96, FALSE}},
                                 rl_view_get_state(view), warnings));
    g_assert_cmpuint(warnings->len, >, RL_MAX_NOTES / 2);
    rl_test_assert_contains(warnings->pdata[warnings->len - 1], "no room");
}

static RlFrame *draw(RlScene *scene, RlView *view, gboolean is_figure) {
    const RlTheme theme = rl_theme_get(FALSE);
    return rl_frame_draw(scene, &theme, rl_view_get_state(view),
                         (RlRect){0, 0, scene->width, scene->height}, is_figure, NULL);
}

/* The point stays on its time and lane whatever the view does. */
static void test_tied(void) {
    g_autoptr(RlView) view = new_view(200);
    add(view, "b:54us@150:here");
    g_autoptr(RlFilter) filter = rl_filter_parse("0::3", NULL, NULL);
    g_autoptr(RlAlignment) shift = rl_alignment_new_shift(RL_ALIGN_HAND, NULL, 1000, 50000);
    rl_view_set_filter(view, filter);
    rl_view_set_alignment(view, shift);
    for (RlArrangement arrangement = RL_STACKED; arrangement <= RL_DIFFERENCE; arrangement++) {
        rl_view_get_lane_choices(view)->arrangement = arrangement;
        rl_view_apply_lane_choices(view);
        rl_view_set_range(view, (RlRange){0, 100});
        rl_view_reveal_note(view, 0);
        g_autoptr(RlScene) scene = rl_scene_new(800, 600, 1, "sans-serif", 12);
        g_autoptr(RlFrame) frame = draw(scene, view, FALSE);
        const RlNoteLabel *label = &g_array_index(frame->labels, RlNoteLabel, 0);
        g_assert_null(label->why_unseen);
        g_assert_cmpfloat_with_epsilon(label->anchor.x, rl_layout_get_x(&frame->layout, 5000),
                                       0.01);
        const RlTrack *track = &frame->state->tracks->tracks[rl_layout_get_track(
            rl_layout_find_y(&frame->layout, label->anchor.y), label->anchor.y)];
        g_assert_cmpint(frame->state->runs[track->run]->lanes[track->lane].rank, ==, 150);
        g_assert_true(track->run == 1 || arrangement == RL_DIFFERENCE);
    }
}

static void test_unseen(void) {
    g_autoptr(RlView) view = new_view(40);
    add(view, "1s:late");
    add(view, "1us@39:low");
    add(view, "1us@1:filtered");
    add(view, "1us@77:absent");
    add(view, "1us@0:seen");
    g_autoptr(RlFilter) filter = rl_filter_parse("!1", NULL, NULL);
    rl_view_set_filter(view, filter);
    rl_view_zoom_lanes(view, 4, 0);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    rl_scene_free(rl_figure_draw(&(RlFigure){.size = {600, 400, 96, FALSE}},
                                 rl_view_get_state(view), warnings));
    static const char *const causes[] = {"outside the range", "scrolled", "filter", "no such lane"};
    g_assert_cmpuint(warnings->len, ==, G_N_ELEMENTS(causes));
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        rl_test_assert_contains(warnings->pdata[i], causes[i]);
}

static void add_random(RlView *view, GRand *rand) {
    static const char *const texts[] = {
        "x", "a short one", "進捗が遅い",
        "one that goes on for so long that no single line of a narrow figure holds it"};
    RlNote note = {.kind = g_rand_int_range(rand, 0, 3),
                   .run = g_rand_boolean(rand),
                   .rank = g_rand_int_range(rand, 0, 6),
                   .text = (char *)texts[g_rand_int_range(rand, 0, G_N_ELEMENTS(texts))],
                   .is_placed = g_rand_int_range(rand, 0, 4) == 0};
    note.range.from_ns = note.run * 50000 + g_rand_int_range(rand, 0, 10) * 1000;
    note.range.to_ns =
        note.range.from_ns + (note.kind == RL_NOTE_SPAN ? g_rand_int_range(rand, 1, 5000) : 0);
    note.label_dx = note.is_placed ? g_rand_double_range(rand, -40, 40) : 0;
    g_assert_true(rl_view_add_note(view, &note));
}

static void assert_label_is_clear(RlScene *scene, const RlFrame *frame, guint index) {
    const RlNoteLabel *label = &g_array_index(frame->labels, RlNoteLabel, index);
    const RlRect box = label->box;
    g_assert_true(box.x >= 0 && box.y >= 0 && box.x + box.width <= scene->width + 0.5 &&
                  box.y + box.height <= scene->height);
    if (g_array_index(frame->state->notes, RlNote, index).kind == RL_NOTE_SPAN) {
        g_assert_true(g_str_has_suffix(label->lines[g_strv_length(label->lines) - 1], ")"));
        g_assert_false(label->right > label->left &&
                       rl_rect_contains(box, label->left + 1, label->anchor.y) &&
                       rl_rect_contains(box, label->right - 1, label->anchor.y) &&
                       label->right - label->left > 2);
    }
    for (guint i = 0; i < frame->labels->len; i++) {
        const RlNoteLabel *other = &g_array_index(frame->labels, RlNoteLabel, i);
        g_assert_false(i != index && other->box.width > 0 && rl_rects_meet(box, other->box, 0));
        g_assert_false(g_array_index(frame->state->notes, RlNote, i).kind == RL_NOTE_CALLOUT &&
                       rl_rect_contains(box, other->anchor.x, other->anchor.y));
    }
    for (guint i = 0; i < scene->items->len; i++) {
        const RlSceneItem *item = &g_array_index(scene->items, RlSceneItem, i);
        if (item->kind == RL_SCENE_TEXT &&
            rl_rect_contains(box, item->points[0].x, item->points[0].y))
            g_assert_true(g_strv_contains((const char *const *)label->lines, item->text));
    }
    int32_t picked;
    g_assert_cmpint(
        rl_note_layer_pick(frame->labels, frame->state, (RlPoint){box.x + 2, box.y + 2}, &picked),
        ==, RL_GRIP_LABEL);
    g_assert_cmpint(picked, ==, index);
}

static void test_labels_keep_clear(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(5);
    for (int32_t round = 0; round < 60; round++) {
        g_autoptr(RlView) view = new_view(6);
        const gboolean is_roomy = round % 3 == 0;
        for (int32_t i = g_rand_int_range(rand, 1, 9); i > 0; i--)
            add_random(view, rand);
        g_autoptr(RlScene) scene =
            rl_scene_new(is_roomy ? 1200 : g_rand_int_range(rand, 200, 700),
                         is_roomy ? 700 : g_rand_int_range(rand, 160, 400), 1, "sans-serif", 11);
        g_autoptr(RlFrame) frame = draw(scene, view, round % 2);
        for (guint i = 0; i < frame->labels->len; i++) {
            const RlNoteLabel *label = &g_array_index(frame->labels, RlNoteLabel, i);
            g_assert_true((label->box.width > 0) != label->lacks_room);
            g_assert_false(is_roomy && (label->lacks_room || label->is_cut));
            if (label->box.width > 0)
                assert_label_is_clear(scene, frame, i);
        }
    }
}

static void test_close_lines(void) {
    static const char *const specs[] = {"3us:first line", "3.5us:second line", "4us:third line"};
    for (size_t first = 0; first < G_N_ELEMENTS(specs); first++) {
        g_autoptr(RlView) view = new_view(4);
        for (size_t i = 0; i < G_N_ELEMENTS(specs); i++)
            add(view, specs[(first + i) % G_N_ELEMENTS(specs)]);
        g_autoptr(RlScene) scene = rl_scene_new(330, 250, 1, "sans-serif", 11);
        g_autoptr(RlFrame) frame = draw(scene, view, TRUE);
        const RlNoteLabel *labels = &g_array_index(frame->labels, RlNoteLabel, 0);
        for (guint i = 0; i < frame->labels->len; i++) {
            g_assert_true(labels[i].is_in_strip);
            const RlRect line = {labels[i].left, labels[i].box.y, 0, scene->height};
            for (guint k = 0; k < frame->labels->len; k++)
                g_assert_false(k != i && rl_rects_meet(line, labels[k].box, 0));
        }
    }
}

static void test_long_label_in_low_figure(void) {
    g_autoptr(RlView) view = new_view(8);
    add(view, "b:54us@5:one that goes on for so long that no single line of a column holds it");
    g_autoptr(RlScene) scene = rl_scene_new(330, 190, 1, "sans-serif", 11);
    g_autoptr(RlFrame) frame = draw(scene, view, TRUE);
    const RlNoteLabel *label = &g_array_index(frame->labels, RlNoteLabel, 0);
    g_assert_true(label->is_in_strip && !label->is_cut);
    g_assert_cmpfloat(label->box.y + label->box.height, <=, label->lanes.y);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/notes/undo", test_undo);
    g_test_add_func("/notes/history-follows-runs", test_history_follows_runs);
    g_test_add_func("/notes/limit", test_limit);
    g_test_add_func("/notes/tied", test_tied);
    g_test_add_func("/notes/unseen", test_unseen);
    g_test_add_func("/notes/labels-keep-clear", test_labels_keep_clear);
    g_test_add_func("/notes/close-lines", test_close_lines);
    g_test_add_func("/notes/long-label-in-low-figure", test_long_label_in_low_figure);
    return g_test_run();
}
