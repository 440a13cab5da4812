#include "formats/otf2/rl-otf2-definitions.h"

#include "base/rl-column.h"

#include <otf2/otf2.h>

enum { GROUP_TYPE, GROUP_PARADIGM, GROUP_FLAGS, GROUP_MEMBERS };
enum { COMM_NAME, COMM_GROUP_A, COMM_GROUP_B, COMM_IS_INTER };
enum { MAX_CREATORS = 16 };

RlOtf2Definitions *rl_otf2_definitions_new(void) {
    RlOtf2Definitions *definitions = g_new0(RlOtf2Definitions, 1);
    definitions->texts = g_string_chunk_new(1 << 16);
    definitions->strings = g_hash_table_new(rl_pair_hash, NULL);
    definitions->regions = g_hash_table_new(rl_pair_hash, NULL);
    definitions->records = g_ptr_array_new_with_free_func(g_free);
    definitions->by_id = g_hash_table_new(rl_pair_hash, NULL);
    definitions->members = g_hash_table_new(rl_pair_hash, NULL);
    definitions->locations = g_array_new(FALSE, FALSE, sizeof(RlOtf2Location));
    return definitions;
}

void rl_otf2_definitions_free(RlOtf2Definitions *definitions) {
    g_string_chunk_free(definitions->texts);
    g_hash_table_unref(definitions->strings);
    g_hash_table_unref(definitions->regions);
    g_ptr_array_unref(definitions->records);
    g_hash_table_unref(definitions->by_id);
    g_hash_table_unref(definitions->members);
    g_array_unref(definitions->locations);
    g_free(definitions);
}

/* Zeros follow the copy, so a text ends. */
static RlOtf2Record *keep(RlOtf2Definitions *definitions, const RlOtf2Record *record) {
    const size_t n_words = record->n_words;
    RlOtf2Record *copy = g_malloc0_n(1 + MAX(n_words + 1, RL_OTF2_SAFE_WORDS), sizeof(uint64_t));
    memcpy(copy, record, (1 + n_words) * sizeof(uint64_t));
    g_ptr_array_add(definitions->records, copy);
    return copy;
}

void rl_otf2_definitions_add(RlOtf2Definitions *definitions, const RlOtf2Record *record) {
    const uint64_t *words = record->words;
    if (record->kind == RL_OTF2_CLOCK) {
        definitions->ticks_per_second = words[0];
        definitions->first_tick = words[1];
    } else if (record->kind == RL_OTF2_STRING) {
        const char *text = (const char *)words;
        const size_t length = strnlen(text, record->n_words * sizeof *words);
        g_hash_table_insert(definitions->strings, GUINT_TO_POINTER(record->id),
                            g_string_chunk_insert_len(definitions->texts, text, (gssize)length));
    } else if (record->kind == RL_OTF2_REGION) {
        g_hash_table_insert(definitions->regions, GUINT_TO_POINTER(record->id),
                            GUINT_TO_POINTER((uint32_t)words[0]));
    } else if (record->kind == RL_OTF2_LOCATION) {
        const RlOtf2Location location = {words[0],      (uint32_t)words[1],
                                         record->id,    -1,
                                         RL_NO_LANE,    words[2] == OTF2_LOCATION_TYPE_METRIC,
                                         words[3] == 0, FALSE};
        g_array_append_val(definitions->locations, location);
    } else if (record->kind != RL_OTF2_GROUP || words[GROUP_TYPE] == OTF2_GROUP_TYPE_COMM_GROUP ||
               rl_otf2_is_self(record)) {
        g_hash_table_insert(definitions->by_id, rl_pair_key(record->kind, record->id),
                            keep(definitions, record));
    } else if (words[GROUP_TYPE] == OTF2_GROUP_TYPE_COMM_LOCATIONS &&
               words[GROUP_PARADIGM] == OTF2_PARADIGM_MPI && !definitions->world) {
        /* Not by id: EZTrace gives the same one to a communicator's group. */
        definitions->world = keep(definitions, record);
    }
}

const RlOtf2Record *rl_otf2_find(const RlOtf2Definitions *definitions, RlOtf2Kind kind,
                                 uint64_t id) {
    return g_hash_table_lookup(definitions->by_id, rl_pair_key(kind, (uint32_t)id));
}

const char *rl_otf2_get_string(const RlOtf2Definitions *definitions, uint64_t id) {
    return g_hash_table_lookup(definitions->strings, GUINT_TO_POINTER((uint32_t)id));
}

const char *rl_otf2_get_region_name(const RlOtf2Definitions *definitions, uint32_t id) {
    gpointer name;
    return g_hash_table_lookup_extended(definitions->regions, GUINT_TO_POINTER(id), NULL, &name)
               ? rl_otf2_get_string(definitions, GPOINTER_TO_UINT(name))
               : NULL;
}

static uint32_t count_members(const RlOtf2Record *group) {
    return group && group->n_words > GROUP_MEMBERS ? (uint32_t)group->n_words - GROUP_MEMBERS : 0;
}

static uint32_t find_process(const RlOtf2Definitions *definitions, uint32_t id) {
    for (int i = 0; i < MAX_CREATORS; i++) {
        const RlOtf2Record *group = rl_otf2_find(definitions, RL_OTF2_LOCATION_GROUP, id);
        if (!group || group->words[0] != OTF2_LOCATION_GROUP_TYPE_ACCELERATOR ||
            group->words[1] == OTF2_UNDEFINED_LOCATION_GROUP)
            break;
        id = (uint32_t)group->words[1];
    }
    return id;
}

static gint compare_ids(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(((const RlOtf2Location *)a)->id, ((const RlOtf2Location *)b)->id);
}

static gint compare_processes(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(((const RlOtf2Location *)a)->process, ((const RlOtf2Location *)b)->process);
}

static gint compare_places(gconstpointer a, gconstpointer b) {
    const RlOtf2Location *x = a, *y = b;
    if (x->is_metric != y->is_metric)
        return RL_COMPARE(x->is_metric, y->is_metric);
    return x->rank != y->rank ? RL_COMPARE(x->rank, y->rank) : compare_ids(a, b);
}

static void drop_repeats(GArray *array) {
    RlOtf2Location *locations = (gpointer)array->data;
    guint n = 0;
    g_array_sort(array, compare_ids);
    for (guint i = 0; i < array->len; i++)
        if (n == 0 || locations[i].id != locations[n - 1].id)
            locations[n++] = locations[i];
    g_array_set_size(array, n);
}

static void assign_ranks(RlOtf2Definitions *definitions) {
    GArray *array = definitions->locations;
    drop_repeats(array);
    RlOtf2Location *locations = (gpointer)array->data;
    g_autoptr(GHashTable) ranks = g_hash_table_new(rl_pair_hash, NULL); /* Of processes. */
    for (guint i = 0; i < array->len; i++)
        locations[i].process = find_process(definitions, locations[i].process);
    definitions->n_ranks = count_members(definitions->world);
    /* Backwards, so that of several places the first holds. */
    for (uint32_t rank = definitions->n_ranks; rank-- > 0;) {
        const RlOtf2Location key = {.id = definitions->world->words[GROUP_MEMBERS + rank]};
        guint at;
        if (!g_array_binary_search(array, &key, compare_ids, &at))
            continue;
        locations[at].rank = (int32_t)rank;
        g_hash_table_insert(ranks, GUINT_TO_POINTER(locations[at].process), GUINT_TO_POINTER(rank));
    }
    g_array_sort(array, compare_processes);
    for (guint i = 0; i < array->len; i++) {
        gpointer process = GUINT_TO_POINTER(locations[i].process);
        if (locations[i].rank >= 0 || locations[i].is_metric)
            continue;
        if (!g_hash_table_contains(ranks, process))
            g_hash_table_insert(ranks, process, GUINT_TO_POINTER(definitions->n_ranks++));
        locations[i].rank = GPOINTER_TO_INT(g_hash_table_lookup(ranks, process));
    }
    g_array_sort(array, compare_places);
    for (guint first = 0, end = 0; first < array->len; first = end) {
        guint n_drawn = 0;
        for (; end < array->len && locations[end].rank == locations[first].rank; end++)
            n_drawn += !locations[end].is_metric;
        for (guint i = first; i < end; i++)
            locations[i].is_alone = n_drawn == 1;
    }
}

/* Whether two names are the same but for their own ranks, like "P#0T#0" and "P#3T#0". */
static gboolean differ_by_rank(const char *a, int32_t rank_a, const char *b, int32_t rank_b) {
    while (*a && *b) {
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
            const gint64 x = g_ascii_strtoll(a, (char **)&a, 10);
            const gint64 y = g_ascii_strtoll(b, (char **)&b, 10);
            if (x != y && (x != rank_a || y != rank_b))
                return FALSE;
        } else if (*a++ != *b++) {
            return FALSE;
        }
    }
    return *a == *b;
}

static gboolean names_tell_more(const RlOtf2Definitions *definitions, guint n_lanes) {
    const RlOtf2Location *locations = (gconstpointer)definitions->locations->data;
    for (guint i = 1; i < n_lanes; i++) {
        const RlOtf2Location *a = &locations[i - 1], *b = &locations[i];
        const char *name_a = rl_otf2_get_string(definitions, a->name);
        const char *name_b = rl_otf2_get_string(definitions, b->name);
        if (a->rank == b->rank ||
            !differ_by_rank(name_a ? name_a : "", a->rank, name_b ? name_b : "", b->rank))
            return TRUE;
    }
    return FALSE;
}

static void index_members(RlOtf2Definitions *definitions) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < definitions->records->len; i++) {
        const RlOtf2Record *comm = definitions->records->pdata[i];
        if (comm->kind != RL_OTF2_COMM || !comm->words[COMM_IS_INTER])
            continue;
        for (int side = COMM_GROUP_A; side <= COMM_GROUP_B; side++) {
            const RlOtf2Record *group = rl_otf2_find(definitions, RL_OTF2_GROUP, comm->words[side]);
            if (!group || !g_hash_table_add(seen, (gpointer)group))
                continue;
            for (uint32_t k = 0; k < count_members(group); k++)
                g_hash_table_add(definitions->members,
                                 rl_pair_key(group->id, (uint32_t)group->words[GROUP_MEMBERS + k]));
        }
    }
}

void rl_otf2_definitions_place(RlOtf2Definitions *definitions, RlBuilder *builder) {
    assign_ranks(definitions);
    index_members(definitions);
    RlOtf2Location *locations = (gpointer)definitions->locations->data;
    guint n_lanes = 0;
    while (n_lanes < definitions->locations->len && !locations[n_lanes].is_metric)
        n_lanes++;
    definitions->n_lanes = n_lanes;
    const gboolean has_labels = names_tell_more(definitions, n_lanes);
    int32_t thread = 0;
    for (guint i = 0; i < n_lanes; i++) {
        thread = i > 0 && locations[i].rank == locations[i - 1].rank ? thread + 1 : 0;
        locations[i].lane = rl_builder_lane(builder, locations[i].rank, thread);
        if (has_labels)
            rl_builder_set_label(builder, locations[i].lane,
                                 rl_otf2_get_string(definitions, locations[i].name));
    }
}

gboolean rl_otf2_is_self(const RlOtf2Record *group) {
    return group->words[GROUP_TYPE] == OTF2_GROUP_TYPE_COMM_SELF;
}

static gboolean has_member(const RlOtf2Definitions *definitions, const RlOtf2Record *group,
                           int32_t rank) {
    return g_hash_table_contains(definitions->members, rl_pair_key(group->id, (uint32_t)rank));
}

const RlOtf2Record *rl_otf2_find_peers(const RlOtf2Definitions *definitions, uint32_t comm,
                                       int32_t own_rank) {
    const RlOtf2Record *record = rl_otf2_find(definitions, RL_OTF2_COMM, comm);
    if (!record)
        return NULL;
    const RlOtf2Record *a = rl_otf2_find(definitions, RL_OTF2_GROUP, record->words[COMM_GROUP_A]);
    if (!a || !record->words[COMM_IS_INTER])
        return a;
    const RlOtf2Record *b = rl_otf2_find(definitions, RL_OTF2_GROUP, record->words[COMM_GROUP_B]);
    if (!b)
        return NULL;
    const gboolean is_in_a = rl_otf2_is_self(a) ? !has_member(definitions, b, own_rank)
                                                : has_member(definitions, a, own_rank);
    const RlOtf2Record *other = is_in_a ? b : a;
    return rl_otf2_is_self(other) ? NULL : other; /* It does not say whose self it is. */
}

int32_t rl_otf2_translate(const RlOtf2Definitions *definitions, const RlOtf2Record *peers,
                          int32_t own_rank, uint64_t peer) {
    if (!peers || peer > INT32_MAX)
        return -1;
    if (rl_otf2_is_self(peers))
        return own_rank;
    if (!(peers->words[GROUP_FLAGS] & OTF2_GROUP_FLAG_GLOBAL_MEMBERS))
        peer = peer < count_members(peers) ? peers->words[GROUP_MEMBERS + peer] : UINT64_MAX;
    return peer < definitions->n_ranks ? (int32_t)peer : -1;
}
