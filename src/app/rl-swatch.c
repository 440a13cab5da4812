#include "app/rl-swatch.h"

struct _RlSwatch {
    GtkWidget parent;
    GdkRGBA color;
};
G_DEFINE_FINAL_TYPE(RlSwatch, rl_swatch, GTK_TYPE_WIDGET)

GtkWidget *rl_swatch_new(void) { return g_object_new(RL_TYPE_SWATCH, NULL); }

void rl_swatch_set_color(RlSwatch *self, RlColor color) {
    self->color = rl_color_to_rgba(color);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void rl_swatch_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
    gtk_snapshot_append_color(snapshot, &RL_SWATCH(widget)->color,
                              &GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(widget),
                                                  (float)gtk_widget_get_height(widget)));
}

static void rl_swatch_class_init(RlSwatchClass *klass) {
    GTK_WIDGET_CLASS(klass)->snapshot = rl_swatch_snapshot;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "swatch");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void rl_swatch_init(RlSwatch *self) {
    g_object_set(self, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, "overflow",
                 GTK_OVERFLOW_HIDDEN, NULL);
}
