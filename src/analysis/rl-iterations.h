/* The iterations of a run, as the occurrences of a state that repeats. */
#pragma once

#include "model/rl-run.h"

/* The times, as int64_t and ascending, at which the lanes begin a state for the first, second, …
 * time: each the median over the lanes. One more time follows, where the last occurrence ends.
 * Empty if the run has no such state. */
GArray *rl_iterations_find(const RlRun *run, const char *name);

/* How many iterations such times bound. A state that fills only a part of each iteration does not
 * tell where the last one ends. */
guint rl_iterations_count_whole(const GArray *times_ns);

/* The names, at most max_names and borrowed from a, of the states that repeat alike on the lanes
 * of both runs, the likeliest to be the main loop first. b may be NULL. */
GPtrArray *rl_iterations_propose(const RlRun *a, const RlRun *b, guint max_names);
