/* The colours of the categories of one or two runs. It never changes once made.
 *
 * A colour follows from the name: warm by family for MPI calls, cool for the program's own states.
 * Categories of one colour share a slot, which is what a zoomed-out picture counts time in. */
#pragma once

#include "model/rl-run.h"
#include "view/rl-color.h"

enum { RL_MAX_RUNS = 2, RL_MAX_SLOTS = 64, RL_SLOT_IDLE = 0 };

typedef struct {
    uint8_t *slots[RL_MAX_RUNS];  /* By the run's category. */
    RlColor colors[RL_MAX_SLOTS]; /* In the order in which a pixel stacks them, from the bottom. */
    size_t n_slots;
} RlPalette;

RlPalette *rl_palette_new(RlRun *const *runs, guint n_runs);
RlPalette *rl_palette_ref(RlPalette *palette);
void rl_palette_unref(RlPalette *palette);

static inline RlColor rl_palette_get_color(const RlPalette *palette, guint run, uint32_t category) {
    return palette->colors[palette->slots[run][category]];
}
