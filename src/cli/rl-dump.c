#include "base/rl-error.h"
#include "base/rl-text.h"
#include "cli/rl-cli.h"

#include <glib/gi18n.h>

enum { FLUSH_SIZE = 1 << 16 };

/* A NULL field is an empty cell. */
typedef struct {
    const char *kind, *name;
    const RlLane *lane;
    const int64_t *start_ns, *end_ns;
    const int32_t *peer_rank, *peer_thread, *tag;
    const int64_t *bytes;
    const char *cargo[2];
} Row;

typedef struct {
    const RlRun *run;
    const RlLane *lane;
    GString *out;
    gboolean with_cargo;
} Dump;

/* By hand because printf would take most of a dump's time. */
static void append_int(GString *out, const int64_t *value) {
    char text[24];
    char *const end = text + sizeof text;
    char *at = end;
    for (uint64_t rest = value && *value < 0 ? -(uint64_t)*value
                         : value             ? (uint64_t)*value
                                             : 0;
         value && (rest > 0 || at == end); rest /= 10)
        *--at = (char)('0' + rest % 10);
    if (value && *value < 0)
        *--at = '-';
    *--at = '\t';
    g_string_append_len(out, at, end - at);
}

static void append_int32(GString *out, const int32_t *value) {
    append_int(out, value ? &(int64_t){*value} : NULL);
}

static void append_time(GString *out, const int64_t *time_ns) {
    g_string_append_c(out, '\t');
    if (time_ns)
        rl_time_append_seconds(out, *time_ns);
}

static gboolean write_row(const Dump *dump, const Row *row) {
    GString *out = g_string_append_c(g_string_append(dump->out, row->kind), '\t');
    rl_text_append_escaped(out, row->name, -1);
    append_int32(out, &row->lane->rank);
    append_int32(out, &row->lane->thread);
    append_time(out, row->start_ns);
    append_time(out, row->end_ns);
    append_int32(out, row->peer_rank);
    append_int32(out, row->peer_thread);
    append_int32(out, row->tag);
    append_int(out, row->bytes);
    for (size_t i = 0; dump->with_cargo && i < G_N_ELEMENTS(row->cargo); i++)
        rl_text_append_escaped(g_string_append_c(out, '\t'), row->cargo[i] ? row->cargo[i] : "",
                               -1);
    g_string_append_c(out, '\n');
    return out->len < FLUSH_SIZE || rl_cli_write(out);
}

static gboolean write_state(const RlState *state, gpointer data) {
    const Dump *dump = data;
    Row row = {.kind = "state",
               .name = dump->run->categories[state->category].name,
               .lane = dump->lane,
               .start_ns = &state->begin_ns,
               .end_ns = &state->end_ns};
    if (dump->with_cargo) {
        row.cargo[0] = rl_lane_get_cargo(dump->lane, state->begin_edge);
        row.cargo[1] = rl_lane_get_cargo(dump->lane, state->end_edge);
    }
    return write_row(dump, &row);
}

static gboolean write_leftover(const Dump *dump, const RlLeftover *leftover) {
    static const char *const kinds[] = {"open-state", "stray-end", "lone-send", "lone-recv"};
    const RlLeftoverKind kind = leftover->kind % G_N_ELEMENTS(kinds);
    const gboolean is_start = kind == RL_LEFTOVER_OPEN_STATE || kind == RL_LEFTOVER_LONE_SEND;
    Row row = {.kind = kinds[kind],
               .name = rl_run_get_category(dump->run, leftover->category)->name,
               .lane = dump->lane};
    *(is_start ? &row.start_ns : &row.end_ns) = &leftover->time_ns;
    row.cargo[!is_start] = rl_lane_get_text(dump->lane, leftover->text);
    if (kind == RL_LEFTOVER_LONE_SEND || kind == RL_LEFTOVER_LONE_RECV) {
        row.name = "message";
        row.peer_rank = &leftover->peer_rank;
        row.tag = &leftover->tag;
        row.bytes = &leftover->bytes;
    }
    return write_row(dump, &row);
}

static gboolean write_lane(Dump *dump, RlCursor *cursor, RlRange range) {
    const RlLane *lane = dump->lane;
    gboolean ok = rl_cursor_foreach_state(cursor, lane, range, write_state, dump);
    for (size_t i = rl_lane_events_before(lane, range.from_ns);
         ok && i < lane->n_events && lane->events[i].time_ns <= range.to_ns; i++) {
        const RlEvent *event = &lane->events[i];
        ok = write_row(dump, &(Row){.kind = "event",
                                    .name = rl_run_get_category(dump->run, event->category)->name,
                                    .lane = lane,
                                    .start_ns = &event->time_ns,
                                    .end_ns = &event->time_ns,
                                    .cargo = {rl_lane_get_text(lane, event->text)}});
    }
    for (size_t i = rl_lane_leftovers_before(lane, range.from_ns);
         ok && i < lane->n_leftovers && lane->leftovers[i].time_ns <= range.to_ns; i++)
        ok = write_leftover(dump, &lane->leftovers[i]);
    return ok;
}

static gboolean write_arrows(const Dump *dump, const RlArrowBin *bin, const gboolean *is_shown,
                             RlRange range) {
    size_t first, end;
    rl_arrow_bin_find(bin, range, &first, &end);
    for (const RlArrow *arrow = bin->arrows + first; arrow < bin->arrows + end; arrow++) {
        if (!rl_arrow_touches(arrow, range) || !rl_run_has_arrow_lanes(dump->run, arrow) ||
            !is_shown[arrow->send_lane] || !is_shown[arrow->recv_lane])
            continue;
        const RlLane *peer = &dump->run->lanes[arrow->recv_lane];
        const gboolean is_message = (arrow->flags & RL_ARROW_MESSAGE) != 0;
        const Row row = {"arrow",
                         "message",
                         &dump->run->lanes[arrow->send_lane],
                         &arrow->send_ns,
                         &arrow->recv_ns,
                         &peer->rank,
                         &peer->thread,
                         is_message ? &arrow->tag : NULL,
                         is_message ? &arrow->bytes : NULL,
                         {NULL}};
        if (!write_row(dump, &row))
            return FALSE;
    }
    return TRUE;
}

static RlExit run_dump(GStrv argv, GError **error) {
    gboolean with_cargo = FALSE;
    g_autofree char *format = NULL;
    const GOptionEntry options[] = {
        {"cargo", 0, 0, G_OPTION_ARG_NONE, &with_cargo,
         N_("Add the values logged with each start and end"), NULL},
        {"format", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &format, NULL, NULL},
        G_OPTION_ENTRY_NULL};
    g_auto(RlCliArgs) args = {0};
    guint choice;
    if (!rl_cli_parse(&rl_command_dump, options, NULL, argv, &args, error) ||
        !rl_cli_parse_choice("--format", format, (const char *const[]){"tsv", NULL}, &choice,
                             error))
        return RL_EXIT_ERROR;
    rl_cli_drop_locale();
    g_autoptr(RlRun) run = rl_cli_load(args.operands[0], &args.selection, error);
    if (!run)
        return RL_EXIT_ERROR;
    g_autoptr(GString) out =
        g_string_new("kind\tname\trank\tthread\tstart\tend\tpeer_rank\tpeer_thread\ttag\tbytes");
    g_string_append(out, with_cargo ? "\tstart_cargo\tend_cargo\n" : "\n");
    g_auto(RlCursor) cursor = {0};
    g_autofree gboolean *is_shown = g_new0(gboolean, run->n_lanes);
    Dump dump = {run, NULL, out, with_cargo};
    gboolean ok = TRUE;
    for (size_t i = 0; ok && i < run->n_lanes; i++) {
        dump.lane = &run->lanes[i];
        is_shown[i] = rl_selection_has_lane(&args.selection, dump.lane);
        ok = !is_shown[i] || write_lane(&dump, &cursor, args.selection.range);
    }
    for (size_t i = 0; ok && i < run->n_arrow_bins; i++)
        ok = write_arrows(&dump, &run->arrow_bins[i], is_shown, args.selection.range);
    rl_cli_write(out);
    return RL_EXIT_OK;
}

const RlCommand rl_command_dump = {
    "dump",           N_("RUN"), N_("List every state, instant and message as TSV"), 1, 1,
    RL_CLI_SELECTION, run_dump};
