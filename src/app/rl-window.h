#pragma once

#include "app/rl-timeline.h"
#include "view/rl-request.h"

#include <adwaita.h>

#define RL_TYPE_WINDOW (rl_window_get_type())
G_DECLARE_FINAL_TYPE(RlWindow, rl_window, RL, WINDOW, AdwApplicationWindow)

RlWindow *rl_window_new(GtkApplication *application);

/* Loads in the background. If a run cannot be opened, a message says why and nothing changes. */
void rl_window_open(RlWindow *self, const RlRequest *request);

/* Says that at most two files can be opened. */
void rl_window_refuse_many_files(RlWindow *self);

RlView *rl_window_get_view(RlWindow *self);
RlTimeline *rl_window_get_timeline(RlWindow *self);
