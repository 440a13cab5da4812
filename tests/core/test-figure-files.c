/* The three formats, as other programs read them. */
#include "render/rl-figure-file.h"
#include "rl-test-files.h"
#include "rl-test-run.h"
#include "view/rl-view.h"

#include <math.h>
#include <sched.h>

enum { ALL_PARTS = RL_PARTS_USUAL | RL_PART_OVERVIEW | RL_PARTS_OF_TWO_RUNS };

typedef cairo_surface_t Image;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, cairo_surface_destroy)

static RlView *new_heat(void) {
    g_autoptr(RlRun) a = rl_test_load(rl_test_get_recorded("heat-good.clog2"));
    g_autoptr(RlRun) b = rl_test_load(rl_test_get_recorded("heat-slow.clog2"));
    RlView *view = rl_view_new();
    rl_view_set_runs(view, a, b);
    return view;
}

static char *dup_output(const char *const *argv) {
    char *output;
    int status;
    g_autoptr(GError) error = NULL;
    g_spawn_sync(NULL, (GStrv)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, &status,
                 &error);
    g_assert_no_error(error);
    g_assert_cmpint(status, ==, 0);
    return output;
}

static const char *export(RlTestFolder *folder, RlView *view, const RlFigure *figure,
                          RlFigureFormat format) {
    g_autofree char *name = g_strconcat("figure", rl_figure_suffixes[format], NULL);
    const char *path = rl_test_folder_get(folder, name);
    g_assert_true(rl_figure_export(figure, rl_view_get_state(view), path, NULL, NULL));
    return path;
}

/* A PNG keeps its own resolution. */
static Image *render(RlTestFolder *folder, const char *path, const char *dpi) {
    const char *image =
        g_str_has_suffix(path, ".png") ? path : rl_test_folder_get(folder, "out.png");
    if (g_str_has_suffix(path, ".pdf"))
        g_free(dup_output((const char *[]){"pdftoppm", "-png", "-singlefile", "-r", dpi, path,
                                           rl_test_folder_get(folder, "out"), NULL}));
    else if (g_str_has_suffix(path, ".svg"))
        g_free(dup_output(
            (const char *[]){"rsvg-convert", "-d", dpi, "-p", dpi, "-o", image, path, NULL}));
    Image *surface = cairo_image_surface_create_from_png(image);
    g_assert_cmpint(cairo_surface_status(surface), ==, CAIRO_STATUS_SUCCESS);
    return surface;
}

static RlColor get_pixel(Image *image, int x, int y) {
    const uint8_t *row = cairo_image_surface_get_data(image) +
                         (size_t)y * (size_t)cairo_image_surface_get_stride(image);
    return ((const RlColor *)(gconstpointer)row)[x];
}

/* The largest difference in any channel, as a mean over any square of a quarter inch. */
static double get_difference(Image *a, Image *b) {
    enum { SIDE = 75 };
    double worst = 0;
    for (int top = 0; top + SIDE <= cairo_image_surface_get_height(a); top += SIDE)
        for (int left = 0; left + SIDE <= cairo_image_surface_get_width(a); left += SIDE)
            for (int shift = 0; shift < 24; shift += 8) {
                double sum = 0;
                for (int y = top; y < top + SIDE; y++)
                    for (int x = left; x < left + SIDE; x++)
                        sum += rl_color_get_channel(get_pixel(a, x, y), shift) -
                               rl_color_get_channel(get_pixel(b, x, y), shift);
                worst = MAX(worst, fabs(sum) / (SIDE * SIDE));
            }
    return worst;
}

static gboolean has_color(Image *image) {
    for (int y = 0; y < cairo_image_surface_get_height(image); y++)
        for (int x = 0; x < cairo_image_surface_get_width(image); x++)
            if ((get_pixel(image, x, y) ^ get_pixel(image, x, y) >> 8) & 0xffff)
                return TRUE;
    return FALSE;
}

static void test_same_figure(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlView) view = new_heat();
    rl_view_zoom(view, 8, 0.6);
    static const RlScheme schemes[] = {RL_SCHEME_LIGHT, RL_SCHEME_GREY, RL_SCHEME_GREY};
    for (RlArrangement i = RL_STACKED; i <= RL_DIFFERENCE; i++) {
        rl_view_get_lane_choices(view)->arrangement = i;
        rl_view_apply_lane_choices(view);
        const RlFigure figure = {{480, 384, 300, TRUE}, schemes[i], ALL_PARTS, NULL, FALSE};
        g_autoptr(Image) png = render(folder, export(folder, view, &figure, RL_FIGURE_PNG), NULL);
        g_assert_cmpint(has_color(png), ==, schemes[i] != RL_SCHEME_GREY);
        for (RlFigureFormat format = RL_FIGURE_PDF; format <= RL_FIGURE_SVG; format++) {
            g_autoptr(Image) other = render(folder, export(folder, view, &figure, format), "300");
            g_assert_cmpint(cairo_image_surface_get_width(other), ==, 1500);
            g_assert_cmpint(cairo_image_surface_get_height(other), ==, 1200);
            g_test_message("difference %.3f", get_difference(png, other));
            g_assert_cmpfloat(get_difference(png, other), <, 0.08);
            g_assert_cmpint(has_color(other), ==, schemes[i] != RL_SCHEME_GREY);
        }
    }
}

/* The states are nearly black, so any of the white ground that shows between them stands out. */
static void test_no_seams(void) {
    static const char *const names[] = {"a", "b", "c"}, *const dpis[] = {"72", "110", "233", "417"};
    RlBuilder *builder = rl_builder_new();
    for (int64_t i = 0; i < 90; i++)
        rl_test_add_state(builder, 0, names[i % 3], i * 1000, (i + 1) * 1000);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, run, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        rl_look_set_color(rl_view_get_look(view), names[i], 0xff000010 + 0x20 * i);
    rl_view_apply_look(view);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const RlFigure figure = {.size = {336, 192, 300, TRUE}};
    for (RlFigureFormat format = RL_FIGURE_PDF; format <= RL_FIGURE_SVG; format++) {
        const char *path = export(folder, view, &figure, format);
        for (size_t i = 0; i < G_N_ELEMENTS(dpis); i++) {
            g_autoptr(Image) image = render(folder, path, dpis[i]);
            const int width = cairo_image_surface_get_width(image),
                      y = cairo_image_surface_get_height(image) / 2;
            for (int x = width / 5; x < width * 19 / 20; x++)
                g_assert_cmpuint(get_pixel(image, x, y) >> 16 & 0xff, <=, 2);
        }
    }
}

static void test_pdf(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlView) view = new_heat();
    rl_view_zoom(view, 8, 0.6);
    const RlFigure figure = {
        {336, 240, 300, TRUE}, RL_SCHEME_LIGHT, RL_PARTS_USUAL, "<a> & %s", FALSE};
    const char *path = export(folder, view, &figure, RL_FIGURE_PDF);
    g_autofree char *text = dup_output((const char *[]){"pdftotext", path, "-", NULL});
    rl_test_assert_contains(text, "<a> & %s");
    g_autofree char *fonts = dup_output((const char *[]){"pdffonts", path, NULL});
    rl_test_assert_contains(fonts, " yes yes ");
    g_assert_null(strstr(fonts, " no "));
    g_autofree char *info = dup_output((const char *[]){"pdfinfo", path, NULL});
    rl_test_assert_contains(info, "252 x 180 pts");
    g_assert_null(strstr(info, "Date"));
    g_autofree char *images = dup_output((const char *[]){"pdfimages", "-list", path, NULL});
    g_assert_null(strstr(images, " image "));
}

static void test_dense_lanes(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < 64; rank++)
        for (int64_t t = 0; t < 1000000; t += 1000)
            rl_test_add_state(builder, rank, "work", t, t + g_rand_int_range(rand, 1, 1000));
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, run, NULL);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const RlFigure figure = {.size = {336, 240, 300, TRUE}};
    const char *path = export(folder, view, &figure, RL_FIGURE_PDF);
    g_autofree char *images = dup_output((const char *[]){"pdfimages", "-list", path, NULL});
    g_assert_true(g_regex_match_simple(" image +no +\\d+ +0 +300 +300 ", images, 0, 0));
    gsize size;
    g_autofree char *svg =
        rl_test_dup_contents(export(folder, view, &figure, RL_FIGURE_SVG), &size);
    g_assert_cmpuint(size, <, 300000);
}

static void test_png_resolution(void) {
    g_autoptr(RlView) view = new_heat();
    const RlFigure figure = {.size = {192, 192, 300, TRUE}};
    g_autoptr(GBytes) png =
        rl_figure_encode(&figure, rl_view_get_state(view), RL_FIGURE_PNG, NULL, NULL);
    /* 11,811 pixels a metre each way, and the chunk's CRC. */
    static const char chunk[] = "\0\0\0\x09pHYs\0\0\x2e\x23\0\0\x2e\x23\x01\x78\xa5\x3f\x76";
    g_assert_cmpmem((const char *)g_bytes_get_data(png, NULL) + 33, sizeof chunk - 1, chunk,
                    sizeof chunk - 1);
}

static char *dup_checksum(void) {
    g_autoptr(RlView) view = new_heat();
    rl_view_zoom(view, 4, 0.5);
    g_autoptr(GString) sums = g_string_new(NULL);
    for (RlFigureFormat format = 0; rl_figure_suffixes[format]; format++)
        for (RlScheme scheme = RL_SCHEME_DARK; scheme <= RL_SCHEME_GREY; scheme++) {
            const RlFigure figure = {{690, 400, 96, FALSE}, scheme, ALL_PARTS, NULL, FALSE};
            g_autoptr(GBytes) bytes =
                rl_figure_encode(&figure, rl_view_get_state(view), format, NULL, NULL);
            g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes);
            g_string_append(sums, sum);
        }
    return g_strdup(sums->str);
}

static void test_same_bytes(void) {
    if (g_test_subprocess()) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        g_assert_cmpint(sched_setaffinity(0, sizeof one, &one), ==, 0);
    }
    g_autofree char *sums = dup_checksum();
    if (g_test_subprocess()) {
        g_printerr("%s", sums);
        return;
    }
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
    g_test_trap_assert_passed();
    g_test_trap_assert_stderr(sums);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/figure-files/png-resolution", test_png_resolution);
    g_test_add_func("/figure-files/pdf", test_pdf);
    g_test_add_func("/figure-files/dense-lanes", test_dense_lanes);
    g_test_add_func("/figure-files/same-bytes", test_same_bytes);
    g_test_add_func("/figure-files/no-seams", test_no_seams);
    g_test_add_func("/figure-files/same-figure", test_same_figure);
    return g_test_run();
}
