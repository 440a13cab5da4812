/* Turns a window's view into a figure. The choices live in rl_view_get_figure_options().
 *
 * The property "view-path" is the file that the view is saved in, or NULL. With one the dialog
 * offers the command that redraws the figure; without, the window's action "win.save-view". */
#pragma once

#include "app/rl-window.h"

#define RL_TYPE_EXPORT_DIALOG (rl_export_dialog_get_type())
G_DECLARE_FINAL_TYPE(RlExportDialog, rl_export_dialog, RL, EXPORT_DIALOG, AdwWindow)

/* The window's view must have a timeline. */
RlExportDialog *rl_export_dialog_new(RlWindow *window, const char *view_path);
