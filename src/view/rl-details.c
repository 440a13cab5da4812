#include "view/rl-details.h"

#include "base/rl-text.h"

#include <glib/gi18n.h>

static void add_link(RlDetails *details, const RlViewState *state, RlMove move, const char *label) {
    const RlItem target = rl_navigate(state, &state->selected, move);
    if (target.kind == RL_ITEM_NONE)
        return;
    const RlRun *run = state->runs[target.run];
    char *text = rl_item_dup_title(&target, run);
    if (move != RL_MOVE_PARENT && target.kind == RL_ITEM_STATE) {
        g_autofree char *name = text, *lane = rl_run_dup_lane_name(run, target.lane);
        /* Translators: a call and its lane, as in "MPI_Send on rank 5". */
        text = g_strdup_printf(_("%s on %s"), name, lane);
    }
    details->links[details->n_links++] = (RlDetailsLink){move, label, text};
}

static void add_wait(RlDetails *details, const RlItem *item, const RlRun *run) {
    if (item->kind != RL_ITEM_STATE ||
        !rl_family_communicates(run->categories[rl_item_get_category(item, run)].family))
        return;
    details->may_wait = !rl_waits_are_at_hand(run);
    if (details->may_wait)
        return;
    const RlWaits *waits = rl_waits_get(run);
    const uint32_t found =
        rl_waits_find_in_call(waits, item->lane, rl_item_get_range(item, run).from_ns);
    if (found == RL_NO_WAIT || waits->waits[found].edge != item->index)
        return;
    const RlWait *wait = &waits->waits[found];
    g_autofree char *length = rl_time_dup_duration(rl_wait_get_length(wait)),
                    *partner = rl_run_dup_lane_name(run, wait->partner_lane);
    details->may_wait = TRUE;
    /* Translators: how long a call waits, and for which lane. */
    details->wait = g_strdup_printf(_("%1$s for %2$s"), length, partner);
    details->wait_kind = rl_wait_kind_get_title(wait->kind);
}

RlDetails *rl_details_new(const RlViewState *state) {
    const RlItem *item = &state->selected;
    if (item->kind == RL_ITEM_NONE)
        return NULL;
    RlDetails *details = g_new0(RlDetails, 1);
    details->title = rl_item_dup_title(item, state->runs[item->run]);
    details->facts = rl_item_dup_details(item, state->runs[item->run]);
    const gboolean is_arrow = item->kind == RL_ITEM_ARROW;
    add_link(details, state, RL_MOVE_PARENT, _("Inside"));
    add_link(details, state, RL_MOVE_TO_SENDER, is_arrow ? _("Sent in") : _("Receives from"));
    add_link(details, state, RL_MOVE_TO_RECEIVER, is_arrow ? _("Received in") : _("Sends to"));
    add_wait(details, item, state->runs[item->run]);
    return details;
}

void rl_details_free(RlDetails *details) {
    if (!details)
        return;
    for (size_t i = 0; i < details->n_links; i++)
        g_free(details->links[i].text);
    g_free(details->title);
    g_free(details->wait);
    g_strfreev(details->facts);
    g_free(details);
}

RlRanking *rl_ranking_new(const RlViewState *state) {
    const RlItem *item = &state->selected;
    RlKind kind;
    if (item->kind == RL_ITEM_NONE || !rl_item_get_kind(item, state->runs[item->run], &kind))
        return NULL;
    /* A message that arrives before it leaves has no time in flight to rank. */
    if (item->kind == RL_ITEM_ARROW && item->arrow.recv_ns < item->arrow.send_ns)
        return NULL;
    RlRanking *ranking = g_new0(RlRanking, 1);
    const RlRange range = rl_item_get_range(item, state->runs[item->run]);
    ranking->own_ns = MAX(range.to_ns - range.from_ns, 0);
    ranking->n_runs = state->n_runs;
    int64_t shortest_ns = ranking->own_ns, longest_ns = ranking->own_ns;
    for (guint r = 0; r < state->n_runs; r++) {
        RlDurations *durations = &ranking->durations[r];
        *durations = rl_durations_compute(state->runs[r], state->filter, &kind, ranking->own_ns);
        if (durations->count > 0) {
            shortest_ns = MIN(shortest_ns, durations->shortest_ns);
            longest_ns = MAX(longest_ns, durations->longest_ns);
        }
    }
    ranking->scale = rl_duration_scale_fit(shortest_ns, longest_ns);
    for (guint r = 0; r < state->n_runs; r++)
        rl_durations_bin(state->runs[r], state->filter, &kind, &ranking->scale, ranking->bins[r]);
    return ranking;
}

char *rl_ranking_dup_place(const RlDurations *durations) {
    /* One on a lane that the filter hides is not among those counted, but is ranked with them. */
    const uint64_t count = durations->count + (durations->n_equal == 0);
    g_autofree char *total = rl_text_dup_count(count),
                    *place = rl_text_dup_count(durations->n_longer + 1);
    if (count == 1)
        return g_strdup(_("The only one of its kind"));
    if (durations->n_equal == count)
        return g_strdup_printf(
            ngettext("All %s takes equally long", "All %s take equally long", count), total);
    if (durations->n_longer == 0)
        return g_strdup_printf(_("The longest of %s"), total);
    if (durations->n_longer + MAX(durations->n_equal, 1) == count)
        return g_strdup_printf(_("The shortest of %s"), total);
    /* Translators: a place and a count, as in "No. 3 of 400". gettext cannot form ordinals. */
    return g_strdup_printf(_("No. %s of %s, longest first"), place, total);
}
