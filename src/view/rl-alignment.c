#include "view/rl-alignment.h"

#include "analysis/rl-iterations.h"
#include "base/rl-column.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

static RlAlignment *new_alignment(RlAlignmentKind kind, const char *name, size_t capacity) {
    RlAlignment *alignment = g_atomic_rc_box_new0(RlAlignment);
    alignment->kind = kind;
    alignment->name = g_strdup(name);
    alignment->times_ns[0] = g_new(int64_t, capacity);
    alignment->times_ns[1] = g_new(int64_t, capacity);
    alignment->numbers = g_new(int64_t, capacity);
    return alignment;
}

static void add_moment(RlAlignment *alignment, int64_t a_ns, int64_t b_ns, int64_t number) {
    const size_t n = alignment->n_times;
    if (n > 0 && (a_ns <= alignment->times_ns[0][n - 1] || b_ns <= alignment->times_ns[1][n - 1]))
        return;
    alignment->times_ns[0][n] = a_ns;
    alignment->times_ns[1][n] = b_ns;
    alignment->numbers[alignment->n_times++] = number;
}

RlAlignment *rl_alignment_new_shift(RlAlignmentKind kind, const char *name, int64_t a_ns,
                                    int64_t b_ns) {
    RlAlignment *alignment = new_alignment(kind, name, 1);
    add_moment(alignment, a_ns, b_ns, -1);
    return alignment;
}

RlAlignment *rl_alignment_new_iterations(const RlRun *a, const RlRun *b, const char *name) {
    g_autoptr(GArray) in_a = rl_iterations_find(a, name), in_b = rl_iterations_find(b, name);
    const guint n_times = MIN(in_a->len, in_b->len);
    if (n_times == 0)
        return NULL;
    RlAlignment *alignment = new_alignment(RL_ALIGN_ITERATION, name, n_times + 1);
    alignment->n_iterations[0] = in_a->len - 1;
    alignment->n_iterations[1] = in_b->len - 1;
    if (a->span.from_ns < g_array_index(in_a, int64_t, 0) &&
        b->span.from_ns < g_array_index(in_b, int64_t, 0))
        add_moment(alignment, a->span.from_ns, b->span.from_ns, -1);
    for (guint k = 0; k < n_times; k++)
        add_moment(alignment, g_array_index(in_a, int64_t, k), g_array_index(in_b, int64_t, k), k);
    return alignment;
}

static gboolean is_occurrence(const RlLane *lane, gboolean is_state, size_t index,
                              uint32_t category) {
    if (!is_state)
        return lane->events[index].category == category;
    return rl_lane_is_begin(lane, index) &&
           rl_lane_join_edges(lane, (uint32_t)index, (uint32_t)index).category == category;
}

RlAlignment *rl_alignment_new_item(RlRun *const *runs, const RlItem *item) {
    const RlRun *run = runs[item->run], *other = runs[1 - item->run];
    const RlLane *lane = &run->lanes[item->lane];
    const gboolean is_state = item->kind == RL_ITEM_STATE;
    const uint32_t category = rl_item_get_category(item, run),
                   twin_lane = rl_run_find_lane(other, lane->rank, lane->thread);
    if ((!is_state && item->kind != RL_ITEM_EVENT) || category == RL_NO_CATEGORY ||
        twin_lane == RL_NO_LANE)
        return NULL;
    size_t n_before = 0;
    for (size_t i = 0; i < item->index; i++)
        n_before += (size_t)is_occurrence(lane, is_state, i, category);
    const RlLane *twin = &other->lanes[twin_lane];
    const uint32_t twin_category = rl_run_find_category(other, run->categories[category].name);
    for (size_t i = 0; i < (is_state ? twin->n_edges : twin->n_events); i++) {
        if (!is_occurrence(twin, is_state, i, twin_category) || n_before-- > 0)
            continue;
        const int64_t times_ns[] = {rl_item_get_range(item, run).from_ns,
                                    is_state ? twin->time_ns[i] : twin->events[i].time_ns};
        return rl_alignment_new_shift(RL_ALIGN_ITEM, run->categories[category].name,
                                      times_ns[item->run], times_ns[1 - item->run]);
    }
    return NULL;
}

RlAlignment *rl_alignment_ref(RlAlignment *alignment) { return g_atomic_rc_box_acquire(alignment); }

static void clear_alignment(gpointer data) {
    RlAlignment *alignment = data;
    g_free(alignment->name);
    g_free(alignment->times_ns[0]);
    g_free(alignment->times_ns[1]);
    g_free(alignment->numbers);
}

void rl_alignment_unref(RlAlignment *alignment) {
    g_atomic_rc_box_release_full(alignment, clear_alignment);
}

int64_t rl_alignment_map(const RlAlignment *alignment, guint from_run, int64_t time_ns) {
    const int64_t *from = alignment->times_ns[from_run], *to = alignment->times_ns[1 - from_run];
    const size_t after = rl_times_before(from, alignment->n_times, sizeof *from, time_ns),
                 before = after - (after > 0);
    if (after == 0 || after == alignment->n_times)
        return to[before] + (time_ns - from[before]);
    return to[before] + (int64_t)((__int128)(time_ns - from[before]) * (to[after] - to[before]) /
                                  (from[after] - from[before]));
}

char *rl_alignment_dup_description(const RlAlignment *alignment) {
    g_autofree char *name = rl_text_dup_short(alignment->name ? alignment->name : "", 30);
    const size_t *counts = alignment->n_iterations;
    switch (alignment->kind) {
    case RL_ALIGN_ITEM:
        return g_strdup_printf(_("shifted to meet A at “%s”"), name);
    case RL_ALIGN_HAND:
        return g_strdup(_("shifted by hand"));
    case RL_ALIGN_ITERATION:
        return counts[0] == counts[1]
                   ? g_strdup_printf(_("scaled to meet A at each “%s”"), name)
                   : g_strdup_printf(_("scaled to meet A at each “%s” (%zu in A, %zu in B)"), name,
                                     counts[0], counts[1]);
    default:
        return NULL;
    }
}
