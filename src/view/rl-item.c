#include "view/rl-item.h"

#include "base/rl-text.h"
#include "model/rl-cursor.h"

#include <glib/gi18n.h>

enum { MAX_TITLE_CHARS = 300, MAX_PARENTS = 4 };

gboolean rl_item_equal(const RlItem *a, const RlItem *b) {
    if (a->kind != b->kind || a->kind == RL_ITEM_NONE)
        return a->kind == b->kind;
    return a->run == b->run && a->lane == b->lane &&
           (a->kind == RL_ITEM_ARROW ? memcmp(&a->arrow, &b->arrow, sizeof a->arrow) == 0
                                     : a->index == b->index);
}

gboolean rl_item_get_kind(const RlItem *item, const RlRun *run, RlKind *kind) {
    if (item->kind == RL_ITEM_STATE)
        *kind = (RlKind){.name = rl_run_get_category(run, rl_item_get_category(item, run))->name};
    else if (item->kind == RL_ITEM_ARROW)
        *kind = (RlKind){.flags = item->arrow.flags, .tag = item->arrow.tag};
    return item->kind == RL_ITEM_STATE || item->kind == RL_ITEM_ARROW;
}

RlRange rl_item_get_range(const RlItem *item, const RlRun *run) {
    const RlLane *lane = &run->lanes[item->lane];
    if (item->kind == RL_ITEM_ARROW)
        return (RlRange){rl_arrow_get_earlier(&item->arrow), rl_arrow_get_later(&item->arrow)};
    if (item->kind == RL_ITEM_STATE) {
        const RlState state = rl_lane_get_state(lane, item->index);
        return (RlRange){state.begin_ns, state.end_ns};
    }
    const int64_t time_ns = item->kind == RL_ITEM_EVENT ? lane->events[item->index].time_ns
                                                        : lane->leftovers[item->index].time_ns;
    return (RlRange){time_ns, time_ns};
}

uint32_t rl_item_get_category(const RlItem *item, const RlRun *run) {
    const RlLane *lane = &run->lanes[item->lane];
    const uint32_t category =
        item->kind == RL_ITEM_STATE   ? rl_lane_join_edges(lane, item->index, item->index).category
        : item->kind == RL_ITEM_EVENT ? lane->events[item->index].category
        : item->kind == RL_ITEM_LEFTOVER ? lane->leftovers[item->index].category
                                         : RL_NO_CATEGORY;
    return category < run->n_categories ? category : RL_NO_CATEGORY;
}

char *rl_item_dup_title(const RlItem *item, const RlRun *run) {
    if (item->kind == RL_ITEM_ARROW)
        return g_strdup(item->arrow.flags & RL_ARROW_MESSAGE ? _("Message") : _("Flow"));
    g_autofree char *name = rl_text_dup_short(
        rl_run_get_category(run, rl_item_get_category(item, run))->name, MAX_TITLE_CHARS);
    if (item->kind != RL_ITEM_LEFTOVER)
        return g_steal_pointer(&name);
    switch (run->lanes[item->lane].leftovers[item->index].kind) {
    case RL_LEFTOVER_OPEN_STATE:
        return g_strdup_printf(run->is_cut ? _("%s, still running where the log stops")
                                           : _("%s, begun but never ended"),
                               name);
    case RL_LEFTOVER_STRAY_END:
        return g_strdup_printf(_("%s, ended but never begun"), name);
    case RL_LEFTOVER_LONE_SEND:
        return g_strdup(_("Send with no receive"));
    default:
        return g_strdup(_("Receive with no send"));
    }
}

/* Takes the value. */
static void add_fact(GStrvBuilder *facts, const char *label, char *value) {
    g_strv_builder_add_many(facts, label, value, NULL);
    g_free(value);
}

static void add_time(GStrvBuilder *facts, const char *label, int64_t time_ns) {
    add_fact(facts, label, rl_time_dup_moment(time_ns, 1));
}

static void add_cargo(GStrvBuilder *facts, const char *label, const char *cargo) {
    if (cargo)
        add_fact(facts, label, rl_text_dup_short(cargo, MAX_TITLE_CHARS));
}

char *rl_item_dup_peer(const RlLeftover *message) {
    if (message->peer_rank >= 0)
        return g_strdup_printf(_("rank %d"), message->peer_rank);
    return g_strdup(message->kind == RL_LEFTOVER_LONE_RECV ? _("any rank") : _("an unknown rank"));
}

char *rl_item_dup_tag(int32_t tag) {
    return tag == -1 ? g_strdup(C_("tag", "any")) : g_strdup_printf("%d", tag);
}

static void add_envelope(GStrvBuilder *facts, int32_t tag, int64_t bytes) {
    add_fact(facts, _("Tag"), rl_item_dup_tag(tag));
    add_fact(facts, _("Size"),
             g_format_size_full((guint64)MAX(bytes, 0), G_FORMAT_SIZE_LONG_FORMAT));
}

static void add_state_facts(GStrvBuilder *facts, const RlRun *run, const RlLane *lane,
                            uint32_t edge) {
    const RlState state = rl_lane_get_state(lane, edge);
    add_time(facts, _("Start"), state.begin_ns);
    add_fact(facts, _("Duration"), rl_time_dup_duration(state.end_ns - state.begin_ns));
    add_cargo(facts, _("Logged at start"), rl_lane_get_cargo(lane, state.begin_edge));
    add_cargo(facts, _("Logged at end"), rl_lane_get_cargo(lane, state.end_edge));

    g_auto(RlCursor) cursor = {0};
    rl_cursor_seek(&cursor, lane, edge);
    g_autoptr(GArray) parents = rl_cursor_dup_open_states(&cursor);
    const guint first = parents->len - MIN(parents->len, MAX_PARENTS);
    g_autoptr(GString) path = g_string_new(first > 0 ? "…" : "");
    for (guint i = first; i < parents->len; i++) {
        g_autofree char *name = rl_text_dup_short(
            run->categories[g_array_index(parents, RlState, i).category].name, 40);
        g_string_append_printf(path, "%s%s", path->len > 0 ? " › " : "", name);
    }
    if (parents->len > 0)
        add_fact(facts, _("Inside"), g_strdup(path->str));
}

static void add_arrow_facts(GStrvBuilder *facts, const RlRun *run, const RlArrow *arrow) {
    add_fact(facts, C_("sender", "From"), rl_run_dup_lane_name(run, arrow->send_lane));
    add_fact(facts, C_("receiver", "To"), rl_run_dup_lane_name(run, arrow->recv_lane));
    add_time(facts, _("Sent"), arrow->send_ns);
    add_time(facts, _("Received"), arrow->recv_ns);
    add_fact(facts, arrow->recv_ns < arrow->send_ns ? _("Early by") : _("In flight"),
             rl_time_dup_duration(rl_arrow_get_later(arrow) - rl_arrow_get_earlier(arrow)));
    if (arrow->flags & RL_ARROW_MESSAGE)
        add_envelope(facts, arrow->tag, arrow->bytes);
}

static void add_leftover_facts(GStrvBuilder *facts, const RlLane *lane,
                               const RlLeftover *leftover) {
    add_time(facts, C_("moment", "Time"), leftover->time_ns);
    add_cargo(facts, _("Logged"), rl_lane_get_text(lane, leftover->text));
    if (leftover->category != RL_NO_CATEGORY)
        return;
    add_fact(facts,
             leftover->kind == RL_LEFTOVER_LONE_SEND ? C_("receiver", "To") : C_("sender", "From"),
             rl_item_dup_peer(leftover));
    add_envelope(facts, leftover->tag, leftover->bytes);
}

GStrv rl_item_dup_facts(const RlItem *item, const RlRun *run) {
    g_autoptr(GStrvBuilder) facts = g_strv_builder_new();
    const RlLane *lane = &run->lanes[item->lane];
    if (item->kind == RL_ITEM_ARROW) {
        add_arrow_facts(facts, run, &item->arrow);
        return g_strv_builder_end(facts);
    }
    add_fact(facts, _("Lane"), rl_run_dup_lane_name(run, item->lane));
    if (item->kind == RL_ITEM_STATE) {
        add_state_facts(facts, run, lane, item->index);
    } else if (item->kind == RL_ITEM_LEFTOVER) {
        add_leftover_facts(facts, lane, &lane->leftovers[item->index]);
    } else {
        add_time(facts, C_("moment", "Time"), lane->events[item->index].time_ns);
        add_cargo(facts, _("Logged"), rl_lane_get_text(lane, lane->events[item->index].text));
    }
    return g_strv_builder_end(facts);
}

GStrv rl_item_dup_details(const RlItem *item, const RlRun *run) {
    if (item->kind != RL_ITEM_STATE)
        return rl_item_dup_facts(item, run);
    g_autoptr(GStrvBuilder) facts = g_strv_builder_new();
    const RlLane *lane = &run->lanes[item->lane];
    const RlState state = rl_lane_get_state(lane, item->index);
    add_fact(facts, _("Lane"), rl_run_dup_lane_name(run, item->lane));
    add_time(facts, _("Start"), state.begin_ns);
    add_time(facts, _("End"), state.end_ns);
    add_fact(facts, _("Duration"), rl_time_dup_duration(state.end_ns - state.begin_ns));
    add_fact(facts, _("Self time"), rl_time_dup_duration(rl_durations_get_self(lane, &state)));
    add_cargo(facts, _("Logged at start"), rl_lane_get_cargo(lane, state.begin_edge));
    add_cargo(facts, _("Logged at end"), rl_lane_get_cargo(lane, state.end_edge));
    return g_strv_builder_end(facts);
}
