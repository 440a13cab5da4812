#include "render/rl-figure-file.h"

#include "base/rl-error.h"
#include "formats/rl-output.h"
#include "render/rl-paint.h"
#include "render/rl-svg.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>

const char *const rl_figure_suffixes[] = {".pdf", ".svg", ".png", NULL};

gboolean rl_figure_find_format(const char *path, RlFigureFormat *format, GError **error) {
    for (*format = 0; rl_figure_suffixes[*format]; ++*format)
        if (rl_output_has_suffix(path, rl_figure_suffixes[*format]))
            return TRUE;
    g_set_error_literal(error, RL_ERROR, RL_ERROR_OUTPUT,
                        _("the name must end in .pdf, .svg or .png, which picks the format"));
    rl_error_prefix_path(error, path);
    return FALSE;
}

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned int length) {
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static GBytes *encode_pdf(RlScene *scene) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cairo_surface_t *page = cairo_pdf_surface_create_for_stream(
        append_bytes, bytes, scene->width * 0.75, scene->height * 0.75);
    cairo_t *cr = cairo_create(page);
    cairo_scale(cr, 0.75, 0.75);
    rl_paint_scene(scene, cr);
    cairo_destroy(cr);
    cairo_surface_finish(page);
    const gboolean ok = cairo_surface_status(page) == CAIRO_STATUS_SUCCESS;
    cairo_surface_destroy(page);
    return ok ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}

static GBytes *encode_png(RlScene *scene) {
    cairo_surface_t *image = rl_paint_image(scene);
    GBytes *bytes = rl_paint_encode_png(image);
    cairo_surface_destroy(image);
    return bytes;
}

GBytes *rl_figure_encode(const RlFigure *figure, const RlViewState *state, RlFigureFormat format,
                         GPtrArray *warnings, GError **error) {
    g_autoptr(RlScene) scene = rl_figure_draw(figure, state, warnings);
    GBytes *bytes = format == RL_FIGURE_PDF   ? encode_pdf(scene)
                    : format == RL_FIGURE_SVG ? rl_svg_write(scene, figure->size.is_physical)
                                              : encode_png(scene);
    if (!bytes)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_OUTPUT,
                            _("there is not enough memory for a figure of this size"));
    return bytes;
}

gboolean rl_figure_export(const RlFigure *figure, const RlViewState *state, const char *path,
                          GPtrArray *warnings, GError **error) {
    RlFigureFormat format;
    if (!rl_figure_find_format(path, &format, error))
        return FALSE;
    for (guint r = 0; r < state->n_runs; r++)
        if (!rl_output_check_input(path, state->runs[r]->path, error))
            return FALSE;
    g_autoptr(GBytes) bytes = rl_figure_encode(figure, state, format, warnings, error);
    if (!bytes)
        rl_error_prefix_path(error, path);
    return bytes && rl_output_write(path, bytes, error);
}
