#include "formats/chrome/rl-chrome-write.h"

#include "base/rl-error.h"
#include "formats/chrome/rl-chrome-write-attributes.h"
#include "formats/rl-output.h"
#include "model/rl-cursor.h"

#include <glib/gi18n.h>
#include <string.h>
#include <zlib.h>

enum { FLUSH_SIZE = 1 << 16 };

typedef struct {
    const RlRun *run;
    gzFile file;
    GString *out;
    RlJson *json;
    RlJob *job;
    GError **error;
    uint32_t *pids; /* By lane. */
    uint64_t n_events, n_flows, n_lone_messages;
} Writer;

gboolean rl_chrome_has_suffix(const char *path) {
    const size_t n_cut = rl_output_has_suffix(path, ".gz") ? strlen(".gz") : 0;
    g_autofree char *stem = g_strndup(path, strlen(path) - n_cut);
    return rl_output_has_suffix(stem, ".json");
}

static gboolean fail(GError **error) {
    rl_error_from_errno(error);
    g_prefix_error(error, "%s: ", _("cannot be written"));
    return FALSE;
}

static gboolean flush(Writer *writer) {
    const RlRun *run = writer->run;
    if (gzfwrite(writer->out->str, 1, writer->out->len, writer->file) != writer->out->len)
        return fail(writer->error);
    g_string_truncate(writer->out, 0);
    const size_t n_events = run->n_ranks + run->n_lanes + run->n_states + run->n_events +
                            run->n_leftovers + 2 * run->n_arrows;
    return rl_job_report(writer->job, (double)writer->n_events / (double)(n_events + 1),
                         writer->error);
}

static gboolean flush_if_full(gpointer data) {
    Writer *writer = data;
    return writer->out->len < FLUSH_SIZE || flush(writer);
}

/* Each event gets a line. As on Linux, which viewers assume, no id is 0 and no two threads or
 * processes share one. */
static void open_event(Writer *writer, char phase, const char *name, size_t lane) {
    RlJson *json = writer->json;
    writer->n_events++;
    rl_json_open_object(json, NULL);
    g_string_insert_c(writer->out, (gssize)writer->out->len - 1, '\n');
    rl_json_add_text(json, "ph", (const char[]){phase, '\0'});
    rl_json_add_text(json, "name", name);
    rl_json_add_int(json, "pid", writer->pids[lane]);
    rl_json_add_int(json, "tid", (int64_t)(writer->run->n_ranks + 1 + lane));
}

/* Times count from the run's start, because Perfetto drops those below zero. */
static void open_timed(Writer *writer, char phase, const char *name, size_t lane, int64_t time_ns) {
    open_event(writer, phase, name, lane);
    rl_json_add_microseconds(writer->json, "ts",
                             (uint64_t)time_ns - (uint64_t)writer->run->span.from_ns);
}

/* Either text may be NULL. */
static gboolean close_event(Writer *writer, const char *key, const char *text,
                            const char *end_text) {
    RlJson *json = writer->json;
    if (text || end_text) {
        rl_json_open_object(json, "args");
        if (text)
            rl_json_add_text(json, key, text);
        if (end_text)
            rl_json_add_text(json, "details at end", end_text);
        rl_json_close_object(json);
    }
    rl_json_close_object(json);
    return flush_if_full(writer);
}

static const char *get_name(const Writer *writer, uint32_t category) {
    return rl_run_get_category(writer->run, category)->name;
}

static gboolean write_names(Writer *writer) {
    const RlRun *run = writer->run;
    for (uint32_t i = 0, pid = 0; i < run->n_lanes; i++) {
        const RlLane *lane = &run->lanes[i];
        const gboolean is_first = i == 0 || lane[-1].rank != lane->rank;
        pid += is_first ? 1 : 0;
        writer->pids[i] = pid;
        g_autofree char *rank = g_strdup_printf("rank %d", lane->rank);
        g_autofree char *thread = g_strdup_printf("thread %d", lane->thread);
        const char *label = rl_run_get_lane_label(run, i);
        if (is_first) {
            open_event(writer, 'M', "process_name", i);
            if (!close_event(writer, "name", rank, NULL))
                return FALSE;
        }
        open_event(writer, 'M', "thread_name", i);
        if (!close_event(writer, "name", label ? label : thread, NULL))
            return FALSE;
    }
    return TRUE;
}

static gboolean note_end(const RlState *state, gpointer end_edges) {
    ((uint32_t *)end_edges)[state->begin_edge] = state->end_edge;
    return TRUE;
}

/* In the order of their begins, so that of two with equal times the outer comes first. */
static gboolean write_states(Writer *writer, size_t number, RlCursor *cursor) {
    const RlLane *lane = &writer->run->lanes[number];
    g_autofree uint32_t *end_edges = g_new0(uint32_t, lane->n_edges);
    rl_cursor_foreach_state(cursor, lane, RL_RANGE_ALL, note_end, end_edges);
    for (uint32_t edge = 0; edge < lane->n_edges; edge++) {
        if (end_edges[edge] == 0)
            continue;
        const RlState state = rl_lane_join_edges(lane, edge, end_edges[edge]);
        open_timed(writer, 'X', get_name(writer, state.category), number, state.begin_ns);
        rl_json_add_microseconds(writer->json, "dur",
                                 (uint64_t)state.end_ns - (uint64_t)state.begin_ns);
        if (!close_event(writer, "details", rl_lane_get_cargo(lane, edge),
                         rl_lane_get_cargo(lane, state.end_edge)))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_instants(Writer *writer, size_t number) {
    const RlLane *lane = &writer->run->lanes[number];
    for (size_t i = 0; i < lane->n_events; i++) {
        const RlEvent *event = &lane->events[i];
        open_timed(writer, 'i', get_name(writer, event->category), number, event->time_ns);
        rl_json_add_text(writer->json, "s", "t");
        if (!close_event(writer, "details", rl_lane_get_text(lane, event->text), NULL))
            return FALSE;
    }
    return TRUE;
}

/* "bp":"e" binds the end of a flow to the slice around it, and not to the next one. */
static void open_point(Writer *writer, char phase, size_t lane, int64_t time_ns) {
    open_timed(writer, phase, "message", lane, time_ns);
    rl_json_add_text(writer->json, "cat", "message");
    rl_json_add_int(writer->json, "id", (int64_t)writer->n_flows);
    if (phase == 'f')
        rl_json_add_text(writer->json, "bp", "e");
}

static void add_envelope(RlJson *json, int32_t tag, int64_t bytes) {
    rl_json_open_object(json, "args");
    rl_json_add_int(json, "tag", tag);
    rl_json_add_int(json, "bytes", bytes);
    rl_json_close_object(json);
}

static gboolean write_leftovers(Writer *writer, size_t number) {
    const RlLane *lane = &writer->run->lanes[number];
    size_t n_until_last_stray = lane->n_leftovers;
    while (n_until_last_stray > 0 &&
           lane->leftovers[n_until_last_stray - 1].kind != RL_LEFTOVER_STRAY_END)
        n_until_last_stray--;
    for (size_t i = 0; i < lane->n_leftovers; i++) {
        const RlLeftover *leftover = &lane->leftovers[i];
        const char *name = get_name(writer, leftover->category), *text = NULL;
        if (leftover->kind == RL_LEFTOVER_OPEN_STATE || leftover->kind == RL_LEFTOVER_STRAY_END) {
            /* A later `E` would close a `B`, but not an `X` without a `dur`. */
            const int phase = leftover->kind == RL_LEFTOVER_STRAY_END ? 'E'
                              : i < n_until_last_stray                ? 'X'
                                                                      : 'B';
            open_timed(writer, (char)phase, name, number, leftover->time_ns);
            text = rl_lane_get_text(lane, leftover->text);
        } else {
            writer->n_flows++;
            writer->n_lone_messages++;
            open_point(writer, leftover->kind == RL_LEFTOVER_LONE_SEND ? 's' : 'f', number,
                       leftover->time_ns);
            add_envelope(writer->json, leftover->tag, leftover->bytes);
        }
        if (!close_event(writer, "details", text, NULL))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_arrows(Writer *writer, const RlArrowBin *bin) {
    for (size_t i = 0; i < bin->n_arrows; i++) {
        const RlArrow *arrow = &bin->arrows[i];
        if (!rl_run_has_arrow_lanes(writer->run, arrow))
            continue;
        writer->n_flows++;
        open_point(writer, 's', arrow->send_lane, arrow->send_ns);
        if (arrow->flags & RL_ARROW_MESSAGE)
            add_envelope(writer->json, arrow->tag, arrow->bytes);
        rl_json_close_object(writer->json);
        open_point(writer, 'f', arrow->recv_lane, arrow->recv_ns);
        if (!close_event(writer, NULL, NULL, NULL))
            return FALSE;
    }
    return TRUE;
}

/* Flows come after the slices, so that a slice that begins at a flow's point is there for it. */
static gboolean write_events(Writer *writer) {
    const RlRun *run = writer->run;
    g_auto(RlCursor) cursor = {0};
    gboolean ok = write_names(writer);
    for (size_t i = 0; ok && i < run->n_lanes; i++)
        ok = write_states(writer, i, &cursor) && write_instants(writer, i) &&
             write_leftovers(writer, i);
    for (size_t i = 0; ok && i < run->n_arrow_bins; i++)
        ok = write_arrows(writer, &run->arrow_bins[i]);
    return ok;
}

static gboolean write_text(const RlRun *run, gzFile file, GPtrArray *left_out, RlJob *job,
                           GError **error) {
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree uint32_t *pids = g_new(uint32_t, run->n_lanes);
    g_autoptr(RlJson) json = rl_json_new_for_string(out);
    Writer writer = {run, file, out, json, job, error, pids, 0, 0, 0};
    rl_json_open_object(json, NULL);
    rl_json_set_compact(json, TRUE);
    rl_json_open_array(json, "traceEvents");
    if (!write_events(&writer))
        return FALSE;
    rl_json_set_compact(json, FALSE);
    rl_json_close_array(json);
    const size_t n_lone = writer.n_lone_messages;
    if (n_lone > 0)
        g_ptr_array_add(
            left_out,
            g_strdup_printf(
                ngettext("%zu unmatched message is written as half a flow, which is not drawn",
                         "%zu unmatched messages are written as half flows, which are not drawn",
                         n_lone),
                n_lone));
    if (!rl_chrome_write_attributes(run, json, left_out, flush_if_full, &writer))
        return FALSE;
    rl_json_close_object(json);
    return flush(&writer);
}

gboolean rl_chrome_write(const RlRun *run, const char *path, GPtrArray *left_out, RlJob *job,
                         GError **error) {
    g_autoptr(RlOutput) output =
        rl_output_check_input(path, run->path, error) ? rl_output_begin(path, error) : NULL;
    if (!output)
        return FALSE;
    /* "T" writes the text as it is. */
    gzFile file = gzopen(rl_output_get_draft_path(output),
                         rl_output_has_suffix(path, ".gz") ? "wbe3" : "wbeT");
    gboolean ok = file ? write_text(run, file, left_out, job, error) : fail(error);
    if (file && gzclose(file) != Z_OK && ok)
        ok = fail(error);
    if (ok)
        return rl_output_commit(output, error);
    rl_error_prefix_path(error, path);
    return FALSE;
}
