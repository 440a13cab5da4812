/* The export dialog, driven by the keyboard. */
#include "driver.h"

#include "app/rl-export-dialog.h"
#include "app/rl-export-form.h"
#include "app/rl-export-preview.h"
#include "app/rl-export-text.h"
#include "app/rl-window-private.h"
#include "rl-test-program.h"

/* GTK 4.8's chooser leaks from code with no symbols, which no suppression can name. The driver
 * still checks that each window frees its view. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) { return 1; }

static RlFigureOptions make_options(const char *size, const char *dpi, const char *title,
                                    RlScheme scheme, guint parts) {
    return (RlFigureOptions){g_strdup(size), g_strdup(dpi), g_strdup(title), scheme, parts};
}

static GtkWidget *get_dialog(void) { return GTK_WIDGET(driver_find_window(RL_TYPE_EXPORT_DIALOG)); }

static gpointer get_child(const char *id) {
    return gtk_widget_get_template_child(get_dialog(), RL_TYPE_EXPORT_DIALOG, id);
}

static gpointer get_field(const char *id) {
    return gtk_widget_get_template_child(get_child("form"), RL_TYPE_EXPORT_FORM, id);
}

static void open_dialog(void) {
    driver_send("key ctrl+e");
    DRIVER_AWAIT(get_dialog());
    driver_focus(GTK_WINDOW(get_dialog()));
    DRIVER_AWAIT(rl_export_preview_is_settled(get_child("preview")));
}

static void close_dialog(Driver *driver) {
    driver_send("key Escape");
    DRIVER_AWAIT(!get_dialog());
    driver_focus(GTK_WINDOW(driver->window));
}

static void assert_fields(const char *width, const char *height, const char *dpi, guint preset) {
    g_assert_cmpstr(gtk_editable_get_text(get_field("width")), ==, width);
    g_assert_cmpstr(gtk_editable_get_text(get_field("height")), ==, height);
    g_assert_cmpstr(gtk_editable_get_text(get_field("dpi")), ==, dpi);
    g_assert_cmpuint(gtk_drop_down_get_selected(get_field("preset")), ==, preset);
}

static void assert_figure(Driver *driver, GBytes *actual, const RlFigureOptions *options,
                          RlFigureFormat format) {
    RlFigure figure;
    g_assert_true(rl_figure_init(&figure, options, NULL));
    g_autoptr(GBytes) expected =
        rl_figure_encode(&figure, DRIVER_STATE(driver), format, NULL, NULL);
    g_assert_true(g_bytes_equal(actual, expected));
}

static void assert_file(Driver *driver, const char *name, const RlFigureOptions *options,
                        RlFigureFormat format) {
    DRIVER_AWAIT(!get_dialog());
    g_autoptr(GFile) file = g_file_new_build_filename(driver->folder, name, NULL);
    g_autoptr(GBytes) bytes = g_file_load_bytes(file, NULL, NULL, NULL);
    g_assert_nonnull(bytes);
    assert_figure(driver, bytes, options, format);
}

static void export_as(Driver *driver, const char *name) {
    g_autofree char *path = g_build_filename(driver->folder, name, NULL);
    driver_send("key alt+e");
    driver_choose(driver, path);
}

static void test_choices_reach_the_file(Driver *driver) {
    driver_open(driver, "heat-good.clog2", "chain.clog2");
    open_dialog();
    assert_fields("7.16", "3.6", "300", 1);
    driver_send("key alt+s type 5\t3");
    driver_send("key alt+r type 120");
    driver_send("key alt+t type a<b&%%s");
    driver_send("key alt+d alt+l alt+n");
    assert_fields("5", "3", "120", RL_N_FIGURE_PRESETS);
    g_auto(RlFigureOptions) chosen =
        make_options("5x3in", "120", "a<b&%s", RL_SCHEME_DARK, RL_PART_TITLE | RL_PART_HEADLINE);
    DRIVER_AWAIT(rl_view_get_figure_options(driver->view)->parts == chosen.parts);
    DRIVER_AWAIT(rl_view_get_figure_options(driver->view)->scheme == chosen.scheme);
    g_assert_true(driver_shows(get_dialog(), "5 × 3 in · 127 × 76.2 mm · 600 × 360 pixels"));

    DRIVER_AWAIT(rl_export_preview_is_settled(get_child("preview")));
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 600, 360);
    GdkTexture *texture = rl_export_preview_get_texture(get_child("preview"));
    g_assert_cmpint(gdk_texture_get_width(texture), ==, 600);
    g_assert_cmpint(gdk_texture_get_height(texture), ==, 360);
    gdk_texture_download(texture, cairo_image_surface_get_data(image),
                         (gsize)cairo_image_surface_get_stride(image));
    cairo_surface_mark_dirty(image);
    RlFigure figure;
    g_assert_true(rl_figure_init(&figure, &chosen, NULL));
    g_autoptr(GBytes) png =
        rl_figure_encode(&figure, DRIVER_STATE(driver), RL_FIGURE_PNG, NULL, NULL);
    g_autoptr(GdkTexture) written = gdk_texture_new_from_bytes(png, NULL);
    g_autofree guchar *pixels = g_malloc(600UL * 360 * 4);
    gdk_texture_download(written, pixels, 600UL * 4);
    g_assert_cmpmem(pixels, 600UL * 360 * 4, cairo_image_surface_get_data(image), 600UL * 360 * 4);
    cairo_surface_destroy(image);

    export_as(driver, "typed.svg");
    assert_file(driver, "typed.svg", &chosen, RL_FIGURE_SVG);
    g_assert_true(driver_shows(GTK_WIDGET(driver->window), "typed.svg"));

    open_dialog();
    assert_fields("5", "3", "120", RL_N_FIGURE_PRESETS);
    g_assert_cmpint(rl_export_form_get_format(get_child("form")), ==, RL_FIGURE_SVG);
    rl_export_form_set_format(get_child("form"), RL_FIGURE_PNG);
    driver_send("key ctrl+e");
    driver_choose(driver, "bare");
    assert_file(driver, "bare.png", &chosen, RL_FIGURE_PNG);
}

static void test_presets_and_units(Driver *driver) {
    driver_open(driver, "chain.clog2", NULL);
    open_dialog();
    int min_width, min_height;
    gtk_widget_measure(get_dialog(), GTK_ORIENTATION_HORIZONTAL, -1, &min_width, NULL, NULL, NULL);
    gtk_widget_measure(get_dialog(), GTK_ORIENTATION_VERTICAL, -1, &min_height, NULL, NULL, NULL);
    g_assert_cmpint(MAX(min_width, gtk_widget_get_width(get_dialog())), <=, 1024);
    g_assert_cmpint(MAX(min_height, gtk_widget_get_height(get_dialog())), <=, 700);
    gtk_drop_down_set_selected(get_field("preset"), 0);
    assert_fields("3.5", "2.6", "600", 0);
    gtk_drop_down_set_selected(get_field("unit"), 1);
    assert_fields("88.9", "66.04", "600", 0);
    gtk_drop_down_set_selected(get_field("unit"), 2);
    assert_fields("2100", "1560", "600", RL_N_FIGURE_PRESETS);
    gtk_drop_down_set_selected(get_field("unit"), 0);
    assert_fields("3.5", "2.6", "600", 0);
    driver_send("key alt+v");
    DRIVER_AWAIT(rl_view_get_figure_options(driver->view)->parts & RL_PART_OVERVIEW);
    assert_fields("3.5", "3", "600", 0);
    gtk_drop_down_set_selected(get_field("preset"), 2);
    assert_fields("1920", "1080", "96", 2);
    g_assert_cmpstr(rl_view_get_figure_options(driver->view)->size, ==, "1920x1080");
    driver_send("key alt+1");
    DRIVER_AWAIT(gtk_widget_get_width(get_child("preview")) >= 1920);
    driver_send("key Right Down");
    DRIVER_AWAIT(gtk_adjustment_get_value(gtk_scrolled_window_get_hadjustment(get_child("desk"))) >
                 0);
    DRIVER_AWAIT(gtk_adjustment_get_value(gtk_scrolled_window_get_vadjustment(get_child("desk"))) >
                 0);
    close_dialog(driver);
}

static void test_impossible_sizes(Driver *driver) {
    static const struct {
        const char *field, *wrong, *right, *message;
    } cases[] = {
        {"width", "0.5", "7.16", "too small"},     {"width", "900", "7.16", "too large"},
        {"height", "", "3,6", "must be positive"}, {"height", "-2", "3.6", "must be positive"},
        {"dpi", "5", "300", "The resolution"},     {"dpi", "", "300", "The resolution"},
    };
    driver_open(driver, "chain.clog2", NULL);
    open_dialog();
    GtkWidget *export = gtk_window_get_default_widget(GTK_WINDOW(get_dialog()));
    const RlFigureOptions *options = rl_view_get_figure_options(driver->view);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gtk_editable_set_text(get_field(cases[i].field), cases[i].wrong);
        g_assert_true(driver_shows(get_dialog(), cases[i].message));
        g_assert_false(gtk_widget_is_sensitive(export));
        g_assert_cmpstr(options->size, ==, "7.16x3.6in");
        g_assert_cmpstr(options->dpi, ==, "300");
        gtk_editable_set_text(get_field(cases[i].field), cases[i].right);
        g_assert_false(driver_shows(get_dialog(), cases[i].message));
        g_assert_true(gtk_widget_is_sensitive(export));
    }
    close_dialog(driver);
}

static void test_stored_options_and_warnings(Driver *driver) {
    driver_open(driver, "chain.clog2", NULL);
    g_autoptr(GArray) notes = rl_notes_new();
    g_assert_true(rl_notes_parse(notes, "900s:<b>late", NULL));
    rl_view_set_notes(driver->view, notes);
    RlFigureOptions *options = rl_view_get_figure_options(driver->view);
    rl_figure_options_clear(options);
    *options = make_options("9x6cm", NULL, "", RL_SCHEME_GREY, RL_PART_TITLE | RL_PART_CHANGES);
    open_dialog();
    assert_fields("90", "60", "300", RL_N_FIGURE_PRESETS);
    g_assert_true(driver_shows(get_dialog(), "<b>late"));
    g_assert_false(gtk_widget_is_sensitive(get_field("title")));
    g_assert_false(gtk_widget_is_sensitive(
        GTK_WIDGET(gtk_list_box_get_row_at_index(get_field("part_list"), 5))));
    g_assert_cmpuint(options->parts, ==, RL_PART_CHANGES);
    g_assert_cmpint(options->scheme, ==, RL_SCHEME_GREY);
    rl_view_set_runs(driver->view, NULL, NULL);
    g_assert_null(get_dialog());
}

static void test_many_warnings(Driver *driver) {
    driver_open(driver, "chain.clog2", NULL);
    g_autoptr(GArray) notes = rl_notes_new();
    for (int i = 0; i < 40; i++)
        g_assert_true(
            rl_notes_parse(notes, "900s:a note so late that its warning takes two", NULL));
    rl_view_set_notes(driver->view, notes);
    open_dialog();
    g_assert_true(driver_shows(get_dialog(), "35 More"));
    GtkWidget *label = gtk_widget_get_last_child(get_child("warnings"));
    DRIVER_AWAIT(gtk_widget_get_height(label) > 0);
    int height;
    pango_layout_get_pixel_size(gtk_label_get_layout(GTK_LABEL(label)), NULL, &height);
    g_assert_cmpint(gtk_widget_get_height(get_child("warning_bar")), >=, 5 * height);
    g_assert_cmpint(gtk_widget_get_height(get_dialog()), <=, 700);
    close_dialog(driver);
}

static void test_error_keeps_the_dialog(Driver *driver) {
    driver_open(driver, "chain.clog2", NULL);
    open_dialog();
    driver_send("key alt+t type kept");
    export_as(driver, "figure.jpg");
    DRIVER_AWAIT(driver_find_window(ADW_TYPE_MESSAGE_DIALOG));
    GtkWindow *message = driver_find_window(ADW_TYPE_MESSAGE_DIALOG);
    g_assert_true(driver_shows(GTK_WIDGET(message), "figure.jpg"));
    gtk_window_close(message);
    g_assert_cmpstr(gtk_editable_get_text(get_field("title")), ==, "kept");
    g_assert_true(gtk_widget_is_sensitive(gtk_window_get_default_widget(GTK_WINDOW(get_dialog()))));
}

static void on_pasted(GObject *process, GAsyncResult *result, gpointer bytes) {
    g_assert_true(
        g_subprocess_communicate_finish(G_SUBPROCESS(process), result, bytes, NULL, NULL));
}

static GBytes *paste(const char *type) {
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, "xclip", "-selection", "clipboard",
                         "-o", "-t", type, NULL);
    g_assert_nonnull(process);
    GBytes *bytes = NULL;
    g_subprocess_communicate_async(process, NULL, NULL, on_pasted, &bytes);
    DRIVER_AWAIT(bytes);
    return bytes;
}

static void test_copy(Driver *driver) {
    g_auto(RlFigureOptions) usual =
        make_options("7.16x3.6in", "300", NULL, RL_SCHEME_LIGHT, RL_PARTS_USUAL);
    driver_open(driver, "chain.clog2", NULL);
    open_dialog();
    driver_send("key ctrl+c");
    DRIVER_AWAIT(driver_shows(get_dialog(), "Figure copied"));
    close_dialog(driver);
    g_autoptr(GBytes) png = paste("image/png"), svg = paste("image/svg+xml"),
                      pdf = paste("application/pdf");
    assert_figure(driver, png, &usual, RL_FIGURE_PNG);
    assert_figure(driver, svg, &usual, RL_FIGURE_SVG);
    g_assert_cmpmem(g_bytes_get_data(pdf, NULL), (int)MIN(g_bytes_get_size(pdf), 5), "%PDF-", 5);
}

static void test_close_while_busy(Driver *driver) {
    driver_open(driver, "heat-good.clog2", NULL);
    GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(driver->window));
    gdk_clipboard_set_text(clipboard, "no figure");
    open_dialog();
    GtkWidget *dialog = get_dialog();
    g_object_add_weak_pointer(G_OBJECT(dialog), (gpointer *)&dialog);
    g_assert_true(gtk_widget_activate_action(dialog, "export.copy", NULL));
    gtk_window_destroy(GTK_WINDOW(dialog));
    g_assert_null(dialog);
    DRIVER_AWAIT(
        gdk_content_formats_contain_mime_type(gdk_clipboard_get_formats(clipboard), "image/png"));
}

/* GTK springs back 50 ms after the wheel has passed the top, and logs a critical if the dialog is
 * closed by then but not freed. */
static void test_close_after_wheel(Driver *driver) {
    driver_open(driver, "heat-good.clog2", NULL);
    open_dialog();
    driver_point(get_child("form"), 4, 100);
    driver_send("click --delay 1 4 key --delay 1 ctrl+c Escape");
    DRIVER_AWAIT(!get_dialog());
    driver_pause(200);
}

static void on_save_view(gpointer is_asked) { *(gboolean *)is_asked = TRUE; }

static void test_command(Driver *driver) {
    driver_open(driver, "chain.clog2", NULL);
    gboolean is_asked = FALSE;
    g_autoptr(GSimpleAction) save_view = g_simple_action_new("save-view", NULL);
    g_signal_connect_swapped(save_view, "activate", G_CALLBACK(on_save_view), &is_asked);
    g_action_map_add_action(G_ACTION_MAP(driver->window), G_ACTION(save_view));
    open_dialog();
    driver_send("key alt+w");
    DRIVER_AWAIT(is_asked);
    g_object_set(get_dialog(), "view-path", "/my views/a.json", NULL);
    g_assert_false(driver_shows(get_dialog(), "Save View…"));
    driver_send("key alt+t type it's$x");
    const char *command = gtk_editable_get_text(get_child("command"));
    g_assert_true(g_str_has_prefix(command, "rankline export '/my views/a.json' -o "));
    g_assert_nonnull(strstr(command, "/chain."));
    g_assert_true(g_str_has_suffix(command, " --size 7.16x3.6in --dpi 300 --theme light "
                                            "--parts title,legend --title 'it'\\''s$x'"));
    gtk_widget_activate_action(get_dialog(), "export.copy-command", NULL);
    g_autoptr(GBytes) text = paste("UTF8_STRING");
    g_assert_cmpmem(g_bytes_get_data(text, NULL), (int)g_bytes_get_size(text), command,
                    (int)strlen(command));
}

static void test_command_draws_the_figure(Driver *driver) {
    driver_open(driver, "chain.clog2", NULL);
    g_settings_set(driver->window->settings, "export-folder", "^ay", driver->folder);
    g_settings_set_string(driver->window->settings, "export-suffix", ".svg");
    driver_send("key h w");
    DRIVER_AWAIT(DRIVER_STATE(driver)->hides_arrows && rl_view_can_go(driver->view, -1));
    open_dialog();
    g_autofree char *path = g_build_filename(driver->folder, "my view.rankline", NULL);
    driver_send("key alt+w");
    driver_choose(driver, path);
    DRIVER_AWAIT(*gtk_editable_get_text(get_child("command")));
    g_assert_false(driver_shows(get_dialog(), "unsaved changes"));
    g_autoptr(RlFilter) filter = rl_filter_parse("0:1", NULL, NULL);
    rl_view_set_filter(driver->view, filter);
    DRIVER_AWAIT(driver_shows(get_dialog(), "unsaved changes"));
    driver_focus(GTK_WINDOW(get_dialog()));
    driver_send("key alt+w");
    DRIVER_AWAIT(!driver_shows(get_dialog(), "unsaved changes"));
    g_autofree char *script = g_strconcat("rankline() { \"$RANKLINE\" \"$@\"; }; ",
                                          gtk_editable_get_text(get_child("command")), NULL);
    g_autoptr(RlTestResult) result = rl_test_spawn("/bin/sh", NULL, RL_TEST_ARGS("-c", script));
    g_assert_cmpint(result->status, ==, 0);
    gtk_window_destroy(GTK_WINDOW(get_dialog()));
    assert_file(driver, "chain.svg", rl_view_get_figure_options(driver->view), RL_FIGURE_SVG);
}

static void test_command_with_stray_bytes(void) {
    g_auto(RlFigureOptions) options = make_options("800x600", NULL, "unused", RL_SCHEME_GREY, 0);
    g_autofree char *command = rl_export_dup_command("/caf\xe9's\n", "/a.pdf", &options);
    g_assert_cmpstr(command, ==,
                    "rankline export $'/caf\\xe9\\'s\\n' -o /a.pdf --size 800x600 --dpi 96 "
                    "--theme grey --parts none");
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    driver_add_test("/export/choices-reach-the-file", test_choices_reach_the_file);
    driver_add_test("/export/presets-and-units", test_presets_and_units);
    driver_add_test("/export/impossible-sizes", test_impossible_sizes);
    driver_add_test("/export/stored-options-and-warnings", test_stored_options_and_warnings);
    driver_add_test("/export/error-keeps-the-dialog", test_error_keeps_the_dialog);
    driver_add_test("/export/many-warnings", test_many_warnings);
    driver_add_test("/export/copy", test_copy);
    driver_add_test("/export/close-while-busy", test_close_while_busy);
    driver_add_test("/export/close-after-wheel", test_close_after_wheel);
    driver_add_test("/export/command", test_command);
    driver_add_test("/export/command-draws-the-figure", test_command_draws_the_figure);
    g_test_add_func("/export/command-with-stray-bytes", test_command_with_stray_bytes);
    return g_test_run();
}
