#include "analysis/rl-wait-report.h"

#include "base/rl-sort.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

/* A lane waits in few different calls, so its rows are simply searched. */
static void add_lane(RlWaitReport *self, uint32_t lane, RlRange range) {
    const RlWaits *waits = self->waits;
    const guint first_row = self->rows->len;
    for (uint32_t i = rl_waits_find_after(waits, lane, range.from_ns);
         i < waits->firsts[lane + 1] && waits->waits[i].from_ns < range.to_ns; i++) {
        const RlWait *wait = &waits->waits[i];
        const RlWaitRow own = {wait->kind, lane, rl_wait_get_category(wait, waits->run), i, 0, 0};
        const int64_t time_ns = rl_wait_clip(wait, range);
        if (time_ns == 0)
            continue;
        guint at = first_row;
        while (at < self->rows->len &&
               (g_array_index(self->rows, RlWaitRow, at).kind != own.kind ||
                g_array_index(self->rows, RlWaitRow, at).category != own.category))
            at++;
        if (at == self->rows->len)
            g_array_append_val(self->rows, own);
        RlWaitRow *row = &g_array_index(self->rows, RlWaitRow, at);
        row->count++;
        row->time_ns += time_ns;
        if (time_ns > rl_wait_clip(&waits->waits[row->longest], range))
            row->longest = i;
        self->by_kind_ns[own.kind] = rl_time_add(self->by_kind_ns[own.kind], time_ns);
        self->waited_ns = rl_time_add(self->waited_ns, time_ns);
    }
}

static int64_t get_key(gconstpointer row, gpointer data G_GNUC_UNUSED) {
    return ~((const RlWaitRow *)row)->time_ns;
}

RlWaitReport *rl_wait_report_new(const RlWaits *waits, const RlSelection *selection) {
    const RlRun *run = waits->run;
    RlWaitReport *self = g_new(RlWaitReport, 1);
    *self = (RlWaitReport){.waits = waits,
                           .efficiency = rl_efficiency_compute(run, selection),
                           .length_ns = MAX(MIN(selection->range.to_ns, run->span.to_ns) -
                                                MAX(selection->range.from_ns, run->span.from_ns),
                                            0),
                           .rows = g_array_new(FALSE, FALSE, sizeof(RlWaitRow)),
                           .causes = rl_blame_compute(waits, selection),
                           .path = rl_critical_path_sum(waits, selection)};
    for (uint32_t lane = 0; lane < run->n_lanes; lane++)
        if (rl_selection_has_lane(selection, &run->lanes[lane]))
            add_lane(self, lane, selection->range);
    rl_sort_array(self->rows, get_key, NULL, NULL);
    return self;
}

void rl_wait_report_free(RlWaitReport *report) {
    g_array_unref(report->rows);
    g_array_unref(report->causes);
    g_array_unref(report->path);
    g_free(report);
}

/* The sentence has a {count}. */
static void remark(GStrvBuilder *builder, size_t n, const char *sentence) {
    g_autofree char *count = rl_text_dup_count(n);
    g_autoptr(GString) text = g_string_new(sentence);
    g_string_replace(text, "{count}", count, 0);
    if (n > 0)
        g_strv_builder_add(builder, text->str);
}

GStrv rl_waits_dup_remarks(const RlWaits *waits) {
    const RlPartnerCounts *counts = &waits->counts;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (!waits->has_mpi)
        g_strv_builder_add(builder, _("The trace has no MPI calls, so waits, blame, the critical "
                                      "path and efficiency cannot be computed."));
    else if (counts->n_messages == 0)
        g_strv_builder_add(builder, _("The trace has no MPI messages, so late senders and late "
                                      "receivers cannot be found."));
    remark(builder, counts->n_flows,
           ngettext("{count} flow is left out, as flows are no MPI messages.",
                    "{count} flows are left out, as flows are no MPI messages.", counts->n_flows));
    if (!waits->has_mpi)
        return g_strv_builder_end(builder);
    if (waits->run->is_cut)
        g_strv_builder_add(builder, _("The run breaks off. Calls that never ended are left out of "
                                      "the waits and their causes."));
    remark(builder, counts->n_backward,
           ngettext("{count} message runs backward in time; waits are only as exact as the clocks.",
                    "{count} messages run backward in time; waits are only as exact as the clocks.",
                    counts->n_backward));
    remark(builder, counts->n_outside,
           ngettext("{count} message is left out, as it is received in no MPI call.",
                    "{count} messages are left out, as they are received in no MPI call.",
                    counts->n_outside));
    remark(
        builder, counts->n_polled,
        ngettext(
            "{count} late message is polled for between other work, which counts as no waiting.",
            "{count} late messages are polled for between other work, which counts as no waiting.",
            counts->n_polled));
    if (counts->n_messages > 0 && counts->unknown_ns > rl_run_get_duration(waits->run) / 100) {
        g_autofree char *time = rl_time_dup_duration(counts->unknown_ns),
                        *sentence =
                            g_strdup_printf(_("%s in MPI_Wait and its kin are left out: they "
                                              "complete no receive, so their partner is unknown."),
                                            time);
        g_strv_builder_add(builder, sentence);
    }
    remark(builder, counts->n_rootless,
           ngettext("{count} rooted collective call is left out, as the trace stores no root.",
                    "{count} rooted collective calls are left out, as the trace stores no root.",
                    counts->n_rootless));
    const size_t n_vague = counts->n_immediate + counts->n_among_some;
    remark(builder, n_vague,
           ngettext("{count} non-blocking, scan or neighbourhood collective call is left out.",
                    "{count} non-blocking, scan or neighbourhood collective calls are left out.",
                    n_vague));
    remark(builder, counts->n_unmatched,
           ngettext("{count} collective call is left out, as the trace shows none of its "
                    "partners, or not all.",
                    "{count} collective calls are left out, as the trace shows none of their "
                    "partners, or not all.",
                    counts->n_unmatched));
    return g_strv_builder_end(builder);
}

char *rl_chain_dup_story(const RlChain *chain, const RlWaits *waits) {
    enum { MAX_NAME_CHARS = 40 };
    const RlRun *run = waits->run;
    const RlWait *wait = &waits->waits[g_array_index(chain->waits, uint32_t, 0)];
    const guint n_more = chain->waits->len - 1;
    g_autofree char *call = rl_text_dup_short(run->categories[rl_wait_get_category(wait, run)].name,
                                              MAX_NAME_CHARS),
                    *lane = rl_run_dup_lane_name(run, wait->lane),
                    *length = rl_time_dup_duration(rl_wait_get_length(wait)),
                    *partner = rl_run_dup_lane_name(run, wait->partner_lane),
                    *worker = rl_run_dup_lane_name(run, chain->lane),
                    *work = chain->category == RL_NO_CATEGORY ? g_strdup(_("work outside MPI"))
                            : chain->category == RL_COMMUNICATING
                                ? g_strdup(_("communication"))
                                : rl_text_dup_short(run->categories[chain->category].name,
                                                    MAX_NAME_CHARS);
    if (n_more == 0)
        return g_strdup_printf(_("%1$s on %2$s waits %3$s for %4$s, which is held up by %5$s."),
                               call, lane, length, partner, work);
    return g_strdup_printf(
        ngettext(
            "%1$s on %2$s waits %3$s for %4$s, which had to wait too. This chain of %5$u wait "
            "starts with %6$s on %7$s.",
            "%1$s on %2$s waits %3$s for %4$s, which had to wait too. This chain of %5$u waits "
            "starts with %6$s on %7$s.",
            n_more + 1),
        call, lane, length, partner, n_more + 1, work, worker);
}
