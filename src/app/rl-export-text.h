/* What the export dialog says about a figure. */
#pragma once

#include "view/rl-figure-options.h"
#include "view/rl-view-state.h"

/* "7.16 × 3.6 in · 181.9 × 91.4 mm · 2148 × 1080 pixels". */
char *rl_export_dup_caption(const RlFigureSize *size);

/* The library's messages follow a file name or a colon; here they stand alone. */
char *rl_export_dup_sentence(const char *message);

/* A file name from the runs' names, as valid UTF-8. */
char *rl_export_dup_name(const RlViewState *state, const char *suffix);

/* One line for a shell, as valid UTF-8. It spells out every choice, since the saved view may hold
 * others. The size must be a possible one. */
char *rl_export_dup_command(const char *view_path, const char *output_path,
                            const RlFigureOptions *options);
