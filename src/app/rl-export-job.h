/* Makes a figure for a file or for the clipboard, off the main thread. */
#pragma once

#include "render/rl-figure-file.h"

#include <gtk/gtk.h>

/* On the main thread. The path is NULL for the clipboard, and the error on success. */
typedef void (*RlExportDone)(const char *path, const GError *error, gpointer data);

/* Copies its arguments. With no path, the clipboard gets PNG, SVG and PDF. The application does not
 * end before the job does. */
void rl_export_job_run(const RlFigureOptions *options, const RlViewState *state, const char *path,
                       RlExportDone on_done, gpointer data);
