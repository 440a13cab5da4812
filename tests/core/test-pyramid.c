/* A picture from kept tiles is, pixel for pixel, the picture from a plain scan. */
#include "render/rl-screen.h"
#include "rl-test-run.h"
#include "view/rl-view.h"

typedef struct {
    const char *name;
    int32_t n_lanes, n_states; /* On each lane. */
    int64_t start_ns;
    int32_t n_gap_bits; /* A few gaps are up to 2 to this power long, so density varies. */
    int32_t usual_gap_ns;
} Shape;

static const Shape shapes[] = {
    {"one-lane", 1, 60000, 0, 24, 200},
    {"bursts", 5, 12000, -3000000, 30, 50},
    {"merged", 300, 1500, INT64_C(1700000000000000000), 16, 1000},
    {"ties", 2, 30000, -20, 6, 0},
};

static const RlCanvas canvas = {700, 260, 1, FALSE, "sans-serif", 12};

static RlRun *new_run(const Shape *shape, GRand *rand) {
    static const char *const names[] = {"solve", "MPI_Send", "MPI_Wait", "MPI_Bcast", "pack"};
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < shape->n_lanes; rank++) {
        int64_t at_ns = shape->start_ns;
        for (int32_t i = 0; i < shape->n_states; i++) {
            const int32_t longest_ns = g_rand_int_range(rand, 0, 1000) == 0
                                           ? 1 << g_rand_int_range(rand, 0, shape->n_gap_bits)
                                           : shape->usual_gap_ns;
            const int64_t length_ns = g_rand_int_range(rand, 0, longest_ns + 1);
            rl_test_add_state(builder, rank, names[g_rand_int_range(rand, 0, G_N_ELEMENTS(names))],
                              at_ns, at_ns + length_ns);
            /* The next state nests in this one, meets it, or leaves a gap. */
            at_ns += length_ns * g_rand_int_range(rand, 1, 4) / 2;
        }
    }
    return rl_test_finish(builder);
}

static gboolean are_equal(cairo_surface_t *a, cairo_surface_t *b) {
    return memcmp(cairo_image_surface_get_data(a), cairo_image_surface_get_data(b),
                  (size_t)cairo_image_surface_get_stride(a) * (size_t)canvas.height) == 0;
}

static void wait_for(RlPyramidStore *store) {
    while (rl_pyramid_store_is_building(store))
        g_usleep(1000);
}

static void assert_same_picture(RlView *view, RlScreen *quick, RlPyramidStore *store) {
    g_autoptr(RlScreen) plain = rl_screen_new(NULL);
    const RlViewState *state = rl_view_get_state(view);
    g_auto(RlPicture) expected = rl_screen_draw(plain, state, &canvas, FALSE);
    RlPicture first = rl_screen_draw(quick, state, &canvas, TRUE);
    rl_picture_clear(&first);
    wait_for(store);
    g_auto(RlPicture) picture = rl_screen_draw(quick, state, &canvas, FALSE);
    g_assert_false(picture.frame->is_rough || picture.is_stale);
    g_assert_true(are_equal(picture.image, expected.image));
}

static void change_look(RlView *view, int32_t step) {
    RlLook *look = rl_view_get_look(view);
    rl_look_set_hidden(look, "MPI_Wait", step == 1);
    rl_look_set_search(look, step == 2 ? "MPI" : "");
    rl_view_apply_look(view);
    if (step == 3) {
        rl_lane_set_toggle(rl_view_get_lane_choices(view)->expanded,
                           rl_view_get_state(view)->runs[0]->lanes);
        rl_view_apply_lane_choices(view);
    }
}

static void test_same_picture(gconstpointer data) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(11);
    g_autoptr(RlRun) run = new_run(data, rand);
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, run, NULL);
    g_autoptr(RlPyramidStore) store = rl_pyramid_store_new(NULL, NULL);
    g_autoptr(RlScreen) screen = rl_screen_new(store);
    for (int32_t step = 0; step < 4; step++) {
        change_look(view, step);
        for (int32_t zoom = 0; zoom < 14; zoom++) {
            const RlLane *lane = run->lanes;
            const int64_t at_ns = lane->time_ns[g_rand_int_range(rand, 0, (int32_t)lane->n_edges)],
                          reach_ns = (rl_run_get_duration(run) >> zoom) + 1;
            rl_view_set_range(view, (RlRange){at_ns - reach_ns, at_ns + reach_ns});
            assert_same_picture(view, screen, store);
        }
        g_assert_cmpuint(rl_pyramid_store_get_n_bytes(store), >, 0);
    }
}

static void count_call(gpointer count) { g_atomic_int_inc((gint *)count); }

/* A search in a large run gives a likeness at once, and the true picture when the tiles are built.
 */
static void test_sharpening(void) {
    RlBuilder *builder = rl_builder_new();
    const uint32_t lane = rl_builder_lane(builder, 0, 0),
                   categories[] = {rl_builder_category(builder, "solve"),
                                   rl_builder_category(builder, "MPI_Send")};
    for (int64_t i = 0; i < 3100000; i++)
        rl_builder_add_state(builder, lane, rl_builder_next_order(builder, lane), categories[i % 2],
                             10 * i, 10 * i + 3 + i % 2 * (i >> 19), NULL);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, run, NULL);
    change_look(view, 2);
    gint n_calls = 0;
    RlPyramidStore *store = rl_pyramid_store_new(count_call, &n_calls);
    RlScreen *screen = rl_screen_new(store);
    g_auto(RlPicture) rough = rl_screen_draw(screen, rl_view_get_state(view), &canvas, TRUE);
    g_assert_true(rough.frame->is_rough);
    assert_same_picture(view, screen, store);

    /* Only the sends are lit, and they grow from 3 to 8 ns in every 20. */
    RlPalette *palette = rl_view_get_state(view)->palette;
    const RlStrip strip = {run, palette, palette->slots[0], &(RlStripLane){0, RL_INNERMOST}, 1};
    g_auto(RlScanner) scanner = {0};
    g_autofree RlBlock *block = g_new(RlBlock, 1);
    for (int64_t i = 0; i < 6; i++) {
        rl_strip_sample(&strip, (RlGrid){14, 5 * i + 1, 1}, &scanner, block);
        g_assert_cmpfloat_with_epsilon(
            ldexp((double)block->times_ns[strip.slots[categories[1]]][9], -14),
            (double)(3 + i) / 20, 0.01);
    }
    rl_screen_free(screen);
    rl_pyramid_store_free(store);
    g_assert_cmpint(n_calls, ==, 1);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autofree char *path = g_strconcat("/pyramid/same-picture/", shapes[i].name, NULL);
        g_test_add_data_func(path, &shapes[i], test_same_picture);
    }
    g_test_add_func("/pyramid/sharpening", test_sharpening);
    return g_test_run();
}
