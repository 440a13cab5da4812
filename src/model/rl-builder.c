#include "model/rl-builder.h"

#include "base/rl-error.h"
#include "base/rl-parallel.h"
#include "base/rl-text.h"
#include "model/rl-lane-draft.h"

#include <glib/gi18n.h>
#include <stdatomic.h>

enum { MAX_WARNINGS = 12 };

struct RlBuilder {
    RlRun *run;
    RlColumn drafts;
    GHashTable *lane_handles; /* Both tables hold a handle plus one. */
    RlColumn categories;
    GHashTable *category_handles;
    RlColumn arrows[RL_N_RARITIES][RL_N_DURATION_CLASSES];
    size_t n_backward_arrows;
    size_t n_unsaid_warnings;
    GError *refusal;
};

RlBuilder *rl_builder_new(void) {
    RlBuilder *builder = g_new0(RlBuilder, 1);
    builder->run = rl_run_new();
    builder->run->span = (RlRange){INT64_MAX, INT64_MIN};
    builder->lane_handles = g_hash_table_new(rl_pair_hash, NULL);
    builder->category_handles = g_hash_table_new(g_str_hash, g_str_equal);
    return builder;
}

static inline RlLaneDraft *get_draft(const RlBuilder *builder, size_t lane) {
    return (RlLaneDraft *)builder->drafts.data + lane;
}

void rl_builder_free(RlBuilder *builder) {
    for (size_t i = 0; i < builder->drafts.length; i++)
        rl_lane_draft_clear(get_draft(builder, i));
    for (size_t rarity = 0; rarity < RL_N_RARITIES; rarity++)
        for (size_t i = 0; i < RL_N_DURATION_CLASSES; i++)
            g_free(builder->arrows[rarity][i].data);
    g_free(builder->drafts.data);
    g_free(builder->categories.data);
    g_hash_table_unref(builder->lane_handles);
    g_hash_table_unref(builder->category_handles);
    g_clear_pointer(&builder->run, rl_run_unref);
    g_clear_error(&builder->refusal);
    g_free(builder);
}

uint32_t rl_builder_lane(RlBuilder *builder, int32_t rank, int32_t thread) {
    gpointer key = rl_pair_key((uint32_t)rank, (uint32_t)thread);
    const guint found = GPOINTER_TO_UINT(g_hash_table_lookup(builder->lane_handles, key));
    if (found > 0)
        return found - 1;
    if (builder->drafts.length == RL_MAX_LANES) {
        if (!builder->refusal)
            builder->refusal =
                g_error_new(RL_ERROR, RL_ERROR_LIMIT, _("has more than %d lanes"), RL_MAX_LANES);
        return 0;
    }
    *RL_COLUMN_PUSH(&builder->drafts, RlLaneDraft) = (RlLaneDraft){.rank = rank, .thread = thread};
    g_hash_table_insert(builder->lane_handles, key, GSIZE_TO_POINTER(builder->drafts.length));
    return (uint32_t)builder->drafts.length - 1;
}

uint32_t rl_builder_category(RlBuilder *builder, const char *name) {
    const guint found = GPOINTER_TO_UINT(g_hash_table_lookup(builder->category_handles, name));
    if (found > 0)
        return found - 1;
    if (builder->categories.length == RL_MAX_CATEGORIES) {
        if (!builder->refusal)
            builder->refusal = g_error_new(
                RL_ERROR, RL_ERROR_LIMIT, _("has more than %d different names"), RL_MAX_CATEGORIES);
        return 0;
    }
    char *kept = g_string_chunk_insert(builder->run->names, name);
    *RL_COLUMN_PUSH(&builder->categories, RlCategory) =
        (RlCategory){kept, 0, rl_family_from_name(kept)};
    g_hash_table_insert(builder->category_handles, kept,
                        GSIZE_TO_POINTER(builder->categories.length));
    return (uint32_t)builder->categories.length - 1;
}

gboolean rl_builder_check(const RlBuilder *builder, GError **error) {
    if (builder->refusal)
        g_propagate_error(error, g_error_copy(builder->refusal));
    return !builder->refusal;
}

void rl_builder_set_color(RlBuilder *builder, uint32_t category, uint32_t color) {
    ((RlCategory *)builder->categories.data)[category].color = color;
}

void rl_builder_set_label(RlBuilder *builder, uint32_t lane, const char *label) {
    get_draft(builder, lane)->label = rl_builder_add_text(builder, lane, label);
}

void rl_builder_add_undrawn(RlBuilder *builder, const char *kind, uint64_t count) {
    GArray *kinds = builder->run->undrawn;
    guint at = 0;
    while (at < kinds->len && strcmp(g_array_index(kinds, RlUndrawn, at).kind, kind) < 0)
        at++;
    if (at < kinds->len && g_str_equal(g_array_index(kinds, RlUndrawn, at).kind, kind))
        g_array_index(kinds, RlUndrawn, at).count += count;
    else if (count > 0)
        g_array_insert_vals(
            kinds, at, &(RlUndrawn){g_string_chunk_insert(builder->run->names, kind), count}, 1);
}

RlFamily rl_builder_get_family(const RlBuilder *builder, uint32_t category) {
    return ((const RlCategory *)builder->categories.data)[category].family;
}

RlAttributes *rl_builder_get_attributes(RlBuilder *builder) { return builder->run->attributes; }

uint32_t rl_builder_add_text(RlBuilder *builder, uint32_t lane, const char *text) {
    if (!text || !*text)
        return 0;
    RlColumn *texts = &get_draft(builder, lane)->texts;
    const size_t offset = texts->length, size = strlen(text) + 1;
    memcpy(rl_column_grow(texts, size, 1), text, size);
    return (uint32_t)offset + 1;
}

uint32_t rl_builder_next_order(RlBuilder *builder, uint32_t lane) {
    return (uint32_t)get_draft(builder, lane)->n_begins++;
}

static inline void widen_span(RlBuilder *builder, int64_t from_ns, int64_t to_ns) {
    RlRange *span = &builder->run->span;
    span->from_ns = MIN(span->from_ns, from_ns);
    span->to_ns = MAX(span->to_ns, to_ns);
}

void rl_builder_add_state(RlBuilder *builder, uint32_t lane, uint32_t order, uint32_t category,
                          int64_t begin_ns, int64_t end_ns, const RlStateExtra *extra) {
    RlLaneDraft *draft = get_draft(builder, lane);
    *RL_COLUMN_PUSH(&draft->states, RlDraftState) =
        (RlDraftState){begin_ns, end_ns, category, order};
    if (extra && (extra->begin_text || extra->end_text || extra->is_collective))
        *RL_COLUMN_PUSH(&draft->extras, RlDraftExtra) =
            (RlDraftExtra){order,       extra->begin_text, extra->end_text, extra->is_collective,
                           extra->comm, extra->root};
    widen_span(builder, begin_ns, end_ns);
}

void rl_builder_add_event(RlBuilder *builder, uint32_t lane, RlEvent event) {
    *RL_COLUMN_PUSH(&get_draft(builder, lane)->events, RlEvent) = event;
    widen_span(builder, event.time_ns, event.time_ns);
}

void rl_builder_add_leftover(RlBuilder *builder, uint32_t lane, const RlLeftover *leftover) {
    *RL_COLUMN_PUSH(&get_draft(builder, lane)->leftovers, RlLeftover) = *leftover;
    widen_span(builder, leftover->time_ns, leftover->time_ns);
}

void rl_builder_add_arrow(RlBuilder *builder, const RlArrow *arrow) {
    const int64_t from_ns = rl_arrow_get_earlier(arrow), to_ns = rl_arrow_get_later(arrow);
    const uint64_t ends = (uint64_t)arrow->send_lane << 32 | arrow->recv_lane;
    const uint64_t hash = rl_mix(rl_mix(rl_mix(ends) + (uint64_t)from_ns) + (uint64_t)to_ns +
                                 ((uint64_t)arrow->tag << 32));
    const int rarity = MIN(__builtin_clzll(hash | 1), RL_N_RARITIES - 1);
    const int duration_class = (63 - __builtin_clzll((uint64_t)(to_ns - from_ns) | 1)) / 2;
    *RL_COLUMN_PUSH(&builder->arrows[rarity][duration_class], RlArrow) = *arrow;
    builder->n_backward_arrows +=
        (arrow->flags & RL_ARROW_MESSAGE) && arrow->recv_ns < arrow->send_ns;
    widen_span(builder, from_ns, to_ns);
}

void rl_builder_warn(RlBuilder *builder, const char *format, ...) {
    if (builder->run->warnings->len >= MAX_WARNINGS) {
        builder->n_unsaid_warnings++;
        return;
    }
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_ptr_array_add(builder->run->warnings, rl_text_dup_display(text));
}

void rl_builder_set_cut(RlBuilder *builder) { builder->run->is_cut = TRUE; }

typedef struct {
    RlBuilder *builder;
    RlJob *job;
    double fraction_before;
    uint32_t *lane_numbers; /* By handle. */
    atomic_size_t n_done;
    GError *error; /* Atomic; the first one wins. */
} Finish;

static void finish_bin(const Finish *finish, RlArrowBin *bin) {
    RlArrow *arrows = (RlArrow *)bin->arrows;
    for (size_t i = 0; i < bin->n_arrows; i++) {
        arrows[i].send_lane = finish->lane_numbers[arrows[i].send_lane];
        arrows[i].recv_lane = finish->lane_numbers[arrows[i].recv_lane];
    }
    bin->longest_ns = rl_arrows_sort(arrows, bin->n_arrows);
}

/* The bins come first, the fullest leading, since they are the longest single jobs. */
static void finish_part(size_t index, gpointer data) {
    Finish *finish = data;
    RlRun *run = finish->builder->run;
    const double done = (double)finish->n_done++ / (double)(run->n_arrow_bins + run->n_lanes);
    GError *error = NULL;
    if (g_atomic_pointer_get(&finish->error))
        return;
    if (rl_job_report(finish->job, finish->fraction_before + done * (1 - finish->fraction_before),
                      &error)) {
        if (index < run->n_arrow_bins) {
            finish_bin(finish, &run->arrow_bins[run->n_arrow_bins - 1 - index]);
        } else {
            const size_t handle = index - run->n_arrow_bins;
            rl_lane_draft_index(get_draft(finish->builder, handle),
                                &run->lanes[finish->lane_numbers[handle]], &error);
        }
    }
    if (error && !g_atomic_pointer_compare_and_exchange(&finish->error, NULL, error))
        g_error_free(error);
}

static gint compare_handles(gconstpointer a, gconstpointer b, gpointer builder) {
    const RlLaneDraft *x = get_draft(builder, *(const uint32_t *)a),
                      *y = get_draft(builder, *(const uint32_t *)b);
    return x->rank != y->rank ? RL_COMPARE(x->rank, y->rank) : RL_COMPARE(x->thread, y->thread);
}

static uint32_t *number_lanes(RlBuilder *builder) {
    const size_t n_lanes = builder->drafts.length;
    g_autofree uint32_t *handles = g_new(uint32_t, n_lanes);
    uint32_t *numbers = g_new(uint32_t, n_lanes);
    for (uint32_t i = 0; i < n_lanes; i++)
        handles[i] = i;
    g_qsort_with_data(handles, (gint)n_lanes, sizeof *handles, compare_handles, builder);
    for (uint32_t i = 0; i < n_lanes; i++)
        numbers[handles[i]] = i;
    return numbers;
}

static void move_bins(RlBuilder *builder) {
    RlColumn bins = {0};
    for (uint32_t rarity = RL_N_RARITIES; rarity-- > 0;)
        for (uint32_t i = 0; i < RL_N_DURATION_CLASSES; i++) {
            RlColumn *arrows = &builder->arrows[rarity][i];
            if (arrows->length > 0)
                *RL_COLUMN_PUSH(&bins, RlArrowBin) = (RlArrowBin){
                    rl_column_steal(arrows, sizeof(RlArrow)), arrows->length, 0, rarity, i};
        }
    builder->run->arrow_bins = bins.data;
    builder->run->n_arrow_bins = bins.length;
}

static void add_closing_warnings(const RlBuilder *builder) {
    const size_t n_unsaid = builder->n_unsaid_warnings, n_backward = builder->n_backward_arrows;
    if (n_unsaid > 0)
        g_ptr_array_add(builder->run->warnings,
                        g_strdup_printf(ngettext("%zu more warning is not listed",
                                                 "%zu more warnings are not listed", n_unsaid),
                                        n_unsaid));
    if (n_backward > 0)
        g_ptr_array_add(
            builder->run->warnings,
            g_strdup_printf(
                ngettext(
                    "%zu message is received before it is sent, a sign of clock skew between ranks",
                    "%zu messages are received before they are sent, a sign of clock skew between "
                    "ranks",
                    n_backward),
                n_backward));
}

RlRun *rl_builder_finish(RlBuilder *builder, RlJob *job, GError **error) {
    if (!rl_builder_check(builder, error))
        return NULL;
    RlRun *run = builder->run;
    g_autofree uint32_t *lane_numbers = number_lanes(builder);
    run->n_lanes = builder->drafts.length;
    run->lanes = g_new0(RlLane, run->n_lanes);
    run->n_categories = builder->categories.length;
    run->categories = rl_column_steal(&builder->categories, sizeof(RlCategory));
    move_bins(builder);

    Finish finish = {builder, job, rl_job_get_fraction(job), lane_numbers, 0, NULL};
    rl_parallel_for(run->n_arrow_bins + run->n_lanes, finish_part, &finish);
    if (finish.error) {
        g_propagate_error(error, finish.error);
        return NULL;
    }
    if (run->span.from_ns > run->span.to_ns)
        run->span = (RlRange){0, 0};
    add_closing_warnings(builder);
    rl_attributes_seal(run->attributes);
    rl_run_count(run);
    return g_steal_pointer(&builder->run);
}
