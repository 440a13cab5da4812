/* A view as a figure: title, timeline, axes and legend, laid out at its final size. */
#pragma once

#include "render/rl-scene.h"
#include "view/rl-view-state.h"

typedef struct {
    double width, height; /* In logical pixels of 1/96 inch. */
    double dpi;
    gboolean is_physical; /* The size was given in mm or inches, so the text is 8 pt. */
    gboolean is_dark;
    const char *title; /* NULL for a plain one; empty for none. */
} RlFigure;

/* Reads "1600x900", "89x60mm" or "3.5inx2.5in"; either text may be NULL for the default. */
gboolean rl_figure_parse_size(RlFigure *figure, const char *size, const char *dpi, GError **error);

RlScene *rl_figure_draw(const RlFigure *figure, const RlViewState *state);

/* Fails unless the suffix names a format that we write. */
gboolean rl_figure_check_path(const char *path, GError **error);

/* Writes the file whole or not at all, and never over one of the runs. Errors name the path. */
gboolean rl_figure_export(const RlFigure *figure, const RlViewState *state, const char *path,
                          GError **error);
