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
    RlColor dim; /* States that a search does not match. */
} RlTheme;

static inline RlTheme rl_theme_get(gboolean is_dark) {
    return is_dark ? (RlTheme){0xff1e1e1e, 0xff323236, 0xffeeeeee, 0xffa8a8ac, 0xff55555a,
                               0xffffffff, 0xffff5c7a, 0xff303034, 0xff4a4a50}
                   : (RlTheme){0xffffffff, 0xffeaeaed, 0xff1c1c20, 0xff5e5e66, 0xffb4b4ba,
                               0xff101014, 0xffc8103c, 0xffffffff, 0xffd2d2d6};
}
