/* How run B's clock maps onto the view's time, which is run A's clock. It is a list of moments that
 * count as the same. Between two of them B is stretched evenly; outside them it is only shifted.
 * It never changes once made. */
#pragma once

#include "view/rl-item.h"

typedef enum { RL_ALIGN_START, RL_ALIGN_ITEM, RL_ALIGN_HAND, RL_ALIGN_ITERATION } RlAlignmentKind;

typedef struct {
    RlAlignmentKind kind;
    char *name;           /* The state or instant that it goes by, or NULL. */
    int64_t *times_ns[2]; /* On A's clock and on B's; each strictly ascending. */
    int64_t *numbers;     /* For each time, which occurrence begins there, or -1. */
    size_t n_times;
    size_t n_iterations[2];
} RlAlignment;

RlAlignment *rl_alignment_new_shift(RlAlignmentKind kind, const char *name, int64_t a_ns,
                                    int64_t b_ns);

/* Lines up the k-th occurrences of a state. NULL unless both runs have it. */
RlAlignment *rl_alignment_new_iterations(const RlRun *a, const RlRun *b, const char *name);

/* Makes a state or an instant meet its counterpart: the one of its name and number on the other
 * run's lane of its rank and thread. NULL if there is none. */
RlAlignment *rl_alignment_new_item(RlRun *const *runs, const RlItem *item);

RlAlignment *rl_alignment_ref(RlAlignment *alignment);
void rl_alignment_unref(RlAlignment *alignment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlAlignment, rl_alignment_unref)

/* Takes a time on one run's clock to the other's. */
int64_t rl_alignment_map(const RlAlignment *alignment, guint from_run, int64_t time_ns);

/* For B's heading; NULL for runs that simply start together. */
char *rl_alignment_dup_description(const RlAlignment *alignment);
