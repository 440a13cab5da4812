/* The controls for a figure's options. The signal "changed" follows each edit. */
#pragma once

#include "render/rl-figure-file.h"

#include <adwaita.h>

#define RL_TYPE_EXPORT_FORM (rl_export_form_get_type())
G_DECLARE_FINAL_TYPE(RlExportForm, rl_export_form, RL, EXPORT_FORM, AdwBin)

/* Edits the options in place, so they must outlive the form. They always hold a size afterwards,
 * and an impossible one that is typed never reaches them. */
void rl_export_form_edit(RlExportForm *self, RlFigureOptions *options, guint n_runs);

/* FALSE while the form shows why its size is impossible. */
gboolean rl_export_form_is_valid(RlExportForm *self);

RlFigureFormat rl_export_form_get_format(RlExportForm *self);
void rl_export_form_set_format(RlExportForm *self, RlFigureFormat format);
