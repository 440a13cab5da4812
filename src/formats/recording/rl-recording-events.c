#include "formats/recording/rl-recording-events.h"

typedef struct {
    RlRecording *recording;
    RlRecordingRank *rank;
    RlRecordingThread *thread;
} Place;

/* The recorder numbers threads as they first appear, though some may have had nothing to say. */
static RlRecordingThread *get_thread(RlRecording *recording, RlRecordingRank *rank,
                                     uint32_t number) {
    enum { MAX_SILENT_THREADS = 256 };
    if (number > rank->threads.length + MAX_SILENT_THREADS)
        return NULL;
    while (number >= rank->threads.length)
        *RL_COLUMN_PUSH(&rank->threads, RlRecordingThread) =
            (RlRecordingThread){.lane = RL_NO_LANE, .category = RL_NO_CATEGORY};
    RlRecordingThread *thread = (RlRecordingThread *)rank->threads.data + number;
    if (thread->lane == RL_NO_LANE)
        thread->lane = rl_builder_lane(recording->builder, rank->rank, (int32_t)number);
    return thread;
}

static gboolean set_time(const Place *place, int64_t own_ns) {
    const int64_t time_ns = rl_recording_clock_apply(&place->rank->clock, own_ns);
    if (time_ns <= -RL_TIME_LIMIT_NS || time_ns >= RL_TIME_LIMIT_NS)
        return FALSE;
    place->thread->time_ns = time_ns;
    place->rank->latest_ns = MAX(place->rank->latest_ns, time_ns);
    return TRUE;
}

static int32_t get_comm(RlRecording *recording, uint64_t name) {
    if (name == 0)
        return 0;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(recording->comms, GSIZE_TO_POINTER(name)));
    if (number == 0) {
        number = g_hash_table_size(recording->comms) + 1;
        g_hash_table_insert(recording->comms, GSIZE_TO_POINTER(name), GUINT_TO_POINTER(number));
    }
    return (int32_t)number;
}

static gboolean enter(const Place *place, const RlPartHead *head, int64_t own_ns) {
    RlRecordingThread *thread = place->thread;
    if (!set_time(place, own_ns))
        return FALSE;
    thread->place = RL_THREAD_IN_CALL;
    thread->entered_ns = thread->time_ns;
    thread->n_awaited = 0;
    thread->extra = (RlStateExtra){0};
    thread->category = GPOINTER_TO_UINT(g_hash_table_lookup(place->rank->categories,
                                                            GUINT_TO_POINTER(head->call))) -
                       1;
    if (thread->category != RL_NO_CATEGORY)
        thread->order = rl_builder_next_order(place->recording->builder, thread->lane);
    return head->call == 0 || thread->category != RL_NO_CATEGORY;
}

static gboolean leave(const Place *place, int64_t own_ns) {
    RlRecordingThread *thread = place->thread;
    if (thread->place != RL_THREAD_IN_CALL || !set_time(place, own_ns))
        return FALSE;
    thread->place = RL_THREAD_OUTSIDE;
    if (thread->time_ns < thread->entered_ns)
        return FALSE;
    if (thread->category != RL_NO_CATEGORY)
        rl_builder_add_state(place->recording->builder, thread->lane, thread->order,
                             thread->category, thread->entered_ns, thread->time_ns, &thread->extra);
    return TRUE;
}

static gboolean add_poll(const Place *place, const RlPartPoll *poll) {
    RlRecordingThread *thread = place->thread;
    if (!enter(place, &poll->head, poll->begin_ns))
        return FALSE;
    if (poll->n_calls > 1 && thread->category != RL_NO_CATEGORY) {
        char text[32];
        g_snprintf(text, sizeof text, "calls=%" PRIu64, poll->n_calls);
        thread->extra.end_text = rl_builder_add_text(place->recording->builder, thread->lane, text);
    }
    const gboolean ok = leave(place, poll->end_ns);
    thread->place = poll->has_succeeded ? RL_THREAD_OUTSIDE : RL_THREAD_POLLING;
    return ok;
}

static void await(const Place *place, RlAwaited awaited) {
    RlRecordingThread *thread = place->thread;
    if (thread->n_awaited < RL_MAX_AWAITED)
        thread->awaited[thread->n_awaited++] = awaited;
}

static uint32_t get_message_lane(const Place *place, const RlPartHead *head) {
    return head->call == 0 ? RL_HIDDEN_LANE : place->thread->lane;
}

static void match(const Place *place, RlEnvelope envelope, int64_t bytes, uint32_t lane,
                  gboolean is_send) {
    const int32_t own = place->rank->rank, peer = envelope.peer;
    const RlChannel channel = {envelope.comm, is_send ? own : peer, envelope.comm,
                               is_send ? peer : own, envelope.tag};
    rl_matcher_message(place->recording->matcher,
                       &(RlMessage){place->thread->time_ns, bytes, lane, peer, channel, is_send});
}

static void add_message(const Place *place, const RlPartMessage *message) {
    RlRecordingRank *rank = place->rank;
    const RlEnvelope envelope = {get_comm(place->recording, message->comm), message->peer,
                                 message->tag};
    const uint32_t lane = get_message_lane(place, &message->head);
    if (message->head.kind == RL_PART_POST) {
        /* In an exchange, it is the receive that waits. */
        place->thread->n_awaited = 0;
        rl_receives_post(rank->receives, envelope, lane, place->thread->time_ns);
    } else if (!g_hash_table_contains(rank->unsent, GSIZE_TO_POINTER(rank->n_sends++))) {
        match(place, envelope, message->bytes, lane, TRUE);
    }
    await(place, (RlAwaited){envelope.comm, envelope.peer, envelope.tag, 0});
}

static void change_members(const Place *place, const RlPartComm *record) {
    GHashTable *all = place->recording->members;
    gpointer comm = GINT_TO_POINTER(get_comm(place->recording, record->comm));
    gpointer rank = GINT_TO_POINTER(place->rank->rank);
    GHashTable *members = g_hash_table_lookup(all, comm);
    if (!members) {
        members = g_hash_table_new_full(rl_pair_hash, NULL, NULL, g_free);
        g_hash_table_insert(all, comm, members);
    }
    if (record->head.kind == RL_PART_JOIN)
        g_hash_table_insert(members, rank, g_new0(RlRecordingMember, 1));
    else
        g_hash_table_remove(members, rank);
    if (g_hash_table_size(members) == 0)
        g_hash_table_remove(all, comm);
}

static void add_collective(const Place *place, const RlPartComm *record) {
    const int32_t comm = get_comm(place->recording, record->comm);
    const uint32_t category = place->thread->category;
    if (record->is_operation ||
        (category != RL_NO_CATEGORY &&
         rl_builder_get_family(place->recording->builder, category) == RL_FAMILY_COLLECTIVE))
        place->thread->extra =
            (RlStateExtra){.is_collective = TRUE, .comm = comm, .root = MAX(record->root, -1)};
    GHashTable *members = g_hash_table_lookup(place->recording->members, GINT_TO_POINTER(comm));
    RlRecordingMember *member =
        members ? g_hash_table_lookup(members, GINT_TO_POINTER(place->rank->rank)) : NULL;
    if (!member)
        return;
    member->category = category;
    await(place, (RlAwaited){comm, RL_PART_NOBODY, 0, ++member->n_collectives});
}

static gboolean add_user_event(const Place *place, const RlPartUserEvent *event) {
    const gboolean has_cargo = event->head.n_words * 8U >= sizeof *event;
    if (!set_time(place, event->time_ns))
        return FALSE;
    rl_clog_events_log(place->recording->user_events, (int32_t)event->number, place->thread->lane,
                       place->thread->time_ns, -1, has_cargo ? event->cargo : NULL,
                       RL_PART_CARGO_SIZE);
    return TRUE;
}

static gboolean add_user_message(const Place *place, const RlPartUserMessage *message) {
    if (!set_time(place, message->time_ns))
        return FALSE;
    match(place,
          (RlEnvelope){get_comm(place->recording, message->comm), message->peer, message->tag},
          message->bytes, place->thread->lane, message->is_send != 0);
    return TRUE;
}

static gboolean add_to_thread(const Place *place, const RlPartHead *head) {
    const RlPartOutcome *outcome = (const RlPartOutcome *)head;
    const RlPartAwait *awaited = (const RlPartAwait *)head;
    switch (head->kind) {
    case RL_PART_ENTER:
        return enter(place, head, ((const RlPartTime *)head)->time_ns);
    case RL_PART_LEAVE:
        return leave(place, ((const RlPartTime *)head)->time_ns);
    case RL_PART_POLL:
        return add_poll(place, (const RlPartPoll *)head);
    case RL_PART_USER_EVENT:
        return add_user_event(place, (const RlPartUserEvent *)head);
    case RL_PART_USER_MESSAGE:
        return add_user_message(place, (const RlPartUserMessage *)head);
    case RL_PART_SEND:
    case RL_PART_POST:
        add_message(place, (const RlPartMessage *)head);
        break;
    case RL_PART_RECEIVE:
        rl_receives_complete(place->rank->receives, outcome->number, outcome->peer, outcome->tag,
                             get_message_lane(place, head), place->thread->time_ns);
        break;
    case RL_PART_UNPOST:
        rl_receives_cancel(place->rank->receives, outcome->number);
        break;
    case RL_PART_AWAIT:
        await(place, (RlAwaited){get_comm(place->recording, awaited->comm), awaited->peer,
                                 awaited->tag, awaited->number});
        break;
    case RL_PART_COLLECTIVE:
        add_collective(place, (const RlPartComm *)head);
        break;
    case RL_PART_JOIN:
    case RL_PART_QUIT:
        change_members(place, (const RlPartComm *)head);
        break;
    default:
        break;
    }
    return TRUE;
}

void rl_recording_add_record(RlRecording *recording, RlRecordingRank *rank,
                             const RlPartHead *head) {
    if (head->kind >= RL_PART_CLOCK)
        return;
    const Place place = {recording, rank, get_thread(recording, rank, head->thread)};
    if (!place.thread || !add_to_thread(&place, head))
        recording->n_bad_records++;
}
