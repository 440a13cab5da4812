#include "model/rl-run.h"

#include "base/rl-column.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

RlSpilledColumns *rl_spilled_columns_new(RlSpillFile *file) {
    RlSpilledColumns *columns = g_new(RlSpilledColumns, 1);
    columns->file = file;
    for (size_t i = 0; i < RL_N_LANE_PARTS; i++)
        columns->lane_parts[i] = g_array_new(FALSE, FALSE, sizeof(RlExtent));
    columns->arrows = g_array_new(FALSE, FALSE, sizeof(RlExtent));
    return columns;
}

static void free_spilled_columns(RlSpilledColumns *columns) {
    rl_spill_file_free(columns->file);
    for (size_t i = 0; i < RL_N_LANE_PARTS; i++)
        g_array_unref(columns->lane_parts[i]);
    g_array_unref(columns->arrows);
    g_free(columns);
}

RlRun *rl_run_new(void) {
    RlRun *run = g_atomic_rc_box_new0(RlRun);
    run->format = "";
    run->attributes = rl_attributes_new();
    run->warnings = g_ptr_array_new_with_free_func(g_free);
    run->undrawn = g_array_new(FALSE, FALSE, sizeof(RlUndrawn));
    run->names = g_string_chunk_new(4096);
    return run;
}

RlRun *rl_run_ref(RlRun *run) { return g_atomic_rc_box_acquire(run); }

static void clear_run(gpointer data) {
    RlRun *run = data;
    rl_attributes_unref(run->attributes);
    if (run->base) {
        rl_run_unref(run->base);
        return;
    }
    if (run->storage) {
        g_ptr_array_unref(run->storage);
    } else {
        for (size_t i = 0; i < run->n_lanes; i++)
            rl_lane_free_columns(&run->lanes[i]);
        for (size_t i = 0; i < run->n_arrow_bins; i++)
            g_free((gpointer)run->arrow_bins[i].arrows);
    }
    g_clear_pointer(&run->spilled, free_spilled_columns);
    g_free(run->path);
    g_free(run->lanes);
    g_free(run->categories);
    g_free(run->arrow_bins);
    g_ptr_array_unref(run->warnings);
    g_array_unref(run->undrawn);
    g_clear_pointer(&run->totals, g_array_unref);
    if (run->waits)
        run->free_waits(run->waits);
    g_string_chunk_free(run->names);
}

void rl_run_unref(RlRun *run) { g_atomic_rc_box_release_full(run, clear_run); }

RlRun *rl_run_with_attributes(RlRun *run, RlAttributes *attributes) {
    RlRun *twin = g_atomic_rc_box_dup(sizeof *run, run);
    twin->base = rl_run_ref(run->base ? run->base : run);
    twin->attributes = rl_attributes_ref(attributes);
    return twin;
}

void rl_run_count(RlRun *run) {
    for (size_t i = 0; i < run->n_lanes; i++) {
        const RlLane *lane = &run->lanes[i];
        run->n_ranks += i == 0 || lane->rank != lane[-1].rank;
        run->n_states += lane->n_edges / 2;
        run->n_events += lane->n_events;
        run->n_leftovers += lane->n_leftovers;
        run->has_threads |= lane->thread != 0;
    }
    for (size_t i = 0; i < run->n_arrow_bins; i++)
        run->n_arrows += run->arrow_bins[i].n_arrows;
}

gboolean rl_run_has_mpi(const RlRun *run) {
    for (size_t i = 0; i < run->n_lanes; i++)
        if (rl_run_lane_has_mpi(run, &run->lanes[i]))
            return TRUE;
    return FALSE;
}

gboolean rl_run_lane_has_mpi(const RlRun *run, const RlLane *lane) {
    for (size_t i = 0; i < lane->n_categories; i++)
        if (rl_category_is_mpi(&run->categories[lane->categories[i]]))
            return TRUE;
    return FALSE;
}

static gint compare_lanes(gconstpointer a, gconstpointer b) {
    const RlLane *x = a, *y = b;
    return x->rank != y->rank ? RL_COMPARE(x->rank, y->rank) : RL_COMPARE(x->thread, y->thread);
}

uint32_t rl_run_find_lane(const RlRun *run, int32_t rank, int32_t thread) {
    const RlLane key = {.rank = rank, .thread = thread};
    const RlLane *lane = run->n_lanes > 0
                             ? bsearch(&key, run->lanes, run->n_lanes, sizeof key, compare_lanes)
                             : NULL;
    return lane ? (uint32_t)(lane - run->lanes) : RL_NO_LANE;
}

uint32_t rl_run_find_category(const RlRun *run, const char *name) {
    for (uint32_t i = 0; i < run->n_categories; i++)
        if (g_str_equal(run->categories[i].name, name))
            return i;
    return RL_NO_CATEGORY;
}

const RlCategory *rl_run_get_category(const RlRun *run, uint32_t category) {
    static const RlCategory none = {"", 0, RL_FAMILY_USER};
    return category < run->n_categories ? &run->categories[category] : &none;
}

static GStrv split_path(const RlRun *run) {
    g_autofree char *path = g_canonicalize_filename(run->path ? run->path : "/", NULL);
    return g_strsplit(path, "/", -1);
}

char *rl_run_dup_name(const RlRun *run, const RlRun *other) {
    g_auto(GStrv) own = split_path(run);
    g_auto(GStrv) others = split_path(other ? other : run);
    guint first = g_strv_length(own) - 1;
    if (!g_strv_equal((const char *const *)own, (const char *const *)others))
        for (guint at = g_strv_length(others) - 1;
             first > 0 && at > 0 && g_str_equal(own[first], others[at]); at--)
            first--;
    g_autofree char *name = g_strjoinv("/", own + first);
    return rl_text_dup_display(name);
}

char *rl_run_dup_lane_name(const RlRun *run, uint32_t lane) {
    const RlLane *at = &run->lanes[lane];
    g_autofree char *number = run->has_threads
                                  ? g_strdup_printf(_("rank %d, thread %d"), at->rank, at->thread)
                                  : g_strdup_printf(_("rank %d"), at->rank);
    const char *label = rl_run_get_lane_label(run, lane);
    g_autofree char *shown = label ? rl_text_dup_short(label, 120) : NULL;
    return shown ? g_strdup_printf("%s (%s)", number, shown) : g_steal_pointer(&number);
}

char *rl_undrawn_dup_text(const RlUndrawn *undrawn) {
    g_autofree char *kind = rl_text_dup_short(undrawn->kind, 120);
    g_autofree char *count = rl_text_dup_count(undrawn->count);
    return g_strdup_printf("%s: %s", kind, count);
}

gssize rl_run_find_running(const RlRun *run, const RlLane *lane, int64_t time_ns) {
    if (!run->is_cut || time_ns > run->span.to_ns)
        return -1;
    gssize at = (gssize)rl_lane_leftovers_before(lane, time_ns + 1) - 1;
    while (at >= 0 && lane->leftovers[at].kind != RL_LEFTOVER_OPEN_STATE)
        at--;
    return at;
}

int64_t rl_run_find_stop(const RlRun *run, const RlLane *lane) {
    const int64_t edge_ns = lane->n_edges > 0 ? lane->time_ns[lane->n_edges - 1] : INT64_MIN;
    const gssize running = rl_run_find_running(run, lane, run->span.to_ns);
    if (running >= 0 &&
        rl_category_is_mpi(rl_run_get_category(run, lane->leftovers[running].category)))
        return MAX(edge_ns, lane->leftovers[running].time_ns);
    return run->is_cut          ? run->span.to_ns
           : lane->n_events > 0 ? MAX(edge_ns, lane->events[lane->n_events - 1].time_ns)
                                : edge_ns;
}
