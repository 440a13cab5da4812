#include "app/rl-attribute-options.h"

struct _RlAttributeOptions {
    GtkPopover parent;
    GtkEditable *delta_entry;
    GtkEditable *relative_entry;
    GtkEditable *ignore_entry;
    GtkLabel *error_label;
    RlTolerance tolerance;
};
G_DEFINE_FINAL_TYPE(RlAttributeOptions, rl_attribute_options, GTK_TYPE_POPOVER)

static guint changed_signal;

static void read_tolerance(RlAttributeOptions *self, GtkEditable *entry, double *tolerance) {
    const char *text = gtk_editable_get_text(entry);
    g_autoptr(GError) error = NULL;
    if (rl_tolerance_parse(*text ? text : "0", tolerance, &error)) {
        gtk_widget_remove_css_class(GTK_WIDGET(entry), "error");
        return;
    }
    gtk_widget_add_css_class(GTK_WIDGET(entry), "error");
    gtk_label_set_text(self->error_label, error->message);
}

static void on_entry_changed(RlAttributeOptions *self) {
    /* The label keeps its room, so the popover does not jump as one types. */
    gtk_label_set_text(self->error_label, "");
    read_tolerance(self, self->delta_entry, &self->tolerance.delta);
    read_tolerance(self, self->relative_entry, &self->tolerance.relative);
    g_signal_emit(self, changed_signal, 0);
}

RlTolerance rl_attribute_options_get_tolerance(RlAttributeOptions *self) { return self->tolerance; }

GStrv rl_attribute_options_dup_ignore(RlAttributeOptions *self) {
    g_auto(GStrv) parts = g_strsplit(gtk_editable_get_text(self->ignore_entry), ",", -1);
    g_autoptr(GStrvBuilder) globs = g_strv_builder_new();
    for (char **part = parts; *part; part++) {
        if (*g_strstrip(*part))
            g_strv_builder_add(globs, *part);
    }
    return g_strv_builder_end(globs);
}

static void rl_attribute_options_dispose(GObject *object) {
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_ATTRIBUTE_OPTIONS);
    G_OBJECT_CLASS(rl_attribute_options_parent_class)->dispose(object);
}

static void rl_attribute_options_class_init(RlAttributeOptionsClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_attribute_options_dispose;
    changed_signal = g_signal_new("changed", RL_TYPE_ATTRIBUTE_OPTIONS, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-attribute-options.ui");
    gtk_widget_class_bind_template_child(widget_class, RlAttributeOptions, delta_entry);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeOptions, relative_entry);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeOptions, ignore_entry);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeOptions, error_label);
    gtk_widget_class_bind_template_callback(widget_class, on_entry_changed);
}

static void rl_attribute_options_init(RlAttributeOptions *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
