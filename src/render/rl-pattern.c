#include "render/rl-pattern.h"

#include <math.h>

RlPatternTile rl_pattern_get_tile(double scale, double font_size) {
    /* With text of 8 pt, that is lines of 0.5 pt every 4.4 pt. */
    return (RlPatternTile){2 * (int32_t)MAX(lround(0.275 * font_size * scale), 2),
                           font_size * scale / 16};
}

double rl_pattern_get_line_width(RlPattern pattern, RlPatternTile tile) {
    return tile.line_width * (pattern == RL_PATTERN_DOTS ? 2 : 1);
}

static void add_line(GArray *lines, double x, double y, double dx, double dy) {
    g_array_append_vals(lines, &(RlPatternLine){x, y, dx, dy}, 1);
}

GArray *rl_pattern_list_lines(RlPattern pattern, RlPatternTile tile, int32_t left, int32_t top,
                              int32_t width, int32_t height) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(RlPatternLine));
    const int32_t side = tile.side, half = side / 2;
    const int32_t x0 = (left / side - 1) * side, y0 = (top / side - 1) * side;
    const int32_t across = (width / side + 4) * side, down = (height / side + 4) * side;
    for (int32_t x = x0; x <= x0 + across + down; x += side) {
        if (pattern == RL_PATTERN_RISING || pattern == RL_PATTERN_CROSSED)
            add_line(lines, x, y0, -down, down);
        if (pattern == RL_PATTERN_FALLING || pattern == RL_PATTERN_CROSSED)
            add_line(lines, x - down, y0, down, down);
    }
    for (int32_t y = y0; y <= y0 + down; y += half)
        if (pattern == RL_PATTERN_DOTS || pattern == RL_PATTERN_LEVEL)
            add_line(lines, x0 + (y - y0) % side + 0.5, y + 0.5, across, 0);
    return lines;
}
