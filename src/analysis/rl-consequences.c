#include "analysis/rl-consequences.h"

#include "analysis/rl-blame.h"
#include "analysis/rl-critical-path.h"
#include "base/rl-column.h"
#include "base/rl-parallel.h"
#include "base/rl-sort.h"

typedef struct {
    int64_t path_ns, waited_ns;
} Effect;

struct RlConsequences {
    const RlRun *runs[2];
    const RlSelection *selection;
    GHashTable *effects[2]; /* rl_pair_key(lane, category) to Effect; NULL without communication. */
};

static Effect *touch(GHashTable *effects, uint32_t lane, uint32_t category) {
    Effect *effect = g_hash_table_lookup(effects, rl_pair_key(lane, category));
    if (!effect)
        g_hash_table_insert(effects, rl_pair_key(lane, category), effect = g_new0(Effect, 1));
    return effect;
}

static void find_effects(size_t run, gpointer data) {
    RlConsequences *self = data;
    const RlWaits *waits = rl_waits_get(self->runs[run]);
    if (waits->n_waits == 0 && waits->counts.n_collective == 0 &&
        waits->counts.n_messages == waits->counts.n_outside)
        return;
    GHashTable *effects = self->effects[run] =
        g_hash_table_new_full(rl_pair_hash, NULL, NULL, g_free);
    g_autoptr(GArray) causes = rl_blame_compute(waits, self->selection),
                      path = rl_critical_path_sum(waits, self->selection);
    for (guint i = 0; i < causes->len; i++) {
        const RlBlame *cause = &g_array_index(causes, RlBlame, i);
        touch(effects, cause->lane, cause->category)->waited_ns = cause->cost_ns;
    }
    for (guint i = 0; i < path->len; i++) {
        const RlPathRow *row = &g_array_index(path, RlPathRow, i);
        touch(effects, row->lane, row->category)->path_ns = row->time_ns;
    }
}

RlConsequences *rl_consequences_new(const RlRun *a, const RlRun *b, const RlSelection *selection) {
    if (!rl_waits_are_at_hand(a) || !rl_waits_are_at_hand(b))
        return NULL;
    g_autoptr(RlConsequences) self = g_new(RlConsequences, 1);
    *self = (RlConsequences){{a, b}, selection, {NULL}};
    rl_parallel_for(2, find_effects, self);
    return self->effects[0] && self->effects[1] ? g_steal_pointer(&self) : NULL;
}

void rl_consequences_free(RlConsequences *consequences) {
    for (size_t r = 0; r < 2; r++)
        g_clear_pointer(&consequences->effects[r], g_hash_table_unref);
    g_free(consequences);
}

static Effect look_up(const RlConsequences *self, guint run, uint32_t lane, uint32_t category) {
    const Effect *effect = g_hash_table_lookup(self->effects[run], rl_pair_key(lane, category));
    return effect ? *effect : (Effect){0};
}

static int64_t get_innocence(gconstpointer item, gpointer data G_GNUC_UNUSED) {
    const RlSuspect *suspect = item;
    return suspect->path_ns < suspect->change_ns / 4;
}

void rl_consequences_weigh(const RlConsequences *consequences, guint run, GArray *suspects) {
    const RlRun *own = consequences->runs[run], *other = consequences->runs[!run];
    g_autoptr(GHashTable) twins = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < other->n_categories && suspects->len > 0; i++)
        g_hash_table_insert(twins, (gpointer)other->categories[i].name, GSIZE_TO_POINTER(i + 1));
    for (guint i = 0; i < suspects->len; i++) {
        RlSuspect *suspect = &g_array_index(suspects, RlSuspect, i);
        const RlLane *lane = &own->lanes[suspect->lane];
        const gboolean is_named = suspect->category != RL_NO_CATEGORY;
        const uint32_t twin = is_named ? GPOINTER_TO_UINT(g_hash_table_lookup(
                                             twins, own->categories[suspect->category].name))
                                       : 0;
        const Effect after = look_up(consequences, run, suspect->lane, suspect->category);
        const Effect before =
            is_named && twin == 0
                ? (Effect){0}
                : look_up(consequences, !run, rl_run_find_lane(other, lane->rank, lane->thread),
                          is_named ? twin - 1 : RL_NO_CATEGORY);
        suspect->path_ns = after.path_ns - before.path_ns;
        suspect->waited_ns = after.waited_ns - before.waited_ns;
    }
    rl_sort_array(suspects, get_innocence, NULL, NULL);
}
