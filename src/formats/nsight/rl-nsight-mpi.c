#include "formats/nsight/rl-nsight-mpi.h"

#include "base/rl-tape.h"
#include "formats/nsight/rl-nsight-settings.h"

#include <inttypes.h>

enum {
    SENDS = 1 << 0,
    RECEIVES = 1 << 1,
    IS_IMMEDIATE = 1 << 2,  /* Returns a request. */
    IS_PERSISTENT = 1 << 3, /* Only describes what each later start does. */
    STARTS = 1 << 4,
    HAS_ROOT = 1 << 5,
};

/* What a call's name says. */
typedef struct {
    uint32_t category;
    unsigned traits;
} Kind;

/* One of the rows of a call. */
typedef struct {
    int64_t lane_key; /* By rank, and then by handle. */
    const RlNsightCall *call;
    int64_t start;
    const RlNsightLane *lane;
    RlNsightTable table;
} Row;

/* One use of a request handle by the rank being read. */
typedef struct {
    int64_t request;
    RlRange range;
    uint32_t lane;
    enum { POST, DESCRIBE_SEND, DESCRIBE_RECEIVE, START, COMPLETE } action;
    size_t message; /* Plus one: in the receives for POST, or in the descriptions. 0 for none. */
} Use;

typedef struct {
    RlNsightPart *part;
    const RlNsightLanes *lanes;
    RlNsightTraffic *traffic;
    RlBuilder *builder;
    int64_t proc_null;
    GHashTable *kinds; /* By string id. */
    RlColumn rows, uses, descriptions;
} Reader;

/* The rows of one call, which share their thread, start and name. The last ends latest. */
typedef struct {
    const Row *rows;
    size_t n_rows;
    const RlNsightLane *lane;
    Kind kind;
    RlRange range;
} Call;

static void reader_clear(Reader *reader) {
    g_hash_table_unref(reader->kinds);
    rl_column_clear(&reader->rows);
    rl_column_clear(&reader->uses);
    rl_column_clear(&reader->descriptions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static gboolean cut_suffix(char *text, const char *suffix) {
    const gboolean has_suffix = g_str_has_suffix(text, suffix);
    if (has_suffix)
        text[strlen(text) - strlen(suffix)] = '\0';
    return has_suffix;
}

static unsigned find_traits(const char *name) {
    static const struct {
        const char *stem;
        unsigned traits;
    } stems[] = {
        {"send", SENDS},
        {"ssend", SENDS},
        {"bsend", SENDS},
        {"rsend", SENDS},
        {"recv", RECEIVES},
        {"mrecv", RECEIVES},
        {"sendrecv", SENDS | RECEIVES},
        {"sendrecv_replace", SENDS | RECEIVES},
        {"start", STARTS},
        {"startall", STARTS},
        {"bcast", HAS_ROOT},
        {"gather", HAS_ROOT},
        {"gatherv", HAS_ROOT},
        {"reduce", HAS_ROOT},
        {"scatter", HAS_ROOT},
        {"scatterv", HAS_ROOT},
    };
    g_autofree char *call = rl_category_dup_call(name);
    if (!call)
        return 0;
    cut_suffix(call, "_c"); /* The forms for large counts. */
    const gboolean is_immediate = *call == 'i';
    unsigned traits =
        (cut_suffix(call, "_init") ? IS_PERSISTENT : 0) | (is_immediate ? IS_IMMEDIATE : 0);
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++)
        if (g_str_equal(call + is_immediate, stems[i].stem))
            traits |= stems[i].traits;
    return traits;
}

static Kind get_kind(const Reader *reader, int64_t name_id) {
    Kind *kind = g_hash_table_lookup(reader->kinds, GSIZE_TO_POINTER(name_id));
    if (!kind) {
        const char *name = rl_nsight_part_find_string(reader->part, name_id);
        g_autofree char *stand_in = name ? NULL : g_strdup_printf("MPI_#%" PRId64, name_id);
        kind = g_new(Kind, 1);
        *kind = (Kind){rl_builder_category(reader->builder, name ? name : stand_in),
                       name ? find_traits(name) : 0};
        g_hash_table_insert(reader->kinds, GSIZE_TO_POINTER(name_id), kind);
    }
    return *kind;
}

static void add_use(Reader *reader, const Call *call, int64_t request, Use use) {
    use.range = call->range;
    use.request = request;
    use.lane = call->lane->handle;
    *RL_COLUMN_PUSH(&reader->uses, Use) = use;
}

static RlNsightMember find_member(const Reader *reader, const Call *call, int64_t handle) {
    RlNsightTraffic *traffic = reader->traffic;
    const RlNsightMember member =
        call->lane->has_mpi_rank
            ? rl_nsight_comms_find(traffic->comms, call->lane->rank, handle, call->range.from_ns)
            : (RlNsightMember){RL_NSIGHT_UNKNOWN, 0};
    traffic->n_unplaced += member.comm == RL_NSIGHT_UNKNOWN;
    return member;
}

static void add_message(Reader *reader, const Call *call, const RlNsightP2p *row,
                        gboolean is_send) {
    if (row->remote == reader->proc_null || (is_send && row->remote < 0))
        return;
    const unsigned traits = call->kind.traits;
    const RlNsightMember own = find_member(reader, call, row->comm);
    const int32_t remote = (int32_t)CLAMP(row->remote, RL_NSIGHT_ANY, INT32_MAX);
    const gboolean ends_later =
        (traits & (IS_IMMEDIATE | IS_PERSISTENT)) || (row->call.end == 0 && row->call.start > 0);
    RlColumn *column = traits & IS_PERSISTENT ? &reader->descriptions
                       : is_send              ? &reader->traffic->sends
                                              : &reader->traffic->receives;
    *RL_COLUMN_PUSH(column, RlNsightMessage) = (RlNsightMessage){
        .posted_ns = call->range.from_ns,
        .done_ns = ends_later ? RL_NSIGHT_NEVER : call->range.to_ns,
        .bytes = MAX(row->size, 0),
        .channel = {own.comm, is_send ? own.local_rank : remote, is_send ? remote : own.local_rank,
                    (int32_t)CLAMP(row->tag, RL_NSIGHT_ANY, INT32_MAX)},
        .lane = call->lane->handle,
    };
    if (traits & IS_PERSISTENT)
        add_use(
            reader, call, row->request,
            (Use){.action = is_send ? DESCRIBE_SEND : DESCRIBE_RECEIVE, .message = column->length});
    else if (traits & IS_IMMEDIATE && !is_send)
        add_use(reader, call, row->request, (Use){.action = POST, .message = column->length});
}

static void read_p2p(Reader *reader, const Call *call, size_t index) {
    const RlNsightP2p *row = (const RlNsightP2p *)call->rows[index].call;
    unsigned ways = call->kind.traits & (SENDS | RECEIVES);
    if (call->kind.traits & (IS_IMMEDIATE | IS_PERSISTENT) && ways != (SENDS | RECEIVES))
        add_use(reader, call, row->request, (Use){.action = POST});
    /* An exchange has a row without length for its send, unless one row describes both ways. */
    if (ways == (SENDS | RECEIVES) && call->n_rows > 1)
        ways = index + 1 < call->n_rows ? SENDS : RECEIVES;
    else if (ways == (SENDS | RECEIVES) && row->call.end == row->call.start)
        ways = SENDS;
    if (ways & SENDS)
        add_message(reader, call, row, TRUE);
    if (ways & RECEIVES)
        add_message(reader, call, row, FALSE);
}

static RlStateExtra read_collective(Reader *reader, const Call *call,
                                    const RlNsightCollective *row) {
    if (call->kind.traits & (IS_IMMEDIATE | IS_PERSISTENT))
        add_use(reader, call, row->request, (Use){.action = POST});
    if (call->kind.traits & IS_PERSISTENT)
        return (RlStateExtra){0};
    const int32_t comm = find_member(reader, call, row->comm).comm;
    /* A call without a root has 0 in that column. */
    const int32_t root =
        call->kind.traits & HAS_ROOT
            ? rl_nsight_comms_get_world_rank(reader->traffic->comms, comm, row->root)
            : -1;
    return (RlStateExtra){.is_collective = comm != RL_NSIGHT_UNKNOWN, .comm = comm, .root = root};
}

static void read_call(Reader *reader, const Row *rows, size_t n_rows) {
    const Row *last = &rows[n_rows - 1];
    Call call = {.rows = rows,
                 .n_rows = n_rows,
                 .lane = last->lane,
                 .kind = get_kind(reader, last->call->name_id)};
    const gboolean ends = rl_nsight_part_get_shape(reader->part, last->table, last->call,
                                                   &call.range) == RL_NSIGHT_SHAPE_STATE;
    RlStateExtra extra = {0};
    for (size_t i = 0; i < n_rows; i++) {
        if (rows[i].table == RL_NSIGHT_P2P)
            read_p2p(reader, &call, i);
        else if (rows[i].table == RL_NSIGHT_COLLECTIVES)
            extra = read_collective(reader, &call, (const RlNsightCollective *)rows[i].call);
        else if (rows[i].table == RL_NSIGHT_WAITS && ends)
            add_use(reader, &call, ((const RlNsightWait *)rows[i].call)->request,
                    (Use){.action = call.kind.traits & STARTS ? START : COMPLETE});
    }
    const uint32_t lane = last->lane->handle;
    if (ends)
        rl_builder_add_state(reader->builder, lane, rl_builder_next_order(reader->builder, lane),
                             call.kind.category, call.range.from_ns, call.range.to_ns, &extra);
    else
        rl_builder_add_leftover(reader->builder, lane,
                                &(RlLeftover){.time_ns = call.range.from_ns,
                                              .kind = RL_LEFTOVER_OPEN_STATE,
                                              .category = call.kind.category});
}

static gint compare_calls(const Row *x, const Row *y) {
    if (x->lane_key != y->lane_key)
        return RL_COMPARE(x->lane_key, y->lane_key);
    return x->start != y->start ? RL_COMPARE(x->start, y->start)
                                : RL_COMPARE(x->call->name_id, y->call->name_id);
}

/* By call and then by end, where a missing end is the latest. */
static gint compare_rows(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    const Row *x = a, *y = b;
    const gint order = compare_calls(x, y);
    if (order != 0)
        return order;
    const uint64_t x_length = (uint64_t)x->call->end - (uint64_t)x->start,
                   y_length = (uint64_t)y->call->end - (uint64_t)y->start;
    return RL_COMPARE(x_length, y_length);
}
RL_DEFINE_PILE_KIND(by_call, Row, compare_rows);

static gint compare_uses(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    const Use *x = a, *y = b;
    if (x->request != y->request)
        return RL_COMPARE(x->request, y->request);
    if (x->range.from_ns != y->range.from_ns)
        return RL_COMPARE(x->range.from_ns, y->range.from_ns);
    return RL_COMPARE(x->range.to_ns, y->range.to_ns);
}
RL_DEFINE_PILE_KIND(by_request, Use, compare_uses);

/* Returns the receive that it posts, plus one, or 0. */
static size_t start_request(const Reader *reader, const Use *description, const Use *start) {
    const gboolean is_send = description->action == DESCRIBE_SEND;
    RlColumn *column = is_send ? &reader->traffic->sends : &reader->traffic->receives;
    RlNsightMessage *message = RL_COLUMN_PUSH(column, RlNsightMessage);
    *message = ((const RlNsightMessage *)reader->descriptions.data)[description->message - 1];
    message->posted_ns = start->range.from_ns;
    message->lane = start->lane;
    return is_send ? 0 : column->length;
}

/* A handle is given out again as soon as it is free. If that happens before any wait for it, a call
 * that the export does not record has completed the request. */
static gboolean follow_requests(Reader *reader, RlNsightProgress *progress, GError **error) {
    if (!rl_tape_sort_column(&reader->uses, &by_request, progress->job, error))
        return FALSE;
    const Use *uses = reader->uses.data;
    const Use *description = NULL;
    size_t pending = 0;
    for (size_t i = 0; i < reader->uses.length; i++) {
        const Use *use = &uses[i];
        if (i > 0 && use->request != use[-1].request) {
            description = NULL;
            pending = 0;
        }
        if (use->action == COMPLETE && pending > 0) {
            RlNsightMessage *receive =
                (RlNsightMessage *)reader->traffic->receives.data + pending - 1;
            receive->done_ns = use->range.to_ns;
            receive->lane = use->lane;
        }
        pending = 0;
        if (use->action == POST) {
            description = NULL;
            pending = use->message;
        } else if (use->action == DESCRIBE_SEND || use->action == DESCRIBE_RECEIVE) {
            description = use;
        } else if (use->action == START && description) {
            pending = start_request(reader, description, use);
        }
    }
    reader->uses.length = 0;
    return TRUE;
}

static gboolean list_rows(Reader *reader, RlNsightTable table, RlNsightProgress *progress,
                          GError **error) {
    RlNsightPart *part = reader->part;
    for (size_t i = 0; i < part->rows.n_rows[table]; i++) {
        const RlNsightCall *call = rl_nsight_rows_get(&part->rows, table, i);
        RlRange range;
        if (!rl_nsight_progress_check(progress, error))
            return FALSE;
        if (rl_nsight_part_get_shape(part, table, call, &range) == RL_NSIGHT_SHAPE_BAD) {
            part->n_bad_times++;
            continue;
        }
        const RlNsightLane *lane = rl_nsight_lanes_get(reader->lanes, table, call);
        *RL_COLUMN_PUSH(&reader->rows, Row) =
            (Row){lane->rank * (INT64_C(1) << 32) + lane->handle, call, call->start, lane, table};
    }
    return TRUE;
}

/* MPICH has -1 for MPI_PROC_NULL and -2 for MPI_ANY_SOURCE. Open MPI has them the other way. */
static int64_t find_proc_null(const RlNsightPart *part) {
    g_autofree char *library = rl_nsight_settings_dup_text(part->settings, RL_NSIGHT_CAPTURE,
                                                           "MPI_TRACE_OPTIONS:MPI_IMPLEMENTATION");
    return g_ascii_strncasecmp(library, "open", 4) == 0 ? -2 : -1;
}

gboolean rl_nsight_mpi_read(RlNsightPart *part, const RlNsightLanes *lanes,
                            RlNsightTraffic *traffic, RlNsightProgress *progress, GError **error) {
    g_auto(Reader) reader = {.part = part,
                             .lanes = lanes,
                             .traffic = traffic,
                             .builder = progress->builder,
                             .proc_null = find_proc_null(part),
                             .kinds = g_hash_table_new_full(rl_pair_hash, NULL, NULL, g_free)};
    for (RlNsightTable table = RL_NSIGHT_P2P; table <= RL_NSIGHT_OTHER_MPI; table++)
        if (!list_rows(&reader, table, progress, error))
            return FALSE;
    if (!rl_tape_sort_column(&reader.rows, &by_call, progress->job, error))
        return FALSE;
    const Row *rows = reader.rows.data;
    for (size_t first = 0, end = 1; end <= reader.rows.length; end++) {
        if (!rl_nsight_progress_step(progress, error))
            return FALSE;
        const gboolean is_last = end == reader.rows.length;
        if (!is_last && compare_calls(&rows[first], &rows[end]) == 0)
            continue;
        read_call(&reader, &rows[first], end - first);
        if ((is_last || rows[end].lane->rank != rows[first].lane->rank) &&
            !follow_requests(&reader, progress, error))
            return FALSE;
        first = end;
    }
    return TRUE;
}
