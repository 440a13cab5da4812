#include "formats/otf2/rl-otf2-stream.h"

#include "base/rl-child.h"
#include "base/rl-error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

enum {
    OUTPUT_FD = STDERR_FILENO + 1,
    PIPE_SIZE = 1 << 20,
    POLL_MS = 50,
    MAX_STEP_CPU_S = 3, /* Time on the clock would blame the file for a busy machine. */
};

RlOtf2Batch rl_otf2_batch;

void rl_otf2_flush(void) {
    const size_t size = rl_otf2_batch.n_held * sizeof(uint64_t);
    rl_otf2_batch.n_held = 0;
    for (size_t done = 0; done < size;) {
        const ssize_t n = write(OUTPUT_FD, (const char *)rl_otf2_batch.words + done, size - done);
        if (n <= 0)
            _exit(EXIT_FAILURE);
        done += (size_t)n;
    }
}

static void leave(int signal_number) {
    rl_otf2_flush();
    _exit(signal_number);
}

void rl_otf2_show_life(void) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = MAX_STEP_CPU_S}, NULL);
}

static inline void put(uint64_t word) {
    if (G_UNLIKELY(rl_otf2_batch.n_held == RL_OTF2_BATCH_WORDS))
        rl_otf2_flush();
    rl_otf2_batch.words[rl_otf2_batch.n_held] = word;
    rl_otf2_batch.n_held++;
}

void rl_otf2_send(RlOtf2Kind kind, uint32_t id, const uint64_t *words, size_t n_words,
                  gconstpointer tail, size_t tail_size) {
    uint64_t word;
    tail_size = MIN(tail_size, (RL_OTF2_MAX_WORDS - n_words) * sizeof word);
    const size_t n_all = n_words + (tail_size + sizeof word - 1) / sizeof word;
    const RlOtf2Record head = {(uint8_t)kind, n_all & RL_OTF2_MAX_WORDS, id};
    memcpy(&word, &head, sizeof word);
    put(word);
    for (size_t i = 0; i < n_words; i++)
        put(words[i]);
    for (size_t at = 0; at < tail_size; at += sizeof word) {
        word = 0;
        memcpy(&word, (const char *)tail + at, MIN(sizeof word, tail_size - at));
        put(word);
    }
}

/* On a crash, it hands over what was read. */
static void prepare_child(int output, const struct rlimit *memory) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGVTALRM};
    setrlimit(RLIMIT_AS, memory);
    dup2(output, OUTPUT_FD);
    closefrom(OUTPUT_FD + 1); /* Another thread may be waiting for the end of a pipe. */
    rl_child_expect_crash();
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        sigaction(fatal[i], &(struct sigaction){.sa_handler = leave, .sa_flags = SA_RESETHAND},
                  NULL);
    rl_otf2_show_life();
}

static gboolean receive(int input, RlOtf2Receiver receiver, gpointer data, RlJob *job,
                        GError **error) {
    size_t capacity = 2 * RL_OTF2_BATCH_WORDS, n_bytes = 0;
    g_autofree uint64_t *words = g_new0(uint64_t, capacity + RL_OTF2_SAFE_WORDS);
    while (rl_job_report(job, rl_job_get_fraction(job), error)) {
        if (poll(&(struct pollfd){.fd = input, .events = POLLIN}, 1, POLL_MS) <= 0)
            continue;
        const ssize_t n_read = TEMP_FAILURE_RETRY(
            read(input, (char *)words + n_bytes, capacity * sizeof *words - n_bytes));
        if (n_read <= 0)
            return TRUE;
        n_bytes += (size_t)n_read;
        const size_t n_words = n_bytes / sizeof *words;
        size_t at = 0;
        while (at < n_words) {
            const RlOtf2Record *record = (gconstpointer)(words + at);
            if (record->n_words >= n_words - at)
                break;
            if (!receiver(record, data))
                return TRUE;
            at += 1 + (size_t)record->n_words;
        }
        n_bytes -= at * sizeof *words;
        if (at > 0) {
            memmove(words, words + at, n_bytes);
        } else if (n_words == capacity) {
            capacity *= 2;
            words = g_renew(uint64_t, words, capacity + RL_OTF2_SAFE_WORDS);
        }
    }
    return FALSE;
}

gboolean rl_otf2_stream(RlOtf2Sender sender, gconstpointer sender_data, uint64_t max_bytes,
                        RlOtf2Receiver receiver, gpointer receiver_data, RlJob *job,
                        GError **error) {
    struct rlimit memory = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &memory);
    memory = rl_child_narrow_memory(memory, max_bytes);
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return FALSE;
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_SIZE);
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        prepare_child(ends[1], &memory);
        sender(sender_data);
        leave(0);
    }
    gboolean ok = child > 0 || rl_error_from_errno(error);
    close(ends[1]);
    if (ok) {
        ok = receive(ends[0], receiver, receiver_data, job, error);
        kill(child, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    }
    close(ends[0]);
    return ok;
}
