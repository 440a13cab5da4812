/* What a figure holds and how it is laid out, judged on its scene. */
#include "analysis/rl-headline.h"
#include "render/rl-figure.h"
#include "render/rl-svg.h"
#include "rl-test-run.h"
#include "rl-test-scene.h"
#include "view/rl-view.h"

#include <math.h>

enum { ALL_PARTS = RL_PARTS_USUAL | RL_PART_OVERVIEW | RL_PARTS_OF_TWO_RUNS, N_ATTRIBUTES = 14 };

static const char *const plain_names[] = {"solve", "MPI_Wait", "pack", "MPI_Send", NULL};
static const char *const odd_names[] = {
    "Solver<double, 3>::assemble_the_stiffness_matrix(const Mesh &, Workspace &) const [clone]",
    "境界条件を隣の領域と交換して残差を計算する段階",
    "MPI_Wait",
    "تبادل الشروط الحدودية مع المجالات المجاورة وحساب الباقي",
    "<b>&amp;%s%n\x01\n\xff\xef\xbf\xbf]]>",
    "W",
    NULL};

/* In the slow run the first state takes 400 ns longer on each rank and the third 50 ns less. */
static RlRun *new_run(const char *const *names, int32_t n_ranks, gboolean is_slow) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < n_ranks; rank++)
        for (int64_t i = 0, at_ns = 0; names[i]; i++) {
            const int64_t length_ns = 1000 + (!is_slow ? 0 : i == 0 ? 400 : i == 2 ? -50 : 0);
            rl_test_add_state(builder, rank, names[i], at_ns * 1000, (at_ns + length_ns) * 1000);
            at_ns += length_ns;
        }
    rl_test_add_arrow(builder, 0, 1, 100000, 900000);
    for (int32_t rank = 0; names == odd_names && rank < n_ranks; rank++)
        rl_builder_set_label(builder, rl_builder_lane(builder, rank, 0),
                             names[rank % (G_N_ELEMENTS(odd_names) - 1)]);
    for (guint i = 0, n = g_strv_length((GStrv)names); i < N_ATTRIBUTES; i++) {
        g_autofree char *name = g_strdup_printf("%c %s", 'a' + i, names[i % n]);
        rl_attributes_add_text(rl_builder_get_attributes(builder), "/", name,
                               names[(i + is_slow) % n]);
    }
    return rl_test_finish(builder);
}

static RlView *new_view(const char *const *names, int32_t n_ranks, guint n_runs) {
    g_autoptr(RlRun) a = new_run(names, n_ranks, FALSE);
    g_autoptr(RlRun) b = n_runs > 1 ? new_run(names, n_ranks, TRUE) : NULL;
    RlView *view = rl_view_new();
    rl_view_set_runs(view, a, b);
    return view;
}

static RlScene *draw(RlView *view, const char *size, RlScheme scheme, guint parts,
                     GPtrArray *warnings) {
    RlFigure figure = {.scheme = scheme, .parts = parts};
    g_assert_true(rl_figure_size_parse(&figure.size, size, NULL, NULL));
    return rl_figure_draw(&figure, rl_view_get_state(view), warnings);
}

/* The items of a group that holds no other; NULL if there is no such group. */
static GPtrArray *list_group(const RlScene *scene, const char *name) {
    GPtrArray *items = NULL;
    for (guint i = 0; i < scene->items->len; i++) {
        const RlSceneItem *item = rl_test_get_item(scene, i);
        if (items && item->kind == RL_SCENE_GROUP_END)
            break;
        if (items)
            g_ptr_array_add(items, (gpointer)item);
        else if (item->kind == RL_SCENE_GROUP && g_str_equal(item->text, name))
            items = g_ptr_array_new();
    }
    return items;
}

static char *dup_words(const RlScene *scene, const char *group) {
    g_autoptr(GPtrArray) items = list_group(scene, group);
    g_assert_nonnull(items);
    GString *words = g_string_new(NULL);
    for (guint i = 0; i < items->len; i++) {
        const RlSceneItem *item = items->pdata[i];
        if (item->kind == RL_SCENE_TEXT)
            g_string_append_printf(words, "%s%s", words->len > 0 ? " " : "", item->text);
    }
    return g_string_free(words, FALSE);
}

static void assert_is_legible(RlScene *scene) {
    rl_test_assert_text_is_clear(scene);
    gboolean is_margin = FALSE; /* Its tints are as high as the lanes, and no lines. */
    for (guint i = 0; i < scene->items->len; i++) {
        const RlSceneItem *item = rl_test_get_item(scene, i);
        if (item->kind == RL_SCENE_GROUP)
            is_margin = g_str_equal(item->text, "lane-labels");
        if (item->kind == RL_SCENE_TEXT)
            g_assert_cmpfloat(0.75 * rl_scene_get_font_size(scene, item->style), >=, 7);
        else if (item->kind == RL_SCENE_LINE)
            g_assert_cmpfloat(0.75 * item->size, >=, 0.499);
        else if (item->kind == RL_SCENE_RECT && item->color >> 24 == 0xff && !is_margin)
            g_assert_cmpfloat(0.75 * MIN(item->rect.width, item->rect.height), >=, 0.499);
    }
}

static void assert_is_well_formed(RlScene *scene) {
    g_autoptr(GBytes) bytes = rl_svg_write(scene, FALSE);
    g_autofree char *svg = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    static const GMarkupParser parser = {0};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, NULL, NULL);
    g_assert_true(g_markup_parse_context_parse(context, svg, -1, NULL));
    g_assert_true(g_markup_parse_context_end_parse(context, NULL));
    static const char *const forbidden[] = {"\x01", "&#x1;", "\xff", "\xef\xbf\xbf", "]]>", "<b>"};
    for (size_t i = 0; i < G_N_ELEMENTS(forbidden); i++)
        g_assert_null(strstr(svg, forbidden[i]));
}

/* Each part is drawn if and only if it was asked for and no warning says that it is left out. */
static void assert_parts(const RlScene *scene, guint parts, const GPtrArray *warnings) {
    for (guint part = 0; rl_figure_part_names[part]; part++) {
        gboolean is_left_out = FALSE;
        for (guint i = 0; i < warnings->len; i++)
            is_left_out |= strstr(warnings->pdata[i], rl_figure_part_names[part]) &&
                           strstr(warnings->pdata[i], "left out");
        g_autoptr(GPtrArray) items = list_group(scene, rl_figure_part_names[part]);
        g_assert_cmpint((items != NULL) + is_left_out, ==, parts >> part & 1);
    }
}

static void test_any_figure(gconstpointer data) {
    const int32_t n_ranks = GPOINTER_TO_INT(data);
    static const char *const dpis[] = {"72", "96", "150", "181"};
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)n_ranks);
    g_autoptr(RlView) one = new_view(odd_names, n_ranks, 1);
    g_autoptr(RlView) two = new_view(odd_names, n_ranks, 2);
    g_autofree char *title = g_strjoinv(" ", (GStrv)odd_names);
    for (guint first_parts = 0; first_parts <= ALL_PARTS; first_parts++) {
        const guint parts =
            first_parts | (g_rand_int(rand) & (RL_PART_EFFICIENCY | RL_PART_CAUSES));
        RlView *view = g_rand_int_range(rand, 0, 5) == 0 ? one : two;
        rl_view_set_wait_marks(view, &(RlWaitMarks){.shades_waits = g_rand_boolean(rand),
                                                    .shows_path = g_rand_boolean(rand)});
        rl_view_get_lane_choices(view)->arrangement = g_rand_int_range(rand, 0, 3);
        rl_view_apply_lane_choices(view);
        rl_view_set_range(view, rl_view_state_get_whole(rl_view_get_state(view)));
        const double zoom = exp2(g_rand_int_range(rand, 0, 3) * 6);
        rl_view_zoom(view, zoom, g_rand_double(rand));
        RlFigure figure = {.scheme = g_rand_int_range(rand, 0, 3), .parts = parts};
        figure.title = g_rand_boolean(rand) ? title : NULL;
        const gboolean is_physical = g_rand_boolean(rand);
        const double width = exp2(g_rand_double_range(rand, 0, 2.5)),
                     height = exp2(g_rand_double_range(rand, 0, 2));
        g_autofree char *size = is_physical
                                    ? g_strdup_printf("%.0fx%.0fmm", 43 * width, 43 * height)
                                    : g_strdup_printf("%.0fx%.0f", 302 * width, 302 * height);
        const char *dpi = dpis[g_rand_int_range(rand, 0, G_N_ELEMENTS(dpis))];
        g_test_message("%s at %s dpi, parts %u", size, dpi, parts);
        g_assert_true(rl_figure_size_parse(&figure.size, size, dpi, NULL));
        g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(RlScene) scene = rl_figure_draw(&figure, rl_view_get_state(view), warnings);
        assert_is_legible(scene);
        assert_parts(scene, parts, warnings);
        assert_is_well_formed(scene);
    }
}

static void test_presets(void) {
    g_autoptr(RlView) view = new_view(plain_names, 8, 2);
    for (size_t i = 0; i < RL_N_FIGURE_PRESETS; i++) {
        g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
        g_auto(RlFigureOptions) options = {.parts = ALL_PARTS};
        rl_figure_options_set_preset(&options, (guint)i);
        g_autoptr(RlScene) scene = draw(view, options.size, RL_SCHEME_LIGHT, ALL_PARTS, warnings);
        g_assert_cmpuint(warnings->len, ==, 0);
        assert_is_legible(scene);
        g_autoptr(GPtrArray) states = list_group(scene, "states");
        g_assert_cmpfloat(((RlSceneItem *)states->pdata[0])->rect.height, >, 0.149 * scene->height);
        if (i > 0)
            g_assert_cmpfloat(rl_test_find_text(scene, "Changed attribute")->points[0].y, ==,
                              rl_test_find_text(scene, "Total time in")->points[0].y);
    }
}

static void test_contents(void) {
    g_autoptr(RlView) view = new_view(plain_names, 8, 2);
    rl_view_set_range(view, (RlRange){0, 1500000});
    const RlViewState *state = rl_view_get_state(view);
    g_autoptr(RlScene) scene = draw(view, "7x9in", RL_SCHEME_LIGHT, ALL_PARTS, NULL);
    g_autoptr(RlComparison) comparison =
        rl_comparison_new(state->runs[0], state->runs[1], &(RlSelection){NULL, RL_RANGE_ALL});
    g_autoptr(RlHeadline) expected = rl_headline_new(comparison);
    g_autofree char *headline = dup_words(scene, "headline");
    g_assert_true(g_str_has_prefix(headline, expected->text->str));
    g_autofree char *legend = dup_words(scene, "legend");
    g_assert_cmpstr(legend, ==, "solve MPI_Wait message");
    g_autofree char *attributes = dup_words(scene, "attributes");
    rl_test_assert_contains(attributes, "/j MPI_Wait A solve MPI_Wait pack");
    g_assert_true(g_str_has_suffix(attributes, " and 4 more"));
    g_autofree char *changes = dup_words(scene, "changes");
    rl_test_assert_contains(changes, "Total time in solve pack A ");
    rl_test_assert_contains(changes, "Change +3.200");

    /* Three rules, two bars, then the axis. */
    g_autoptr(GPtrArray) items = list_group(scene, "changes");
    RlRect rects[6] = {0};
    for (guint i = 0, n = 0; i < items->len && n < G_N_ELEMENTS(rects); i++)
        if (((RlSceneItem *)items->pdata[i])->kind == RL_SCENE_RECT)
            rects[n++] = ((RlSceneItem *)items->pdata[i])->rect;
    g_assert_cmpfloat_with_epsilon(rects[3].width / rects[4].width, 8, 0.2);
    g_assert_cmpfloat(rects[3].x, >, rects[5].x);
    g_assert_cmpfloat_with_epsilon(rects[4].x + rects[4].width, rects[5].x, 0.01);

    g_autoptr(GPtrArray) overview = list_group(scene, "overview");
    const RlRect strip = ((RlSceneItem *)overview->pdata[0])->rect,
                 veil = ((RlSceneItem *)overview->pdata[1])->rect;
    g_assert_cmpfloat_with_epsilon((veil.x - strip.x) / strip.width, 1500.0 / 4350, 0.002);
}

static void test_long_names_in_legend(void) {
    g_autoptr(RlView) view = new_view(odd_names, 4, 2);
    g_autoptr(RlScene) scene =
        draw(view, "3.5x2.6in", RL_SCHEME_LIGHT, RL_PARTS_USUAL | RL_PART_ATTRIBUTES, NULL);
    g_autofree char *legend = dup_words(scene, "legend");
    g_assert_true(g_str_has_prefix(legend, "Solver<double"));
}

static void test_difference_scale(void) {
    g_autoptr(RlView) view = new_view(plain_names, 4, 2);
    rl_view_get_lane_choices(view)->arrangement = RL_DIFFERENCE;
    rl_view_apply_lane_choices(view);
    g_autoptr(RlScene) scene = draw(view, "3.5x2.6in", RL_SCHEME_LIGHT, RL_PARTS_USUAL, NULL);
    g_autofree char *legend = dup_words(scene, "legend");
    rl_test_assert_contains(legend, "B is less in MPI 4 % ≥ 60 %");
}

static RlColor get_fill(const RlSceneItem *item, double share) {
    if (item->kind == RL_SCENE_RECT)
        return item->color;
    const RlColor *row =
        (const RlColor *)(gpointer)(cairo_image_surface_get_data(item->raster) +
                                    (size_t)(cairo_image_surface_get_height(item->raster) - 1) *
                                        (size_t)cairo_image_surface_get_stride(item->raster));
    return row[(int)(share * cairo_image_surface_get_width(item->raster))];
}

static void test_grey_fills(void) {
    g_autoptr(RlView) view = new_view(plain_names, 4, 1);
    g_autoptr(RlScene) scene = draw(view, "7x3in", RL_SCHEME_GREY, RL_PARTS_USUAL, NULL);
    g_autoptr(GPtrArray) states = list_group(scene, "states");
    g_autoptr(GPtrArray) legend = list_group(scene, "legend");
    RlColor fills[4];
    guint n_keys = 0;
    for (guint i = 0; i < G_N_ELEMENTS(fills); i++) {
        fills[i] = get_fill(states->pdata[0], (i + 0.5) / 4);
        for (guint j = 0; j < i; j++)
            g_assert_true(rl_fill_get_pattern(fills[i]) != rl_fill_get_pattern(fills[j]) ||
                          fabs(rl_color_get_luma(fills[i]) - rl_color_get_luma(fills[j])) > 0.2);
        /* A key is its fill and four sides, then its name. */
        for (guint k = 5; k < legend->len; k++)
            if (g_strcmp0(((RlSceneItem *)legend->pdata[k])->text, plain_names[i]) == 0)
                n_keys += get_fill(legend->pdata[k - 5], 0) == fills[i];
    }
    g_assert_cmpuint(n_keys, ==, G_N_ELEMENTS(fills));
    g_assert_cmpfloat(rl_color_get_luma(fills[0]) - rl_color_get_luma(fills[1]), >, 0.5);
    g_assert_cmpfloat(rl_color_get_luma(fills[2]) - rl_color_get_luma(fills[1]), >, 0.5);
}

static void test_lane_names(void) {
    g_autoptr(RlView) view = new_view(odd_names, 6, 1);
    g_autoptr(RlScene) scene = draw(view, "7.16x3.6in", RL_SCHEME_LIGHT, RL_PARTS_USUAL, NULL);
    g_autofree char *words = dup_words(scene, "lane-labels");
    g_assert_true(g_str_has_prefix(words, "0 Solver<"));
    rl_test_assert_contains(words, "[clone] 1 ");
    rl_test_assert_contains(words, " 2 MPI_Wait 3 ");
}

static void test_hidden_messages(void) {
    g_autoptr(RlView) view = new_view(plain_names, 4, 1);
    for (gboolean hides = FALSE; hides <= TRUE; hides++) {
        rl_view_set_hides_arrows(view, hides);
        g_autoptr(RlScene) scene = draw(view, "7.16x3.6in", RL_SCHEME_LIGHT, RL_PARTS_USUAL, NULL);
        g_autoptr(GPtrArray) arrows = list_group(scene, "messages");
        g_assert_cmpint(arrows == NULL, ==, hides);
        g_assert_cmpint(rl_test_find_text(scene, "message") == NULL, ==, hides);
    }
}

static void add_note(RlView *view, const char *spec) {
    g_autoptr(GArray) notes = rl_notes_copy(rl_view_get_state(view)->notes);
    g_assert_true(rl_notes_parse(notes, spec, NULL));
    rl_view_set_notes(view, notes);
}

/* The heading says it in some form, or a warning does. */
static void test_caveats(void) {
    g_autoptr(RlView) view = new_view(plain_names, 4, 2);
    const RlViewState *state = rl_view_get_state(view);
    g_autoptr(RlAlignment) scaled =
        rl_alignment_new_iterations(state->runs[0], state->runs[1], "solve");
    rl_view_set_alignment(view, scaled);
    rl_view_set_arrow_limits(view, &(RlArrowLimits){0});
    for (int width_mm = 43; width_mm < 250; width_mm += 9) {
        g_autofree char *size = g_strdup_printf("%dx66mm", width_mm);
        g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(RlScene) scene = draw(view, size, RL_SCHEME_LIGHT, 0, warnings);
        rl_test_assert_text_is_clear(scene);
        const RlSceneItem *remark = rl_test_find_text(scene, "scaled");
        g_assert_cmpint(warnings->len == 0, ==, remark && strstr(remark->text, "limited"));
        g_assert_true(width_mm < 88 || warnings->len == 0);
    }
}

static void test_rulers_share_unit(void) {
    g_autoptr(RlView) view = new_view(plain_names, 4, 2);
    g_autoptr(RlAlignment) shift = rl_alignment_new_shift(RL_ALIGN_HAND, NULL, 0, 2000000);
    rl_view_set_alignment(view, shift);
    rl_view_set_range(view, (RlRange){0, 900000});
    g_autoptr(RlScene) scene = draw(view, "3.5x2.6in", RL_SCHEME_LIGHT, 0, NULL);
    g_autofree char *ticks = dup_words(scene, "axis");
    rl_test_assert_contains(ticks, " ms");
}

static void test_callout_lane_is_labelled(void) {
    g_autoptr(RlView) view = new_view(plain_names, 200, 1);
    add_note(view, "1ms@137:here");
    g_autoptr(RlScene) scene = draw(view, "3.5x2.6in", RL_SCHEME_LIGHT, RL_PARTS_USUAL, NULL);
    g_assert_nonnull(rl_test_find_text(scene, "137"));
    rl_test_assert_text_is_clear(scene);
}

static void test_small_states_yield_to_lanes(void) {
    static const char *const names[] = {"setup",     "checkpoint",      "MPI_Barrier", "MPI_Gather",
                                        "MPI_Isend", "MPI_Cart_create", "MPI_Waitall"};
    RlBuilder *builder = rl_builder_new();
    for (int64_t i = 0; i < (int64_t)G_N_ELEMENTS(names); i++)
        rl_test_add_state(builder, 0, names[i], i * 10, i * 10 + 10);
    rl_test_add_state(builder, 0, "solve", 100, 2000);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, run, run);
    add_note(view, "1us:one");
    add_note(view, "b:1us:two");
    for (gboolean is_tall = FALSE; is_tall <= TRUE; is_tall++) {
        g_autoptr(RlScene) scene =
            draw(view, is_tall ? "3.5x5in" : "3.5x2.6in", RL_SCHEME_LIGHT, RL_PARTS_USUAL, NULL);
        g_assert_cmpint(rl_test_find_text(scene, "and ") == NULL, ==, is_tall);
    }
}

static void test_missing_glyphs(void) {
    g_autoptr(RlView) view = new_view(plain_names, 4, 1);
    add_note(view, "1ms@1:plain");
    add_note(view, "2ms@1:odd \U0010f8a7"); /* For private use. */
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    rl_scene_free(draw(view, "7x4in", RL_SCHEME_LIGHT, RL_PARTS_USUAL, warnings));
    g_assert_cmpuint(warnings->len, ==, 1);
    rl_test_assert_contains(warnings->pdata[0], "characters of “odd ");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/figure/presets", test_presets);
    g_test_add_func("/figure/contents", test_contents);
    g_test_add_func("/figure/long-names-in-legend", test_long_names_in_legend);
    g_test_add_func("/figure/difference-scale", test_difference_scale);
    g_test_add_func("/figure/lane-names", test_lane_names);
    g_test_add_func("/figure/hidden-messages", test_hidden_messages);
    g_test_add_func("/figure/caveats", test_caveats);
    g_test_add_func("/figure/rulers-share-unit", test_rulers_share_unit);
    g_test_add_func("/figure/callout-lane-is-labelled", test_callout_lane_is_labelled);
    g_test_add_func("/figure/small-states-yield-to-lanes", test_small_states_yield_to_lanes);
    g_test_add_func("/figure/missing-glyphs", test_missing_glyphs);
    g_test_add_func("/figure/grey-fills", test_grey_fills);
    g_test_add_data_func("/figure/any/4-lanes", GINT_TO_POINTER(4), test_any_figure);
    g_test_add_data_func("/figure/any/37-lanes", GINT_TO_POINTER(37), test_any_figure);
    g_test_add_data_func("/figure/any/4096-lanes", GINT_TO_POINTER(4096), test_any_figure);
    return g_test_run();
}
