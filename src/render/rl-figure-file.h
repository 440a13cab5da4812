/* A figure as the bytes of a file. */
#pragma once

#include "render/rl-figure.h"

typedef enum { RL_FIGURE_PDF, RL_FIGURE_SVG, RL_FIGURE_PNG } RlFigureFormat;

/* Each with its dot, in the order above and ended by NULL. */
extern const char *const rl_figure_suffixes[];

/* Fails unless the suffix names a format that we write. */
gboolean rl_figure_find_format(const char *path, RlFigureFormat *format, GError **error);

/* An SVG is text that is edited and compared, so it has the same bytes in every locale. */
void rl_figure_suit_format(RlFigure *figure, RlFigureFormat format);

/* The warnings are those of rl_figure_draw(). */
GBytes *rl_figure_encode(const RlFigure *figure, const RlViewState *state, RlFigureFormat format,
                         GPtrArray *warnings, GError **error);

/* Writes the file whole or not at all, and never over one of the runs. Errors name the path. */
gboolean rl_figure_export(const RlFigure *figure, const RlViewState *state, const char *path,
                          GPtrArray *warnings, GError **error);
