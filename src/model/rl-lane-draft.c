#include "model/rl-lane-draft.h"

#include "base/rl-error.h"
#include "model/rl-cursor.h"

#include <glib/gi18n.h>

enum { NO_ROW = RL_MAX_ROWS, MIN_CHECKPOINT_EDGES = 256, RECENT_CATEGORIES = 64 };

/* The open state on a row, linked to its neighbours in the order of beginning. */
typedef struct {
    uint32_t end_text;
    uint16_t category;
    uint16_t older;
    uint16_t newer;
} Row;

typedef struct {
    int64_t end_ns;
    uint32_t begin_edge;
    uint16_t row;
} Ending;

/* A sweep through the sorted states that writes their edges. */
typedef struct {
    int64_t *time_ns;
    uint16_t *top;
    uint16_t *row;
    uint32_t n_edges;

    Row *rows;
    uint64_t *rows_taken; /* Bits. */
    uint32_t first_free_word;
    uint32_t n_rows;
    uint16_t newest;
    Ending *endings; /* A heap, the next to end first. */
    size_t n_open;

    GHashTable *numbers; /* The run's category to the lane's. */
    uint16_t recent[RECENT_CATEGORIES];
    RlColumn categories;
    RlColumn cargo;
    RlColumn collectives;
} Sweep;

void rl_lane_draft_clear(RlLaneDraft *draft) {
    g_clear_pointer(&draft->states.data, g_free);
    g_clear_pointer(&draft->extras.data, g_free);
    g_clear_pointer(&draft->events.data, g_free);
    g_clear_pointer(&draft->leftovers.data, g_free);
    g_clear_pointer(&draft->texts.data, g_free);
}

static inline gint compare_states(gconstpointer a, gconstpointer b) {
    const RlDraftState *x = a, *y = b;
    if (x->begin_ns != y->begin_ns)
        return RL_COMPARE(x->begin_ns, y->begin_ns);
    return x->end_ns != y->end_ns ? RL_COMPARE(y->end_ns, x->end_ns)
                                  : RL_COMPARE(x->order, y->order);
}

/* States arrive as they end. Put back in the order of their begins, they are nearly sorted. */
static void sort_states(RlLaneDraft *draft) {
    const RlDraftState *ended = draft->states.data;
    const size_t n_states = draft->states.length;
    size_t n_in_place = 0;
    while (n_in_place < n_states && ended[n_in_place].order == n_in_place)
        n_in_place++;
    if (n_in_place < n_states) {
        RlDraftState *begun = rl_alloc_prefaulted(draft->n_begins, sizeof *begun);
        if (draft->n_begins > n_states)
            memset(begun, 0xff, draft->n_begins * sizeof *begun);
        for (size_t i = 0; i < n_states; i++)
            begun[ended[i].order] = ended[i];
        if (draft->n_begins > n_states)
            for (size_t from = 0, to = 0; to < n_states; from++)
                if (begun[from].order == from)
                    begun[to++] = begun[from];
        g_free(draft->states.data);
        draft->states.data = begun;
    }
    rl_sort_nearly_sorted(draft->states.data, n_states, sizeof(RlDraftState), compare_states);
}

/* The lane's number for a category, or 0 past the limit. */
static uint16_t number_category(Sweep *sweep, uint32_t category) {
    uint16_t *recent = &sweep->recent[category % RECENT_CATEGORIES];
    if (*recent > 0 && ((const uint32_t *)sweep->categories.data)[*recent - 1] == category)
        return *recent;
    gsize number =
        GPOINTER_TO_SIZE(g_hash_table_lookup(sweep->numbers, GUINT_TO_POINTER(category)));
    if (number == 0 && sweep->categories.length < RL_MAX_LANE_CATEGORIES) {
        *RL_COLUMN_PUSH(&sweep->categories, uint32_t) = category;
        number = sweep->categories.length;
        g_hash_table_insert(sweep->numbers, GUINT_TO_POINTER(category), GSIZE_TO_POINTER(number));
    }
    return *recent = (uint16_t)number;
}

static inline void add_edge(Sweep *sweep, int64_t time_ns, uint16_t row, uint32_t text) {
    if (text != 0)
        *RL_COLUMN_PUSH(&sweep->cargo, RlCargo) = (RlCargo){sweep->n_edges, text};
    sweep->time_ns[sweep->n_edges] = time_ns;
    sweep->top[sweep->n_edges] = sweep->newest == NO_ROW ? 0 : sweep->rows[sweep->newest].category;
    sweep->row[sweep->n_edges++] = row;
}

static inline gboolean ends_sooner(const Ending *a, const Ending *b) {
    return a->end_ns != b->end_ns ? a->end_ns < b->end_ns : a->begin_edge > b->begin_edge;
}

static inline void push_ending(Sweep *sweep, Ending ending) {
    size_t at = sweep->n_open++;
    for (; at > 0 && ends_sooner(&ending, &sweep->endings[(at - 1) / 2]); at = (at - 1) / 2)
        sweep->endings[at] = sweep->endings[(at - 1) / 2];
    sweep->endings[at] = ending;
}

static inline Ending pop_ending(Sweep *sweep) {
    Ending *heap = sweep->endings;
    const Ending first = heap[0], last = heap[--sweep->n_open];
    size_t at = 0;
    for (size_t child = 1; child < sweep->n_open; at = child, child = 2 * at + 1) {
        child += child + 1 < sweep->n_open && ends_sooner(&heap[child + 1], &heap[child]);
        if (!ends_sooner(&heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static inline __attribute__((always_inline)) void end_states_until(Sweep *sweep, int64_t time_ns) {
    while (sweep->n_open > 0 && sweep->endings[0].end_ns <= time_ns) {
        const Ending ending = pop_ending(sweep);
        const Row *row = &sweep->rows[ending.row];
        if (row->older != NO_ROW)
            sweep->rows[row->older].newer = row->newer;
        *(row->newer == NO_ROW ? &sweep->newest : &sweep->rows[row->newer].older) = row->older;
        sweep->rows_taken[ending.row / 64] &= ~(UINT64_C(1) << ending.row % 64);
        sweep->first_free_word = MIN(sweep->first_free_word, ending.row / 64U);
        add_edge(sweep, ending.end_ns, ending.row, row->end_text);
    }
}

static inline uint16_t find_free_row(Sweep *sweep) {
    while (sweep->rows_taken[sweep->first_free_word] == UINT64_MAX)
        sweep->first_free_word++;
    const uint64_t word = sweep->rows_taken[sweep->first_free_word];
    const uint16_t row = (uint16_t)(sweep->first_free_word * 64 + __builtin_ctzll(~word));
    sweep->n_rows = MAX(sweep->n_rows, row + 1U);
    return row;
}

/* Most states end before anything else happens on their lane, and need not be kept as open. */
static inline void add_leaf(Sweep *sweep, const RlDraftState *state, uint16_t category) {
    const uint16_t row = find_free_row(sweep);
    sweep->time_ns[sweep->n_edges] = state->begin_ns;
    sweep->top[sweep->n_edges] = category;
    sweep->row[sweep->n_edges++] = row | RL_EDGE_BEGIN;
    add_edge(sweep, state->end_ns, row, 0);
}

static inline void begin_state(Sweep *sweep, const RlDraftState *state, uint16_t category,
                               const RlDraftExtra *extra) {
    const uint16_t row = find_free_row(sweep);
    sweep->rows_taken[row / 64] |= UINT64_C(1) << row % 64;
    sweep->rows[row] = (Row){extra ? extra->end_text : 0, category, sweep->newest, NO_ROW};
    if (sweep->newest != NO_ROW)
        sweep->rows[sweep->newest].newer = row;
    sweep->newest = row;
    push_ending(sweep, (Ending){state->end_ns, sweep->n_edges, row});
    if (extra && extra->is_collective)
        *RL_COLUMN_PUSH(&sweep->collectives, RlCollective) =
            (RlCollective){sweep->n_edges, extra->comm, extra->root};
    add_edge(sweep, state->begin_ns, row | RL_EDGE_BEGIN, extra ? extra->begin_text : 0);
}

static gboolean sweep_states(Sweep *sweep, const RlLaneDraft *draft, GError **error) {
    const RlDraftState *states = draft->states.data;
    const RlDraftExtra *extras = draft->extras.data;
    g_autofree uint32_t *extra_numbers = extras ? g_new0(uint32_t, draft->n_begins) : NULL;
    for (uint32_t i = 0; extras && i < draft->extras.length; i++)
        extra_numbers[extras[i].order] = i + 1;

    for (size_t i = 0; i < draft->states.length; i++) {
        end_states_until(sweep, states[i].begin_ns);
        const uint16_t category = number_category(sweep, states[i].category);
        if (category == 0 || sweep->n_open == RL_MAX_ROWS) {
            g_set_error(error, RL_ERROR, RL_ERROR_LIMIT,
                        category == 0
                            ? _("rank %d has more than %d different states on one thread")
                            : _("rank %d has more than %d states open at once on one thread"),
                        draft->rank, category == 0 ? RL_MAX_LANE_CATEGORIES : RL_MAX_ROWS);
            return FALSE;
        }
        const uint32_t extra = extras ? extra_numbers[states[i].order] : 0;
        const int64_t next_ns =
            MIN(i + 1 < draft->states.length ? states[i + 1].begin_ns : INT64_MAX,
                sweep->n_open > 0 ? sweep->endings[0].end_ns : INT64_MAX);
        if (extra == 0 && states[i].end_ns <= next_ns)
            add_leaf(sweep, &states[i], category);
        else
            begin_state(sweep, &states[i], category, extra > 0 ? &extras[extra - 1] : NULL);
    }
    end_states_until(sweep, INT64_MAX);
    return TRUE;
}

#define MOVE_COLUMN(column, pointer, count)                                                        \
    ((count) = (column).length, (pointer) = rl_column_steal(&(column), sizeof *(pointer)))

static gboolean build_edges(RlLaneDraft *draft, RlLane *lane, GError **error) {
    const size_t n_states = draft->states.length, max_rows = MIN(n_states, RL_MAX_ROWS);
    g_autofree Row *rows = g_new(Row, max_rows);
    g_autofree Ending *endings = g_new(Ending, max_rows);
    g_autofree uint64_t *rows_taken = g_new0(uint64_t, max_rows / 64 + 1);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    Sweep sweep = {
        .time_ns = rl_alloc_prefaulted(2 * n_states, sizeof(int64_t)),
        .top = rl_alloc_prefaulted(2 * n_states, sizeof(uint16_t)),
        .row = rl_alloc_prefaulted(2 * n_states, sizeof(uint16_t)),
        .rows = rows,
        .rows_taken = rows_taken,
        .newest = NO_ROW,
        .endings = endings,
        .numbers = numbers,
    };
    const gboolean ok = sweep_states(&sweep, draft, error);
    lane->time_ns = sweep.time_ns;
    lane->top = sweep.top;
    lane->row = sweep.row;
    lane->n_edges = sweep.n_edges;
    lane->n_rows = sweep.n_rows;
    MOVE_COLUMN(sweep.categories, lane->categories, lane->n_categories);
    MOVE_COLUMN(sweep.cargo, lane->cargo, lane->n_cargo);
    MOVE_COLUMN(sweep.collectives, lane->collectives, lane->n_collectives);
    return ok;
}

/* A checkpoint is due after 16 edges for each number that it would hold, which bounds their size
 * at 3 bytes a state however many categories there are. */
static void build_checkpoints(RlLane *lane) {
    RlColumn points = {0}, sums = {0}, open_edges = {0};
    g_auto(RlCursor) cursor = {0};
    rl_cursor_seek(&cursor, lane, 0);
    size_t last = 0;
    for (size_t edge = MIN_CHECKPOINT_EDGES; edge < lane->n_edges; edge += MIN_CHECKPOINT_EDGES) {
        rl_cursor_advance(&cursor, edge);
        if (edge - last < MAX(16 * (size_t)(cursor.n_met + cursor.n_open), lane->n_rows))
            continue;
        last = edge;
        const size_t first_open = open_edges.length;
        *RL_COLUMN_PUSH(&points, RlCheckpoint) =
            (RlCheckpoint){(uint32_t)edge, (uint32_t)sums.length, cursor.n_met,
                           (uint32_t)first_open, cursor.n_open};
        for (uint32_t category = 1; category <= cursor.n_met; category++)
            *RL_COLUMN_PUSH(&sums, RlSum) =
                rl_cursor_get_sum(&cursor, category, lane->time_ns[edge - 1]);
        for (uint32_t row = 0; row < lane->n_rows; row++)
            if (cursor.open_edges[row] != RL_NO_EDGE)
                *RL_COLUMN_PUSH(&open_edges, uint32_t) = cursor.open_edges[row];
        if (open_edges.data && cursor.n_open > 1)
            qsort((uint32_t *)open_edges.data + first_open, cursor.n_open, sizeof(uint32_t),
                  rl_compare_uint32);
    }
    MOVE_COLUMN(points, lane->checkpoints, lane->n_checkpoints);
    MOVE_COLUMN(sums, lane->sums, lane->n_sums);
    MOVE_COLUMN(open_edges, lane->open_edges, lane->n_open_edges);
}

static inline gint compare_events(gconstpointer a, gconstpointer b) {
    const gint order = RL_COMPARE(((const RlEvent *)a)->time_ns, ((const RlEvent *)b)->time_ns);
    return order != 0 ? order : memcmp(a, b, sizeof(RlEvent));
}

static inline gint compare_leftovers(gconstpointer a, gconstpointer b) {
    const gint order =
        RL_COMPARE(((const RlLeftover *)a)->time_ns, ((const RlLeftover *)b)->time_ns);
    return order != 0 ? order : memcmp(a, b, sizeof(RlLeftover));
}

gboolean rl_lane_draft_index(RlLaneDraft *draft, RlLane *lane, GError **error) {
    lane->rank = draft->rank;
    lane->thread = draft->thread;
    lane->label = draft->label;
    if (draft->n_begins > INT32_MAX || draft->texts.length >= UINT32_MAX) {
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT,
                    _("rank %d has more than 2 billion states or 4 GB of text on one thread"),
                    draft->rank);
        return FALSE;
    }
    sort_states(draft);
    if (!build_edges(draft, lane, error))
        return FALSE;
    build_checkpoints(lane);
    rl_sort_nearly_sorted(draft->events.data, draft->events.length, sizeof(RlEvent),
                          compare_events);
    rl_sort_nearly_sorted(draft->leftovers.data, draft->leftovers.length, sizeof(RlLeftover),
                          compare_leftovers);
    MOVE_COLUMN(draft->events, lane->events, lane->n_events);
    MOVE_COLUMN(draft->leftovers, lane->leftovers, lane->n_leftovers);
    MOVE_COLUMN(draft->texts, lane->texts, lane->n_text_bytes);
    rl_lane_draft_clear(draft);
    return TRUE;
}
