/* Telling a saved view from a trace. view/rl-saved-view.h reads it. */
#pragma once

#include "formats/rl-source.h"

#define RL_VIEW_MARKER "rankline-view"
#define RL_VIEW_SUFFIX ".rankline"

enum { RL_MAX_VIEW_MIB = 4, RL_MAX_VIEW_BYTES = RL_MAX_VIEW_MIB << 20 };

/* Whether the file means to be a view, however broken the rest of it is. */
gboolean rl_view_marker_find(const RlSource *source);
