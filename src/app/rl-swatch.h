/* A small square of a category's colour. */
#pragma once

#include "render/rl-scene.h"

#include <gtk/gtk.h>

#define RL_TYPE_SWATCH (rl_swatch_get_type())
G_DECLARE_FINAL_TYPE(RlSwatch, rl_swatch, RL, SWATCH, GtkWidget)

GtkWidget *rl_swatch_new(void);
void rl_swatch_set_color(RlSwatch *self, RlColor color);

static inline GdkRGBA rl_color_to_rgba(RlColor color) {
    return (GdkRGBA){(float)rl_color_get_channel(color, 16), (float)rl_color_get_channel(color, 8),
                     (float)rl_color_get_channel(color, 0), (float)rl_color_get_channel(color, 24)};
}

static inline void rl_snapshot_fill(GtkSnapshot *snapshot, RlRect rect, RlColor color) {
    const GdkRGBA rgba = rl_color_to_rgba(color);
    gtk_snapshot_append_color(
        snapshot, &rgba,
        &GRAPHENE_RECT_INIT((float)rect.x, (float)rect.y, (float)rect.width, (float)rect.height));
}
