#pragma once

#include <glib.h>
#include <stdint.h>

/* 0xAARRGGBB in sRGB, not premultiplied. */
typedef uint32_t RlColor;

/* In tables, for time that belongs to no one state. */
#define RL_COLOR_OF_NO_STATE 0xff9a9aa0

static inline double rl_color_get_channel(RlColor color, int shift) {
    return (color >> shift & 0xff) / 255.0;
}

static inline RlColor rl_color_with_alpha(RlColor color, double alpha) {
    return (color & 0xffffff) | (uint32_t)(CLAMP(alpha, 0, 1) * 255 + 0.5) << 24;
}

/* An opaque colour `amount` 256ths of the way from one to the other. */
static inline RlColor rl_color_mix(RlColor from, RlColor to, uint32_t amount) {
    const uint32_t outer = (from & 0xff00ff) * (256 - amount) + (to & 0xff00ff) * amount;
    const uint32_t green = (from & 0xff00) * (256 - amount) + (to & 0xff00) * amount;
    return 0xff000000 | (outer >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

/* Brightness as the eye sees it, from 0 to 1. */
static inline double rl_color_get_luma(RlColor color) {
    return 0.299 * rl_color_get_channel(color, 16) + 0.587 * rl_color_get_channel(color, 8) +
           0.114 * rl_color_get_channel(color, 0);
}

/* Black or white, whichever reads better on a fill. */
static inline RlColor rl_color_get_ink(RlColor fill) {
    return rl_color_get_luma(fill) > 0.56 ? 0xff14181c : 0xffffffff;
}

/* The tint that marks run A or run B in every pane. */
static inline RlColor rl_color_get_run_tint(guint run) {
    return run == 0 ? 0xff3584e4 : 0xff9141ac;
}
