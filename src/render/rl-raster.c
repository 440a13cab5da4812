#include "render/rl-raster.h"

cairo_surface_t *rl_raster_new_image(cairo_format_t format, int width, int height) {
    static const cairo_user_data_key_t key;
    const int stride = cairo_format_stride_for_width(format, width);
    uint8_t *pixels =
        stride > 0 && height > 0 ? g_try_malloc_n((gsize)height, (gsize)stride) : NULL;
    if (!pixels) /* Cairo has an answer for an image that is empty or too large. */
        return cairo_image_surface_create(format, width, height);
    cairo_surface_t *image =
        cairo_image_surface_create_for_data(pixels, format, width, height, stride);
    if (cairo_surface_set_user_data(image, &key, pixels, g_free) != CAIRO_STATUS_SUCCESS)
        g_free(pixels);
    return image;
}

RlRaster rl_raster_wrap(cairo_surface_t *image, RlRect rect, double scale) {
    return (RlRaster){image,
                      (gpointer)cairo_image_surface_get_data(image),
                      cairo_image_surface_get_width(image),
                      cairo_image_surface_get_height(image),
                      (size_t)cairo_image_surface_get_stride(image) / sizeof(RlColor),
                      rect,
                      scale};
}
