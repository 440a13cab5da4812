#include "app/rl-export-form.h"

#include "app/rl-export-text.h"
#include "base/rl-error.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <math.h>

typedef enum { UNIT_IN, UNIT_MM, UNIT_PX } Unit;
static const char *const unit_suffixes[] = {"in", "mm", ""};

enum { FIRST_PRESET = 1, CUSTOM = RL_N_FIGURE_PRESETS };

/* In the order of RlFigurePart. */
static const char *const part_titles[] = {
    N_("Title"),
    N_("_Legend"),
    N_("O_verview"),
    N_("Headli_ne"),
    N_("Changed _Attributes"),
    N_("Top Chan_ges"),
    N_("Efficiency"),
    N_("Ca_uses of Waiting"),
};

struct _RlExportForm {
    AdwBin parent;
    GtkDropDown *preset, *unit;
    GtkEditable *width, *height, *dpi, *title;
    GtkLabel *size_error;
    GtkWidget *schemes, *formats; /* Boxes of toggles, in the order of their enums. */
    GtkListBox *part_list;
    GtkSwitch *parts[G_N_ELEMENTS(part_titles)];
    RlFigureOptions *options;
    gboolean is_filling, is_valid;
};

G_DEFINE_FINAL_TYPE(RlExportForm, rl_export_form, ADW_TYPE_BIN)

static guint get_choice(GtkWidget *toggles) {
    guint index = 0;
    for (GtkWidget *toggle = gtk_widget_get_first_child(toggles);
         toggle && !gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(toggle));
         toggle = gtk_widget_get_next_sibling(toggle))
        index++;
    return index;
}

static void set_choice(GtkWidget *toggles, guint index) {
    GtkWidget *toggle = gtk_widget_get_first_child(toggles);
    while (index-- > 0)
        toggle = gtk_widget_get_next_sibling(toggle);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(toggle), TRUE);
}

static void set_text(char **text, const char *value) {
    g_free(*text);
    *text = value && *value ? g_strdup(value) : NULL;
}

static void show_number(GtkEditable *entry, double number) {
    g_autofree char *text = g_strdup_printf("%.10g", number);
    gtk_editable_set_text(entry, text);
}

static void show_size(RlExportForm *self, const RlFigureSize *size, Unit unit) {
    const double per_inch = unit == UNIT_IN ? 1 : unit == UNIT_MM ? 25.4 : size->dpi;
    /* Fine enough that no pixel is gained or lost at a journal's resolution. */
    const double steps = unit == UNIT_IN ? 10000 : unit == UNIT_MM ? 100 : 1;
    self->is_filling = TRUE;
    show_number(self->width, round(size->width / 96 * per_inch * steps) / steps);
    show_number(self->height, round(size->height / 96 * per_inch * steps) / steps);
    show_number(self->dpi, size->dpi);
    gtk_drop_down_set_selected(self->unit, unit);
    self->is_filling = FALSE;
}

static void mark_entry(GtkEditable *entry, gboolean is_wrong) {
    (is_wrong ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(entry), "error");
    gtk_accessible_update_state(
        GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_STATE_INVALID,
        is_wrong ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
}

static gboolean is_readable(const char *size) {
    g_autoptr(GError) error = NULL;
    rl_figure_size_parse(&(RlFigureSize){0}, size, NULL, &error);
    return !g_error_matches(error, RL_ERROR, RL_ERROR_SYNTAX);
}

/* Shows the preset that a size amounts to, or what is wrong with it. */
static void check_size(RlExportForm *self, const char *size, const char *dpi) {
    RlFigureSize parsed;
    g_autoptr(GError) error = NULL;
    self->is_valid = rl_figure_size_parse(&parsed, size, dpi, &error);
    const gboolean has_numbers = is_readable(size);
    const gboolean is_dpi_wrong = has_numbers && g_error_matches(error, RL_ERROR, RL_ERROR_SYNTAX);
    if (error) {
        g_autofree char *message = rl_export_dup_sentence(
            has_numbers ? error->message : _("the width and the height must be positive numbers"));
        gtk_label_set_text(self->size_error, message);
    }
    gtk_widget_set_visible(GTK_WIDGET(self->size_error), !self->is_valid);
    mark_entry(self->width, error && !is_dpi_wrong);
    mark_entry(self->height, error && !is_dpi_wrong);
    mark_entry(self->dpi, is_dpi_wrong);
    self->is_filling = TRUE;
    const RlFigureOptions typed = {
        .size = (char *)size, .dpi = (char *)dpi, .parts = self->options->parts};
    gtk_drop_down_set_selected(self->preset, rl_figure_options_find_preset(&typed));
    self->is_filling = FALSE;
}

static void show_stored_size(RlExportForm *self) {
    const RlFigureOptions *options = self->options;
    RlFigureSize size;
    if (options->size && rl_figure_size_parse(&size, options->size, options->dpi, NULL))
        show_size(self, &size,
                  !size.is_physical              ? UNIT_PX
                  : strpbrk(options->size, "iI") ? UNIT_IN
                                                 : UNIT_MM);
    check_size(self, options->size, options->dpi);
}

static void on_preset_chosen(RlExportForm *self) {
    const guint index = gtk_drop_down_get_selected(self->preset);
    if (self->is_filling || index >= CUSTOM)
        return;
    rl_figure_options_set_preset(self->options, index);
    show_stored_size(self);
    g_signal_emit_by_name(self, "changed");
}

/* With a point whatever the locale, as it goes into files and commands. */
static char *dup_number(GtkEditable *entry) {
    return g_strdelimit(g_strstrip(g_strdup(gtk_editable_get_text(entry))), ",", '.');
}

static void on_size_edited(RlExportForm *self) {
    if (self->is_filling)
        return;
    g_autofree char *width = dup_number(self->width), *height = dup_number(self->height),
                    *dpi = dup_number(self->dpi);
    g_autofree char *size = g_strconcat(
        width, "x", height, unit_suffixes[gtk_drop_down_get_selected(self->unit)], NULL);
    check_size(self, size, dpi);
    if (self->is_valid) {
        set_text(&self->options->size, size);
        set_text(&self->options->dpi, dpi);
    }
    g_signal_emit_by_name(self, "changed");
}

/* Numbers that are impossible in the old unit were probably meant for the new one, so they stay. */
static void on_unit_chosen(RlExportForm *self) {
    RlFigureSize size;
    if (!self->is_filling && self->is_valid &&
        rl_figure_size_parse(&size, self->options->size, self->options->dpi, NULL))
        show_size(self, &size, gtk_drop_down_get_selected(self->unit));
    on_size_edited(self);
}

static void on_title_edited(RlExportForm *self) {
    if (self->is_filling)
        return;
    set_text(&self->options->title, gtk_editable_get_text(self->title));
    g_signal_emit_by_name(self, "changed");
}

static void on_toggled(RlExportForm *self, GtkToggleButton *toggle) {
    if (self->is_filling || !gtk_toggle_button_get_active(toggle))
        return;
    self->options->scheme = get_choice(self->schemes);
    g_signal_emit_by_name(self, "changed");
}

static void on_part_switched(GtkSwitch *part, GParamSpec *pspec G_GNUC_UNUSED, RlExportForm *self) {
    if (self->is_filling)
        return;
    const gboolean is_preset = gtk_drop_down_get_selected(self->preset) != CUSTOM;
    for (guint i = 0; i < G_N_ELEMENTS(self->parts); i++)
        if (self->parts[i] == part)
            rl_figure_options_set_parts(self->options, self->options->parts ^ 1U << i);
    if (is_preset)
        show_stored_size(self);
    g_signal_emit_by_name(self, "changed");
}

void rl_export_form_edit(RlExportForm *self, RlFigureOptions *options, guint n_runs) {
    self->options = options;
    if (!options->size) {
        g_autofree char *dpi = g_steal_pointer(&options->dpi);
        rl_figure_options_set_preset(options, FIRST_PRESET);
        if (dpi)
            set_text(&options->dpi, dpi);
    }
    /* Here an empty entry asks for the plain title, and the switch is what leaves it out. */
    if (options->title && !*options->title) {
        g_clear_pointer(&options->title, g_free);
        options->parts &= ~(guint)RL_PART_TITLE;
    }
    show_stored_size(self);
    self->is_filling = TRUE;
    g_autofree char *title = rl_text_dup_display(options->title ? options->title : "");
    gtk_editable_set_text(self->title, title);
    set_choice(self->schemes, options->scheme);
    for (guint i = 0; i < G_N_ELEMENTS(self->parts); i++) {
        const gboolean applies = n_runs > 1 || !(RL_PARTS_OF_TWO_RUNS & 1U << i);
        GtkWidget *row = GTK_WIDGET(gtk_list_box_get_row_at_index(self->part_list, (int)i));
        gtk_widget_set_sensitive(row, applies);
        gtk_widget_set_tooltip_text(row, applies ? NULL : _("Needs two runs"));
        gtk_switch_set_active(self->parts[i], applies && options->parts & 1U << i);
    }
    self->is_filling = FALSE;
}

gboolean rl_export_form_is_valid(RlExportForm *self) { return self->is_valid; }

RlFigureFormat rl_export_form_get_format(RlExportForm *self) { return get_choice(self->formats); }

void rl_export_form_set_format(RlExportForm *self, RlFigureFormat format) {
    set_choice(self->formats, format);
}

static void rl_export_form_dispose(GObject *object) {
    RL_EXPORT_FORM(object)->is_filling = TRUE;
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_EXPORT_FORM);
    G_OBJECT_CLASS(rl_export_form_parent_class)->dispose(object);
}

static void rl_export_form_class_init(RlExportFormClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_export_form_dispose;
    g_signal_new("changed", RL_TYPE_EXPORT_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-export-form.ui");
    gtk_widget_class_bind_template_child(widget_class, RlExportForm, preset);
    gtk_widget_class_bind_template_child(widget_class, RlExportForm, unit);
    gtk_widget_class_bind_template_child(widget_class, RlExportForm, width);
    gtk_widget_class_bind_template_child(widget_class, RlExportForm, height);
    gtk_widget_class_bind_template_child(widget_class, RlExportForm, dpi);
    gtk_widget_class_bind_template_child(widget_class, RlExportForm, title);
    gtk_widget_class_bind_template_child(widget_class, RlExportForm, size_error);
    gtk_widget_class_bind_template_child(widget_class, RlExportForm, schemes);
    gtk_widget_class_bind_template_child(widget_class, RlExportForm, formats);
    gtk_widget_class_bind_template_child(widget_class, RlExportForm, part_list);
    gtk_widget_class_bind_template_callback(widget_class, on_preset_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_size_edited);
    gtk_widget_class_bind_template_callback(widget_class, on_unit_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_title_edited);
    gtk_widget_class_bind_template_callback(widget_class, on_toggled);
}

static GtkSwitch *add_part(RlExportForm *self, const char *title) {
    GtkWidget *part = g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "use-underline", TRUE,
                                  "activatable-widget", part, "focusable", FALSE, NULL);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), part);
    gtk_list_box_append(self->part_list, row);
    g_signal_connect(part, "notify::active", G_CALLBACK(on_part_switched), self);
    return GTK_SWITCH(part);
}

static void rl_export_form_init(RlExportForm *self) {
    self->is_filling = TRUE;
    gtk_widget_init_template(GTK_WIDGET(self));
    g_autoptr(GtkStringList) presets = gtk_string_list_new(NULL);
    for (guint i = 0; i < RL_N_FIGURE_PRESETS; i++)
        gtk_string_list_append(presets, _(rl_figure_presets[i].title));
    gtk_string_list_append(presets, _("Custom"));
    gtk_drop_down_set_model(self->preset, G_LIST_MODEL(presets));
    for (guint i = 0; i < G_N_ELEMENTS(self->parts); i++)
        self->parts[i] = add_part(self, _(part_titles[i]));
    g_object_bind_property(self->parts[0], "active", self->title, "sensitive",
                           G_BINDING_SYNC_CREATE);
}
