#include "base/rl-pile.h"

#include "base/rl-parallel.h"

enum {
    SLICE_ITEMS = 1 << 15, /* Sorted in one step. */
    STEP_SIZE = 1 << 18,   /* Read or written in one step. */
    MIN_BUFFER_SIZE = 1 << 12,
    BUFFERS_SIZE = 8 << 20,
    RELEASED_FROM = 8 << 20, /* A larger pile gives its pages back while it is read. */
};

/* Sorted items: those at hand, then those still in the file. */
typedef struct {
    char *next, *end;
    char *start; /* Of its buffer; or, if it is held, of the pages that it has not given back. */
    RlExtent rest;
    size_t age;
} Stretch;

struct RlPileReader {
    const RlPileKind *kind;
    RlPileWork *work;
    RlColumn held;
    Stretch *heap; /* The one with the first item on top. */
    size_t n_stretches;
    size_t buffer_size; /* 0 for a pile that is held. */
    size_t n_unreported_bytes;
};

gboolean rl_pile_work_report(RlPileWork *work, size_t n_more_bytes, GError **error) {
    if (!work->job)
        return TRUE;
    if (work->n_bytes == 0)
        return rl_job_check(work->job, error);
    const size_t n_done = atomic_fetch_add(&work->n_bytes_done, n_more_bytes) + n_more_bytes;
    const double done = (double)n_done / (double)work->n_bytes;
    return rl_job_report(work->job, work->fraction_before + done * (1 - work->fraction_before),
                         error);
}

void rl_pile_clear(RlPile *pile) {
    g_free(pile->held.data);
    g_free(pile->spilled);
    *pile = (RlPile){0};
}

/* How many of some sorted items precede a key, or with a bias of 1 do not follow it. The search
 * widens from the front, since few items precede it when stretches interleave. */
static size_t count_before(const RlPileKind *kind, const char *items, size_t n, const char *key,
                           int bias, gpointer data) {
    size_t low = 0, high = n;
    for (size_t step = 1; low < high; step = MIN(2 * step, n)) {
        const size_t probe = low + MIN(step - 1, (high - low) / 2);
        if (kind->compare(items + probe * kind->item_size, key, data) < bias)
            low = probe + 1;
        else
            high = probe;
    }
    return low;
}

/* Makes a sorted slice part of the stretch before it, unless the two overlap widely. */
static gboolean join_slice(const RlPileKind *kind, const Stretch *stretch, size_t n_slice,
                           gpointer data) {
    const size_t size = kind->item_size, n = (size_t)(stretch->end - stretch->next) / size;
    char *slice = stretch->end;
    const size_t n_early = count_before(kind, slice, n_slice, slice - size, 0, data);
    const size_t n_late =
        n_early > 0 ? n - count_before(kind, stretch->next, n, slice, 1, data) : 0;
    if (n_late + n_early > SLICE_ITEMS)
        return FALSE;
    kind->sort(slice - n_late * size, n_late + n_early, data);
    return TRUE;
}

/* Sorts in place into stretches: just one if the items were nearly in order. */
static gboolean sort_held(const RlColumn *held, const RlPileKind *kind, RlPileWork *work,
                          RlColumn *stretches, GError **error) {
    const size_t size = kind->item_size;
    Stretch *last = NULL;
    for (size_t first = 0, n; first < held->length; first += n) {
        char *slice = (char *)held->data + first * size;
        n = MIN(held->length - first, SLICE_ITEMS);
        if (kind->sort)
            kind->sort(slice, n, work->data);
        if (!last || (kind->sort && !join_slice(kind, last, n, work->data))) {
            last = RL_COLUMN_PUSH(stretches, Stretch);
            *last = (Stretch){.next = slice, .start = slice, .age = first};
        }
        last->end = slice + n * size;
        if (!rl_pile_work_report(work, n * size, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_stretch(RlPileTrail *trail, const Stretch *stretch, RlPileWork *work,
                              GError **error) {
    RlExtent link;
    if (!rl_spill_file_append(work->file, &trail->last, sizeof trail->last, &link, error))
        return FALSE;
    const size_t size = (size_t)(stretch->end - stretch->next);
    trail->last = (RlExtent){link.offset, size};
    trail->n_stretches++;
    for (size_t n_done = 0; n_done < size; n_done += STEP_SIZE)
        if (!rl_spill_file_append(work->file, stretch->next + n_done, MIN(size - n_done, STEP_SIZE),
                                  NULL, error) ||
            !rl_pile_work_report(work, 0, error))
            return FALSE;
    return TRUE;
}

gboolean rl_pile_spill(RlPile *pile, const RlPileKind *kind, RlPileWork *work, GError **error) {
    g_auto(RlColumn) stretches = {0};
    if (!sort_held(&pile->held, kind, work, &stretches, error))
        return FALSE;
    if (stretches.length > 0 && !pile->spilled)
        pile->spilled = g_new0(RlPileTrail, 1);
    for (size_t i = 0; i < stretches.length; i++)
        if (!write_stretch(pile->spilled, (const Stretch *)stretches.data + i, work, error))
            return FALSE;
    if (pile->spilled)
        pile->spilled->n_items += pile->held.length;
    /* Memory that was well used is likely to be needed again. */
    if (pile->held.length <= pile->held.capacity / 3)
        g_free(g_steal_pointer(&pile->held.data));
    if (!pile->held.data)
        pile->held = (RlColumn){0};
    pile->held.length = 0;
    return TRUE;
}

/* Reads the next items, and the given number of bytes before them. */
static gboolean fill(const RlPileReader *reader, Stretch *stretch, size_t n_lead, GError **error) {
    const size_t size = MIN(stretch->rest.size, reader->buffer_size);
    const RlExtent extent = {stretch->rest.offset - (int64_t)n_lead, n_lead + size};
    stretch->rest = (RlExtent){stretch->rest.offset + (int64_t)size, stretch->rest.size - size};
    stretch->next = stretch->start + n_lead;
    stretch->end = stretch->next + size;
    return rl_spill_file_read(reader->work->file, extent, stretch->start, error);
}

static gboolean open_stretches(RlPileReader *reader, const RlPileTrail *trail, GError **error) {
    const size_t size = CLAMP(BUFFERS_SIZE / trail->n_stretches, MIN_BUFFER_SIZE, STEP_SIZE);
    reader->buffer_size = size - size % reader->kind->item_size;
    reader->heap = g_new(Stretch, trail->n_stretches);
    RlExtent link = trail->last;
    while (reader->n_stretches < trail->n_stretches) {
        Stretch *stretch = &reader->heap[reader->n_stretches++];
        *stretch = (Stretch){.start = g_malloc(sizeof link + MIN(link.size, reader->buffer_size)),
                             .rest = {link.offset + (int64_t)sizeof link, link.size},
                             .age = trail->n_stretches - reader->n_stretches};
        if (!fill(reader, stretch, sizeof link, error) ||
            !rl_pile_work_report(reader->work, 0, error))
            return FALSE;
        memcpy(&link, stretch->start, sizeof link);
    }
    return TRUE;
}

static gboolean precedes(const RlPileReader *reader, const Stretch *a, const Stretch *b) {
    const RlPileKind *kind = reader->kind;
    const gint order = kind->compare ? kind->compare(a->next, b->next, reader->work->data) : 0;
    return order != 0 ? order < 0 : a->age < b->age;
}

static size_t find_first_child(const RlPileReader *reader, size_t place) {
    const size_t child = 2 * place + 1;
    return child + (child + 1 < reader->n_stretches &&
                    precedes(reader, &reader->heap[child + 1], &reader->heap[child]));
}

static void sink(RlPileReader *reader, size_t place) {
    const Stretch stretch = reader->heap[place];
    for (size_t child; (child = find_first_child(reader, place)) < reader->n_stretches &&
                       precedes(reader, &reader->heap[child], &stretch);
         place = child)
        reader->heap[place] = reader->heap[child];
    reader->heap[place] = stretch;
}

RlPileReader *rl_pile_reader_new(RlPile *pile, const RlPileKind *kind, RlPileWork *work,
                                 GError **error) {
    g_autoptr(RlPileReader) reader = g_new(RlPileReader, 1);
    *reader = (RlPileReader){.kind = kind, .work = work, .held = pile->held};
    g_autofree RlPileTrail *trail = pile->spilled;
    *pile = (RlPile){0};
    RlColumn stretches = {0};
    const gboolean ok = trail ? open_stretches(reader, trail, error)
                              : sort_held(&reader->held, kind, work, &stretches, error);
    if (!trail) {
        reader->heap = stretches.data;
        reader->n_stretches = stretches.length;
    }
    for (size_t i = reader->n_stretches / 2; ok && i-- > 0;)
        sink(reader, i);
    return ok ? g_steal_pointer(&reader) : NULL;
}

void rl_pile_reader_free(RlPileReader *reader) {
    for (size_t i = 0; reader->buffer_size > 0 && i < reader->n_stretches; i++)
        g_free(reader->heap[i].start);
    g_free(reader->heap);
    rl_parallel_discard(g_free, reader->held.data,
                        reader->n_stretches > 0 ? reader->held.length * reader->kind->item_size
                                                : 0);
    g_free(reader);
}

static void release_pages(Stretch *stretch) {
    const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    char *from = stretch->start + -(uintptr_t)stretch->start % page_size;
    stretch->start = stretch->next - (uintptr_t)stretch->next % page_size;
    madvise(from, (size_t)(stretch->start - from), MADV_DONTNEED);
}

/* Restores the heap, whose top has moved past the items that were lent. */
static gboolean settle(RlPileReader *reader, GError **error) {
    Stretch *top = reader->heap;
    if (top->next - top->start >= STEP_SIZE &&
        reader->held.length * reader->kind->item_size >= RELEASED_FROM)
        release_pages(top);
    if (top->next == top->end && top->rest.size == 0) {
        if (reader->buffer_size > 0)
            g_free(top->start);
        *top = reader->heap[--reader->n_stretches];
    } else if (top->next == top->end && !fill(reader, top, 0, error)) {
        return FALSE;
    }
    sink(reader, 0);
    if (reader->n_unreported_bytes < STEP_SIZE && reader->n_stretches > 0)
        return TRUE;
    const size_t n_bytes = reader->n_unreported_bytes;
    reader->n_unreported_bytes = 0;
    return rl_pile_work_report(reader->work, n_bytes, error);
}

gboolean rl_pile_reader_next(RlPileReader *reader, gpointer *items, size_t *n, GError **error) {
    *n = 0;
    if (reader->n_stretches > 0 && !settle(reader, error))
        return FALSE;
    if (reader->n_stretches == 0)
        return TRUE;
    const RlPileKind *kind = reader->kind;
    Stretch *top = reader->heap;
    *n = (size_t)MIN(top->end - top->next, STEP_SIZE) / kind->item_size;
    if (kind->compare && reader->n_stretches > 1)
        *n =
            1 + count_before(kind, top->next + kind->item_size, *n - 1,
                             reader->heap[find_first_child(reader, 0)].next, 1, reader->work->data);
    *items = top->next;
    top->next += *n * kind->item_size;
    reader->n_unreported_bytes += *n * kind->item_size;
    return TRUE;
}

gboolean rl_pile_reader_steal(RlPileReader *reader, RlColumn *items) {
    if (reader->buffer_size > 0 || reader->n_stretches > 1)
        return FALSE;
    reader->work->n_bytes_done += reader->held.length * reader->kind->item_size;
    *items = reader->held;
    reader->held = (RlColumn){0};
    reader->n_stretches = 0;
    return TRUE;
}
