#include "model/rl-builder.h"

#include "base/rl-parallel.h"
#include "base/rl-text.h"
#include "model/rl-builder-inline.h"

#include <glib/gi18n.h>

enum { MAX_WARNINGS = 12 };

RlBuilder *rl_builder_new(void) {
    RlBuilder *builder = g_new0(RlBuilder, 1);
    builder->span = (RlRange){INT64_MAX, INT64_MIN};
    builder->run = rl_run_new();
    builder->lane_handles = g_hash_table_new(rl_pair_hash, NULL);
    builder->category_handles = g_hash_table_new(g_str_hash, g_str_equal);
    builder->spill = rl_spill_get_thread_default();
    builder->spill_at = builder->spill ? builder->spill->max_held_bytes : SIZE_MAX;
    return builder;
}

static void free_builder(gpointer data) {
    RlBuilder *builder = data;
    rl_draft_clear(&builder->draft);
    g_free(builder->categories.data);
    g_hash_table_unref(builder->lane_handles);
    g_hash_table_unref(builder->category_handles);
    g_clear_pointer(&builder->run, rl_run_unref);
    g_clear_error(&builder->refusal);
    g_free(builder);
}

void rl_builder_free(RlBuilder *builder) {
    rl_parallel_discard(free_builder, builder, builder->run ? builder->draft.n_bytes : 0);
}

/* After a refusal the records are dropped, since the reader may not look for a while. */
void rl_builder_spill(RlBuilder *builder) {
    builder->spill_at = builder->draft.n_bytes + builder->spill->max_held_bytes;
    if (builder->refusal || !rl_draft_spill(&builder->draft, builder->spill, &builder->refusal))
        rl_draft_drop_records(&builder->draft);
}

static inline gpointer add_bytes(RlBuilder *builder, RlPile *pile, size_t n, size_t item_size) {
    rl_builder_count_bytes(builder, n * item_size);
    return rl_column_grow(&pile->held, n, item_size);
}

#define ADD(builder, pile, Type) ((Type *)add_bytes((builder), (pile), 1, sizeof(Type)))

static gboolean admit(RlBuilder *builder, size_t n_lanes, size_t n_names) {
    return rl_census_check_counts(n_lanes, n_names, builder->refusal ? NULL : &builder->refusal);
}

uint32_t rl_builder_lane(RlBuilder *builder, int32_t rank, int32_t thread) {
    gpointer key = rl_pair_key((uint32_t)rank, (uint32_t)thread);
    const guint found = GPOINTER_TO_UINT(g_hash_table_lookup(builder->lane_handles, key));
    if (found > 0)
        return found - 1;
    if (!admit(builder, builder->draft.lanes.length + 1, 0))
        return 0;
    *RL_COLUMN_PUSH(&builder->draft.lanes, RlLaneDraft) =
        (RlLaneDraft){.rank = rank, .thread = thread};
    g_hash_table_insert(builder->lane_handles, key, GSIZE_TO_POINTER(builder->draft.lanes.length));
    return (uint32_t)builder->draft.lanes.length - 1;
}

uint32_t rl_builder_category(RlBuilder *builder, const char *name) {
    const guint found = GPOINTER_TO_UINT(g_hash_table_lookup(builder->category_handles, name));
    if (found > 0)
        return found - 1;
    if (!admit(builder, 0, builder->categories.length + 1))
        return 0;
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

gboolean rl_builder_is_crowded(const RlBuilder *builder) {
    return MAX(builder->draft.lanes.length, builder->categories.length) > RL_CROWD;
}

void rl_builder_set_color(RlBuilder *builder, uint32_t category, uint32_t color) {
    ((RlCategory *)builder->categories.data)[category].color = color;
}

void rl_builder_set_label(RlBuilder *builder, uint32_t lane, const char *label) {
    rl_builder_get_draft(builder, lane)->label = rl_builder_add_text(builder, lane, label);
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

const char *rl_builder_get_name(const RlBuilder *builder, uint32_t category) {
    return ((const RlCategory *)builder->categories.data)[category].name;
}

RlFamily rl_builder_get_family(const RlBuilder *builder, uint32_t category) {
    return ((const RlCategory *)builder->categories.data)[category].family;
}

RlAttributes *rl_builder_get_attributes(RlBuilder *builder) { return builder->run->attributes; }

uint32_t rl_builder_add_text(RlBuilder *builder, uint32_t lane, const char *text) {
    if (!text || !*text)
        return 0;
    RlPile *texts = &rl_builder_get_draft(builder, lane)->texts;
    const size_t offset = rl_pile_get_length(texts), size = strlen(text) + 1;
    memcpy(add_bytes(builder, texts, size, 1), text, size);
    return (uint32_t)offset + 1;
}

uint32_t rl_builder_next_order(RlBuilder *builder, uint32_t lane) {
    return rl_builder_take_place(builder, lane);
}

void rl_builder_add_state(RlBuilder *builder, uint32_t lane, uint32_t order, uint32_t category,
                          int64_t begin_ns, int64_t end_ns, const RlStateExtra *extra) {
    static const RlStateExtra none;
    const RlDraftState state = {begin_ns, end_ns, category, order};
    const RlStateExtra *more = extra ? extra : &none;
    if (!more->begin_text && !more->end_text && !more->is_collective &&
        rl_builder_fill_place(builder, lane, state))
        return;
    *ADD(builder, &rl_builder_get_draft(builder, lane)->odd_states, RlDraftOddState) =
        (RlDraftOddState){state,      more->begin_text, more->end_text, more->is_collective,
                          more->comm, more->root};
    rl_builder_widen_span(builder, begin_ns, end_ns);
}

void rl_builder_add_event(RlBuilder *builder, uint32_t lane, RlEvent event) {
    *ADD(builder, &rl_builder_get_draft(builder, lane)->events, RlEvent) = event;
    rl_builder_widen_span(builder, event.time_ns, event.time_ns);
}

void rl_builder_add_leftover(RlBuilder *builder, uint32_t lane, const RlLeftover *leftover) {
    *ADD(builder, &rl_builder_get_draft(builder, lane)->leftovers, RlLeftover) = *leftover;
    rl_builder_widen_span(builder, leftover->time_ns, leftover->time_ns);
}

static inline RlPile *find_bin(RlBuilder *builder, const RlArrow *arrow) {
    const int64_t from_ns = rl_arrow_get_earlier(arrow), to_ns = rl_arrow_get_later(arrow);
    const uint64_t ends = (uint64_t)arrow->send_lane << 32 | arrow->recv_lane;
    const uint64_t hash = rl_mix(rl_mix(rl_mix(ends) + (uint64_t)from_ns) + (uint64_t)to_ns +
                                 ((uint64_t)arrow->tag << 32));
    const int rarity = MIN(__builtin_clzll(hash | 1), RL_N_RARITIES - 1);
    const int duration_class = (63 - __builtin_clzll((uint64_t)(to_ns - from_ns) | 1)) / 2;
    return &builder->draft.arrows[rarity][duration_class];
}

static inline void add_to_bin(RlBuilder *builder, RlPile *bin, const RlArrow *arrow) {
    builder->n_backward_arrows +=
        (arrow->flags & RL_ARROW_MESSAGE) && arrow->recv_ns < arrow->send_ns;
    rl_builder_widen_span(builder, rl_arrow_get_earlier(arrow), rl_arrow_get_later(arrow));
    *ADD(builder, bin, RlArrow) = *arrow;
}

void rl_builder_add_arrow(RlBuilder *builder, const RlArrow *arrow) {
    add_to_bin(builder, find_bin(builder, arrow), arrow);
}

void rl_builder_add_arrows(RlBuilder *builder, const RlArrow *arrows, size_t n) {
    RlPile *bins[RL_BATCH_SIZE];
    g_assert(n <= RL_BATCH_SIZE);
    for (size_t i = 0; i < n; i++)
        bins[i] = find_bin(builder, &arrows[i]);
    for (size_t i = 0; i < n; i++)
        add_to_bin(builder, bins[i], &arrows[i]);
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
    run->n_categories = builder->categories.length;
    run->categories = rl_column_steal(&builder->categories, sizeof(RlCategory));
    if (!rl_draft_index(&builder->draft, builder->spill, run, job, error))
        return NULL;
    run->span = builder->span.from_ns <= builder->span.to_ns ? builder->span : (RlRange){0, 0};
    add_closing_warnings(builder);
    rl_attributes_seal(run->attributes);
    rl_run_count(run);
    return g_steal_pointer(&builder->run);
}
