#include "base/rl-child.h"

#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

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
