#include "app/rl-renderer.h"

enum { REST_MS = 80 };

typedef struct {
    RlViewState *state;
    RlCanvas canvas;
    gboolean is_hurried;
} Request;

struct RlRenderer {
    RlFrameReady on_ready;
    gpointer data;
    GThreadPool *pool; /* One thread for good, because Pango loads its fonts anew on each. */
    GSource *drawn, *sharpen;
    RlPyramidStore *pyramids;
    Request waiting;
    gboolean is_drawing, is_rough, is_stale;

    /* The worker's while it draws. The request stays for as long as it needs drawing again. */
    Request current;
    RlScreen *screen;
    RlPicture picture;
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
    const Request *request = &renderer->current;
    renderer->picture =
        rl_screen_draw(renderer->screen, request->state, &request->canvas, request->is_hurried);
    g_source_set_ready_time(renderer->drawn, 0);
}

static void start(RlRenderer *renderer) {
    if (renderer->waiting.state) {
        g_clear_pointer(&renderer->current.state, rl_view_state_free);
        renderer->current = renderer->waiting;
        renderer->waiting.state = NULL;
    }
    renderer->is_drawing = TRUE;
    g_source_set_ready_time(renderer->sharpen, -1);
    g_thread_pool_push(renderer->pool, renderer, NULL);
}

static gboolean deliver(gpointer data) {
    RlRenderer *renderer = data;
    const RlPicture picture = renderer->picture;
    renderer->picture = (RlPicture){0};
    renderer->is_drawing = FALSE;
    renderer->is_rough = picture.frame->is_rough;
    renderer->is_stale = picture.is_stale;
    if (renderer->waiting.state)
        start(renderer);
    else if (renderer->is_rough || renderer->is_stale)
        g_source_set_ready_time(renderer->sharpen,
                                g_get_monotonic_time() + REST_MS * G_TIME_SPAN_MILLISECOND);
    else
        g_clear_pointer(&renderer->current.state, rl_view_state_free);
    renderer->on_ready(picture.frame, rl_texture_new_take(picture.image), renderer->data);
    return G_SOURCE_CONTINUE;
}

static gboolean sharpen(gpointer data) {
    RlRenderer *renderer = data;
    if (!renderer->is_drawing &&
        (renderer->is_stale ||
         (renderer->is_rough && !rl_pyramid_store_is_building(renderer->pyramids)))) {
        renderer->current.is_hurried = FALSE;
        start(renderer);
    }
    return G_SOURCE_CONTINUE;
}

static void wake(gpointer source) { g_source_set_ready_time(source, 0); }

static gboolean dispatch(GSource *source, GSourceFunc callback, gpointer data) {
    g_source_set_ready_time(source, -1);
    return callback(data);
}

/* Any thread may set when it runs. */
static GSource *new_alarm(GSourceFunc callback, RlRenderer *renderer) {
    static GSourceFuncs funcs = {.dispatch = dispatch};
    GSource *source = g_source_new(&funcs, sizeof(GSource));
    g_source_set_callback(source, callback, renderer, NULL);
    g_source_attach(source, NULL);
    return source;
}

static void free_alarm(GSource *source) {
    g_source_destroy(source);
    g_source_unref(source);
}

RlRenderer *rl_renderer_new(RlFrameReady on_ready, gpointer data) {
    RlRenderer *renderer = g_new0(RlRenderer, 1);
    renderer->on_ready = on_ready;
    renderer->data = data;
    renderer->pool = g_thread_pool_new(draw, NULL, 1, TRUE, NULL);
    renderer->drawn = new_alarm(deliver, renderer);
    renderer->sharpen = new_alarm(sharpen, renderer);
    renderer->pyramids = rl_pyramid_store_new(wake, renderer->sharpen);
    renderer->screen = rl_screen_new(renderer->pyramids);
    return renderer;
}

void rl_renderer_free(RlRenderer *renderer) {
    g_thread_pool_free(renderer->pool, TRUE, TRUE);
    rl_screen_free(renderer->screen);
    rl_pyramid_store_free(renderer->pyramids);
    free_alarm(renderer->drawn);
    free_alarm(renderer->sharpen);
    g_clear_pointer(&renderer->waiting.state, rl_view_state_free);
    g_clear_pointer(&renderer->current.state, rl_view_state_free);
    rl_picture_clear(&renderer->picture);
    g_free(renderer);
}

void rl_renderer_request(RlRenderer *renderer, const RlViewState *state, const RlCanvas *canvas) {
    g_clear_pointer(&renderer->waiting.state, rl_view_state_free);
    renderer->waiting = (Request){rl_view_state_copy(state), *canvas, TRUE};
    if (!renderer->is_drawing)
        start(renderer);
}

gboolean rl_renderer_is_busy(const RlRenderer *renderer) { return renderer->current.state != NULL; }
