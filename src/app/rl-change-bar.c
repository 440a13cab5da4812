#include "app/rl-change-bar.h"

#include <math.h>

struct _RlChangeBar {
    GtkWidget parent;
    double value;
    gboolean is_suspect; /* Strong however short, for the victims always have the longer bars. */
};
G_DEFINE_FINAL_TYPE(RlChangeBar, rl_change_bar, GTK_TYPE_WIDGET)

void rl_change_bar_set_value(RlChangeBar *self, double value, gboolean is_suspect) {
    self->value = value;
    self->is_suspect = is_suspect;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

GdkRGBA rl_change_bar_pick_color(double value) {
    const GdkRGBA full =
        value > 0 ? (GdkRGBA){0.90F, 0.42F, 0.04F, 1} : (GdkRGBA){0.13F, 0.55F, 0.80F, 1};
    const float strength = (float)CLAMP(5 * fabs(value) - 0.25, 0, 1),
                grey = 0.58F * (1 - strength);
    return (GdkRGBA){grey + strength * full.red, grey + strength * full.green,
                     grey + strength * full.blue, 1};
}

static void rl_change_bar_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
    const double value = RL_CHANGE_BAR(widget)->value;
    const float middle_px = floorf((float)gtk_widget_get_width(widget) / 2),
                height_px = (float)gtk_widget_get_height(widget),
                length_px = ceilf((float)fabs(value) * (middle_px - 1));
    const GdkRGBA color = rl_change_bar_pick_color(RL_CHANGE_BAR(widget)->is_suspect ? 1 : value),
                  axis = {0.5F, 0.5F, 0.5F, 0.5F};
    gtk_snapshot_append_color(snapshot, &axis, &GRAPHENE_RECT_INIT(middle_px, 0, 1, height_px));
    gtk_snapshot_append_color(snapshot, &color,
                              &GRAPHENE_RECT_INIT(value < 0 ? middle_px - length_px : middle_px + 1,
                                                  3, length_px, height_px - 6));
}

static void rl_change_bar_class_init(RlChangeBarClass *klass) {
    GTK_WIDGET_CLASS(klass)->snapshot = rl_change_bar_snapshot;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void rl_change_bar_init(RlChangeBar *self) {
    gtk_widget_set_size_request(GTK_WIDGET(self), 24, -1);
}
