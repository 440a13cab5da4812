#pragma once

#include "formats/chrome/rl-chrome-file.h"

/* Puts paired files on one clock, numbers their lanes and gives their rows to the builder, using
 * them up. Reports from the job's present share up to `end_fraction`. */
gboolean rl_chrome_build(const GPtrArray *files, RlBuilder *builder, RlJob *job,
                         double end_fraction, GError **error);
