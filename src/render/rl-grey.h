/* The scheme without colour. Work is light, MPI calls are mid-grey and waits are nearly black, so
 * a dense picture still reads; patterns tell the states within each kind apart. */
#pragma once

#include "render/rl-scene.h"
#include "view/rl-view-state.h"

/* The view's palette with fills (rl-pattern.h) for colours. They are dealt out by the time that a
 * name takes in the whole runs, so figures of different ranges agree. */
RlPalette *rl_grey_new_palette(const RlViewState *state);

/* Turns the colours that are left among the shapes into their greys, and has patterns painted. */
void rl_grey_finish_scene(RlScene *scene);
