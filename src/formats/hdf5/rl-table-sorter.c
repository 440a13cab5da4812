#include "formats/hdf5/rl-table-sorter.h"

#include "base/rl-column.h"
#include "base/rl-parallel.h"

enum { PILE_ROWS = 1 << 16, BATCH_ROWS = 1024 };

typedef struct {
    RlTableRow *rows;
    size_t n_rows;
    size_t next;
} Pile;

/* A pile's next row, in a heap with the earliest on top. */
typedef struct {
    int64_t time_ns;
    size_t pile;
} Head;

struct RlTableSorter {
    RlColumn piles;
    size_t n_rows;
    const RlJob *job;
};

static inline Pile *get_pile(const RlTableSorter *sorter, size_t index) {
    return (Pile *)sorter->piles.data + index;
}

RlTableSorter *rl_table_sorter_new(void) { return g_new0(RlTableSorter, 1); }

void rl_table_sorter_free(RlTableSorter *sorter) {
    for (size_t i = 0; i < sorter->piles.length; i++)
        g_free(get_pile(sorter, i)->rows);
    g_free(sorter->piles.data);
    g_free(sorter);
}

gboolean rl_table_sorter_add(const RlTableRow *rows, size_t n_rows, gpointer data) {
    RlTableSorter *sorter = data;
    for (size_t i = 0; i < n_rows; i++) {
        if (sorter->n_rows++ % PILE_ROWS == 0)
            *RL_COLUMN_PUSH(&sorter->piles, Pile) = (Pile){g_new(RlTableRow, PILE_ROWS), 0, 0};
        Pile *pile = get_pile(sorter, sorter->piles.length - 1);
        pile->rows[pile->n_rows++] = rows[i];
    }
    return TRUE;
}

static gint compare_times(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    return RL_COMPARE(((const RlTableRow *)a)->time_ns, ((const RlTableRow *)b)->time_ns);
}

static void sort_pile(size_t index, gpointer data) {
    const RlTableSorter *sorter = data;
    Pile *pile = get_pile(sorter, index);
    /* GLib's sort is stable, unlike qsort(). */
    if (!rl_job_is_cancelled(sorter->job))
        g_qsort_with_data(pile->rows, (gint)pile->n_rows, sizeof(RlTableRow), compare_times, NULL);
}

static inline gboolean precedes(Head a, Head b) {
    return a.time_ns < b.time_ns || (a.time_ns == b.time_ns && a.pile < b.pile);
}

static void sink(Head *heap, size_t n_heads, size_t place, Head head) {
    for (size_t child; (child = 2 * place + 1) < n_heads; place = child) {
        child += child + 1 < n_heads && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], head))
            break;
        heap[place] = heap[child];
    }
    heap[place] = head;
}

gboolean rl_table_sorter_drain(RlTableSorter *sorter, const RlTableScan *scan, RlJob *job,
                               GError **error) {
    size_t n_heads = sorter->piles.length;
    sorter->job = job;
    rl_parallel_for(n_heads, sort_pile, sorter);
    g_autofree Head *heap = g_new0(Head, n_heads);
    for (size_t i = n_heads; i-- > 0;)
        sink(heap, n_heads, i, (Head){get_pile(sorter, i)->rows[0].time_ns, i});

    RlTableRow batch[BATCH_ROWS];
    for (size_t n_done = 0; n_heads > 0; n_done += BATCH_ROWS) {
        const double done = (double)n_done / (double)sorter->n_rows;
        if (!rl_job_report(job, scan->from + done * (scan->to - scan->from), error))
            return FALSE;
        size_t n_rows = 0;
        while (n_rows < BATCH_ROWS && n_heads > 0) {
            Head head = heap[0];
            Pile *pile = get_pile(sorter, head.pile);
            batch[n_rows++] = pile->rows[pile->next++];
            if (pile->next < pile->n_rows) {
                head.time_ns = pile->rows[pile->next].time_ns;
            } else {
                g_clear_pointer(&pile->rows, g_free);
                head = heap[--n_heads];
            }
            sink(heap, n_heads, 0, head);
        }
        if (!scan->func(batch, n_rows, scan->data))
            break;
    }
    return TRUE;
}
