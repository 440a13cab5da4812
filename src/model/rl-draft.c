#include "model/rl-draft.h"

#include "base/rl-parallel.h"

enum { MIN_GROUP_RECORDS = 1 << 16, MAX_GROUPS = 256 };

static inline gint compare_lanes(const RlLaneDraft *x, const RlLaneDraft *y) {
    return x->rank != y->rank ? RL_COMPARE(x->rank, y->rank) : RL_COMPARE(x->thread, y->thread);
}

G_GNUC_NO_INLINE static gint break_tie(const RlArrow *x, const RlArrow *y,
                                       const RlLaneDraft *lanes) {
    if (x->send_lane != y->send_lane)
        return compare_lanes(&lanes[x->send_lane], &lanes[y->send_lane]);
    const gint order = memcmp(x, y, offsetof(RlArrow, send_lane));
    if (order == 0 && x->recv_lane != y->recv_lane)
        return compare_lanes(&lanes[x->recv_lane], &lanes[y->recv_lane]);
    return order != 0 ? order : memcmp(x, y, sizeof *x);
}

/* A total order, so that one input always gives the same bytes. Later lanes do not upset it. */
static inline gint compare_arrows(gconstpointer a, gconstpointer b, gpointer lanes) {
    const int64_t a_ns = rl_arrow_get_earlier(a), b_ns = rl_arrow_get_earlier(b);
    return a_ns != b_ns ? RL_COMPARE(a_ns, b_ns) : break_tie(a, b, lanes);
}

static int64_t get_earlier(gconstpointer arrow, gpointer data G_GNUC_UNUSED) {
    return rl_arrow_get_earlier(arrow);
}

/* Arrows come in the order of their later ends, which is backwards when the last message sent is
 * the first received. */
static void sort_arrows(gpointer items, size_t n, gpointer lanes) {
    RlArrow *arrows = items;
    if (n > 2 && compare_arrows(&arrows[0], &arrows[n / 2], lanes) > 0 &&
        compare_arrows(&arrows[n / 2], &arrows[n - 1], lanes) > 0)
        for (size_t i = 0; i < n / 2; i++) {
            const RlArrow held = arrows[i];
            arrows[i] = arrows[n - 1 - i];
            arrows[n - 1 - i] = held;
        }
    if (!rl_sort_if_nearly_sorted(arrows, n, sizeof(RlArrow), compare_arrows, lanes))
        rl_sort_by_key(arrows, n, sizeof(RlArrow), get_earlier, compare_arrows, lanes);
}

static const RlPileKind arrow_kind = {sizeof(RlArrow), compare_arrows, sort_arrows};

void rl_draft_drop_records(RlDraft *draft) {
    for (size_t i = 0; i < draft->lanes.length; i++)
        rl_lane_draft_clear((RlLaneDraft *)draft->lanes.data + i);
    for (size_t rarity = 0; rarity < RL_N_RARITIES; rarity++)
        for (size_t i = 0; i < RL_N_DURATION_CLASSES; i++)
            rl_pile_clear(&draft->arrows[rarity][i]);
    g_clear_pointer(&draft->file, rl_spill_file_free);
}

void rl_draft_clear(RlDraft *draft) {
    rl_draft_drop_records(draft);
    g_free(draft->lanes.data);
}

gboolean rl_draft_spill(RlDraft *draft, const RlSpill *spill, GError **error) {
    if (!draft->file && !(draft->file = rl_spill_file_new(spill->folder, error)))
        return FALSE;
    RlPileWork work = {.file = draft->file, .data = draft->lanes.data, .job = spill->job};
    for (size_t i = 0; i < draft->lanes.length; i++)
        if (!rl_lane_draft_spill((RlLaneDraft *)draft->lanes.data + i, &work, error))
            return FALSE;
    for (size_t rarity = 0; rarity < RL_N_RARITIES; rarity++)
        for (size_t i = 0; i < RL_N_DURATION_CLASSES; i++)
            if (!rl_pile_spill(&draft->arrows[rarity][i], &arrow_kind, &work, error))
                return FALSE;
    return TRUE;
}

/* One thread's job: a bin, or a group of neighbouring lanes. */
typedef struct {
    RlArrowBin *bin;
    size_t first_lane, n_lanes;
    size_t n_records;
    RlTape tapes[RL_N_LANE_PARTS]; /* A bin has only the first. */
} Task;

typedef struct {
    RlDraft *draft;
    RlRun *run;
    RlPileWork work;
    RlLaneDraft **lanes;    /* By number. */
    uint32_t *lane_numbers; /* By handle. */
    Task **tasks;           /* The longest first. */
    GError *error;          /* Atomic; the first one wins. */
} Indexing;

typedef struct {
    const uint32_t *lane_numbers;
    int64_t longest_ns;
} BinScan;

static void scan_arrows(gpointer items, size_t n, gpointer data) {
    BinScan *scan = data;
    for (RlArrow *arrow = items; arrow < (RlArrow *)items + n; arrow++) {
        arrow->send_lane = scan->lane_numbers[arrow->send_lane];
        arrow->recv_lane = scan->lane_numbers[arrow->recv_lane];
        scan->longest_ns =
            MAX(scan->longest_ns, rl_arrow_get_later(arrow) - rl_arrow_get_earlier(arrow));
    }
}

static gboolean index_bin(Indexing *indexing, RlArrowBin *bin, RlTape *tape, GError **error) {
    BinScan scan = {indexing->lane_numbers, 0};
    if (!rl_tape_add_pile(tape, &indexing->draft->arrows[bin->rarity][bin->duration_class],
                          &arrow_kind, &indexing->work, scan_arrows, &scan, error))
        return FALSE;
    bin->longest_ns = scan.longest_ns;
    bin->arrows = rl_tape_steal(tape);
    return TRUE;
}

static void run_task(size_t index, gpointer data) {
    Indexing *indexing = data;
    Task *task = indexing->tasks[index];
    const RlRun *run = indexing->run;
    if (g_atomic_pointer_get(&indexing->error))
        return;
    for (size_t i = 0; i < RL_N_LANE_PARTS; i++)
        task->tapes[i] =
            (RlTape){.item_size = task->bin ? sizeof(RlArrow) : rl_lane_parts[i].item_size,
                     .file = run->spilled ? run->spilled->file : NULL};
    GError *error = NULL;
    gboolean ok =
        task->bin ? index_bin(indexing, task->bin, task->tapes, &error)
                  : rl_lane_drafts_index(indexing->lanes + task->first_lane,
                                         run->lanes + task->first_lane, task->n_lanes,
                                         run->n_categories, task->tapes, &indexing->work, &error);
    for (size_t i = 0; ok && i < RL_N_LANE_PARTS; i++) {
        ok = rl_tape_flush(&task->tapes[i], &error);
        g_clear_pointer(&task->tapes[i].held.data, g_free);
    }
    if (!ok && !g_atomic_pointer_compare_and_exchange(&indexing->error, NULL, error))
        g_error_free(error);
}

static inline gint compare_lane_pointers(gconstpointer a, gconstpointer b) {
    return compare_lanes(*(RlLaneDraft *const *)a, *(RlLaneDraft *const *)b);
}

static void number_lanes(Indexing *indexing) {
    RlLaneDraft *drafts = indexing->draft->lanes.data;
    const size_t n_lanes = indexing->draft->lanes.length;
    for (size_t i = 0; i < n_lanes; i++)
        indexing->lanes[i] = &drafts[i];
    rl_sort_nearly_sorted(indexing->lanes, n_lanes, sizeof(gpointer), compare_lane_pointers);
    for (size_t i = 0; i < n_lanes; i++)
        indexing->lane_numbers[indexing->lanes[i] - drafts] = (uint32_t)i;
    indexing->run->n_lanes = n_lanes;
    indexing->run->lanes = g_new0(RlLane, n_lanes);
}

static void list_bins(const RlDraft *draft, RlRun *run) {
    RlColumn bins = {0};
    for (uint32_t rarity = RL_N_RARITIES; rarity-- > 0;)
        for (uint32_t i = 0; i < RL_N_DURATION_CLASSES; i++) {
            const size_t n_arrows = rl_pile_get_length(&draft->arrows[rarity][i]);
            if (n_arrows > 0)
                *RL_COLUMN_PUSH(&bins, RlArrowBin) = (RlArrowBin){NULL, n_arrows, 0, rarity, i};
        }
    run->arrow_bins = bins.data;
    run->n_arrow_bins = bins.length;
}

/* In the order of the run's columns. */
static RlColumn list_tasks(const Indexing *indexing) {
    const RlRun *run = indexing->run;
    const size_t group_records =
        MAX(indexing->draft->n_bytes / sizeof(RlDraftState) / MAX_GROUPS, MIN_GROUP_RECORDS);
    RlColumn tasks = {0};
    Task *group = NULL;
    for (size_t i = 0; i < run->n_lanes; i++) {
        if (!group || group->n_records >= group_records) {
            group = RL_COLUMN_PUSH(&tasks, Task);
            *group = (Task){.first_lane = i};
        }
        group->n_lanes++;
        group->n_records += rl_lane_draft_count_records(indexing->lanes[i]) + 1;
    }
    for (size_t i = 0; i < run->n_arrow_bins; i++)
        *RL_COLUMN_PUSH(&tasks, Task) =
            (Task){.bin = &run->arrow_bins[i], .n_records = run->arrow_bins[i].n_arrows};
    return tasks;
}

static gint compare_tasks(gconstpointer a, gconstpointer b) {
    return RL_COMPARE((*(Task *const *)b)->n_records, (*(Task *const *)a)->n_records);
}

static void close_task(Task *task, const RlSpilledColumns *spilled) {
    for (size_t i = 0; i < RL_N_LANE_PARTS; i++) {
        const RlColumn *extents = &task->tapes[i].extents;
        if (spilled)
            g_array_append_vals(task->bin ? spilled->arrows : spilled->lane_parts[i], extents->data,
                                (guint)extents->length);
        rl_tape_clear(&task->tapes[i]);
    }
}

static gboolean run_tasks(Indexing *indexing, GError **error) {
    g_auto(RlColumn) tasks = list_tasks(indexing);
    g_autofree Task **by_length = g_new(Task *, tasks.length + 1);
    for (size_t i = 0; i < tasks.length; i++)
        by_length[i] = (Task *)tasks.data + i;
    qsort(by_length, tasks.length, sizeof(gpointer), compare_tasks);
    indexing->tasks = by_length;
    rl_parallel_for(tasks.length, run_task, indexing);
    for (size_t i = 0; i < tasks.length; i++)
        close_task((Task *)tasks.data + i, indexing->run->spilled);
    if (indexing->error)
        g_propagate_error(error, indexing->error);
    return !indexing->error;
}

static gboolean spill_rest(RlDraft *draft, const RlSpill *spill, RlRun *run, GError **error) {
    /* The second spill finds nothing held, and so frees the memory. */
    for (int i = 0; i < 2; i++)
        if (!rl_draft_spill(draft, spill, error))
            return FALSE;
    RlSpillFile *file =
        rl_spill_file_flush(draft->file, error) ? rl_spill_file_new(spill->folder, error) : NULL;
    run->spilled = file ? rl_spilled_columns_new(file) : NULL;
    return file != NULL;
}

gboolean rl_draft_index(RlDraft *draft, const RlSpill *spill, RlRun *run, RlJob *job,
                        GError **error) {
    if (draft->file && !spill_rest(draft, spill, run, error))
        return FALSE;
    g_autofree RlLaneDraft **lanes = g_new0(RlLaneDraft *, draft->lanes.length);
    g_autofree uint32_t *lane_numbers = g_new(uint32_t, draft->lanes.length);
    Indexing indexing = {
        .draft = draft,
        .run = run,
        .work = {.file = draft->file,
                 .data = draft->lanes.data,
                 .job = job,
                 .fraction_before = rl_job_get_fraction(job),
                 .n_bytes = (draft->file ? 1 : 2) * draft->n_bytes + 1},
        .lanes = lanes,
        .lane_numbers = lane_numbers,
    };
    number_lanes(&indexing);
    list_bins(draft, run);
    return run_tasks(&indexing, error) &&
           (!run->spilled || rl_spill_file_flush(run->spilled->file, error)) &&
           rl_job_report(job, 1, error);
}
