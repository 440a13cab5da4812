#include "render/rl-trace.h"

#include "base/rl-column.h"

enum { MAX_RECTS = 20000 };

static gboolean is_same_run(const RlColor *row, int width, int from, int to, RlColor fill) {
    if ((from > 0 && row[from - 1] == fill) || (to < width && row[to] == fill))
        return FALSE;
    while (from < to && row[from] == fill)
        from++;
    return from == to;
}

static gint compare_fills(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(((const RlTracedRect *)b)->fill, ((const RlTracedRect *)a)->fill);
}

GArray *rl_trace_raster(cairo_surface_t *raster) {
    const int width = cairo_image_surface_get_width(raster),
              height = cairo_image_surface_get_height(raster);
    const size_t stride = (size_t)cairo_image_surface_get_stride(raster) / sizeof(RlColor);
    const RlColor *pixels = (const RlColor *)(gpointer)cairo_image_surface_get_data(raster);
    g_autoptr(GArray) rects = g_array_new(FALSE, FALSE, sizeof(RlTracedRect));
    for (int y = 0; y < height; y++) {
        const RlColor *row = pixels + (size_t)y * stride;
        for (int x = 0, end = 0; x < width; x = end) {
            while (end < width && row[end] == row[x])
                end++;
            if (y > 0 && is_same_run(row - stride, width, x, end, row[x]))
                continue;
            if (rects->len == MAX_RECTS)
                return NULL;
            int n_rows = 1;
            while (y + n_rows < height &&
                   is_same_run(row + (size_t)n_rows * stride, width, x, end, row[x]))
                n_rows++;
            g_array_append_vals(rects, &(RlTracedRect){x, y, end - x, n_rows, row[x]}, 1);
        }
    }
    g_array_sort(rects, compare_fills);
    return g_steal_pointer(&rects);
}

guint rl_trace_find_end(const GArray *rects, guint first) {
    const RlTracedRect *all = (const RlTracedRect *)(gpointer)rects->data;
    guint end = first;
    while (end < rects->len && all[end].fill == all[first].fill)
        end++;
    return end;
}
