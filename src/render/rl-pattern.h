/* Hatches and dots, which tell fills apart where there is no colour. They are fixed to the page,
 * so they run on from one state to the next. */
#pragma once

#include "view/rl-color.h"

typedef enum {
    RL_PATTERN_NONE,
    RL_PATTERN_RISING,
    RL_PATTERN_FALLING,
    RL_PATTERN_CROSSED,
    RL_PATTERN_DOTS,
    RL_PATTERN_LEVEL,
    RL_N_PATTERNS
} RlPattern;

/* A fill is an opaque colour whose alpha byte counts down from 0xff by its pattern. So it passes
 * through palettes and rasters like any colour, and every plain colour is a fill. */
static inline RlColor rl_fill_make(RlColor color, RlPattern pattern) {
    return (color & 0xffffff) | (0xffU - pattern) << 24;
}

static inline RlPattern rl_fill_get_pattern(RlColor fill) { return 0xff - (fill >> 24); }
static inline RlColor rl_fill_get_color(RlColor fill) { return fill | 0xff000000; }

/* The colour of the pattern itself. */
static inline RlColor rl_fill_get_ink(RlColor fill) {
    return rl_color_get_luma(fill) > 0.45 ? rl_color_mix(fill, 0xff000000, 165)
                                          : rl_color_mix(fill, 0xffffffff, 190);
}

/* A square that repeats from the origin. It is a whole number of device pixels, so that an image
 * shows no moiré. */
typedef struct {
    int32_t side;
    double line_width; /* In device pixels. */
} RlPatternTile;

RlPatternTile rl_pattern_get_tile(double scale, double font_size);

typedef struct {
    double x, y, dx, dy;
} RlPatternLine;

/* The RlPatternLine that cover a box of device pixels. They are to be cut to the shape, and stroked
 * with the width and the dashes given below. */
GArray *rl_pattern_list_lines(RlPattern pattern, RlPatternTile tile, int32_t left, int32_t top,
                              int32_t width, int32_t height);

double rl_pattern_get_line_width(RlPattern pattern, RlPatternTile tile);

/* 0 for unbroken lines. Otherwise they are dashes of no length with round caps, this far apart. */
static inline int32_t rl_pattern_get_dot_pitch(RlPattern pattern, RlPatternTile tile) {
    return pattern == RL_PATTERN_DOTS ? tile.side : 0;
}
