#include "formats/otf2/rl-otf2-stream.h"

#include "base/rl-child.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    OUTPUT_FD = STDERR_FILENO + 1,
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

typedef struct {
    RlOtf2Sender sender;
    gconstpointer data;
    struct rlimit memory;
} Task;

/* On a crash, it hands over what was read. */
static void run_child(gconstpointer data, int output) {
    const Task *task = data;
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGVTALRM};
    setrlimit(RLIMIT_AS, &task->memory);
    dup2(output, OUTPUT_FD);
    closefrom(OUTPUT_FD + 1); /* Another thread may be waiting for the end of a pipe. */
    rl_child_expect_crash();
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        sigaction(fatal[i], &(struct sigaction){.sa_handler = leave, .sa_flags = SA_RESETHAND},
                  NULL);
    rl_otf2_show_life();
    task->sender(task->data);
    leave(0);
}

static gboolean receive(const RlChild *child, RlOtf2Receiver receiver, gpointer data, RlJob *job,
                        GError **error) {
    size_t capacity = 2 * RL_OTF2_BATCH_WORDS, n_bytes = 0;
    g_autofree uint64_t *words = g_new0(uint64_t, capacity + RL_OTF2_SAFE_WORDS);
    while (rl_job_report(job, rl_job_get_fraction(job), error)) {
        const gssize n_read =
            rl_child_read(child, (char *)words + n_bytes, capacity * sizeof *words - n_bytes);
        if (n_read < 0)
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
    const Task task = {sender, sender_data, rl_child_narrow_memory(memory, max_bytes)};
    RlChild child;
    if (!rl_child_start(&child, run_child, &task, error))
        return FALSE;
    const gboolean ok = receive(&child, receiver, receiver_data, job, error);
    rl_child_end(&child);
    return ok;
}
