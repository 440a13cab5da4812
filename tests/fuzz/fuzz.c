#include "fuzz.h"

#include "formats/rl-load.h"
#include "fuzz-exercise.h"

#include <stdlib.h>

const RlFuzzTarget *const rl_fuzz_targets[] = {&rl_fuzz_clog1,
                                               &rl_fuzz_clog2,
                                               &rl_fuzz_cargo,
                                               &rl_fuzz_filter,
                                               &rl_fuzz_time,
                                               &rl_fuzz_note,
                                               &rl_fuzz_view,
                                               &rl_fuzz_events,
                                               &rl_fuzz_stored,
                                               &rl_fuzz_table,
                                               &rl_fuzz_nsight,
                                               &rl_fuzz_recording,
                                               NULL};

GPtrArray *rl_fuzz_dup_seeds(const RlFuzzTarget *target) {
    GPtrArray *seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    target->add_seeds(seeds);
    return seeds;
}

void rl_fuzz_add_texts(GPtrArray *seeds, const char *const *texts) {
    for (; *texts; texts++)
        g_ptr_array_add(seeds, g_bytes_new(*texts, strlen(*texts)));
}

void rl_fuzz_add_file(GPtrArray *seeds, const char *name) {
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "data", name, NULL);
    gsize size;
    char *contents = rl_test_dup_contents(path, &size);
    g_ptr_array_add(seeds, g_bytes_new_take(contents, size));
}

static RlTestFolder *folder;

static void remove_folder(void) { rl_test_folder_free(folder); }

RlTestFolder *rl_fuzz_get_folder(void) {
    if (!folder) {
        folder = rl_test_folder_new();
        g_assert_no_errno(atexit(remove_folder));
    }
    return folder;
}

void rl_fuzz_check_message(const char *message) {
    g_assert_cmpstr(message, !=, "");
    g_assert_true(g_utf8_validate(message, -1, NULL));
    g_assert_null(strchr(message, '\n'));
}

static gconstpointer copy_items(RlRun *run, gconstpointer items, size_t size) {
    GBytes *copy = g_bytes_new_take(g_memdup2(items, size), size);
    g_ptr_array_add(run->storage, copy);
    return g_bytes_get_data(copy, NULL);
}

/* In a file one lane's column runs into the next, where AddressSanitizer would see no overrun. */
static void separate_columns(RlRun *run) {
    for (RlLane *lane = run->lanes; run->lanes && lane < run->lanes + run->n_lanes; lane++)
        for (const RlLaneMember *part = rl_lane_parts; part < rl_lane_parts + RL_N_LANE_PARTS;
             part++)
            RL_LANE_ITEMS(lane, part) = copy_items(run, RL_LANE_ITEMS(lane, part),
                                                   RL_LANE_LENGTH(lane, part) * part->item_size);
    for (size_t i = 0; i < run->n_arrow_bins; i++) {
        RlArrowBin *bin = &run->arrow_bins[i];
        bin->arrows = copy_items(run, bin->arrows, bin->n_arrows * sizeof(RlArrow));
    }
}

gboolean rl_fuzz_load(const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(RlRun) run = rl_run_load(path, NULL, &error);
    if (!run) {
        rl_fuzz_check_message(error->message);
        g_assert_true(g_str_has_prefix(error->message, path));
        return FALSE;
    }
    g_assert_no_error(error);
    if (run->storage)
        separate_columns(run);
    rl_fuzz_exercise_run(run, !g_str_equal(run->format, "rankline"));
    return TRUE;
}

gboolean rl_fuzz_load_bytes(const uint8_t *data, size_t size) {
    return rl_fuzz_load(rl_test_folder_write(rl_fuzz_get_folder(), "input", data, (gssize)size));
}
