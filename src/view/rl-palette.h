/* How the categories of one or two runs are drawn. It never changes once made.
 *
 * A colour follows from the name: warm by family for MPI calls, cool for the program's own states.
 * Categories of one colour share a slot, which is what a zoomed-out picture counts time in. */
#pragma once

#include "model/rl-run.h"
#include "view/rl-look.h"

enum { RL_MAX_RUNS = 2, RL_MAX_SLOTS = 64 };

/* The first is also the slot of what is hidden, and the second of what a search does not match. */
enum { RL_SLOT_IDLE, RL_SLOT_DIM };

typedef struct {
    RlColor *own_colors[RL_MAX_RUNS]; /* By the run's category, hidden and dimmed ones too. */
    uint8_t *slots[RL_MAX_RUNS];
    RlColor colors[RL_MAX_SLOTS]; /* In the order in which a pixel stacks them, from the bottom. */
    size_t n_slots;
    gboolean is_partial; /* Some category is hidden or dimmed. */
} RlPalette;

RlPalette *rl_palette_new(RlRun *const *runs, guint n_runs, const RlLook *look);

/* One that hides everything, for the caller to fill in before it is shared. */
RlPalette *rl_palette_new_blank(RlRun *const *runs, guint n_runs);
RlPalette *rl_palette_ref(RlPalette *palette);
void rl_palette_unref(RlPalette *palette);

static inline RlColor rl_palette_get_color(const RlPalette *palette, guint run, uint32_t category) {
    return palette->own_colors[run][category];
}

static inline gboolean rl_palette_is_hidden(const RlPalette *palette, guint run,
                                            uint32_t category) {
    return palette->slots[run][category] == RL_SLOT_IDLE;
}

/* Whether it is shown, and matches the search if there is one. */
static inline gboolean rl_palette_is_lit(const RlPalette *palette, guint run, uint32_t category) {
    return palette->slots[run][category] > RL_SLOT_DIM;
}
