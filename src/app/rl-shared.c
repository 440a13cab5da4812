#include "app/rl-shared.h"

typedef struct {
    RlViewState *state; /* Keeps the runs and the filter, so that their addresses identify them. */
    RlComparison *comparison;
    gboolean has_waits;
} Compared;

typedef struct {
    const RlAttributes *a, *b; /* Kept by the diff. */
    RlAttributeDiff *diff;
} Diffed;

static void free_compared(gpointer data) {
    Compared *compared = data;
    rl_comparison_free(compared->comparison);
    rl_view_state_free(compared->state);
    g_free(compared);
}

static void free_diffed(gpointer diffed) {
    rl_attribute_diff_unref(((Diffed *)diffed)->diff);
    g_free(diffed);
}

static gpointer get_result(GObject *hold) {
    return hold ? g_object_get_data(hold, "result") : NULL;
}

static GObject *publish(GWeakRef *latest, gpointer result, GDestroyNotify free_result) {
    GObject *hold = g_object_new(G_TYPE_OBJECT, NULL);
    g_object_set_data_full(hold, "result", result, free_result);
    g_weak_ref_set(latest, hold);
    return hold;
}

/* Two panes ask at the same moment, so the second waits for the first. */
const RlComparison *rl_shared_get_comparison(const RlViewState *state, GObject **hold) {
    static GMutex mutex;
    static GWeakRef latest;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    *hold = g_weak_ref_get(&latest);
    Compared *compared = get_result(*hold);
    const gboolean has_waits =
        rl_waits_are_at_hand(state->runs[0]) && rl_waits_are_at_hand(state->runs[1]);
    if (compared && compared->has_waits == has_waits &&
        compared->state->runs[0] == state->runs[0] && compared->state->runs[1] == state->runs[1] &&
        compared->state->filter == state->filter)
        return compared->comparison;
    g_clear_object(hold);
    compared = g_new(Compared, 1);
    *compared = (Compared){rl_view_state_copy(state),
                           rl_comparison_new(state->runs[0], state->runs[1],
                                             &(RlSelection){state->filter, RL_RANGE_ALL}),
                           has_waits};
    *hold = publish(&latest, compared, free_compared);
    return compared->comparison;
}

/* Nobody waits here, since a wait could not be cancelled. The load asks before the panes do. */
RlAttributeDiff *rl_shared_dup_attribute_diff(RlAttributes *a, RlAttributes *b,
                                              GCancellable *cancellable, GObject **hold) {
    static GWeakRef latest;
    g_autoptr(GObject) own = g_weak_ref_get(&latest);
    Diffed *diffed = get_result(own);
    if (!diffed || diffed->a != a || diffed->b != b) {
        RlAttributeDiff *diff = rl_attribute_diff_new(a, b, NULL, cancellable, NULL);
        if (!diff)
            return NULL;
        diffed = g_memdup2(&(Diffed){a, b, diff}, sizeof *diffed);
        g_clear_object(&own);
        own = publish(&latest, diffed, free_diffed);
    }
    if (hold)
        *hold = g_object_ref(own);
    return rl_attribute_diff_ref(diffed->diff);
}
