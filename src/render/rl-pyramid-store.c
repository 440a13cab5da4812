#include "render/rl-pyramid-store.h"

#include <sys/resource.h>

enum {
    MIN_TILES = 8,              /* A strip with fewer edges than these would hold is scanned. */
    MAX_SPARE_BYTES = 64 << 20, /* Of pyramids out of view, kept for going back. */
    MAX_THREADS = 4,
    NICENESS = 10,
};

typedef struct {
    RlStrip strip; /* Owns its parts. */
    gboolean is_wanted, is_started;
    gint is_cancelled;  /* Atomic. */
    RlPyramid *pyramid; /* Atomic. */
} Entry;

struct RlPyramidStore {
    GHashTable *entries; /* A set. */
    GThreadPool *pool;
    gint n_building; /* Atomic. */
    void (*on_built)(gpointer data);
    gpointer data;
};

static guint hash_strip(gconstpointer key) {
    const RlStrip *strip = key;
    uint64_t hash = GPOINTER_TO_SIZE(strip->run);
    for (size_t i = 0; i < strip->n_lanes; i++)
        hash = hash * 31 + strip->lanes[i].lane + ((uint64_t)strip->lanes[i].depth << 20);
    return (guint)rl_mix(hash);
}

/* A new palette often has the slots of an old one, as when a search ends. */
static gboolean are_strips_equal(gconstpointer a, gconstpointer b) {
    const RlStrip *x = a, *y = b;
    return x->run == y->run && x->n_lanes == y->n_lanes &&
           x->palette->is_partial == y->palette->is_partial &&
           memcmp(x->lanes, y->lanes, x->n_lanes * sizeof *x->lanes) == 0 &&
           (x->slots == y->slots || memcmp(x->slots, y->slots, x->run->n_categories) == 0);
}

static void clear_entry(gpointer data) {
    Entry *entry = data;
    g_clear_pointer(&entry->pyramid, rl_pyramid_free);
    rl_run_unref(entry->strip.run);
    rl_palette_unref(entry->strip.palette);
    g_free((gpointer)entry->strip.lanes);
}

static void drop_entry(gpointer entry) {
    g_atomic_int_set(&((Entry *)entry)->is_cancelled, TRUE);
    g_atomic_rc_box_release_full(entry, clear_entry);
}

/* Also lets go of an entry that was dropped, since freeing many tiles would hold up a frame. */
static void build(gpointer item, gpointer data) {
    Entry *entry = item;
    RlPyramidStore *store = data;
    /* On Linux this holds for the thread alone, so frames go first. */
    setpriority(PRIO_PROCESS, 0, NICENESS);
    if (!g_atomic_int_get(&entry->is_cancelled))
        g_atomic_pointer_set(&entry->pyramid,
                             rl_pyramid_new(&entry->strip, rl_pyramid_get_threshold(&entry->strip),
                                            &entry->is_cancelled));
    g_atomic_rc_box_release_full(entry, clear_entry);
    if (g_atomic_int_dec_and_test(&store->n_building) && store->on_built)
        store->on_built(store->data);
}

RlPyramidStore *rl_pyramid_store_new(void (*on_built)(gpointer data), gpointer data) {
    RlPyramidStore *store = g_new(RlPyramidStore, 1);
    *store = (RlPyramidStore){
        g_hash_table_new_full(hash_strip, are_strips_equal, drop_entry, NULL),
        g_thread_pool_new(build, store, (gint)MIN(g_get_num_processors(), MAX_THREADS), TRUE, NULL),
        0, on_built, data};
    return store;
}

void rl_pyramid_store_free(RlPyramidStore *store) {
    g_hash_table_unref(store->entries);
    g_thread_pool_free(store->pool, FALSE, TRUE);
    g_free(store);
}

const RlPyramid *rl_pyramid_store_find(RlPyramidStore *store, const RlStrip *strip,
                                       gboolean *is_to_come) {
    Entry *entry = g_hash_table_lookup(store->entries, strip);
    *is_to_come = FALSE;
    if (!entry) {
        size_t n_edges = 0;
        for (size_t i = 0; i < strip->n_lanes; i++)
            n_edges += strip->run->lanes[strip->lanes[i].lane].n_edges;
        if (n_edges < MIN_TILES * rl_pyramid_get_threshold(strip))
            return NULL;
        entry = g_atomic_rc_box_new0(Entry);
        entry->strip = (RlStrip){
            rl_run_ref(strip->run), rl_palette_ref(strip->palette), strip->slots,
            g_memdup2(strip->lanes, strip->n_lanes * sizeof *strip->lanes), strip->n_lanes};
        g_hash_table_add(store->entries, entry);
    }
    entry->is_wanted = TRUE;
    const RlPyramid *pyramid = g_atomic_pointer_get(&entry->pyramid);
    *is_to_come = !pyramid;
    return pyramid;
}

/* Takes a reference. */
static void push(RlPyramidStore *store, Entry *entry) {
    g_atomic_int_inc(&store->n_building);
    g_thread_pool_push(store->pool, entry, NULL);
}

void rl_pyramid_store_end_frame(RlPyramidStore *store, const RlViewState *state) {
    size_t n_spare_bytes = 0;
    GHashTableIter iter;
    Entry *entry;
    for (g_hash_table_iter_init(&iter, store->entries);
         g_hash_table_iter_next(&iter, (gpointer *)&entry, NULL);) {
        if (entry->is_wanted) {
            if (!entry->is_started)
                push(store, g_atomic_rc_box_acquire(entry));
            entry->is_started = TRUE;
            entry->is_wanted = FALSE;
            continue;
        }
        const RlPyramid *pyramid = g_atomic_pointer_get(&entry->pyramid);
        const gboolean is_open = entry->strip.run == state->runs[0] ||
                                 entry->strip.run == state->runs[state->n_runs - 1];
        if (pyramid && is_open &&
            n_spare_bytes + rl_pyramid_get_n_bytes(pyramid) <= MAX_SPARE_BYTES)
            n_spare_bytes += rl_pyramid_get_n_bytes(pyramid);
        else {
            g_hash_table_iter_steal(&iter);
            g_atomic_int_set(&entry->is_cancelled, TRUE);
            push(store, entry);
        }
    }
}

gboolean rl_pyramid_store_is_building(RlPyramidStore *store) {
    return g_atomic_int_get(&store->n_building) > 0;
}

size_t rl_pyramid_store_get_n_bytes(const RlPyramidStore *store) {
    size_t n_bytes = 0;
    GHashTableIter iter;
    Entry *entry;
    for (g_hash_table_iter_init(&iter, store->entries);
         g_hash_table_iter_next(&iter, (gpointer *)&entry, NULL);) {
        const RlPyramid *pyramid = g_atomic_pointer_get(&entry->pyramid);
        n_bytes += pyramid ? rl_pyramid_get_n_bytes(pyramid) : 0;
    }
    return n_bytes;
}
