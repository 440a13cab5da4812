/* The rules of the picture. Colours come from the palette and places from the layout. */
#include "render/rl-figure.h"
#include "render/rl-pick.h"
#include "render/rl-svg.h"
#include "rl-test-files.h"
#include "rl-test-run.h"
#include "rl-test-scene.h"
#include "view/rl-view.h"

typedef struct {
    RlScene *scene;
    RlFrame *frame;
} Picture;

static void clear_picture(Picture *picture) {
    rl_frame_free(picture->frame);
    rl_scene_free(picture->scene);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, clear_picture)

static Picture draw(RlView *view, double width, double height, const RlArrowTally *before) {
    const RlTheme theme = rl_theme_get(FALSE);
    RlScene *scene = rl_scene_new(width, height, 1, "sans-serif", 12);
    RlFrameAids aids = {0};
    if (before)
        memcpy(aids.tallies, before, sizeof aids.tallies);
    return (Picture){scene, rl_frame_draw(scene, &theme, rl_view_get_state(view),
                                          (RlRect){0, 0, width, height}, FALSE, &aids)};
}

/* Frees the builders. The second may be NULL. */
static RlView *new_view(RlBuilder *first, RlBuilder *second) {
    g_autoptr(RlRun) a = rl_test_finish(first);
    g_autoptr(RlRun) b = second ? rl_test_finish(second) : NULL;
    RlView *view = rl_view_new();
    rl_view_set_runs(view, a, b);
    return view;
}

static void set_filter(RlView *view, const char *text) {
    g_autoptr(RlFilter) filter = rl_filter_parse(text, NULL, NULL);
    g_assert_nonnull(filter);
    rl_view_set_filter(view, filter);
}

/* The pixels of an area that have the colour of a state. */
static double count_pixels(const Picture *picture, RlRect area, guint run, const char *name) {
    const RlViewState *state = picture->frame->state;
    const RlColor color =
        rl_palette_get_color(state->palette, run, rl_run_find_category(state->runs[run], name));
    double count = 0;
    for (guint i = 0; i < picture->scene->items->len; i++) {
        const RlSceneItem *item = rl_test_get_item(picture->scene, i);
        if (item->kind != RL_SCENE_RASTER)
            continue;
        const uint8_t *row = cairo_image_surface_get_data(item->raster);
        const int width = cairo_image_surface_get_width(item->raster);
        for (int y = 0; y < cairo_image_surface_get_height(item->raster); y++) {
            for (int x = 0; x < width; x++)
                count += ((((const RlColor *)row)[x] ^ color) & 0xffffff) == 0 &&
                         rl_rect_contains(area, item->rect.x + x + 0.5, item->rect.y + y + 0.5);
            row += cairo_image_surface_get_stride(item->raster);
        }
    }
    return count;
}

/* Where a track is drawn between two times of the view. */
static RlRect get_area(const Picture *picture, size_t track, int64_t from_ns, int64_t to_ns) {
    const RlLayout *layout = &picture->frame->layout;
    const RlBand band = rl_layout_get_band(rl_layout_find_track(layout, track), track);
    const double left = rl_layout_get_x(layout, from_ns);
    return (RlRect){left, band.top, rl_layout_get_x(layout, to_ns) - left, band.bottom - band.top};
}

static void test_shares(void) {
    static const int64_t n_steps[] = {400, 800, 8000};
    for (size_t i = 0; i < G_N_ELEMENTS(n_steps); i++) {
        RlBuilder *builder = rl_builder_new();
        for (int64_t t = 0; t < n_steps[i] * 1000; t += 1000) {
            rl_test_add_state(builder, 0, "work", t, t + 600);
            rl_test_add_state(builder, 0, "MPI_Wait", t + 600, t + 1000);
        }
        g_autoptr(RlView) view = new_view(builder, NULL);
        g_auto(Picture) trial = draw(view, 800, 120, NULL);
        for (int32_t width = 799; width <= 801; width++) {
            g_auto(Picture) picture =
                draw(view, width + 800 - trial.frame->layout.width, 120, NULL);
            g_assert_cmpfloat_with_epsilon(picture.frame->layout.width, width, 0.01);
            for (int64_t quarter = 0; quarter < 4; quarter++) {
                const RlRect area = get_area(&picture, 0, quarter * n_steps[i] * 250,
                                             (quarter + 1) * n_steps[i] * 250);
                const double work = count_pixels(&picture, area, 0, "work");
                const double wait = count_pixels(&picture, area, 0, "MPI_Wait");
                g_assert_cmpfloat(work + wait, >, 0.9 * area.width * area.height);
                g_assert_cmpfloat_with_epsilon(work / (work + wait), 0.6, 0.02);
            }
        }
    }
}

static void test_sparse_lane(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(3);
    for (int32_t round = 0; round < 24; round++) {
        const int64_t at_ns = round == 0   ? 0
                              : round == 1 ? 999999999
                                           : g_rand_int_range(rand, 0, 999999999);
        RlBuilder *builder = rl_builder_new();
        rl_test_add_state(builder, 0, "work", 0, 1000000000);
        rl_test_add_state(builder, 1, "MPI_Send", at_ns, at_ns + (round % 4 != 3));
        g_autoptr(RlView) view = new_view(builder, NULL);
        set_filter(view, round % 2 ? "1" : "");
        for (int32_t zoom = 0; zoom < 6; zoom++) {
            g_auto(Picture) picture = draw(view, 300 + round, 100, NULL);
            const RlRange range = picture.frame->state->range;
            if (count_pixels(&picture, picture.frame->layout.area, 0, "MPI_Send") == 0)
                g_error("the state at %" G_GINT64_FORMAT " ns is lost from %" G_GINT64_FORMAT
                        " to %" G_GINT64_FORMAT,
                        at_ns, range.from_ns, range.to_ns);
            const int64_t span_ns = (range.to_ns - range.from_ns) / 40;
            rl_view_move_to(view, (RlRange){at_ns - span_ns / 3, at_ns + span_ns});
        }
    }
}

static void test_overlap(void) {
    RlBuilder *builder = rl_builder_new();
    rl_test_add_state(builder, 0, "work", 0, 5000);
    rl_test_add_state(builder, 0, "MPI_Wait", 3000, 7000);
    g_autoptr(RlView) view = new_view(builder, NULL);
    g_auto(Picture) picture = draw(view, 700, 120, NULL);
    for (int64_t i = 0; i < 2; i++) {
        const RlRect area = get_area(&picture, 0, 5000 * i, 2000 + 5000 * i);
        g_assert_cmpfloat(count_pixels(&picture, area, 0, i ? "MPI_Wait" : "work"), >, 0);
        const RlItem item =
            rl_pick_item(picture.frame, area.x + area.width / 2, area.y + area.height / 2);
        g_assert_cmpint(item.kind, ==, RL_ITEM_STATE);
        g_assert_cmpint(rl_item_get_range(&item, picture.frame->state->runs[0]).to_ns, ==,
                        5000 + 2000 * i);
    }
}

static void test_names_fit(void) {
    RlBuilder *builder = rl_builder_new();
    rl_test_add_state(builder, 0, "wide", 0, 7000);
    rl_test_add_state(builder, 0, "narrow", 7000, 7100);
    rl_test_add_state(builder, 0, "long beyond what its state has any room to show", 8000, 10000);
    g_autoptr(RlView) view = new_view(builder, NULL);
    g_auto(Picture) picture = draw(view, 800, 120, NULL);
    g_assert_null(rl_test_find_text(picture.scene, "na"));
    for (int32_t is_long = 0; is_long < 2; is_long++) {
        const RlSceneItem *name = rl_test_find_text(picture.scene, is_long ? "long" : "wide");
        g_assert_nonnull(name);
        const RlRect box = rl_test_get_text_box(picture.scene, name);
        const RlRect area = get_area(&picture, 0, is_long ? 8000 : 0, is_long ? 10000 : 7000);
        g_assert_true(rl_rect_contains(area, box.x, box.y));
        g_assert_true(rl_rect_contains(area, box.x + box.width, box.y + box.height));
    }
    rl_view_set_range(view, (RlRange){6950, 7150});
    g_auto(Picture) zoomed = draw(view, 800, 120, NULL);
    g_assert_nonnull(rl_test_find_text(zoomed.scene, "narrow"));
}

static const struct Size {
    const char *path;
    RlFigure figure;
} sizes[] = {
    {"/scene/text/least", {.size = {160, 160, 96, FALSE}, .parts = RL_PARTS_USUAL}},
    {"/scene/text/column", {.size = {336, 240, 150, TRUE}, .parts = RL_PARTS_USUAL}},
    {"/scene/text/tall", {.size = {300, 900, 96, FALSE}, .parts = RL_PARTS_USUAL}},
    {"/scene/text/flat", {.size = {1400, 220, 96, FALSE}, .parts = RL_PARTS_USUAL}},
    {"/scene/text/slide", {.size = {1280, 720, 96, FALSE}, .parts = RL_PARTS_USUAL}},
};

static void test_text(gconstpointer data) {
    const RlFigure *figure = &((const struct Size *)data)->figure;
    g_autoptr(RlRun) a = rl_test_load(rl_test_get_recorded("heat-slow.clog2"));
    g_autoptr(RlRun) b = rl_test_load(rl_test_get_recorded("threads.clog2"));
    g_autoptr(RlView) view = rl_view_new();
    for (int32_t has_two = 0; has_two < 2; has_two++) {
        rl_view_set_runs(view, a, has_two ? b : NULL);
        for (int32_t zoom = 0; zoom < 8; zoom++) {
            g_autoptr(RlScene) scene = rl_figure_draw(figure, rl_view_get_state(view), NULL);
            rl_test_assert_text_is_clear(scene);
            g_auto(Picture) window = draw(view, figure->size.width, figure->size.height, NULL);
            rl_test_assert_text_is_clear(window.scene);
            rl_view_zoom(view, 17, 0.43);
        }
        g_assert_cmpint(
            rl_view_get_state(view)->range.to_ns - rl_view_get_state(view)->range.from_ns, <, 100);
    }
}

static void test_notes_keep_clear(void) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < 6; rank++)
        rl_test_add_state(builder, rank, "", 0, 1000);
    g_autoptr(RlView) view = new_view(builder, NULL);
    static const char *const specs[] = {"500ns@2:note one", "501ns@2:note two",
                                        "500ns:note three", "0ns@0:note four",
                                        "1us@5:note five",  "400ns..600ns:note six"};
    g_autoptr(GArray) notes = rl_notes_new();
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++)
        g_assert_true(rl_notes_parse(notes, specs[i], NULL));
    rl_view_set_notes(view, notes);
    g_auto(Picture) picture = draw(view, 800, 400, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++)
        g_assert_nonnull(rl_test_find_text(picture.scene, strchr(specs[i], ':') + 1));
    rl_test_assert_text_is_clear(picture.scene);
}

static void test_stubs(void) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < 4; rank++)
        rl_test_add_state(builder, rank, "work", 0, 1000);
    rl_test_add_arrow(builder, 0, 1, 100, 200);
    rl_test_add_arrow(builder, 0, 2, 300, 400);
    rl_test_add_arrow(builder, 3, 1, 500, 600);
    rl_test_add_arrow(builder, 2, 3, 700, 800);
    g_autoptr(RlView) view = new_view(builder, NULL);
    set_filter(view, "0:1");
    g_auto(Picture) picture = draw(view, 800, 300, NULL);
    g_assert_cmpuint(picture.frame->arrows->len, ==, 3);
    for (guint i = 0; i < 3; i++) {
        const RlPlacedArrow *placed = &g_array_index(picture.frame->arrows, RlPlacedArrow, i);
        const int64_t send_ns = placed->arrow.send_ns;
        g_assert_cmpint(placed->is_stub, ==, send_ns != 100);
        const RlPoint end = send_ns == 500 ? placed->to : placed->from;
        const RlRect area = send_ns == 500 ? get_area(&picture, 1, 598, 602)
                                           : get_area(&picture, 0, send_ns - 2, send_ns + 2);
        g_assert_true(rl_rect_contains(area, end.x, end.y));
        const RlItem item = rl_pick_item(picture.frame, (placed->from.x + placed->to.x) / 2,
                                         (placed->from.y + placed->to.y) / 2);
        g_assert_cmpint(item.kind, ==, RL_ITEM_ARROW);
        g_assert_cmpint(item.arrow.send_ns, ==, send_ns);
    }
}

enum { RING_RANKS = 8, RING_STEPS = 4000, RING_NS = RING_STEPS * 1000 };

static RlView *new_ring(void) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < RING_RANKS; rank++) {
        rl_test_add_state(builder, rank, "work", 0, RING_NS);
        for (int64_t t = 0; t < RING_NS; t += 1000)
            rl_test_add_arrow(builder, rank, (rank + 1) % RING_RANKS, t + 100, t + 400);
    }
    return new_view(builder, NULL);
}

static void test_crowd_thins_out(void) {
    g_autoptr(RlView) view = new_ring();
    g_auto(Picture) picture = draw(view, 800, 400, NULL);
    const RlArrowTally *tally = &picture.frame->tallies[0];
    g_assert_cmpuint(tally->n_in_view, ==, RING_RANKS * RING_STEPS);
    g_assert_true(tally->n_drawn > 0 && tally->n_drawn < tally->n_in_view / 4);
    for (size_t track = 0; track < RING_RANKS; track++) {
        const RlRect area = get_area(&picture, track, 0, RING_NS);
        g_assert_cmpfloat(count_pixels(&picture, area, 0, "work"), >,
                          0.75 * area.width * area.height);
        for (int32_t x = 1; x < area.width; x++)
            g_assert_cmpint(rl_pick_item(picture.frame, area.x + x, area.y + area.height / 2).kind,
                            ==, RL_ITEM_STATE);
    }
    rl_view_set_range(view, (RlRange){5000, 8000});
    g_auto(Picture) zoomed = draw(view, 800, 400, tally);
    g_assert_cmpuint(zoomed.frame->arrows->len, ==, 3 * RING_RANKS);
}

/* The zooms span a doubling, so some of them lie where the sample would change. */
static void test_crowd_is_steady(void) {
    g_autoptr(RlView) view = new_ring();
    for (int64_t span_ns = 100000; span_ns < 200000; span_ns += 17000) {
        RlArrowTally tallies[RL_MAX_RUNS] = {0};
        guint n_changes = 0;
        rl_view_set_range(view, (RlRange){0, span_ns});
        for (int32_t step = 0; step < 20; step++) {
            g_auto(Picture) picture = draw(view, 500, 250, step > 0 ? tallies : NULL);
            g_assert_cmpuint(picture.frame->tallies[0].rarity, >, 0);
            n_changes += step > 0 && picture.frame->tallies[0].rarity != tallies[0].rarity;
            tallies[0] = picture.frame->tallies[0];
            rl_view_pan(view, 0.2);
        }
        g_assert_cmpuint(n_changes, <=, 1);
    }
}

static void test_outlier(void) {
    enum { ODD_RANK = 1234 };
    for (int32_t has_odd = 0; has_odd < 2; has_odd++) {
        RlBuilder *builder = rl_builder_new();
        for (int32_t rank = 0; rank < 4096; rank++) {
            const int64_t work_ns = has_odd && rank == ODD_RANK ? 950 : 500 + rank % 7;
            rl_test_add_state(builder, rank, "work", 0, work_ns);
            rl_test_add_state(builder, rank, "MPI_Wait", work_ns, 1000);
        }
        g_autoptr(RlView) view = new_view(builder, NULL);
        g_auto(Picture) picture = draw(view, 600, 400, NULL);
        g_assert_cmpuint(picture.frame->layout.panels[0].per_band, >, 1);
        g_assert_cmpuint(picture.frame->outliers->len, ==, has_odd);
        g_assert_cmpint(rl_test_find_text(picture.scene, "1234") != NULL, ==, has_odd);
        rl_test_assert_text_is_clear(picture.scene);
    }
}

static void test_hatching(void) {
    for (int32_t is_cut = 0; is_cut < 2; is_cut++) {
        RlBuilder *builder = rl_builder_new();
        rl_test_add_state(builder, 0, "work", 0, 1000);
        const uint32_t category = rl_builder_category(builder, "MPI_Recv");
        rl_builder_add_leftover(
            builder, rl_builder_lane(builder, 1, 0),
            &(RlLeftover){.time_ns = 400, .kind = RL_LEFTOVER_OPEN_STATE, .category = category});
        if (is_cut)
            rl_builder_set_cut(builder);
        g_autoptr(RlView) view = new_view(builder, NULL);
        g_auto(Picture) picture = draw(view, 600, 200, NULL);
        const RlRect after = get_area(&picture, 1, 900, 1000);
        const double share =
            count_pixels(&picture, after, 0, "MPI_Recv") / (after.width * after.height);
        g_assert_true(is_cut ? share > 0.05 && share < 0.8 : share == 0);
        g_assert_cmpfloat(count_pixels(&picture, get_area(&picture, 1, 0, 390), 0, "MPI_Recv"), ==,
                          0);
    }
}

static void test_one_scale(void) {
    RlBuilder *first = rl_builder_new(), *second = rl_builder_new();
    rl_test_add_state(first, 0, "work", 0, 40000);
    rl_test_add_state(second, 0, "work", 7000000, 7100000);
    g_autoptr(RlView) view = new_view(first, second);
    g_auto(Picture) picture = draw(view, 800, 300, NULL);
    double lengths[2];
    for (guint run = 0; run < 2; run++) {
        RlRect line = get_area(&picture, run, 0, 100000);
        line.y += line.height / 2;
        line.height = 1;
        lengths[run] = count_pixels(&picture, line, 0, "work");
    }
    g_assert_cmpfloat_with_epsilon(lengths[1], picture.frame->layout.width, 2);
    g_assert_cmpfloat_with_epsilon(lengths[0], 0.4 * lengths[1], 2);
}

static void on_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *name,
                       const char **keys G_GNUC_UNUSED, const char **values G_GNUC_UNUSED,
                       gpointer data G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
    g_assert_cmpstr(name, !=, "b");
}

static void on_text(GMarkupParseContext *context G_GNUC_UNUSED, const char *text, gsize length,
                    gpointer all, GError **error G_GNUC_UNUSED) {
    g_string_append_len(all, text, (gssize)length);
}

static void test_svg(void) {
#define MARKUP "<b>&\"']]>"
#define NOT_XML "\x01\xff\xef\xbf\xbf"
    RlBuilder *builder = rl_builder_new();
    rl_test_add_state(builder, 0, "state" MARKUP NOT_XML, 0, 1000);
    g_autoptr(RlView) view = new_view(builder, NULL);
    g_autoptr(GArray) notes = rl_notes_new();
    g_assert_true(rl_notes_parse(notes, "100ns@0:note" MARKUP NOT_XML, NULL));
    rl_view_set_notes(view, notes);
    const RlFigure figure = {
        .size = {1200, 400, 96, FALSE}, .parts = RL_PARTS_USUAL, .title = "title" MARKUP NOT_XML};
    g_autoptr(RlScene) scene = rl_figure_draw(&figure, rl_view_get_state(view), NULL);
    g_autoptr(GBytes) bytes = rl_svg_write(scene, FALSE);
    g_autofree char *svg = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));

    static const GMarkupParser parser = {.start_element = on_element, .text = on_text};
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, text, NULL);
    g_assert_true(g_markup_parse_context_parse(context, svg, -1, NULL));
    g_assert_true(g_markup_parse_context_end_parse(context, NULL));
    /* GMarkup lets these pass, and XML does not. */
    g_assert_null(strpbrk(text->str, "\x01\xff"));
    g_assert_null(strstr(text->str, "\xef\xbf\xbf"));
    g_assert_null(strstr(svg, "]]>"));
    rl_test_assert_contains(text->str, "state" MARKUP);
    rl_test_assert_contains(text->str, "note" MARKUP);
    rl_test_assert_contains(text->str, "title" MARKUP);
}

static void test_number_keeps_its_unit(void) {
    g_autoptr(RlScene) scene = rl_scene_new(400, 100, 1, "sans-serif", 12);
    for (int32_t width = 60; width < 300; width += 3) {
        g_auto(GStrv) lines = rl_scene_dup_wrapped(
            scene, "It falls from 96 % to 67 % in 12 µs or so, on rank 3.", 0, width, 20);
        for (GStrv line = lines; *line; line++)
            g_assert_false(g_ascii_isdigit((*line)[strlen(*line) - 1]) ||
                           g_str_has_prefix(*line, "3."));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scene/shares", test_shares);
    g_test_add_func("/scene/sparse-lane", test_sparse_lane);
    g_test_add_func("/scene/overlap", test_overlap);
    g_test_add_func("/scene/names-fit", test_names_fit);
    g_test_add_func("/scene/notes-keep-clear", test_notes_keep_clear);
    g_test_add_func("/scene/stubs", test_stubs);
    g_test_add_func("/scene/crowd-thins-out", test_crowd_thins_out);
    g_test_add_func("/scene/crowd-is-steady", test_crowd_is_steady);
    g_test_add_func("/scene/outlier", test_outlier);
    g_test_add_func("/scene/hatching", test_hatching);
    g_test_add_func("/scene/one-scale", test_one_scale);
    g_test_add_func("/scene/svg", test_svg);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        g_test_add_data_func(sizes[i].path, &sizes[i], test_text);
    g_test_add_func("/scene/number-keeps-its-unit", test_number_keeps_its_unit);
    return g_test_run();
}
