/* Writes the names of wide states on them. */
#pragma once

#include "render/rl-scene.h"
#include "view/rl-wait-marks.h"

/* The visible part of a state that is wide enough to think of naming. */
typedef struct {
    RlRect rect;
    const char *name;
    RlColor color, ink;
} RlWideState;

/* Writes the names that fit. Each has its state's colour behind it, so no arrow strikes it out.
 * They stand higher if the marks draw lines along the lanes. Returns whether any fits. */
gboolean rl_state_names_add(RlScene *scene, const GArray *wide, const RlWaitMarks *marks);

typedef gboolean (*RlStrikes)(RlRect text, gconstpointer data);

/* Moves each name that something would strike through to a clear place in its state, or else takes
 * it out of the scene. */
void rl_state_names_dodge(RlScene *scene, RlStrikes strikes, gconstpointer data);

/* How far down such raised names reach in a band; 0 if it is too low for names. */
double rl_state_names_get_depth(const RlScene *scene, double band_height);
