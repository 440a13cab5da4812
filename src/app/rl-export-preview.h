/* A figure as a page, drawn off the main thread. While one is being drawn only the latest request
 * waits. Meant for a scrolled window. The signal "drawn" follows each new figure. */
#pragma once

#include "render/rl-figure.h"

#include <gtk/gtk.h>

#define RL_TYPE_EXPORT_PREVIEW (rl_export_preview_get_type())
G_DECLARE_FINAL_TYPE(RlExportPreview, rl_export_preview, RL, EXPORT_PREVIEW, GtkWidget)

/* Copies both. */
void rl_export_preview_show(RlExportPreview *self, const RlFigure *figure,
                            const RlViewState *state);

/* TRUE gives each of the figure's pixels one of the screen's; FALSE fits the page. */
void rl_export_preview_set_full_size(RlExportPreview *self, gboolean is_full_size);

/* The last figure drawn, unscaled, and the sentences of rl_figure_draw(). Either may be NULL. */
GdkTexture *rl_export_preview_get_texture(RlExportPreview *self);
const GPtrArray *rl_export_preview_get_warnings(RlExportPreview *self);

gboolean rl_export_preview_is_settled(RlExportPreview *self);
