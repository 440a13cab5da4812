#include "app/rl-export-dialog.h"

#include "app/rl-export-form.h"
#include "app/rl-export-job.h"
#include "app/rl-export-preview.h"
#include "app/rl-export-text.h"
#include "app/rl-style.h"
#include "app/rl-window-private.h"

#include <glib/gi18n.h>

enum { PROP_VIEW_PATH = 1, MAX_WARNINGS_SHOWN = 5 };

struct _RlExportDialog {
    AdwWindow parent;
    RlWindow *window; /* Weak. */
    RlView *view;
    GSettings *settings;
    char *view_path;
    GtkFileChooserNative *chooser;
    gboolean is_busy;

    RlExportForm *form;
    RlExportPreview *preview;
    AdwToastOverlay *toasts;
    GtkSpinner *spinner;
    GtkLabel *caption, *other_warnings;
    GtkBox *warnings;
    GtkWidget *warning_labels[MAX_WARNINGS_SHOWN];
    GtkMenuButton *more_warnings;
    GtkWidget *desk, *warning_bar, *stale_bar;
    GtkStack *command_stack;
    GtkEditable *command;
};

G_DEFINE_FINAL_TYPE(RlExportDialog, rl_export_dialog, ADW_TYPE_WINDOW)

/* The view keeps the parts that need two runs for when it has them again. */
static RlFigureOptions borrow_options(RlExportDialog *self) {
    RlFigureOptions options = *rl_view_get_figure_options(self->view);
    if (rl_view_get_state(self->view)->n_runs < 2)
        options.parts &= ~(guint)RL_PARTS_OF_TWO_RUNS;
    return options;
}

static const char *get_suffix(RlExportDialog *self) {
    return rl_figure_suffixes[rl_export_form_get_format(self->form)];
}

static char *dup_folder(RlExportDialog *self) {
    g_autofree char *folder = NULL;
    g_settings_get(self->settings, "export-folder", "^ay", &folder);
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&folder) : g_get_current_dir();
}

/* The command gives every choice of the dialog, except that a stored title is to be dropped. */
static gboolean is_file_current(RlExportDialog *self) {
    g_autoptr(RlSavedView) stored = rl_saved_view_read(self->view_path, NULL);
    g_autoptr(RlSavedView) shown = rl_saved_view_new_from_view(self->view);
    return stored && rl_saved_view_matches(stored, shown) &&
           (shown->figure.title || !stored->figure.title || !(shown->figure.parts & RL_PART_TITLE));
}

static void update_command(RlExportDialog *self) {
    const gboolean has_command = self->view_path && rl_export_form_is_valid(self->form);
    gtk_stack_set_visible_child_name(self->command_stack, self->view_path ? "saved" : "unsaved");
    gtk_widget_set_visible(self->stale_bar, self->view_path && !is_file_current(self));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.copy-command", has_command);
    const RlFigureOptions options = borrow_options(self);
    g_autofree char *folder = dup_folder(self);
    g_autofree char *name = rl_export_dup_name(rl_view_get_state(self->view), get_suffix(self));
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *command =
        has_command ? rl_export_dup_command(self->view_path, path, &options) : NULL;
    gtk_editable_set_text(self->command, command ? command : "");
}

static void update_actions(RlExportDialog *self) {
    const gboolean is_ready = rl_export_form_is_valid(self->form) && !self->is_busy;
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.save", is_ready);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.copy", is_ready);
    gtk_spinner_set_spinning(self->spinner, self->is_busy);
}

static void update(RlExportDialog *self) {
    const RlFigureOptions options = borrow_options(self);
    RlFigure figure;
    const gboolean is_valid =
        rl_export_form_is_valid(self->form) && rl_figure_init(&figure, &options, NULL);
    g_autofree char *caption = is_valid ? rl_export_dup_caption(&figure.size) : NULL;
    gtk_label_set_text(self->caption, caption ? caption : "");
    gtk_widget_set_opacity(GTK_WIDGET(self->preview), is_valid ? 1 : 0.3);
    if (is_valid) {
        rl_figure_suit_format(&figure, rl_export_form_get_format(self->form));
        rl_export_preview_show(self->preview, &figure, rl_view_get_state(self->view));
    }
    update_actions(self);
    update_command(self);
}

/* A load that was under way can still change the runs behind the dialog. */
static void on_view_changed(RlExportDialog *self, guint changes) {
    const RlViewState *state = rl_view_get_state(self->view);
    if (!rl_view_state_has_timeline(state)) {
        gtk_window_destroy(GTK_WINDOW(self));
        return;
    }
    if (changes & RL_VIEW_RUNS)
        rl_export_form_edit(self->form, rl_view_get_figure_options(self->view), state->n_runs);
    update(self);
}

static void on_drawn(RlExportDialog *self) {
    const GPtrArray *warnings = rl_export_preview_get_warnings(self->preview);
    const guint n_shown = MIN(warnings->len, MAX_WARNINGS_SHOWN), n_more = warnings->len - n_shown;
    for (guint i = 0; i < MAX_WARNINGS_SHOWN; i++)
        gtk_widget_set_visible(self->warning_labels[i], i < n_shown);
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 0; i < warnings->len; i++) {
        g_autofree char *sentence = rl_export_dup_sentence(warnings->pdata[i]);
        if (i < n_shown)
            gtk_label_set_text(GTK_LABEL(self->warning_labels[i]), sentence);
        else
            g_string_append_printf(others, "%s%s", i > n_shown ? "\n" : "", sentence);
    }
    gtk_label_set_text(self->other_warnings, others->str);
    g_autofree char *more = g_strdup_printf(ngettext("%u More", "%u More", n_more), n_more);
    gtk_menu_button_set_label(self->more_warnings, more);
    gtk_widget_set_visible(GTK_WIDGET(self->more_warnings), n_more > 0);
    gtk_widget_set_visible(self->warning_bar, warnings->len > 0);
}

static void on_zoom_toggled(RlExportDialog *self, GtkToggleButton *full_size) {
    rl_export_preview_set_full_size(self->preview, gtk_toggle_button_get_active(full_size));
    if (gtk_toggle_button_get_active(full_size))
        gtk_widget_grab_focus(self->desk);
}

static void show_toast(RlExportDialog *self, const char *text) {
    AdwToast *toast = adw_toast_new(text);
    adw_toast_set_timeout(toast, 2);
    adw_toast_overlay_add_toast(self->toasts, toast);
}

static void show_error(GtkWindow *parent, const char *heading, const char *message) {
    GtkWidget *dialog = adw_message_dialog_new(parent, heading, message);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
    gtk_window_present(GTK_WINDOW(dialog));
}

static void remember(GSettings *settings, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_settings_set(settings, "export-folder", "^ay", folder);
    RlFigureFormat format;
    if (rl_figure_find_format(path, &format, NULL))
        g_settings_set_string(settings, "export-suffix", rl_figure_suffixes[format]);
}

/* Either window may close before the job is done. They are not held: GTK 4.8 runs a scrolled
 * window's timers until it is freed, and they fail in a closed window. */
typedef struct {
    RlExportDialog *dialog;
    RlWindow *window;
    GSettings *settings;
} Audience;

static void on_job_done(const char *path, const GError *error, gpointer data) {
    g_autofree Audience *audience = data;
    g_autoptr(GSettings) settings = audience->settings;
    RlExportDialog *self = audience->dialog;
    RlWindow *window = audience->window;
    g_clear_weak_pointer(&audience->dialog);
    g_clear_weak_pointer(&audience->window);
    if (self && !gtk_widget_get_visible(GTK_WIDGET(self)))
        self = NULL;
    if (self) {
        self->is_busy = FALSE;
        update_actions(self);
    }
    if (error) {
        show_error(self ? GTK_WINDOW(self) : GTK_WINDOW(window),
                   path ? _("Cannot Export the Figure") : _("Cannot Copy the Figure"),
                   error->message);
    } else if (path) {
        remember(settings, path);
        if (window)
            rl_window_report_saved(window, path, NULL);
        if (self)
            gtk_window_destroy(GTK_WINDOW(self));
    } else if (self) {
        show_toast(self, _("Figure copied"));
    }
}

static void start_job(RlExportDialog *self, const char *path) {
    const RlFigureOptions options = borrow_options(self);
    self->is_busy = TRUE;
    update_actions(self);
    Audience *audience = g_new0(Audience, 1);
    g_set_weak_pointer(&audience->dialog, self);
    g_set_weak_pointer(&audience->window, self->window);
    audience->settings = g_object_ref(self->settings);
    rl_export_job_run(&options, rl_view_get_state(self->view), path, on_job_done, audience);
}

static void on_chosen(RlExportDialog *self, int response, GtkFileChooser *chooser) {
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    if (!file)
        return;
    if (!g_file_peek_path(file)) {
        show_error(GTK_WINDOW(self), _("Cannot Export the Figure"),
                   _("Choose a folder on this computer."));
        return;
    }
    g_autofree char *path = rl_window_dup_completed_path(g_file_peek_path(file), get_suffix(self));
    start_job(self, path);
}

static void on_save(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                    GVariant *parameter G_GNUC_UNUSED) {
    RlExportDialog *self = RL_EXPORT_DIALOG(widget);
    g_clear_object(&self->chooser);
    self->chooser = gtk_file_chooser_native_new(_("Export the Figure"), GTK_WINDOW(self),
                                                GTK_FILE_CHOOSER_ACTION_SAVE, _("_Export"), NULL);
    g_autofree char *path = dup_folder(self);
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    g_autofree char *name = rl_export_dup_name(rl_view_get_state(self->view), get_suffix(self));
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(self->chooser), folder, NULL);
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(self->chooser), name);
    g_signal_connect_object(self->chooser, "response", G_CALLBACK(on_chosen), self,
                            G_CONNECT_SWAPPED);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

static void on_copy(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                    GVariant *parameter G_GNUC_UNUSED) {
    start_job(RL_EXPORT_DIALOG(widget), NULL);
}

static void on_copy_command(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                            GVariant *parameter G_GNUC_UNUSED) {
    RlExportDialog *self = RL_EXPORT_DIALOG(widget);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), gtk_editable_get_text(self->command));
    show_toast(self, _("Command copied"));
}

/* A window's actions do not reach the windows above it. */
static void on_save_view(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                         GVariant *parameter G_GNUC_UNUSED) {
    RlExportDialog *self = RL_EXPORT_DIALOG(widget);
    gtk_widget_activate_action(GTK_WIDGET(self->window), "win.save-view", NULL);
    update_command(self);
}

static void rl_export_dialog_set_property(GObject *object, guint id G_GNUC_UNUSED,
                                          const GValue *value, GParamSpec *pspec G_GNUC_UNUSED) {
    RlExportDialog *self = RL_EXPORT_DIALOG(object);
    g_free(self->view_path);
    self->view_path = g_value_dup_string(value);
    if (self->view)
        update_command(self);
}

static void rl_export_dialog_dispose(GObject *object) {
    RlExportDialog *self = RL_EXPORT_DIALOG(object);
    g_clear_object(&self->chooser);
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_EXPORT_DIALOG);
    G_OBJECT_CLASS(rl_export_dialog_parent_class)->dispose(object);
}

static void rl_export_dialog_finalize(GObject *object) {
    RlExportDialog *self = RL_EXPORT_DIALOG(object);
    g_clear_weak_pointer(&self->window);
    g_clear_object(&self->view);
    g_clear_object(&self->settings);
    g_free(self->view_path);
    G_OBJECT_CLASS(rl_export_dialog_parent_class)->finalize(object);
}

static void rl_export_dialog_class_init(RlExportDialogClass *klass) {
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->set_property = rl_export_dialog_set_property;
    object_class->dispose = rl_export_dialog_dispose;
    object_class->finalize = rl_export_dialog_finalize;
    g_object_class_install_property(object_class, PROP_VIEW_PATH,
                                    g_param_spec_string("view-path", NULL, NULL, NULL,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
    g_type_ensure(RL_TYPE_EXPORT_FORM);
    g_type_ensure(RL_TYPE_EXPORT_PREVIEW);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-export-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, form);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, preview);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, desk);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, toasts);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, spinner);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, caption);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, warnings);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, warning_bar);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, more_warnings);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, other_warnings);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, stale_bar);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, command_stack);
    gtk_widget_class_bind_template_child(widget_class, RlExportDialog, command);
    gtk_widget_class_bind_template_callback(widget_class, on_zoom_toggled);
    gtk_widget_class_install_action(widget_class, "export.save", NULL, on_save);
    gtk_widget_class_install_action(widget_class, "export.copy", NULL, on_copy);
    gtk_widget_class_install_action(widget_class, "export.copy-command", NULL, on_copy_command);
    gtk_widget_class_install_action(widget_class, "export.save-view", NULL, on_save_view);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_e, GDK_CONTROL_MASK, "export.save",
                                        NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "export.copy",
                                        NULL);
}

/* A scrolled window takes the arrow keys only with Ctrl. */
static void add_scroll_keys(GtkWidget *scrolled) {
    static const guint keys[] = {GDK_KEY_Left, GDK_KEY_Right, GDK_KEY_Up, GDK_KEY_Down};
    GtkEventController *controller = gtk_shortcut_controller_new();
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(controller),
            gtk_shortcut_new_with_arguments(
                gtk_keyval_trigger_new(keys[i], 0), gtk_signal_action_new("scroll-child"), "(ib)",
                i % 2 ? GTK_SCROLL_STEP_FORWARD : GTK_SCROLL_STEP_BACKWARD, i < 2));
    gtk_widget_add_controller(scrolled, controller);
}

static void rl_export_dialog_init(RlExportDialog *self) {
    rl_style_load("rl-export.css");
    gtk_widget_init_template(GTK_WIDGET(self));
    add_scroll_keys(self->desk);
    /* A box that was empty when it was first measured would not make room for wrapped lines. */
    for (guint i = 0; i < MAX_WARNINGS_SHOWN; i++) {
        self->warning_labels[i] =
            g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                         "width-chars", 50, "xalign", 0.0, NULL);
        gtk_box_append(self->warnings, self->warning_labels[i]);
    }
}

RlExportDialog *rl_export_dialog_new(RlWindow *window, const char *view_path) {
    RlExportDialog *self =
        g_object_new(RL_TYPE_EXPORT_DIALOG, "transient-for", window, "view-path", view_path, NULL);
    g_set_weak_pointer(&self->window, window);
    self->view = g_object_ref(window->view);
    self->settings = g_object_ref(window->settings);
    g_autofree char *suffix = g_settings_get_string(self->settings, "export-suffix");
    for (guint format = 0; rl_figure_suffixes[format]; format++)
        if (strcmp(suffix, rl_figure_suffixes[format]) == 0)
            rl_export_form_set_format(self->form, format);
    g_signal_connect_object(self->form, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->preview, "drawn", G_CALLBACK(on_drawn), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->view, "changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
    on_view_changed(self, RL_VIEW_RUNS);
    gtk_window_set_focus(GTK_WINDOW(self), gtk_window_get_default_widget(GTK_WINDOW(self)));
    return self;
}
