#include "app/rl-filter-pane.h"

#include "analysis/rl-filter.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

struct _RlFilterPane {
    AdwBin parent;
    GtkEntry *entry;
    GtkLabel *error_label;
    GtkWidget *kept_label;
    GtkWidget *warning_icon;
    GtkLabel *count_label;
    GtkLabel *meaning_label;
    GtkListBox *example_list;
    RlFilter *filter;
    RlFilter *before_edit;   /* In force while the text holds a mistake. May be NULL. */
    gboolean replacing_text; /* The entry follows the filter for now, not the other way round. */
};

G_DEFINE_FINAL_TYPE(RlFilterPane, rl_filter_pane, ADW_TYPE_BIN)

enum { PROP_FILTER = 1, N_PROPS };
static GParamSpec *props[N_PROPS];

static const struct {
    const char *text, *caption;
} examples[] = {
    {"0:3", N_("The first four ranks")}, {"0 2 5", N_("Ranks 0, 2 and 5")},
    {"1::2", N_("The odd ranks")},       {",0", N_("Thread 0 of every rank")},
    {"!0", N_("All but rank 0")},
};

static void set_css_class(gpointer widget, const char *name, gboolean wanted) {
    if (wanted)
        gtk_widget_add_css_class(widget, name);
    else
        gtk_widget_remove_css_class(widget, name);
}

static void add_attribute(PangoAttrList *list, PangoAttribute *attribute, RlFilterPlace place) {
    attribute->start_index = (guint)place.start;
    attribute->end_index = (guint)place.end;
    pango_attr_list_insert(list, attribute);
}

/* Shows the state of the entry's text. A NULL error means that it is the filter in force. */
static void show_state(RlFilterPane *self, const GError *error, RlFilterPlace place) {
    g_autoptr(PangoAttrList) marks = pango_attr_list_new();
    if (error) {
        add_attribute(marks, pango_attr_underline_new(PANGO_UNDERLINE_ERROR), place);
        add_attribute(marks, pango_attr_weight_new(PANGO_WEIGHT_BOLD), place);
    }
    gtk_entry_set_attributes(self->entry, marks);
    set_css_class(self->entry, "error", error != NULL);
    gtk_label_set_text(self->error_label, error ? error->message : "");
    gtk_widget_set_visible(GTK_WIDGET(self->error_label), error != NULL);
    gtk_widget_set_visible(self->kept_label, error != NULL);

    g_autofree char *meaning = rl_filter_dup_description(self->filter);
    gtk_label_set_text(self->meaning_label, meaning);
    gtk_accessible_update_state(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_STATE_INVALID,
                                error ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE,
                                -1);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   error ? error->message : meaning, -1);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "filter.clear",
                                  gtk_entry_get_text_length(self->entry) > 0);
}

static void adopt_filter(RlFilterPane *self, RlFilter *filter, const GError *error,
                         RlFilterPlace place) {
    const gboolean differs = filter != self->filter;
    if (differs) {
        g_clear_pointer(&self->filter, rl_filter_unref);
        self->filter = filter ? rl_filter_ref(filter) : NULL;
    }
    show_state(self, error, place);
    if (differs)
        g_object_notify_by_pspec(G_OBJECT(self), props[PROP_FILTER]);
}

static void end_edit(RlFilterPane *self) {
    g_clear_pointer(&self->before_edit, rl_filter_unref);
    self->before_edit = self->filter ? rl_filter_ref(self->filter) : NULL;
}

/* The last valid text is no fallback: on the way to "4,5,6" it is "4,5", which nobody meant. */
static void on_text_changed(RlFilterPane *self) {
    if (self->replacing_text)
        return;
    g_autoptr(GError) error = NULL;
    RlFilterPlace place = {0};
    g_autoptr(RlFilter) filter =
        rl_filter_parse(gtk_editable_get_text(GTK_EDITABLE(self->entry)), &place, &error);
    if (filter)
        adopt_filter(self, rl_filter_is_empty(filter) ? NULL : filter, NULL, place);
    else
        adopt_filter(self, self->before_edit, error, place);
}

static void set_filter(RlFilterPane *self, RlFilter *filter) {
    if (filter == self->filter)
        return;
    self->replacing_text = TRUE;
    gtk_editable_set_text(GTK_EDITABLE(self->entry), filter ? rl_filter_get_text(filter) : "");
    self->replacing_text = FALSE;
    adopt_filter(self, filter, NULL, (RlFilterPlace){0});
    end_edit(self);
}

static void start_editing(RlFilterPane *self, const char *text) {
    gtk_editable_set_text(GTK_EDITABLE(self->entry), text);
    end_edit(self);
    gtk_entry_grab_focus_without_selecting(self->entry);
    gtk_editable_set_position(GTK_EDITABLE(self->entry), -1);
}

static void on_clear(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                     GVariant *parameter G_GNUC_UNUSED) {
    start_editing(RL_FILTER_PANE(widget), "");
}

static void on_use_example(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *text) {
    start_editing(RL_FILTER_PANE(widget), g_variant_get_string(text, NULL));
}

static char *dup_count(guint n_matching, guint n_lanes) {
    g_autofree char *matching = rl_text_dup_count(n_matching);
    g_autofree char *lanes = rl_text_dup_count(n_lanes);
    if (n_matching == 0 && n_lanes > 0)
        return g_strdup_printf(ngettext("No match in %s lane", "No match among %s lanes", n_lanes),
                               lanes);
    return g_strdup_printf(ngettext("%s of %s lane", "%s of %s lanes", n_lanes), matching, lanes);
}

void rl_filter_pane_set_counts(RlFilterPane *self, guint n_runs, const guint *n_matching,
                               const guint *n_lanes) {
    gboolean runs_differ = FALSE, warns = FALSE;
    for (guint run = 0; run < n_runs; run++) {
        runs_differ = runs_differ || n_matching[run] != n_matching[0] || n_lanes[run] != n_lanes[0];
        warns = warns || (n_matching[run] == 0 && n_lanes[run] > 0);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint run = 0; run < (runs_differ ? n_runs : MIN(n_runs, 1)); run++) {
        g_autofree char *count = dup_count(n_matching[run], n_lanes[run]);
        if (run > 0)
            g_string_append_c(text, '\n');
        if (runs_differ)
            /* Translators: a run's letter and its count, as in "A: 3 of 8 lanes". */
            g_string_append_printf(text, C_("lanes of a run", "%c: %s"), (char)('A' + run), count);
        else
            g_string_append(text, count);
    }
    gtk_label_set_text(self->count_label, text->str);
    gtk_widget_set_visible(GTK_WIDGET(self->count_label), n_runs > 0);
    set_css_class(self->count_label, "warning", warns);
    gtk_widget_set_visible(self->warning_icon, warns);
}

static GtkWidget *new_example_row(const char *text, const char *caption) {
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "spacing", 12, "margin-start", 10, "margin-end", 10,
                                  "margin-top", 6, "margin-bottom", 6, NULL);
    GtkWidget *code =
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "width-chars", 6, NULL);
    gtk_widget_add_css_class(code, "monospace");
    gtk_box_append(GTK_BOX(box), code);
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "label", caption, "xalign", 0.0,
                                              "wrap", TRUE, "hexpand", TRUE, NULL));
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "s", text);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "filter.use-example");
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, caption,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
    return row;
}

static gboolean rl_filter_pane_grab_focus(GtkWidget *widget) {
    return gtk_widget_grab_focus(GTK_WIDGET(RL_FILTER_PANE(widget)->entry));
}

static void rl_filter_pane_get_property(GObject *object, guint id, GValue *value,
                                        GParamSpec *spec) {
    if (id == PROP_FILTER)
        g_value_set_pointer(value, RL_FILTER_PANE(object)->filter);
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void rl_filter_pane_set_property(GObject *object, guint id, const GValue *value,
                                        GParamSpec *spec) {
    if (id == PROP_FILTER)
        set_filter(RL_FILTER_PANE(object), g_value_get_pointer(value));
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void rl_filter_pane_dispose(GObject *object) {
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_FILTER_PANE);
    g_clear_pointer(&RL_FILTER_PANE(object)->filter, rl_filter_unref);
    g_clear_pointer(&RL_FILTER_PANE(object)->before_edit, rl_filter_unref);
    G_OBJECT_CLASS(rl_filter_pane_parent_class)->dispose(object);
}

static void on_entered(RlFilterPane *self) {
    end_edit(self);
    gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-timeline", NULL);
}

static void rl_filter_pane_class_init(RlFilterPaneClass *klass) {
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    object_class->get_property = rl_filter_pane_get_property;
    object_class->set_property = rl_filter_pane_set_property;
    object_class->dispose = rl_filter_pane_dispose;
    props[PROP_FILTER] = g_param_spec_pointer(
        "filter", NULL, NULL, G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS);
    g_object_class_install_properties(object_class, N_PROPS, props);

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    widget_class->grab_focus = rl_filter_pane_grab_focus;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-filter-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, RlFilterPane, entry);
    gtk_widget_class_bind_template_child(widget_class, RlFilterPane, error_label);
    gtk_widget_class_bind_template_child(widget_class, RlFilterPane, kept_label);
    gtk_widget_class_bind_template_child(widget_class, RlFilterPane, warning_icon);
    gtk_widget_class_bind_template_child(widget_class, RlFilterPane, count_label);
    gtk_widget_class_bind_template_child(widget_class, RlFilterPane, meaning_label);
    gtk_widget_class_bind_template_child(widget_class, RlFilterPane, example_list);
    gtk_widget_class_bind_template_callback(widget_class, on_text_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_entered);
    gtk_widget_class_bind_template_callback(widget_class, end_edit);
    gtk_widget_class_install_action(widget_class, "filter.clear", NULL, on_clear);
    gtk_widget_class_install_action(widget_class, "filter.use-example", "s", on_use_example);
}

static void rl_filter_pane_init(RlFilterPane *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        gtk_list_box_append(self->example_list,
                            new_example_row(examples[i].text, _(examples[i].caption)));
    show_state(self, NULL, (RlFilterPlace){0});
}
