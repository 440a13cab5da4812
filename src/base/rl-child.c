#include "base/rl-child.h"

#include "base/rl-error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPE_SIZE = 1 << 20 };

gboolean rl_child_start(RlChild *child, RlChildMain run, gconstpointer data, GError **error) {
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return FALSE;
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_SIZE);
    *child = (RlChild){fork(), ends[0]};
    if (child->pid == 0) {
        close(ends[0]);
        run(data, ends[1]);
        _exit(EXIT_FAILURE);
    }
    if (child->pid < 0) {
        rl_error_from_errno(error);
        close(ends[0]);
    }
    close(ends[1]);
    return child->pid > 0;
}

gssize rl_child_read(const RlChild *child, gpointer buffer, size_t size) {
    if (poll(&(struct pollfd){.fd = child->input, .events = POLLIN}, 1, RL_CHILD_POLL_MS) <= 0)
        return 0;
    const gssize n_read = TEMP_FAILURE_RETRY(read(child->input, buffer, size));
    return n_read > 0 ? n_read : -1;
}

void rl_child_end(const RlChild *child) {
    kill(child->pid, SIGKILL);
    close(child->input);
    TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
}

struct rlimit rl_child_narrow_memory(struct rlimit limit, uint64_t n_more_bytes) {
    g_autofree char *usage = NULL;
    if (g_file_get_contents("/proc/self/statm", &usage, NULL, NULL)) {
        const uint64_t used = g_ascii_strtoull(usage, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
        limit.rlim_cur = MIN(limit.rlim_cur, used + n_more_bytes);
    }
    return limit;
}

void rl_child_expect_crash(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    const int nothing = open("/dev/null", O_WRONLY);
    if (nothing >= 0) {
        dup2(nothing, STDOUT_FILENO);
        dup2(nothing, STDERR_FILENO);
    }
}
