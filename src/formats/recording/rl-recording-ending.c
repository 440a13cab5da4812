#include "formats/recording/rl-recording-ending.h"

#include <glib/gi18n.h>

enum { MAX_SPANS = 8, MAX_GROUPS = 8 };

static gint compare_ranks(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

/* "rank 3" or "ranks 0–2, 5". Sorts the array. */
static char *dup_ranks(GArray *array) {
    g_array_sort(array, compare_ranks);
    const int32_t *ranks = (gconstpointer)array->data;
    if (ranks[0] == ranks[array->len - 1])
        return g_strdup_printf(_("rank %d"), ranks[0]);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint first = 0, last, n_spans = 0; first < array->len; first = last + 1) {
        for (last = first; last + 1 < array->len && (int64_t)ranks[last + 1] - ranks[last] <= 1;)
            last++;
        if (n_spans++ == MAX_SPANS) {
            g_string_append(list, ", …");
            break;
        }
        g_string_append_printf(list, "%s%d", first > 0 ? ", " : "", ranks[first]);
        if (ranks[last] != ranks[first])
            g_string_append_printf(list, "–%d", ranks[last]);
    }
    return g_strdup_printf(_("ranks %s"), list->str);
}

static GArray *new_ranks(void) { return g_array_new(FALSE, FALSE, sizeof(int32_t)); }

/* Those that have not come so far, or have made another call there. */
static void add_absent(const RlRecording *recording, const RlAwaited *awaited, uint32_t category,
                       GArray *ranks) {
    GHashTable *members = g_hash_table_lookup(recording->members, GINT_TO_POINTER(awaited->comm));
    if (!members)
        return;
    GHashTableIter iter;
    gpointer rank, value;
    for (g_hash_table_iter_init(&iter, members); g_hash_table_iter_next(&iter, &rank, &value);) {
        const RlRecordingMember *member = value;
        if (member->n_collectives < awaited->collective ||
            (member->n_collectives == awaited->collective && category != RL_NO_CATEGORY &&
             member->category != category))
            g_array_append_vals(ranks, &(int32_t){GPOINTER_TO_INT(rank)}, 1);
    }
}

static gboolean awaits(const RlRecordingThread *thread, RlEnvelope envelope) {
    for (const RlAwaited *at = thread->awaited; at < thread->awaited + thread->n_awaited; at++)
        if (at->comm == envelope.comm && at->peer == envelope.peer && at->tag == envelope.tag)
            return TRUE;
    return FALSE;
}

/* Of a wait's many requests, the receives whose messages were never sent are what holds it up. A
 * full list may lack some, so then all the rank's count. Without any, every request stays. */
static GArray *dup_obstacles(const RlRecordingThread *thread, const GArray *starved) {
    GArray *obstacles = g_array_new(FALSE, FALSE, sizeof(RlAwaited));
    for (guint i = 0; i < starved->len; i++) {
        const RlEnvelope envelope = g_array_index(starved, RlEnvelope, i);
        if (thread->n_awaited == RL_MAX_AWAITED || awaits(thread, envelope))
            g_array_append_vals(obstacles,
                                &(RlAwaited){envelope.comm, envelope.peer, envelope.tag, 0}, 1);
    }
    const gboolean has_starved = obstacles->len > 0;
    for (size_t i = 0; i < thread->n_awaited; i++)
        if (!has_starved || thread->awaited[i].collective > 0)
            g_array_append_val(obstacles, thread->awaited[i]);
    return obstacles;
}

static char *dup_awaited(const RlRecording *recording, const RlRecordingThread *thread,
                         const GArray *obstacles) {
    g_autoptr(GArray) ranks = new_ranks();
    const gboolean is_wait =
        rl_builder_get_family(recording->builder, thread->category) == RL_FAMILY_WAIT;
    for (guint i = 0; i < obstacles->len; i++) {
        const RlAwaited *awaited = &g_array_index(obstacles, RlAwaited, i);
        if (awaited->peer == RL_PART_ANY)
            return g_strdup(_("waiting for any rank"));
        if (awaited->collective > 0)
            add_absent(recording, awaited, is_wait ? RL_NO_CATEGORY : thread->category, ranks);
        else
            g_array_append_val(ranks, awaited->peer);
    }
    g_autofree char *whom = ranks->len > 0 ? dup_ranks(ranks) : NULL;
    const RlAwaited *only = obstacles->len == 1 ? &g_array_index(obstacles, RlAwaited, 0) : NULL;
    if (whom && only && only->collective == 0 && only->tag >= 0)
        return g_strdup_printf(_("waiting for %s, tag %d"), whom, only->tag);
    return whom ? g_strdup_printf(_("waiting for %s"), whom) : NULL;
}

typedef struct {
    RlRecording *recording;
    GHashTable *answers; /* From dup_awaited(), since thousands may stand in one collective. */
    GHashTable *groups;  /* Arrays of ranks, by what is said of them. */
    GPtrArray *sayings;
} Ending;

static const char *get_awaited(const Ending *ending, const RlRecordingThread *thread,
                               const GArray *starved) {
    g_autoptr(GArray) obstacles = dup_obstacles(thread, starved);
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%u", thread->category);
    for (guint i = 0; i < obstacles->len; i++) {
        const RlAwaited *at = &g_array_index(obstacles, RlAwaited, i);
        g_string_append_printf(key, " %d %d %d %" PRIu64, at->comm, at->peer, at->tag,
                               at->collective);
    }
    g_autofree char *text = g_string_free(key, FALSE);
    if (!g_hash_table_contains(ending->answers, text))
        g_hash_table_insert(ending->answers, g_strdup(text),
                            dup_awaited(ending->recording, thread, obstacles));
    return g_hash_table_lookup(ending->answers, text);
}

/* Takes the saying. Ranks that wait for nobody are the likely cause, and are listed first. */
static void say(Ending *ending, int32_t rank, char *saying, gboolean waits) {
    GArray *ranks = g_hash_table_lookup(ending->groups, saying);
    if (ranks) {
        g_free(saying);
    } else {
        ranks = new_ranks();
        g_hash_table_insert(ending->groups, saying, ranks);
        g_ptr_array_insert(ending->sayings, waits ? -1 : 0, saying);
    }
    g_array_append_val(ranks, rank);
}

static void end_thread(Ending *ending, int32_t rank, const RlRecordingThread *thread,
                       const GArray *starved) {
    RlBuilder *builder = ending->recording->builder;
    const char *call = rl_builder_get_name(builder, thread->category);
    const char *awaited = get_awaited(ending, thread, starved);
    const gboolean is_in_call = thread->place == RL_THREAD_IN_CALL;
    /* Translators: as in "waiting for rank 2 (last seen polling)". */
    g_autofree char *polled =
        !is_in_call && awaited ? g_strdup_printf(_("%s (last seen polling)"), awaited) : NULL;
    if (is_in_call || polled)
        rl_builder_add_leftover(
            builder, thread->lane,
            &(RlLeftover){
                .time_ns = is_in_call ? thread->entered_ns : thread->time_ns,
                .kind = RL_LEFTOVER_OPEN_STATE,
                .category = thread->category,
                .text = rl_builder_add_text(builder, thread->lane, polled ? polled : awaited)});
    g_autofree char *where = g_strdup_printf(is_in_call ? _("in %s") : _("polling with %s"), call);
    say(ending, rank, g_strconcat(where, awaited ? ", " : NULL, awaited, NULL), awaited != NULL);
}

static void end_rank(Ending *ending, const RlRecordingRank *rank) {
    const RlRecordingThread *threads = rank->threads.data;
    g_autoptr(GArray) starved = rl_receives_dup_starved(rank->receives);
    gboolean is_in_mpi = FALSE;
    for (size_t i = 0; i < rank->threads.length; i++)
        if (threads[i].place != RL_THREAD_OUTSIDE && threads[i].category != RL_NO_CATEGORY) {
            end_thread(ending, rank->rank, &threads[i], starved);
            is_in_mpi = TRUE;
        }
    if (!is_in_mpi)
        say(ending, rank->rank, g_strdup(_("outside MPI")), FALSE);
}

static void warn_of_groups(const Ending *ending, RlBuilder *builder) {
    for (guint i = 0; i < MIN(ending->sayings->len, MAX_GROUPS); i++) {
        const char *saying = ending->sayings->pdata[i];
        g_autofree char *ranks = dup_ranks(g_hash_table_lookup(ending->groups, saying));
        /* Translators: as in "at the end, rank 2: in MPI_Recv, waiting for rank 0". */
        rl_builder_warn(builder, _("at the end, %s: %s"), ranks, saying);
    }
}

/* Without it the timeline would end as the last rank blocks, with no room to show that. */
static void mark_stop(const RlRecording *recording) {
    const RlRecordingRank *first = recording->ranks->pdata[0];
    const RlPartHeader *header = &first->part->header;
    if (header->stop_date_ns <= header->start_date_ns || first->threads.length == 0)
        return;
    const uint32_t lane = ((const RlRecordingThread *)first->threads.data)->lane;
    const int64_t time_ns = rl_recording_clock_apply(
        &first->clock, header->start_ns + header->stop_date_ns - header->start_date_ns);
    if (lane != RL_NO_LANE && time_ns > first->latest_ns && time_ns < RL_TIME_LIMIT_NS)
        rl_builder_add_event(
            recording->builder, lane,
            (RlEvent){time_ns, rl_builder_category(recording->builder, "job ended"), 0});
}

static gboolean is_whole(const RlRecordingPart *part) {
    return !part->damage && part->header.stop_errno == 0;
}

static void warn_of_losses(const RlRecording *recording) {
    g_autoptr(GArray) stopped = new_ranks();
    int32_t code = 0;
    for (guint i = 0; i < recording->ranks->len; i++) {
        const RlRecordingRank *rank = recording->ranks->pdata[i];
        g_autofree char *name = g_path_get_basename(rank->part->path);
        if (rank->part->damage)
            rl_builder_warn(recording->builder, _("%s is shown only in part: %s"), name,
                            rank->part->damage->message);
        if (rank->part->header.stop_errno != 0) {
            code = rank->part->header.stop_errno;
            g_array_append_val(stopped, rank->rank);
        }
    }
    g_autofree char *ranks = code != 0 ? dup_ranks(stopped) : NULL;
    if (ranks)
        rl_builder_warn(recording->builder, _("the recording stopped early on %s: %s"), ranks,
                        g_strerror(code));
}

void rl_recording_end(RlRecording *recording) {
    g_autoptr(GHashTable) answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) sayings = g_ptr_array_new();
    Ending ending = {recording, answers, groups, sayings};
    RlBuilder *builder = recording->builder;
    for (guint i = 0; i < recording->ranks->len; i++) {
        const RlRecordingRank *rank = recording->ranks->pdata[i];
        const gboolean has_died = is_whole(rank->part) && !rank->part->header.is_finished;
        if (has_died)
            end_rank(&ending, rank);
        if (has_died || !is_whole(rank->part))
            rl_builder_set_cut(builder);
        const uint64_t n_open = rl_receives_finish(rank->receives, has_died ? builder : NULL);
        rl_builder_add_undrawn(builder, "receive never completed", has_died ? 0 : n_open);
        rl_builder_add_undrawn(builder, "poll that found nothing",
                               rank->part->header.n_undrawn_polls);
    }
    if (sayings->len > 0) {
        rl_builder_warn(builder, _("the run stopped before MPI_Finalize had ended"));
        mark_stop(recording);
    }
    warn_of_losses(recording);
    warn_of_groups(&ending, builder);
}
