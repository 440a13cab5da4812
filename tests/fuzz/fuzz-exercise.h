/* Does with a run or a view what the commands and the window would. A fault ends the program. */
#pragma once

#include "view/rl-view.h"

/* The sums are checked too if the run is sound, which one from a changed stored file is not. */
void rl_fuzz_exercise_run(RlRun *run, gboolean is_sound);

/* Paints a small frame, and points at it. */
void rl_fuzz_exercise_view(RlView *view);
void rl_fuzz_exercise_figure(RlView *view, const RlFigureOptions *options);

/* A small run with all kinds of drawable, and a slower twin. Lent. */
RlRun *rl_fuzz_get_run(guint index);

/* Shows both. */
RlView *rl_fuzz_new_view(void);
