#include "app/rl-export-preview.h"

#include "app/rl-background.h"
#include "app/rl-renderer.h"
#include "render/rl-paint.h"

#include <glib/gi18n.h>
#include <math.h>

/* A larger figure is previewed at a lower resolution, or each key typed could cost a gigabyte. */
enum { MARGIN = 18, MAX_SIDE_PX = 8192, MAX_PIXELS = 24000000 };

typedef struct {
    RlViewState *state; /* NULL if the image only needs scaling. */
    RlFigure figure;
    char *title;
    int room_width_px, room_height_px;
    cairo_surface_t *image, *fitted;
    GPtrArray *warnings;
} Work;

struct _RlExportPreview {
    GtkWidget parent;
    Work *waiting;
    gboolean is_busy, is_full_size;
    int room_width_px, room_height_px; /* What the page was last fitted to. */
    cairo_surface_t *image;
    GdkTexture *texture, *fitted;
    GPtrArray *warnings;
};

G_DEFINE_FINAL_TYPE(RlExportPreview, rl_export_preview, GTK_TYPE_WIDGET)

static void free_work(Work *work) {
    g_clear_pointer(&work->state, rl_view_state_free);
    g_free(work->title);
    cairo_surface_destroy(work->image);
    cairo_surface_destroy(work->fitted);
    g_clear_pointer(&work->warnings, g_ptr_array_unref);
    g_free(work);
}

static void draw_image(Work *work) {
    RlFigureSize *size = &work->figure.size;
    size->dpi = MIN(size->dpi, 96 * MIN(MAX_SIDE_PX / MAX(size->width, size->height),
                                        sqrt(MAX_PIXELS / (size->width * size->height))));
    work->warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(RlScene) scene = rl_figure_draw(&work->figure, work->state, work->warnings);
    work->image = rl_paint_image(scene);
    if (cairo_surface_status(work->image) != CAIRO_STATUS_SUCCESS) {
        g_clear_pointer(&work->image, cairo_surface_destroy);
        g_ptr_array_add(work->warnings, g_strdup(_("there is not enough memory for the preview")));
    }
}

/* GTK would sample a texture that it shrinks, and so drop thin lines. cairo averages. */
static cairo_surface_t *fit_image(cairo_surface_t *image, int room_width_px, int room_height_px) {
    const double width = cairo_image_surface_get_width(image),
                 height = cairo_image_surface_get_height(image);
    const double scale = MIN(1, MIN(room_width_px / width, room_height_px / height));
    const double fitted_width = MAX(1, round(width * scale)),
                 fitted_height = MAX(1, round(height * scale));
    cairo_surface_t *fitted =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)fitted_width, (int)fitted_height);
    cairo_t *cr = cairo_create(fitted);
    cairo_scale(cr, fitted_width / width, fitted_height / height);
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_GOOD);
    cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_PAD);
    cairo_paint(cr);
    cairo_destroy(cr);
    cairo_surface_flush(fitted);
    return fitted;
}

static void do_work(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                    GCancellable *cancellable G_GNUC_UNUSED) {
    Work *work = data;
    if (work->state)
        draw_image(work);
    if (work->image)
        work->fitted = fit_image(work->image, work->room_width_px, work->room_height_px);
    g_task_return_boolean(task, TRUE);
}

static void take_figure(RlExportPreview *self, Work *work) {
    cairo_surface_destroy(self->image);
    self->image = g_steal_pointer(&work->image);
    g_clear_object(&self->texture);
    if (self->image)
        self->texture = rl_texture_new_take(cairo_surface_reference(self->image));
    g_clear_pointer(&self->warnings, g_ptr_array_unref);
    self->warnings = g_steal_pointer(&work->warnings);
    gtk_widget_queue_resize(GTK_WIDGET(self));
    g_signal_emit_by_name(self, "drawn");
}

static void refresh(RlExportPreview *self);

static void on_done(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    g_autoptr(RlExportPreview) self = data;
    Work *work = g_task_get_task_data(G_TASK(result));
    g_clear_object(&self->fitted);
    if (work->fitted)
        self->fitted = rl_texture_new_take(g_steal_pointer(&work->fitted));
    if (work->state)
        take_figure(self, work);
    free_work(work);
    self->is_busy = FALSE;
    gtk_widget_queue_draw(GTK_WIDGET(self));
    refresh(self);
}

static int get_room_px(RlExportPreview *self, GtkOrientation orientation) {
    GtkWidget *widget = GTK_WIDGET(self);
    return MAX(1, gtk_widget_get_size(widget, orientation) - 2 * MARGIN) *
           gtk_widget_get_scale_factor(widget);
}

static void refresh(RlExportPreview *self) {
    if (self->is_busy || !gtk_widget_get_mapped(GTK_WIDGET(self)) ||
        gtk_widget_get_width(GTK_WIDGET(self)) == 0)
        return;
    const int width_px =
        self->is_full_size ? self->room_width_px : get_room_px(self, GTK_ORIENTATION_HORIZONTAL);
    const int height_px =
        self->is_full_size ? self->room_height_px : get_room_px(self, GTK_ORIENTATION_VERTICAL);
    if (!self->waiting &&
        (!self->image || (width_px == self->room_width_px && height_px == self->room_height_px)))
        return;
    Work *work = g_steal_pointer(&self->waiting);
    if (!work)
        work = g_memdup2(&(Work){.image = cairo_surface_reference(self->image)}, sizeof(Work));
    work->room_width_px = self->room_width_px = width_px;
    work->room_height_px = self->room_height_px = height_px;
    self->is_busy = TRUE;
    /* The widget is not the task's source, or the worker might drop the last reference to it. */
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_done, g_object_ref(self));
    g_task_set_task_data(task, work, NULL);
    rl_background_run(task, do_work);
}

void rl_export_preview_show(RlExportPreview *self, const RlFigure *figure,
                            const RlViewState *state) {
    Work work = {
        .state = rl_view_state_copy(state), .figure = *figure, .title = g_strdup(figure->title)};
    work.figure.title = work.title;
    g_clear_pointer(&self->waiting, free_work);
    self->waiting = g_memdup2(&work, sizeof work);
    refresh(self);
}

void rl_export_preview_set_full_size(RlExportPreview *self, gboolean is_full_size) {
    self->is_full_size = is_full_size;
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

GdkTexture *rl_export_preview_get_texture(RlExportPreview *self) { return self->texture; }

const GPtrArray *rl_export_preview_get_warnings(RlExportPreview *self) { return self->warnings; }

gboolean rl_export_preview_is_settled(RlExportPreview *self) {
    return !self->is_busy && !self->waiting;
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size G_GNUC_UNUSED,
                    int *minimum, int *natural, int *minimum_baseline G_GNUC_UNUSED,
                    int *natural_baseline G_GNUC_UNUSED) {
    const RlExportPreview *self = RL_EXPORT_PREVIEW(widget);
    const int side_px = !self->is_full_size || !self->texture ? 0
                        : orientation == GTK_ORIENTATION_HORIZONTAL
                            ? gdk_texture_get_width(self->texture)
                            : gdk_texture_get_height(self->texture);
    *minimum = *natural = side_px / gtk_widget_get_scale_factor(widget) + 2 * MARGIN;
}

static void size_allocate(GtkWidget *widget, int width G_GNUC_UNUSED, int height G_GNUC_UNUSED,
                          int baseline G_GNUC_UNUSED) {
    refresh(RL_EXPORT_PREVIEW(widget));
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
    RlExportPreview *self = RL_EXPORT_PREVIEW(widget);
    GdkTexture *texture = self->is_full_size ? self->texture : self->fitted;
    if (!texture)
        return;
    const float width_px = (float)gdk_texture_get_width(texture),
                height_px = (float)gdk_texture_get_height(texture);
    /* Below 1 only until the worker has caught up with a smaller window. */
    const float shrink =
        MIN(1, MIN((float)get_room_px(self, GTK_ORIENTATION_HORIZONTAL) / width_px,
                   (float)get_room_px(self, GTK_ORIENTATION_VERTICAL) / height_px));
    const float scale =
        (self->is_full_size ? 1 : shrink) / (float)gtk_widget_get_scale_factor(widget);
    const graphene_rect_t page =
        GRAPHENE_RECT_INIT(floorf(((float)gtk_widget_get_width(widget) - width_px * scale) / 2),
                           floorf(((float)gtk_widget_get_height(widget) - height_px * scale) / 2),
                           width_px * scale, height_px * scale);
    GskRoundedRect outline;
    gsk_rounded_rect_init_from_rect(&outline, &page, 0);
    gtk_snapshot_append_outset_shadow(snapshot, &outline, &(GdkRGBA){0, 0, 0, 0.25F}, 0, 2, 1, 8);
    gtk_snapshot_append_outset_shadow(snapshot, &outline, &(GdkRGBA){0.5F, 0.5F, 0.5F, 0.6F}, 0, 0,
                                      1, 0);
    gtk_snapshot_append_texture(snapshot, texture, &page);
}

static void rl_export_preview_finalize(GObject *object) {
    RlExportPreview *self = RL_EXPORT_PREVIEW(object);
    g_clear_pointer(&self->waiting, free_work);
    cairo_surface_destroy(self->image);
    g_clear_object(&self->texture);
    g_clear_object(&self->fitted);
    g_clear_pointer(&self->warnings, g_ptr_array_unref);
    G_OBJECT_CLASS(rl_export_preview_parent_class)->finalize(object);
}

static void rl_export_preview_class_init(RlExportPreviewClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = rl_export_preview_finalize;
    widget_class->measure = measure;
    widget_class->size_allocate = size_allocate;
    widget_class->snapshot = snapshot;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    g_signal_new("drawn", RL_TYPE_EXPORT_PREVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void rl_export_preview_init(RlExportPreview *self) {
    g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
}
