#include "formats/hdf5/rl-h5-guard.h"

#include "base/rl-child.h"
#include "base/rl-error.h"
#include "formats/hdf5/rl-h5-attributes.h"
#include "formats/hdf5/rl-h5-cut.h"
#include "formats/hdf5/rl-h5-wire.h"
#include "formats/nsight/rl-nsight-settings.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Processor time for one step, on top of as much again as all before it took. Time on the clock
       would blame the file for a busy machine. */
    MAX_STEP_CPU_S = 5,
    FIRST_PATIENCE_MS = 300,
    N_ATTEMPTS = 10,
    MAX_FATAL_PARTS = 8,
};

typedef enum { CHILD_ENDED, CHILD_LOOPS, CHILD_SLEEPS, CHILD_CANCELLED } Outcome;

/* In memory that both processes see. The names are static, so their addresses hold in both. */
typedef struct {
    RlJob job;
    const char *part; /* The one being read, or NULL. */
} Shared;

typedef struct {
    const char *path;
    RlH5Work work;
    gpointer data;
    Shared *shared;
    const char *fatal_parts[MAX_FATAL_PARTS]; /* Those that earlier children died in. */
    size_t n_fatal_parts;
} Task;

/* Set only in the child. */
static const Task *child_task;
static gboolean child_file_is_cut;

gboolean rl_h5_guard_is_file_cut(void) { return child_file_is_cut; }

gboolean rl_h5_guard_enter_part(const char *name, GError **error) {
    for (size_t i = 0; i < child_task->n_fatal_parts; i++)
        if (child_task->fatal_parts[i] == name) {
            g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED,
                                _("is damaged and left out: the HDF5 library crashes on it"));
            return FALSE;
        }
    child_task->shared->part = name;
    return TRUE;
}

void rl_h5_guard_leave_part(void) { child_task->shared->part = NULL; }

static void limit_memory(struct rlimit limit, uint64_t n_more_bytes) {
    limit = rl_child_narrow_memory(limit, n_more_bytes);
    setrlimit(RLIMIT_AS, &limit);
}

static hid_t open_file(const Task *task, GError **error) {
    const hid_t file = rl_h5_open_file(task->path, error);
    const hid_t rest = file < 0 && task->work ? rl_h5_cut_open(task->path) : H5I_INVALID_HID;
    child_file_is_cut = rest >= 0;
    if (child_file_is_cut)
        g_clear_error(error);
    return child_file_is_cut ? rest : file;
}

G_NORETURN static void run_child(gconstpointer data, int output) {
    const Task *task = data;
    (void)signal(SIGBUS, SIG_DFL);
    struct rlimit memory = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &memory);
    struct stat status = {0}; /* A file that is cut short is mapped whole. */
    stat(task->path, &status);
    limit_memory(memory, 2 * RL_H5_MAX_ATTRIBUTES_SIZE + (uint64_t)status.st_size);
    FILE *stream = fdopen(fcntl(output, F_DUPFD, STDERR_FILENO + 1), "w");
    rl_child_expect_crash();
    child_task = task;
    RlJob *job = &task->shared->job;
    GError *error = NULL;
    RlAttributes *attributes = rl_attributes_new();
    const hid_t file = open_file(task, &error);
    if (file >= 0 &&
        rl_h5_read_attributes_counting(file, attributes, NULL, &job->n_reports, &error)) {
        if (rl_nsight_recognize(file))
            rl_nsight_settings_read(file, attributes, job);
        rl_attributes_seal(attributes);
    }
    if (!error && task->work) {
        limit_memory(memory,
                     2 * (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE));
        task->work(file, task->data, job, &error);
    }
    if (child_file_is_cut && g_error_matches(error, RL_ERROR, RL_ERROR_DAMAGED)) {
        g_clear_error(&error);
        rl_h5_fail_as_cut(&error);
    }
    if (stream)
        rl_h5_wire_send(stream, attributes, error);
    _exit(stream && fflush(stream) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* With the lock held, no other thread is inside the library or forks with the pipe open. */
static gboolean start_child(const Task *task, RlChild *child, GError **error) {
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    return rl_child_start(child, run_child, task, error);
}

static int64_t get_cpu_us(pid_t child) {
    clockid_t clock;
    struct timespec used;
    return clock_getcpuclockid(child, &clock) == 0 && clock_gettime(clock, &used) == 0
               ? used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000
               : 0;
}

/* The more work a child has done, the more patience it gets. */
static Outcome watch(const RlChild *child, RlJob *shared, int64_t patience_ms, RlJob *job,
                     GString *bytes) {
    gint steps_seen = 0;
    int64_t step_cpu_us = 0, last_cpu_us = 0, idle_ms = 0;
    while (rl_job_report(job, rl_job_get_fraction(shared), NULL)) {
        char chunk[65536];
        const gssize n_read = rl_child_read(child, chunk, sizeof chunk);
        if (n_read < 0)
            return CHILD_ENDED;
        g_string_append_len(bytes, chunk, n_read);
        const int64_t cpu_us = get_cpu_us(child->pid);
        idle_ms = n_read == 0 && cpu_us == last_cpu_us ? idle_ms + RL_CHILD_POLL_MS : 0;
        last_cpu_us = cpu_us;
        if (n_read > 0 || g_atomic_int_get(&shared->n_reports) != steps_seen) {
            steps_seen = g_atomic_int_get(&shared->n_reports);
            step_cpu_us = cpu_us;
        } else if (cpu_us - step_cpu_us >= (int64_t)MAX_STEP_CPU_S * G_USEC_PER_SEC + step_cpu_us) {
            return CHILD_LOOPS;
        } else if (idle_ms > patience_ms + cpu_us / 1000) {
            return CHILD_SLEEPS;
        }
    }
    return CHILD_CANCELLED;
}

static gboolean collect(const Task *task, RlJob *job, GString *bytes, GError **error) {
    /* A child can inherit a lock of GLib's that another thread held, and wait for it forever. That
     * looks like a slow disk, and another attempt with more patience answers both. */
    Outcome outcome = CHILD_SLEEPS;
    for (int attempt = 0; attempt < N_ATTEMPTS && outcome == CHILD_SLEEPS; attempt++) {
        RlChild child;
        task->shared->part = NULL;
        if (!start_child(task, &child, error))
            return FALSE;
        outcome = watch(&child, &task->shared->job, FIRST_PATIENCE_MS << attempt, job,
                        g_string_truncate(bytes, 0));
        rl_child_end(&child);
    }
    if (outcome == CHILD_CANCELLED)
        g_cancellable_set_error_if_cancelled(job->cancellable, error);
    else if (outcome == CHILD_LOOPS)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED,
                            _("the file is damaged: reading it never ends"));
    else if (outcome == CHILD_SLEEPS)
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_IO,
                            _("the file system does not answer"));
    return outcome == CHILD_ENDED;
}

static gboolean collect_around_crashes(Task *task, RlJob *job, GString *bytes, GError **error) {
    while (collect(task, job, bytes, error)) {
        if (!task->shared->part || task->n_fatal_parts == MAX_FATAL_PARTS)
            return TRUE;
        task->fatal_parts[task->n_fatal_parts++] = task->shared->part;
    }
    return FALSE;
}

gboolean rl_h5_guard_read_attributes(const char *path, RlAttributes *attributes, RlJob *job,
                                     GError **error) {
    return rl_h5_guard_read(path, attributes, NULL, NULL, job, error);
}

gboolean rl_h5_guard_read(const char *path, RlAttributes *attributes, RlH5Work work, gpointer data,
                          RlJob *job, GError **error) {
    Shared *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return rl_error_from_errno(error);
    *shared = (Shared){0};
    rl_job_report(&shared->job, rl_job_get_fraction(job), NULL);
    g_autoptr(GString) bytes = g_string_new(NULL);
    Task task = {.path = path, .work = work, .data = data, .shared = shared};
    const gboolean has_ended = collect_around_crashes(&task, job, bytes, error);
    munmap(shared, sizeof *shared);
    if (!has_ended)
        return FALSE;
    GError *failure = NULL;
    if (rl_h5_wire_receive(bytes, attributes, &failure))
        return TRUE;
    g_propagate_error(
        error, failure
                   ? failure
                   : g_error_new_literal(RL_ERROR, RL_ERROR_DAMAGED,
                                         _("the file is damaged: the HDF5 library crashes on it")));
    return FALSE;
}
