/* OTF2 archives with files that are missing, cut or damaged, and a library that fails on them. */
#include "formats/otf2/rl-otf2-stream.h"
#include "formats/rl-load.h"
#include "rl-test-files.h"
#include "rl-test-otf2.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { CHUNK_SIZE = OTF2_CHUNK_SIZE_MIN, HEADER_SIZE = 18 };

static RlTestFolder *make_ring(uint32_t n_ranks, uint32_t n_steps) {
    RlTestFolder *folder = rl_test_folder_new();
    rl_test_otf2_write_ring(folder->path, CHUNK_SIZE, n_ranks, n_steps);
    return folder;
}

static void assert_refused(const char *path, const char *cause) {
    g_autoptr(RlTestResult) result = RL_TEST_RANKLINE("info", path);
    g_assert_cmpint(result->status, ==, 2);
    rl_test_assert_contains(result->err, path);
    rl_test_assert_contains(result->err, cause);
    g_assert_cmpstr(strchr(result->err, '\n'), ==, "\n"); /* Nothing from the library. */
}

static void test_missing_events(void) {
    g_autoptr(RlTestFolder) folder = make_ring(3, 1);
    const char *lost = rl_test_folder_get(folder, "traces/1.evt");
    g_assert_no_errno(remove(lost));
    g_autoptr(RlRun) run = rl_test_load(folder->path);
    g_assert_cmpuint(run->warnings->len, ==, 1);
    rl_test_assert_warning(run, "traces/1.evt (rank 1) is missing");
    rl_test_assert_rows(run, "state compute 0.0 0 500; state compute 2.0 0 500;"
                             "state MPI_Send 0.0 510 600; state MPI_Send 2.0 510 600;"
                             "state MPI_Recv 0.0 610 900; state MPI_Recv 2.0 610 900;"
                             "arrow 2.0 0.0 520 890 7 4096; send 0.0 520 1 7 4096;"
                             "recv 2.0 890 1 7 4096;");

    g_assert_no_errno(mkfifo(lost, 0600));
    g_autoptr(RlRun) with_pipe = rl_test_load(folder->path);
    rl_test_assert_warning(with_pipe, "traces/1.evt (rank 1) is damaged or unreadable");

    g_assert_no_errno(
        rename(rl_test_folder_get(folder, "traces"), rl_test_folder_get(folder, "x")));
    assert_refused(folder->path, "the event files in the folder “traces”");
}

/* Returns the number of states, having checked that each is one that was written. */
static size_t count_true_states(const RlLane *lane) {
    static const int64_t offsets_ns[] = {0, 500, 510, 600, 610, 900};
    for (size_t i = 0; i < lane->n_edges; i++)
        g_assert_cmpint(lane->time_ns[i], ==,
                        (int64_t)(i / 6) * RL_TEST_OTF2_STEP_NS + offsets_ns[i % 6]);
    return lane->n_edges / 2;
}

/* Past a cut the library's buffer still holds the chunk before, which must not be read again. */
static void test_cut_events(void) {
    enum { N_STEPS = 5500, MAX_STEP_SIZE = 120 };
    g_autoptr(RlTestFolder) folder = make_ring(2, N_STEPS);
    const char *path = rl_test_folder_get(folder, "traces/0.evt");
    const off_t cuts[] = {2 * CHUNK_SIZE + 40, CHUNK_SIZE + 40, 40};
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++)
        for (off_t size = cuts[i]; size >= MAX(cuts[i] - 44, 0); size -= 2 + (off_t)i) {
            g_assert_no_errno(truncate(path, size));
            g_autoptr(RlRun) run = rl_test_load(folder->path);
            g_assert_true(run->is_cut);
            g_assert_cmpuint(run->warnings->len, ==, 1);
            rl_test_assert_warning(run, "traces/0.evt (rank 0) is cut short");
            g_assert_cmpuint(count_true_states(&run->lanes[0]), >=, size / MAX_STEP_SIZE * 3);
            g_assert_cmpuint(count_true_states(&run->lanes[1]), ==, 3 * (size_t)N_STEPS);
            g_assert_cmpuint(run->lanes[0].n_leftovers, <=, 1);
        }
}

static void test_definitions(void) {
    g_autoptr(RlTestFolder) folder = make_ring(2, 1);
    const char *path = rl_test_folder_get(folder, "traces.def");
    gsize size;
    g_autofree char *bytes = rl_test_dup_contents(path, &size);
    g_assert_no_errno(truncate(path, (off_t)size - 5));
    g_autoptr(RlRun) run = rl_test_load(folder->path);
    rl_test_assert_warning(run, "traces.def is cut short");
    g_assert_cmpuint(run->n_states, ==, 6);

    g_assert_no_errno(truncate(path, HEADER_SIZE + 4));
    assert_refused(folder->path, "traces.def is cut short before it defines the clock");
    bytes[HEADER_SIZE + 2] = 100; /* The size of the first number. */
    rl_test_folder_write(folder, "traces.def", bytes, (gssize)size);
    assert_refused(folder->path, "the definitions in traces.def are damaged");
    g_assert_no_errno(remove(path));
    assert_refused(folder->path, "traces.def is missing");
}

static void test_wrong_paths(void) {
    g_autoptr(RlTestFolder) folder = make_ring(1, 1);
    const char *anchor = rl_test_folder_get(folder, "traces.otf2");
    assert_refused(rl_test_folder_get(folder, "traces/0.evt"), "is one part of an OTF2 archive");
    assert_refused(rl_test_folder_get(folder, "traces"), "no whole anchor");
    gsize size;
    g_autofree char *bytes = rl_test_dup_contents(anchor, &size);
    assert_refused(rl_test_folder_write(folder, "copy", bytes, (gssize)size), "NAME.otf2");
    rl_test_folder_write(folder, "other.otf2", bytes, (gssize)size);
    assert_refused(folder->path, "holds 2 OTF2 archives");
    g_assert_no_errno(truncate(anchor, 8));
    assert_refused(anchor, "the OTF2 anchor is damaged");
}

static void test_too_many_locations(void) {
    const uint64_t n_ranks = 5, too_many = RL_OTF2_MAX_LOCATIONS + 1;
    g_autoptr(RlTestFolder) folder = make_ring((uint32_t)n_ranks, 1);
    gsize size;
    g_autofree char *bytes = rl_test_dup_contents(rl_test_folder_get(folder, "traces.otf2"), &size);
    char *count = memmem(bytes, size, &n_ranks, sizeof n_ranks);
    g_assert_nonnull(count);
    memcpy(count, &too_many, sizeof too_many);
    rl_test_folder_write(folder, "traces.otf2", bytes, (gssize)size);
    assert_refused(folder->path, "more than 262144 locations");
}

static void test_random_damage(void) {
    static const char *const names[] = {"traces.otf2", "traces.def", "traces/1.def",
                                        "traces/1.evt"};
    g_autoptr(RlTestFolder) folder = make_ring(3, 10);
    g_autoptr(GRand) rand = g_rand_new_with_seed(6);
    for (size_t i = 0; i < 200; i++) {
        const size_t part = i % G_N_ELEMENTS(names);
        gsize size;
        g_autofree char *whole =
            rl_test_dup_contents(rl_test_folder_get(folder, names[part]), &size);
        g_autofree char *bytes = g_memdup2(whole, size);
        for (int n = g_rand_int_range(rand, 1, 4); n > 0; n--) {
            const int at = g_rand_int_range(rand, 0, (int)size);
            bytes[at] = (char)(g_rand_boolean(rand) ? 0xff : g_rand_int(rand));
        }
        rl_test_folder_write(folder, names[part], bytes, (gssize)size);
        g_autoptr(GError) error = NULL;
        g_autoptr(RlRun) run = rl_run_load(folder->path, NULL, &error);
        if (g_str_has_prefix(names[part], "traces/")) {
            g_assert_no_error(error);
            g_assert_cmpuint(count_true_states(&run->lanes[0]), ==, 30);
            g_assert_cmpuint(count_true_states(&run->lanes[2]), ==, 30);
        } else if (!run) {
            rl_test_assert_contains(error->message, folder->path);
        }
        rl_test_folder_write(folder, names[part], whole, (gssize)size);
    }
}

static void crash(gconstpointer data G_GNUC_UNUSED) {
    RL_OTF2_SEND(RL_OTF2_Enter, 0, 42);
    (void)raise(SIGSEGV);
}

static void loop(gconstpointer data G_GNUC_UNUSED) {
    RL_OTF2_SEND(RL_OTF2_Enter, 0, 42);
    for (;;) {
    }
}

static gboolean add_up(const RlOtf2Record *record, gpointer sum) {
    *(uint64_t *)sum += record->words[0];
    return TRUE;
}

static void test_failing_child(void) {
    const RlOtf2Sender senders[] = {crash, loop};
    for (size_t i = 0; i < G_N_ELEMENTS(senders); i++) {
        uint64_t sum = 0;
        g_assert_true(rl_otf2_stream(senders[i], NULL, 1 << 28, add_up, &sum, NULL, NULL));
        g_assert_cmpuint(sum, ==, 42);
    }
}

static void send_for_ever(gconstpointer data G_GNUC_UNUSED) {
    for (;;) {
        rl_otf2_show_life();
        RL_OTF2_SEND(RL_OTF2_Enter, 0, 0);
    }
}

static gboolean cancel(const RlOtf2Record *record G_GNUC_UNUSED, gpointer cancellable) {
    g_cancellable_cancel(cancellable);
    return TRUE;
}

static void test_cancel_midway(void) {
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    RlJob job = {.cancellable = cancellable};
    g_assert_false(rl_otf2_stream(send_for_ever, NULL, 1 << 28, cancel, cancellable, &job, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_cmpint(waitpid(-1, NULL, WNOHANG), ==, -1); /* No child is left. */
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/otf2-damage/missing-events", test_missing_events);
    g_test_add_func("/otf2-damage/cut-events", test_cut_events);
    g_test_add_func("/otf2-damage/definitions", test_definitions);
    g_test_add_func("/otf2-damage/wrong-paths", test_wrong_paths);
    g_test_add_func("/otf2-damage/too-many-locations", test_too_many_locations);
    g_test_add_func("/otf2-damage/random", test_random_damage);
    g_test_add_func("/otf2-damage/failing-child", test_failing_child);
    g_test_add_func("/otf2-damage/cancel-midway", test_cancel_midway);
    return g_test_run();
}
