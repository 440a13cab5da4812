#include "record/rl-record-file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAPPED_SIZE = RL_PART_BUFFER_AT + RL_RECORD_BUFFER_SIZE };

/* Where records go while there is no file, so that those who put them need not care. */
static RlPartHeader no_header;
static uint64_t no_buffer[RL_RECORD_BUFFER_SIZE / sizeof(uint64_t)];

RlRecorder rl_recorder = {
    .lock = ATOMIC_FLAG_INIT, .header = &no_header, .buffer = (char *)no_buffer};
_Thread_local RlThread rl_thread;

static int fd = -1;
static uint64_t inode;
static char path[PATH_MAX];

static void turn_off(void) {
    rl_recorder.is_on = false;
    rl_recorder.header = &no_header;
    rl_recorder.buffer = (char *)no_buffer;
    rl_recorder.n_held = 0;
    fd = -1;
}

static void leave_child_out(void) {
    turn_off();
    atomic_flag_clear(&rl_recorder.lock);
}

static void warn(int32_t rank, const char *what, int code) {
    dprintf(STDERR_FILENO, "rankline: warning: rank %" PRId32 " %s: %s: %s\n", rank, what, path,
            strerror(code));
}

static uint64_t find_inode(void) {
    struct statx status;
    return statx(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_INO, &status) == 0
               ? status.stx_ino
               : 0;
}

/* Writing past the limit would raise SIGXFSZ, which ends the program. */
static bool may_grow_to(uint64_t size) {
    struct rlimit limit;
    errno = EFBIG;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

static bool write_at(const char *bytes, size_t size, uint64_t offset) {
    if (!may_grow_to(offset + size))
        return false;
    for (size_t done = 0; done < size;) {
        const ssize_t n =
            TEMP_FAILURE_RETRY(pwrite(fd, bytes + done, size - done, (off_t)(offset + done)));
        if (n <= 0)
            return false;
        done += (size_t)n;
    }
    return true;
}

/* The buffer's blocks are written first, since a mapping meets a full disk with SIGBUS. */
static void *create(const char *folder, const RlPartHeader *header) {
    mkdir(folder, 0777);
    (void)snprintf(path, sizeof path, "%s/%016" PRIx64 "-%" PRId32 RL_PART_SUFFIX, folder,
                   header->job, header->rank);
    fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return MAP_FAILED;
    void *mapped = write_at((const char *)header, sizeof *header, 0) &&
                           write_at((const char *)no_buffer, sizeof no_buffer, RL_PART_BUFFER_AT)
                       ? mmap(NULL, MAPPED_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                       : MAP_FAILED;
    if (mapped == MAP_FAILED) {
        const int code = errno;
        close(fd);
        unlink(path);
        errno = code;
    }
    return mapped;
}

void rl_record_open(const char *folder, const RlPartHeader *header) {
    char *mapped = create(folder, header);
    if (mapped == MAP_FAILED) {
        warn(header->rank, "is not recorded", errno);
        turn_off();
        return;
    }
    inode = find_inode();
    rl_recorder.header = (void *)mapped;
    rl_recorder.buffer = mapped + RL_PART_BUFFER_AT;
    rl_recorder.is_on = true;
    pthread_atfork(NULL, NULL, leave_child_out);
}

void rl_record_close(void) {
    rl_record_lock();
    rl_recorder.header->is_finished = true;
    if (fd >= 0 && find_inode() == inode)
        close(fd);
    turn_off();
    rl_record_unlock();
}

void rl_record_flush(void) {
    RlPartHeader *header = rl_recorder.header;
    const uint64_t end = header->n_written + rl_recorder.n_held;
    const int saved_errno = errno;
    /* The program may have closed the descriptor, and given its number to a file of its own. */
    const bool is_ours = fd >= 0 && find_inode() == inode;
    errno = EBADF;
    if (is_ours &&
        write_at(rl_recorder.buffer, rl_recorder.n_held, MAPPED_SIZE + header->n_written)) {
        __atomic_store_n(&header->n_committed, end, __ATOMIC_RELEASE);
        __atomic_store_n(&header->n_written, end, __ATOMIC_SEQ_CST);
    } else if (fd >= 0) {
        header->stop_errno = errno;
        warn(header->rank, "goes on without being recorded", errno);
        turn_off();
    }
    rl_recorder.n_held = 0;
    errno = saved_errno;
}

RlPartTexts *rl_record_put_texts(RlPartKind kind, uint32_t call, const char *first,
                                 const char *second, const char *third) {
    enum { N_TEXTS = 3 };
    const char *const texts[N_TEXTS] = {first ? first : "", second ? second : "",
                                        third ? third : ""};
    size_t lengths[N_TEXTS], size = sizeof(RlPartTexts) + N_TEXTS;
    for (size_t i = 0; i < N_TEXTS; i++) {
        lengths[i] = strnlen(texts[i], RL_PART_MAX_RECORD_SIZE - size);
        size += lengths[i];
    }
    size = (size + 7) / 8 * 8;
    RlPartTexts *record = rl_record_put(kind, call, size);
    memset(record->numbers, 0, size - sizeof record->head);
    for (size_t i = 0, at = 0; i < N_TEXTS; at += lengths[i++] + 1)
        memcpy(record->texts + at, texts[i], lengths[i]);
    return record;
}
