#pragma once

#include "base/rl-json.h"
#include "model/rl-run.h"

/* Is called between values. Returns FALSE to stop. */
typedef gboolean (*RlChromeFlushFunc)(gpointer data);

/* Adds the run's attributes to the open top-level object, with groups as objects. Appends to
 * `left_out` a line for each that JSON cannot hold. FALSE if stopped. */
gboolean rl_chrome_write_attributes(const RlRun *run, RlJson *json, GPtrArray *left_out,
                                    RlChromeFlushFunc flush, gpointer data);
