/* How the chain, the critical path, names and notes share a picture. */
#include "render/rl-figure.h"
#include "render/rl-frame.h"
#include "render/rl-note-labels.h"
#include "render/rl-screen.h"
#include "rl-test-run.h"
#include "rl-test-scene.h"
#include "view/rl-view.h"

enum { WIDTH = 900, HEIGHT = 200 };
static const int64_t ms = 1000000;

/* Rank 2 solves, and rank 1 waits for it. Ranks 0 and 3 are beside the chain. */
static RlRun *new_run(int64_t length_ms) {
    RlBuilder *builder = rl_builder_new();
    rl_test_add_state(builder, 0, "idle", 0, 90 * ms);
    rl_test_add_state(builder, 3, "idle", 0, 90 * ms);
    rl_test_add_state(builder, 2, "solve", 0, 60 * ms);
    rl_test_add_state(builder, 2, "MPI_Send", 60 * ms, 60 * ms);
    rl_test_add_state(builder, 1, "read", 0, 20 * ms);
    rl_test_add_state(builder, 1, "MPI_Recv", 20 * ms, 60 * ms);
    rl_test_add_arrow(builder, 2, 1, 60 * ms, 60 * ms);
    rl_test_add_state(builder, 1, "write", 60 * ms, length_ms * ms);
    RlRun *run = rl_test_finish(builder);
    rl_waits_get(run);
    return run;
}

typedef struct {
    RlView *view;
    RlScene *scene;
    RlFrame *frame;
} Picture;

static void set_up(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    g_autoptr(RlRun) run = new_run(100);
    self->view = rl_view_new();
    rl_view_set_runs(self->view, run, NULL);
    rl_view_set_wait_marks(
        self->view, &(RlWaitMarks){.shows_path = TRUE, .why = rl_question_at(run, 0, 1, 30 * ms)});
}

static void erase(Picture *self) {
    g_clear_pointer(&self->scene, rl_scene_free);
    g_clear_pointer(&self->frame, rl_frame_free);
}

static void tear_down(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    erase(self);
    g_object_unref(self->view);
}

static void draw(Picture *self, gboolean is_dark) {
    const RlTheme theme = rl_theme_get(is_dark);
    erase(self);
    self->scene = rl_scene_new(WIDTH, HEIGHT, 1, "sans-serif", 12);
    self->frame = rl_frame_draw(self->scene, &theme, rl_view_get_state(self->view),
                                (RlRect){0, 0, WIDTH, HEIGHT}, FALSE, NULL);
    rl_test_assert_text_is_clear(self->scene);
}

/* The first group of that name, which must exist. */
static const RlSceneItem *find_group(const Picture *self, const char *name) {
    for (guint i = 0; i < self->scene->items->len; i++) {
        const RlSceneItem *item = rl_test_get_item(self->scene, i);
        if (item->kind == RL_SCENE_GROUP && g_str_equal(item->text, name))
            return item;
    }
    g_error("there is no group “%s”", name);
}

static void test_names_show(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    for (gboolean is_dark = FALSE; is_dark <= TRUE; is_dark++) {
        draw(self, is_dark);
        const RlSceneItem *veil = find_group(self, "veil");
        g_assert_true(find_group(self, "critical-path") > veil);
        static const char *const names[] = {"idle", "read", "solve", "MPI_Recv"};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            const RlSceneItem *name = rl_test_find_text(self->scene, names[i]);
            g_assert_true(name && name > veil);
            g_assert_cmpfloat(
                fabs(rl_color_get_luma(name->color) - rl_color_get_luma(name[-1].color)), >, 0.4);
            const RlPalette *palette = self->frame->state->palette;
            gboolean is_unfaded = FALSE;
            for (size_t slot = 0; slot < palette->n_slots; slot++)
                is_unfaded |= palette->colors[slot] == name[-1].color;
            g_assert_cmpint(is_unfaded, ==, i >= 2);
        }
    }
}

static void test_path_is_inside(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    draw(self, FALSE);
    const RlBand band = rl_layout_get_band(&self->frame->layout.panels[0], 2);
    const RlRect line = find_group(self, "critical-path")[1].rect;
    g_assert_cmpfloat_with_epsilon((line.y + line.height / 2 - band.top) / (band.bottom - band.top),
                                   0.5, 0.2);
    g_assert_false(rl_rects_meet(line, rl_test_find_text(self->scene, "solve")[-1].rect, 0));
}

/* The lanes are high enough for names, but the states are too narrow. */
static void test_path_without_names(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < 4; rank++)
        for (int64_t at_ms = 0; at_ms < 200; at_ms++)
            rl_test_add_state(builder, rank, "MPI_Send", at_ms * ms, (at_ms + 1) * ms);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    rl_waits_get(run);
    rl_view_set_runs(self->view, run, NULL);
    rl_view_set_wait_marks(self->view, &(RlWaitMarks){.shows_path = TRUE});
    draw(self, FALSE);
    const RlBand band = rl_layout_get_band(&self->frame->layout.panels[0], 0);
    const RlRect line = find_group(self, "critical-path")[1].rect;
    g_assert_cmpfloat(band.bottom - band.top, >, 2 * self->scene->font_size);
    g_assert_cmpfloat_with_epsilon(line.y + line.height / 2, (band.top + band.bottom) / 2, 1);
}

static void test_pinned(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    rl_lane_set_toggle(rl_view_get_lane_choices(self->view)->pinned,
                       &rl_view_get_state(self->view)->runs[0]->lanes[2]);
    rl_view_apply_lane_choices(self->view);
    draw(self, FALSE);
    const RlPanelLayout *pinned = &self->frame->layout.panels[0];
    g_assert_true(pinned->panel.is_pinned);
    static const char *const groups[] = {"veil", "critical-path", "why"};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        const RlSceneItem *first = find_group(self, groups[i]) + 1;
        g_assert_cmpint(first->kind, ==, RL_SCENE_RECT);
        g_assert_true(rl_rects_meet(first->rect, pinned->lanes, 0));
    }
}

/* Left to itself, the label would stand above its point, on the call that waits. */
static void test_callout_keeps_off(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    g_autoptr(GArray) notes = rl_notes_new();
    g_assert_true(rl_notes_parse(notes, "40ms@2:This one is slow", NULL));
    rl_view_set_notes(self->view, notes);
    for (int32_t is_asked = TRUE; is_asked >= FALSE; is_asked--) {
        draw(self, FALSE);
        const RlLayout *layout = &self->frame->layout;
        const RlBand band = rl_layout_get_band(&layout->panels[0], 1);
        const RlRect wait =
            rl_scene_snap_box(self->scene, rl_layout_get_x(layout, 20 * ms), band.top,
                              rl_layout_get_x(layout, 60 * ms), band.bottom);
        g_assert_cmpint(
            rl_rects_meet(g_array_index(self->frame->labels, RlNoteLabel, 0).box, wait, 0), ==,
            !is_asked);
        rl_view_set_wait_marks(self->view, &(RlWaitMarks){0});
    }
}

static void test_name_moves_aside(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    g_autoptr(GArray) notes = rl_notes_new();
    g_assert_true(rl_notes_parse(notes, "30ms:A line through the middle of the name", NULL));
    rl_view_set_notes(self->view, notes);
    draw(self, FALSE);
    const RlSceneItem *name = rl_test_find_text(self->scene, "solve");
    g_assert_nonnull(name);
    const RlRect box = rl_test_get_text_box(self->scene, name);
    g_assert_cmpfloat(box.x + box.width, <, rl_layout_get_x(&self->frame->layout, 30 * ms));
    g_assert_cmpfloat(box.x, >, rl_layout_get_x(&self->frame->layout, 15 * ms));
    g_assert_cmpfloat_with_epsilon(name[-1].rect.x + name[-1].rect.width / 2, name->points[0].x,
                                   0.01);
}

static void draw_figure(Picture *self, const char *size, GPtrArray *warnings) {
    RlFigure figure;
    g_assert_true(rl_figure_init(
        &figure,
        &(RlFigureOptions){.size = (char *)size, .dpi = (char *)"300", .parts = RL_PART_LEGEND},
        NULL));
    erase(self);
    self->scene = rl_figure_draw(&figure, rl_view_get_state(self->view), warnings);
}

static void test_marks_keep_their_keys(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    RlWaitMarks marks = rl_view_get_state(self->view)->wait_marks;
    marks.shades_waits = TRUE;
    rl_view_set_wait_marks(self->view, &marks);
    static const char *const sizes[] = {"2.5x1.7in", "3.5x1.7in", "3.5x2.6in"};
    static const char *const keys[] = {"waiting", "critical path", "cause"};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        draw_figure(self, sizes[i], NULL);
        for (size_t k = 0; k < G_N_ELEMENTS(keys); k++)
            g_assert_nonnull(rl_test_find_text(self->scene, keys[k]));
    }
    g_autoptr(RlRun) a = new_run(100), b = new_run(100);
    rl_view_set_runs(self->view, a, b);
    rl_view_set_wait_marks(self->view, &marks);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    draw_figure(self, "1.7x1.7in", warnings);
    g_assert_null(rl_test_find_text(self->scene, "waiting"));
    g_assert_cmpuint(warnings->len, >, 0);
    g_autofree char *said = g_strjoinv(" ", (GStrv)warnings->pdata);
    rl_test_assert_contains(said, "no room to explain all wait marks");
}

static void test_callout_above_low_chain(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    g_autoptr(GArray) notes = rl_notes_new();
    g_assert_true(rl_notes_parse(notes, "40ms@2:Too slow", NULL));
    rl_view_set_notes(self->view, notes);
    draw_figure(self, "7x2in", NULL);
    g_assert_cmpfloat(rl_test_find_text(self->scene, "Too slow")->points[0].y, <,
                      find_group(self, "veil")[1].rect.y);
}

/* The legend goes before the lanes reach it. */
static void test_low_screen(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    g_autoptr(RlScreen) screen = rl_screen_new(NULL);
    for (gboolean is_low = FALSE; is_low <= TRUE; is_low++) {
        const RlCanvas canvas = {WIDTH, is_low ? 100 : 300, 1, FALSE, "sans-serif", 12};
        g_auto(RlPicture) picture =
            rl_screen_draw(screen, rl_view_get_state(self->view), &canvas, FALSE);
        const RlRect lanes = picture.frame->layout.panels[0].lanes;
        g_assert_cmpint(lanes.y + lanes.height > canvas.height - canvas.font_size, ==, is_low);
    }
}

static void compare_with_longer(Picture *self) {
    g_autoptr(RlRun) a = new_run(100), b = new_run(300);
    rl_view_set_runs(self->view, a, b);
}

static void test_absent_run(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    compare_with_longer(self);
    for (RlArrangement how = RL_STACKED; how <= RL_DIFFERENCE; how++) {
        rl_view_get_lane_choices(self->view)->arrangement = how;
        rl_view_apply_lane_choices(self->view);
        for (int64_t from_ms = 99; from_ms <= 101; from_ms += 2) {
            rl_view_set_range(self->view, (RlRange){from_ms * ms, 200 * ms});
            draw(self, FALSE);
            g_assert_cmpint(rl_test_find_text(self->scene, "A ended at 100.0") != NULL, ==,
                            from_ms > 100);
            g_assert_null(rl_test_find_text(self->scene, "B ended"));
        }
    }
}

static void test_swap(Picture *self, gconstpointer data G_GNUC_UNUSED) {
    compare_with_longer(self);
    RlQuestion why = rl_question_at(rl_view_get_state(self->view)->runs[1], 1, 1, 30 * ms);
    rl_view_set_wait_marks(self->view, &(RlWaitMarks){.why = why});
    rl_view_swap_runs(self->view);
    why.run = 0;
    g_assert_true(rl_question_equal(&rl_view_get_state(self->view)->wait_marks.why, &why));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
#define ADD(name, test) g_test_add("/wait-marks/" name, Picture, NULL, set_up, test, tear_down)
    ADD("names-show", test_names_show);
    ADD("path-is-inside", test_path_is_inside);
    ADD("path-without-names", test_path_without_names);
    ADD("marks-keep-their-keys", test_marks_keep_their_keys);
    ADD("callout-above-low-chain", test_callout_above_low_chain);
    ADD("low-screen", test_low_screen);
    ADD("pinned", test_pinned);
    ADD("callout-keeps-off", test_callout_keeps_off);
    ADD("name-moves-aside", test_name_moves_aside);
    ADD("absent-run", test_absent_run);
    ADD("swap", test_swap);
    return g_test_run();
}
