#include "model/rl-sweep.h"

#include "base/rl-error.h"

#include <glib/gi18n.h>

enum { NO_ROW = RL_MAX_ROWS, MIN_CHECKPOINT_EDGES = 256, BATCH_STATES = 8192 };

/* The open state on a row, linked to its neighbours in the order of beginning. */
typedef struct {
    uint32_t begin_edge;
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

/* One of the lane's categories. A sum that is running lacks the present time. */
typedef struct {
    RlSum sum;
    uint32_t n_open;
    uint32_t category; /* In the run's numbering. */
} Tally;

struct RlSweep {
    RlTape *tapes;
    uint16_t *numbers; /* The run's category to the lane's, or 0. */
    Tally *tallies;    /* By the lane's number. */
    Row *rows;
    Ending *endings; /* A heap, the next to end first. */
    size_t max_rows;
    uint64_t rows_taken[RL_MAX_ROWS / 64 + 1]; /* Bits. */

    /* The room for a batch of edges, which starts at batch_edge. */
    int64_t *time_ns;
    uint16_t *top;
    uint16_t *row;
    size_t batch_edge;

    size_t n_edges, n_lane_edges;
    size_t last_checkpoint;
    uint32_t n_sums, n_open_edges;
    uint32_t n_categories;
    uint32_t first_free_word;
    uint32_t n_rows;
    uint32_t n_open;
    uint32_t newest; /* A row. */
    uint32_t innermost;
};

/* The states that the readers have lent. */
typedef struct {
    RlPileReader *plain_reader, *odd_reader;
    const RlDraftState *plain;
    const RlDraftOddState *odd;
    size_t n_plain, n_odd;
    gboolean has_more_odd;
} Feed;

RlSweep *rl_sweep_new(RlTape *tapes, size_t n_run_categories) {
    RlSweep *sweep = g_new0(RlSweep, 1);
    sweep->tapes = tapes;
    sweep->numbers = g_new0(uint16_t, n_run_categories);
    sweep->tallies = g_new(Tally, MIN(n_run_categories, RL_MAX_LANE_CATEGORIES) + 1);
    return sweep;
}

void rl_sweep_free(RlSweep *sweep) {
    g_free(sweep->numbers);
    g_free(sweep->tallies);
    g_free(sweep->rows);
    g_free(sweep->endings);
    g_free(sweep);
}

#define PUSH(sweep, part, Type) RL_COLUMN_PUSH(&(sweep)->tapes[part].held, Type)

/* The lane's number for a category that it has not met yet, or 0 past the limit. */
G_GNUC_NO_INLINE static uint32_t add_category(RlSweep *sweep, uint32_t category) {
    if (sweep->n_categories == RL_MAX_LANE_CATEGORIES)
        return 0;
    *PUSH(sweep, RL_LANE_CATEGORIES, uint32_t) = category;
    sweep->tallies[++sweep->n_categories] = (Tally){.category = category};
    return sweep->numbers[category] = (uint16_t)sweep->n_categories;
}

/* A checkpoint is due after 16 edges for each number that it would hold, which bounds their size
 * at 3 bytes a state however many categories there are. */
G_GNUC_NO_INLINE static void offer_checkpoint(RlSweep *sweep, int64_t time_ns) {
    const uint32_t n_sums = sweep->n_categories, n_open = sweep->n_open;
    if (sweep->n_edges == sweep->n_lane_edges ||
        sweep->n_edges - sweep->last_checkpoint < MAX(16 * (n_sums + n_open), sweep->n_rows))
        return;
    sweep->last_checkpoint = sweep->n_edges;
    *PUSH(sweep, RL_LANE_CHECKPOINTS, RlCheckpoint) = (RlCheckpoint){
        (uint32_t)sweep->n_edges, sweep->n_sums, n_sums, sweep->n_open_edges, n_open};
    sweep->n_sums += n_sums;
    sweep->n_open_edges += n_open;
    for (uint32_t i = 1; i <= n_sums; i++) {
        const Tally *tally = &sweep->tallies[i];
        *PUSH(sweep, RL_LANE_SUMS, RlSum) = (RlSum){
            tally->sum.exclusive_ns + (i == sweep->innermost ? time_ns : 0),
            tally->sum.inclusive_ns + (tally->n_open > 0 ? time_ns : 0), tally->sum.n_begins};
    }
    if (n_open == 0)
        return;
    uint32_t *edges = rl_column_grow(&sweep->tapes[RL_LANE_OPEN_EDGES].held, n_open, sizeof *edges);
    for (uint32_t i = n_open, row = sweep->newest; i-- > 0; row = sweep->rows[row].older)
        edges[i] = sweep->rows[row].begin_edge;
}

static inline void put_edge(const RlSweep *sweep, size_t edge, int64_t time_ns, uint32_t top,
                            uint32_t row) {
    sweep->time_ns[edge - sweep->batch_edge] = time_ns;
    sweep->top[edge - sweep->batch_edge] = (uint16_t)top;
    sweep->row[edge - sweep->batch_edge] = (uint16_t)row;
}

/* The rows and the open counts are already as the edge leaves them. */
static inline void add_edge(RlSweep *sweep, int64_t time_ns, uint32_t row, uint32_t text) {
    if (text != 0)
        *PUSH(sweep, RL_LANE_CARGO, RlCargo) = (RlCargo){(uint32_t)sweep->n_edges, text};
    sweep->tallies[sweep->innermost].sum.exclusive_ns += time_ns;
    sweep->innermost = sweep->newest == NO_ROW ? 0 : sweep->rows[sweep->newest].category;
    sweep->tallies[sweep->innermost].sum.exclusive_ns -= time_ns;
    put_edge(sweep, sweep->n_edges++, time_ns, sweep->innermost, row);
    if (sweep->n_edges % MIN_CHECKPOINT_EDGES == 0)
        offer_checkpoint(sweep, time_ns);
}

static inline gboolean ends_sooner(const Ending *a, const Ending *b) {
    return a->end_ns != b->end_ns ? a->end_ns < b->end_ns : a->begin_edge > b->begin_edge;
}

static inline void push_ending(RlSweep *sweep, Ending ending) {
    size_t at = sweep->n_open++;
    for (; at > 0 && ends_sooner(&ending, &sweep->endings[(at - 1) / 2]); at = (at - 1) / 2)
        sweep->endings[at] = sweep->endings[(at - 1) / 2];
    sweep->endings[at] = ending;
}

static inline Ending pop_ending(RlSweep *sweep) {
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

static void end_state(RlSweep *sweep) {
    const Ending ending = pop_ending(sweep);
    const Row *row = &sweep->rows[ending.row];
    if (row->older != NO_ROW)
        sweep->rows[row->older].newer = row->newer;
    if (row->newer != NO_ROW)
        sweep->rows[row->newer].older = row->older;
    else
        sweep->newest = row->older;
    sweep->rows_taken[ending.row / 64] &= ~(UINT64_C(1) << ending.row % 64);
    sweep->first_free_word = MIN(sweep->first_free_word, ending.row / 64U);
    Tally *tally = &sweep->tallies[row->category];
    tally->sum.inclusive_ns += --tally->n_open == 0 ? ending.end_ns : 0;
    add_edge(sweep, ending.end_ns, ending.row, row->end_text);
}

static inline uint32_t find_free_row(RlSweep *sweep) {
    while (sweep->rows_taken[sweep->first_free_word] == UINT64_MAX)
        sweep->first_free_word++;
    const uint64_t word = sweep->rows_taken[sweep->first_free_word];
    const uint32_t row = sweep->first_free_word * 64 + (uint32_t)__builtin_ctzll(~word);
    sweep->n_rows = MAX(sweep->n_rows, row + 1);
    return row;
}

/* `odd` is NULL, or holds the state. */
static gboolean begin_state(RlSweep *sweep, const RlDraftState *state, const RlDraftOddState *odd,
                            int32_t rank, GError **error) {
    while (sweep->n_open > 0 && sweep->endings[0].end_ns <= state->begin_ns)
        end_state(sweep);
    const uint32_t known = sweep->numbers[state->category];
    const uint32_t category = known > 0 ? known : add_category(sweep, state->category);
    if (category == 0 || sweep->n_open == RL_MAX_ROWS) {
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT,
                    category == 0 ? _("rank %d has more than %d different states on one thread")
                                  : _("rank %d has more than %d states open at once on one thread"),
                    rank, category == 0 ? RL_MAX_LANE_CATEGORIES : RL_MAX_ROWS);
        return FALSE;
    }
    const uint32_t row = find_free_row(sweep), edge = (uint32_t)sweep->n_edges;
    sweep->rows_taken[row / 64] |= UINT64_C(1) << row % 64;
    sweep->rows[row] =
        (Row){edge, odd ? odd->end_text : 0, (uint16_t)category, (uint16_t)sweep->newest, NO_ROW};
    if (sweep->newest != NO_ROW)
        sweep->rows[sweep->newest].newer = (uint16_t)row;
    sweep->newest = row;
    push_ending(sweep, (Ending){state->end_ns, edge, (uint16_t)row});
    Tally *tally = &sweep->tallies[category];
    tally->sum.inclusive_ns -= tally->n_open++ == 0 ? state->begin_ns : 0;
    tally->sum.n_begins++;
    if (odd && odd->is_collective)
        *PUSH(sweep, RL_LANE_COLLECTIVES, RlCollective) =
            (RlCollective){edge, odd->comm, odd->root};
    add_edge(sweep, state->begin_ns, row | RL_EDGE_BEGIN, odd ? odd->begin_text : 0);
    return TRUE;
}

/* Most states end before anything else happens on their lane, and need not be kept as open. This
 * takes such states from the front, but never the last of the n, and returns their number. */
static size_t add_leaves(RlSweep *sweep, const RlDraftState *states, size_t n) {
    while (sweep->n_open > 0 && sweep->endings[0].end_ns <= states[0].begin_ns)
        end_state(sweep);
    if (sweep->n_open == RL_MAX_ROWS)
        return 0;
    const size_t n_before_checkpoint =
        (MIN_CHECKPOINT_EDGES - 1 - sweep->n_edges % MIN_CHECKPOINT_EDGES) / 2;
    const int64_t limit_ns = sweep->n_open > 0 ? sweep->endings[0].end_ns : INT64_MAX;
    const uint32_t row = find_free_row(sweep), outer = sweep->innermost;
    int64_t total_ns = 0;
    size_t i = 0;
    for (; i < MIN(n - 1, n_before_checkpoint); i++) {
        const int64_t begin_ns = states[i].begin_ns, end_ns = states[i].end_ns;
        const uint32_t category = sweep->numbers[states[i].category];
        if (end_ns > states[i + 1].begin_ns || end_ns > limit_ns || begin_ns >= limit_ns ||
            category == 0)
            break;
        Tally *tally = &sweep->tallies[category];
        tally->sum.exclusive_ns += end_ns - begin_ns;
        tally->sum.inclusive_ns += tally->n_open == 0 ? end_ns - begin_ns : 0;
        tally->sum.n_begins++;
        total_ns += end_ns - begin_ns;
        put_edge(sweep, sweep->n_edges + 2 * i, begin_ns, category, row | RL_EDGE_BEGIN);
        put_edge(sweep, sweep->n_edges + 2 * i + 1, end_ns, outer, row);
    }
    sweep->tallies[outer].sum.exclusive_ns -= total_ns;
    sweep->n_edges += 2 * i;
    return i;
}

static gboolean fill_feed(Feed *feed, GError **error) {
    gpointer items = NULL;
    if (feed->n_plain == 0) {
        if (!rl_pile_reader_next(feed->plain_reader, &items, &feed->n_plain, error))
            return FALSE;
        feed->plain = items;
    }
    if (feed->n_odd == 0 && feed->has_more_odd) {
        if (!rl_pile_reader_next(feed->odd_reader, &items, &feed->n_odd, error))
            return FALSE;
        feed->odd = items;
        feed->has_more_odd = feed->n_odd > 0;
    }
    return TRUE;
}

/* Up to a limit, the plain states at hand that come before the next odd one. */
static size_t count_plain(const Feed *feed, size_t limit) {
    const size_t n = MIN(feed->n_plain, limit);
    size_t i = feed->n_odd > 0 ? 0 : n;
    while (i < n && rl_draft_state_compare(&feed->plain[i], feed->odd, NULL) < 0)
        i++;
    return i;
}

static gboolean add_states(RlSweep *sweep, Feed *feed, size_t n_left, int32_t rank,
                           GError **error) {
    while (n_left > 0) {
        if (!fill_feed(feed, error))
            return FALSE;
        const size_t n = count_plain(feed, n_left);
        for (size_t i = 0; i < n; i++) {
            i += add_leaves(sweep, feed->plain + i, n - i);
            if (!begin_state(sweep, &feed->plain[i], NULL, rank, error))
                return FALSE;
        }
        if (n > 0) {
            feed->plain += n;
            feed->n_plain -= n;
            n_left -= n;
            continue;
        }
        g_assert(feed->n_odd > 0);
        if (!begin_state(sweep, &feed->odd->state, feed->odd, rank, error))
            return FALSE;
        feed->odd++;
        feed->n_odd--;
        n_left--;
    }
    return TRUE;
}

static gboolean add_batch(RlSweep *sweep, Feed *feed, size_t n_states, gboolean is_last,
                          int32_t rank, GError **error) {
    RlTape *tapes = sweep->tapes;
    const size_t max_edges = 2 * n_states + sweep->n_open;
    sweep->time_ns = rl_column_grow(&tapes[RL_LANE_TIMES].held, max_edges, sizeof(int64_t));
    sweep->top = rl_column_grow(&tapes[RL_LANE_TOPS].held, max_edges, sizeof(uint16_t));
    sweep->row = rl_column_grow(&tapes[RL_LANE_ROWS].held, max_edges, sizeof(uint16_t));
    sweep->batch_edge = sweep->n_edges;
    if (!add_states(sweep, feed, n_states, rank, error))
        return FALSE;
    while (is_last && sweep->n_open > 0)
        end_state(sweep);
    for (size_t i = RL_LANE_TIMES; i <= RL_LANE_ROWS; i++)
        tapes[i].held.length -= sweep->n_open; /* Their ends are still to come. */
    for (size_t i = 0; i < RL_N_LANE_PARTS; i++)
        if (!rl_tape_wind(&tapes[i], error))
            return FALSE;
    return TRUE;
}

static void start_lane(RlSweep *sweep, size_t n_states) {
    if (sweep->max_rows < MIN(n_states, RL_MAX_ROWS)) {
        sweep->max_rows = MIN(n_states, RL_MAX_ROWS);
        sweep->rows = g_renew(Row, sweep->rows, sweep->max_rows);
        sweep->endings = g_renew(Ending, sweep->endings, sweep->max_rows);
    }
    for (; sweep->n_categories > 0; sweep->n_categories--)
        sweep->numbers[sweep->tallies[sweep->n_categories].category] = 0;
    sweep->tallies[0] = (Tally){0};
    sweep->n_edges = sweep->last_checkpoint = 0;
    sweep->n_sums = sweep->n_open_edges = sweep->n_rows = 0;
    sweep->newest = NO_ROW;
    sweep->n_lane_edges = 2 * n_states;
    for (size_t i = RL_LANE_TIMES; i <= RL_LANE_ROWS; i++)
        rl_tape_expect(&sweep->tapes[i], sweep->n_lane_edges);
}

gboolean rl_sweep_lane(RlSweep *sweep, RlPileReader *plain, RlPileReader *odd, size_t n_states,
                       RlLane *lane, GError **error) {
    start_lane(sweep, n_states);
    Feed feed = {.plain_reader = plain, .odd_reader = odd, .has_more_odd = TRUE};
    for (size_t n_left = n_states, n; n_left > 0; n_left -= n) {
        n = MIN(n_left, BATCH_STATES);
        if (!add_batch(sweep, &feed, n, n == n_left, lane->rank, error))
            return FALSE;
    }
    lane->n_rows = sweep->n_rows;
    return fill_feed(&feed, error); /* The readers report their last bytes. */
}
