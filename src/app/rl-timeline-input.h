#pragma once

#include "app/rl-timeline.h"

/* Makes mouse, touchpad and touch over a timeline change its view, which the timeline holds. */
void rl_timeline_input_attach(RlTimeline *timeline, RlView *view);
