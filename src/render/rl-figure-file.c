#include "render/rl-figure-file.h"

#include "base/rl-error.h"
#include "formats/rl-output.h"
#include "render/rl-paint.h"
#include "render/rl-svg.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>
#include <math.h>
#include <zlib.h>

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
    /* A text that is no date takes the place of today's, and is not written. */
    cairo_pdf_surface_set_metadata(page, CAIRO_PDF_METADATA_CREATE_DATE, "");
    cairo_t *cr = cairo_create(page);
    cairo_scale(cr, 0.75, 0.75);
    rl_paint_scene(scene, cr);
    cairo_destroy(cr);
    cairo_surface_finish(page);
    const gboolean ok = cairo_surface_status(page) == CAIRO_STATUS_SUCCESS;
    cairo_surface_destroy(page);
    return ok ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}

static void put_big_endian(uint8_t *to, uint32_t value) {
    memcpy(to, &(uint32_t){GUINT32_TO_BE(value)}, sizeof value);
}

/* Cairo cannot store a resolution, so a pHYs chunk is put in after the header. */
static GBytes *add_resolution(GBytes *png, double dpi) {
    enum { HEADER_BYTES = 33, TYPE_AT = 4, X_AT = 8, Y_AT = 12, UNIT_AT = 16, CRC_AT = 17 };
    uint8_t chunk[CRC_AT + 4] = {0, 0, 0, CRC_AT - X_AT, 'p', 'H', 'Y', 's', [UNIT_AT] = 1};
    const uint32_t pixels_per_metre = (uint32_t)lround(dpi / 0.0254);
    put_big_endian(chunk + X_AT, pixels_per_metre);
    put_big_endian(chunk + Y_AT, pixels_per_metre);
    put_big_endian(chunk + CRC_AT, (uint32_t)crc32(0, chunk + TYPE_AT, CRC_AT - TYPE_AT));
    gsize size;
    const char *bytes = g_bytes_get_data(png, &size);
    return g_string_free_to_bytes(g_string_insert_len(
        g_string_new_len(bytes, (gssize)size), HEADER_BYTES, (const char *)chunk, sizeof chunk));
}

static GBytes *encode_png(RlScene *scene) {
    cairo_surface_t *image = rl_paint_image(scene);
    g_autoptr(GBytes) png = rl_paint_encode_png(image);
    cairo_surface_destroy(image);
    return png ? add_resolution(png, scene->scale * 96) : NULL;
}

void rl_figure_suit_format(RlFigure *figure, RlFigureFormat format) {
    figure->ignores_locale = format == RL_FIGURE_SVG;
}

GBytes *rl_figure_encode(const RlFigure *figure, const RlViewState *state, RlFigureFormat format,
                         GPtrArray *warnings, GError **error) {
    RlFigure suited = *figure;
    rl_figure_suit_format(&suited, format);
    g_autoptr(RlScene) scene = rl_figure_draw(&suited, state, warnings);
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
    if (!rl_output_check_spares_runs(path, error))
        return FALSE;
    g_autoptr(GBytes) bytes = rl_figure_encode(figure, state, format, warnings, error);
    if (!bytes)
        rl_error_prefix_path(error, path);
    return bytes && rl_output_write(path, bytes, error);
}
