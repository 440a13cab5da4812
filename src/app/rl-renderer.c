#include "app/rl-renderer.h"

#include "render/rl-legend-strip.h"
#include "render/rl-paint.h"

enum { MARGIN_PX = 8 };

typedef struct {
    RlViewState *state;
    RlCanvas canvas;
} Request;

struct RlRenderer {
    RlFrameReady on_ready;
    gpointer data;
    GThreadPool *pool; /* One thread for good, because Pango loads its fonts anew on each. */
    GSource *wakeup;
    Request waiting;
    gboolean is_busy;

    /* The worker's, from the push until the wakeup. */
    Request current;
    RlArrowTally tallies[RL_MAX_RUNS];
    RlFrame *frame;
    GdkTexture *texture;
};

GdkTexture *rl_texture_new_take(cairo_surface_t *image) {
    const int height = cairo_image_surface_get_height(image),
              stride = cairo_image_surface_get_stride(image);
    g_autoptr(GBytes) pixels = g_bytes_new_with_free_func(
        cairo_image_surface_get_data(image), (gsize)height * (gsize)stride,
        (GDestroyNotify)cairo_surface_destroy, image);
    if (cairo_surface_status(image) != CAIRO_STATUS_SUCCESS)
        return NULL;
    return gdk_memory_texture_new(cairo_image_surface_get_width(image), height, GDK_MEMORY_DEFAULT,
                                  pixels, (gsize)stride);
}

static void draw(gpointer data, gpointer unused G_GNUC_UNUSED) {
    RlRenderer *renderer = data;
    const RlCanvas *canvas = &renderer->current.canvas;
    const RlTheme theme = rl_theme_get(canvas->is_dark);
    g_autoptr(RlScene) scene = rl_scene_new(canvas->width, canvas->height, canvas->scale,
                                            canvas->font_family, canvas->font_size);
    rl_scene_add_rect(scene, (RlRect){0, 0, canvas->width, canvas->height}, theme.ground);
    const double legend_y = canvas->height - 1.7 * canvas->font_size;
    g_autoptr(RlLegendStrip) legend =
        rl_legend_strip_new(scene, renderer->current.state, canvas->width - 2 * MARGIN_PX, 0);
    rl_legend_strip_draw(legend, &theme, (RlPoint){MARGIN_PX, legend_y});
    renderer->frame = rl_frame_draw(scene, &theme, renderer->current.state,
                                    (RlRect){0, 0, canvas->width - MARGIN_PX, legend_y - 2}, FALSE,
                                    renderer->tallies);
    memcpy(renderer->tallies, renderer->frame->tallies, sizeof renderer->tallies);

    renderer->texture = rl_texture_new_take(rl_paint_image(scene));
    g_source_set_ready_time(renderer->wakeup, 0);
}

static void start_next(RlRenderer *renderer) {
    g_clear_pointer(&renderer->current.state, rl_view_state_free);
    renderer->current = renderer->waiting;
    renderer->waiting.state = NULL;
    renderer->is_busy = renderer->current.state != NULL;
    if (renderer->is_busy)
        g_thread_pool_push(renderer->pool, renderer, NULL);
}

static gboolean deliver(GSource *source, GSourceFunc callback G_GNUC_UNUSED, gpointer data) {
    RlRenderer *renderer = data;
    g_source_set_ready_time(source, -1);
    RlFrame *frame = g_steal_pointer(&renderer->frame);
    GdkTexture *texture = g_steal_pointer(&renderer->texture);
    start_next(renderer);
    renderer->on_ready(frame, texture, renderer->data);
    return G_SOURCE_CONTINUE;
}

RlRenderer *rl_renderer_new(RlFrameReady on_ready, gpointer data) {
    static GSourceFuncs funcs = {.dispatch = deliver};
    RlRenderer *renderer = g_new0(RlRenderer, 1);
    renderer->on_ready = on_ready;
    renderer->data = data;
    renderer->pool = g_thread_pool_new(draw, NULL, 1, TRUE, NULL);
    renderer->wakeup = g_source_new(&funcs, sizeof(GSource));
    g_source_set_callback(renderer->wakeup, NULL, renderer, NULL);
    g_source_attach(renderer->wakeup, NULL);
    return renderer;
}

void rl_renderer_free(RlRenderer *renderer) {
    g_thread_pool_free(renderer->pool, TRUE, TRUE);
    g_source_destroy(renderer->wakeup);
    g_source_unref(renderer->wakeup);
    g_clear_pointer(&renderer->waiting.state, rl_view_state_free);
    g_clear_pointer(&renderer->current.state, rl_view_state_free);
    g_clear_pointer(&renderer->frame, rl_frame_free);
    g_clear_object(&renderer->texture);
    g_free(renderer);
}

void rl_renderer_request(RlRenderer *renderer, const RlViewState *state, const RlCanvas *canvas) {
    g_clear_pointer(&renderer->waiting.state, rl_view_state_free);
    renderer->waiting = (Request){rl_view_state_copy(state), *canvas};
    if (!renderer->is_busy)
        start_next(renderer);
}

gboolean rl_renderer_is_busy(const RlRenderer *renderer) { return renderer->is_busy; }
