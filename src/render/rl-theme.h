#pragma once

#include "view/rl-color.h"

typedef struct {
    RlColor ground;
    RlColor lane; /* Time with no state. */
    RlColor ink;
    RlColor faint_ink;
    RlColor rule;
    RlColor arrow;
    RlColor leftover;
    RlColor note;
    RlColor dim;      /* States that a search does not match. */
    gboolean is_grey; /* For print without colour: whatever is drawn is turned grey. */
} RlTheme;

static inline RlTheme rl_theme_get(gboolean is_dark) {
    return is_dark ? (RlTheme){0xff1e1e1e, 0xff323236, 0xffeeeeee, 0xffa8a8ac, 0xff55555a,
                               0xffffffff, 0xffff5c7a, 0xff303034, 0xff4a4a50, FALSE}
                   : (RlTheme){0xffffffff, 0xffeaeaed, 0xff1c1c20, 0xff5e5e66, 0xffb4b4ba,
                               0xff101014, 0xffc8103c, 0xffffffff, 0xffd2d2d6, FALSE};
}

static inline RlTheme rl_theme_get_grey(void) {
    return (RlTheme){0xffffffff, 0xfff7f7f7, 0xff000000, 0xff505050, 0xffa0a0a0,
                     0xff000000, 0xff000000, 0xffffffff, 0xffebebeb, TRUE};
}

static inline RlColor rl_theme_get_run_tint(const RlTheme *theme, guint run) {
    return !theme->is_grey ? rl_color_get_run_tint(run) : run == 0 ? 0xff787878 : 0xff101010;
}
