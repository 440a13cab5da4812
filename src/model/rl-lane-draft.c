#include "model/rl-lane-draft.h"

#include "base/rl-error.h"
#include "model/rl-sweep.h"

#include <glib/gi18n.h>

enum { STEP_PLACES = 1 << 16 };

static inline gint compare_events(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    const gint order = RL_COMPARE(((const RlEvent *)a)->time_ns, ((const RlEvent *)b)->time_ns);
    return order != 0 ? order : memcmp(a, b, sizeof(RlEvent));
}

static inline gint compare_leftovers(gconstpointer a, gconstpointer b,
                                     gpointer data G_GNUC_UNUSED) {
    const gint order =
        RL_COMPARE(((const RlLeftover *)a)->time_ns, ((const RlLeftover *)b)->time_ns);
    return order != 0 ? order : memcmp(a, b, sizeof(RlLeftover));
}

RL_DEFINE_PILE_KIND(state_kind, RlDraftState, rl_draft_state_compare);
RL_DEFINE_PILE_KIND(odd_state_kind, RlDraftOddState, rl_draft_state_compare);
RL_DEFINE_PILE_KIND(event_kind, RlEvent, compare_events);
RL_DEFINE_PILE_KIND(leftover_kind, RlLeftover, compare_leftovers);
static const RlPileKind text_kind = {.item_size = 1};

void rl_lane_draft_clear(RlLaneDraft *draft) {
    rl_pile_clear(&draft->states);
    rl_pile_clear(&draft->odd_states);
    rl_pile_clear(&draft->events);
    rl_pile_clear(&draft->leftovers);
    rl_pile_clear(&draft->texts);
    draft->n_placed = 0;
}

size_t rl_lane_draft_count_records(const RlLaneDraft *draft) {
    return draft->n_begins + rl_pile_get_length(&draft->events) +
           rl_pile_get_length(&draft->leftovers);
}

static gboolean drop_free_places(RlLaneDraft *draft, RlPileWork *work, GError **error) {
    RlColumn *places = &draft->states.held;
    RlDraftState *states = places->data;
    const size_t n_places = places->length, n_placed = draft->n_placed;
    for (size_t from = 0, to = 0; n_placed < n_places && to < n_placed; from++) {
        if (states[from].category != RL_NO_CATEGORY)
            states[to++] = states[from];
        if ((from + 1) % STEP_PLACES == 0 && !rl_pile_work_report(work, 0, error))
            return FALSE;
    }
    places->length = n_placed;
    draft->n_placed = 0;
    return TRUE;
}

gboolean rl_lane_draft_spill(RlLaneDraft *draft, RlPileWork *work, GError **error) {
    return drop_free_places(draft, work, error) &&
           rl_pile_spill(&draft->states, &state_kind, work, error) &&
           rl_pile_spill(&draft->odd_states, &odd_state_kind, work, error) &&
           rl_pile_spill(&draft->events, &event_kind, work, error) &&
           rl_pile_spill(&draft->leftovers, &leftover_kind, work, error) &&
           rl_pile_spill(&draft->texts, &text_kind, work, error);
}

static gboolean index_states(RlLaneDraft *draft, RlSweep *sweep, RlLane *lane, RlPileWork *work,
                             GError **error) {
    if (!drop_free_places(draft, work, error))
        return FALSE;
    const size_t n = rl_pile_get_length(&draft->states) + rl_pile_get_length(&draft->odd_states);
    if (n == 0)
        return TRUE;
    g_autoptr(RlPileReader) plain = rl_pile_reader_new(&draft->states, &state_kind, work, error);
    g_autoptr(RlPileReader) odd =
        plain ? rl_pile_reader_new(&draft->odd_states, &odd_state_kind, work, error) : NULL;
    return odd && rl_sweep_lane(sweep, plain, odd, n, lane, error);
}

static gboolean index_lane(RlLaneDraft *draft, RlSweep *sweep, RlLane *lane, RlTape *tapes,
                           RlPileWork *work, GError **error) {
    *lane = (RlLane){.rank = draft->rank, .thread = draft->thread, .label = draft->label};
    if (draft->n_begins > INT32_MAX || rl_pile_get_length(&draft->texts) >= UINT32_MAX) {
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT,
                    _("rank %d has more than 2 billion states or 4 GB of text on one thread"),
                    draft->rank);
        return FALSE;
    }
    size_t n_before[RL_N_LANE_PARTS];
    for (size_t i = 0; i < RL_N_LANE_PARTS; i++)
        n_before[i] = rl_tape_get_length(&tapes[i]);
    if (!rl_pile_work_report(work, 0, error) || !index_states(draft, sweep, lane, work, error) ||
        !rl_tape_add_pile(&tapes[RL_LANE_EVENTS], &draft->events, &event_kind, work, NULL, NULL,
                          error) ||
        !rl_tape_add_pile(&tapes[RL_LANE_LEFTOVERS], &draft->leftovers, &leftover_kind, work, NULL,
                          NULL, error) ||
        !rl_tape_add_pile(&tapes[RL_LANE_TEXTS], &draft->texts, &text_kind, work, NULL, NULL,
                          error))
        return FALSE;
    rl_lane_draft_clear(draft);
    for (size_t i = 0; i < RL_N_LANE_PARTS; i++) {
        RL_LANE_LENGTH(lane, &rl_lane_parts[i]) = rl_tape_get_length(&tapes[i]) - n_before[i];
        RL_LANE_ITEMS(lane, &rl_lane_parts[i]) = rl_tape_steal(&tapes[i]);
    }
    return TRUE;
}

gboolean rl_lane_drafts_index(RlLaneDraft *const *drafts, RlLane *lanes, size_t n_lanes,
                              size_t n_categories, RlTape *tapes, RlPileWork *work,
                              GError **error) {
    g_autoptr(RlSweep) sweep = rl_sweep_new(tapes, n_categories);
    for (size_t i = 0; i < n_lanes; i++)
        if (!index_lane(drafts[i], sweep, &lanes[i], tapes, work, error))
            return FALSE;
    return TRUE;
}
