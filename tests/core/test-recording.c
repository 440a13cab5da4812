/* Reading the recorder's files, from frozen ones. These tests need no MPI. */
#include "formats/recording/rl-recording-part.h"
#include "formats/rl-load.h"
#include "rl-test-dump.h"
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

#include <glib/gstdio.h>

static const char *get_frozen(const char *name) {
    return g_test_get_filename(G_TEST_DIST, "data", "recording-v1", name, NULL);
}

static void test_frozen(gconstpointer name) {
    g_autofree char *expected = g_strconcat(name, ".expected.tsv.gz", NULL);
    rl_test_assert_dump(get_frozen(name), get_frozen(expected));
}

static RlTestFolder *copy_frozen(const char *name) {
    RlTestFolder *folder = rl_test_folder_new();
    rl_test_assert_success(
        rl_test_run_script(folder->path, "cp --no-preserve=mode \"$1\"/* .", get_frozen(name)));
    return folder;
}

static void assert_refused(const char *path, const char *cause) {
    g_autoptr(GError) error = NULL;
    g_assert_null(rl_run_load(path, NULL, &error));
    rl_test_assert_contains(error->message, path);
    rl_test_assert_contains(error->message, cause);
}

static void test_which_files(void) {
    g_autoptr(RlTestFolder) folder = copy_frozen("death");
    rl_test_assert_success(rl_test_run_script(
        folder->path, "rm 0.rlpart; cp 1.rlpart '1 (copy).rlpart'; head -c 50 1.rlpart >stump",
        NULL));
    g_autoptr(RlRun) run = rl_test_load(folder->path);
    g_assert_cmpuint(run->n_lanes, ==, 3);
    g_assert_cmpuint(run->n_arrows, ==, 2);
    rl_test_assert_warning(run, "rank 0 of 4 is missing");
    rl_test_assert_warning(run, "stump is left out: the file is cut short");

    rl_test_assert_success(
        rl_test_run_script(folder->path, "cp \"$1\" other", get_frozen("forms/0.rlpart")));
    assert_refused(folder->path, "several runs");
    g_autoptr(RlRun) picked = rl_test_load(rl_test_folder_get(folder, "2.rlpart"));
    g_assert_cmpuint(picked->n_lanes, ==, 3);
}

static void test_death_comes_first(void) {
    g_autoptr(RlRun) run = rl_test_load(get_frozen("death"));
    rl_test_assert_contains(run->warnings->pdata[0], "stopped before MPI_Finalize");
    rl_test_assert_warning(run, "measured only at the start");
}

static void test_newer_version(void) {
    gsize size;
    g_autofree RlPartHeader *header =
        (gpointer)rl_test_dup_contents(get_frozen("forms/0.rlpart"), &size);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    header->version++;
    assert_refused(rl_test_folder_write(folder, "0", header, (gssize)size), "version 2");
}

static void test_cuts(void) {
    g_autoptr(RlTestFolder) folder = copy_frozen("forms");
    const char *path = rl_test_folder_get(folder, "1.rlpart");
    g_autoptr(RlRecordingPart) part = rl_recording_part_open(path, NULL);
    g_autoptr(RlRun) whole = rl_test_load(folder->path);
    size_t n_states = whole->n_states;
    for (int64_t n = (int64_t)part->length - 1; n >= 0; n -= 13) {
        g_assert_no_errno(truncate(path, RL_PART_BUFFER_AT + n));
        g_autoptr(RlRun) run = rl_test_load(folder->path);
        rl_test_assert_warning(run, "1.rlpart is shown only in part: the file is cut short");
        g_assert_cmpuint(run->n_states, <=, n_states);
        g_assert_cmpuint(run->n_states + 2, >=, n_states);
        n_states = run->n_states;
    }
    g_assert_cmpuint(n_states, ==, whole->lanes[0].n_edges / 2);
}

/* The same records, with any number of them moved from the buffer to behind it. */
static void test_flushed(void) {
    g_autoptr(RlTestFolder) folder = copy_frozen("forms");
    gsize size;
    g_autofree char *bytes = rl_test_dup_contents(get_frozen("forms/1.rlpart"), &size);
    const RlPartHeader header = *(RlPartHeader *)(gpointer)bytes;
    for (uint64_t n = 8; n <= header.n_committed; n += 2000) {
        g_autoptr(GString) file = g_string_new_len(bytes, (gssize)size);
        ((RlPartHeader *)(gpointer)file->str)->n_written = n;
        g_string_append_len(file, bytes + RL_PART_BUFFER_AT, (gssize)n);
        memcpy(file->str + RL_PART_BUFFER_AT, bytes + RL_PART_BUFFER_AT + n,
               header.n_committed - n);
        rl_test_folder_write(folder, "1.rlpart", file->str, (gssize)file->len);
        rl_test_assert_dump(folder->path, get_frozen("forms.expected.tsv.gz"));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/recording/frozen/forms", "forms", test_frozen);
    g_test_add_data_func("/recording/frozen/own-states", "own-states", test_frozen);
    g_test_add_data_func("/recording/frozen/errors", "errors", test_frozen);
    g_test_add_data_func("/recording/frozen/death", "death", test_frozen);
    g_test_add_func("/recording/which-files", test_which_files);
    g_test_add_func("/recording/death-comes-first", test_death_comes_first);
    g_test_add_func("/recording/newer-version", test_newer_version);
    g_test_add_func("/recording/cuts", test_cuts);
    g_test_add_func("/recording/flushed", test_flushed);
    return g_test_run();
}
