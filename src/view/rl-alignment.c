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
    return alignment;
}

static void add_moment(RlAlignment *alignment, int64_t a_ns, int64_t b_ns) {
    const size_t n = alignment->n_times;
    if (n > 0 && (a_ns <= alignment->times_ns[0][n - 1] || b_ns <= alignment->times_ns[1][n - 1]))
        return;
    alignment->times_ns[0][n] = a_ns;
    alignment->times_ns[1][n] = b_ns;
    alignment->n_times++;
}

RlAlignment *rl_alignment_new_shift(RlAlignmentKind kind, const char *name, int64_t a_ns,
                                    int64_t b_ns) {
    RlAlignment *alignment = new_alignment(kind, name, 1);
    add_moment(alignment, a_ns, b_ns);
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
        add_moment(alignment, a->span.from_ns, b->span.from_ns);
    for (guint k = 0; k < n_times; k++)
        add_moment(alignment, g_array_index(in_a, int64_t, k), g_array_index(in_b, int64_t, k));
    return alignment;
}

RlAlignment *rl_alignment_ref(RlAlignment *alignment) { return g_atomic_rc_box_acquire(alignment); }

static void clear_alignment(gpointer data) {
    RlAlignment *alignment = data;
    g_free(alignment->name);
    g_free(alignment->times_ns[0]);
    g_free(alignment->times_ns[1]);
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
