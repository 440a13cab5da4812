#include "app/rl-recovery.h"

#include "base/rl-error.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* The lock is on a file of its own, because each write replaces the copy. */
struct RlRecovery {
    char *path, *lock_path;
    int lock_fd;
};

static char *dup_folder(void) {
    return g_build_filename(g_get_user_state_dir(), "rankline", "recovery", NULL);
}

static RlRecovery *lock(const char *path, GError **error) {
    g_autofree char *lock_path = g_strconcat(path, ".lock", NULL);
    const int fd = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
        return g_memdup2(&(RlRecovery){g_strdup(path), g_steal_pointer(&lock_path), fd},
                         sizeof(RlRecovery));
    rl_error_from_errno(error);
    rl_error_prefix_path(error, lock_path);
    if (fd >= 0)
        close(fd);
    return NULL;
}

RlRecovery *rl_recovery_new(GError **error) {
    g_autofree char *folder = dup_folder();
    if (g_mkdir_with_parents(folder, 0700) != 0) {
        rl_error_from_errno(error);
        rl_error_prefix_path(error, folder);
        return NULL;
    }
    /* The names sort by age. */
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *path = g_strdup_printf("%s/%" G_GINT64_FORMAT "-%.8s" RL_VIEW_SUFFIX, folder,
                                            g_get_real_time(), unique);
    return lock(path, error);
}

RlRecovery *rl_recovery_claim(RlSavedView **saved) {
    g_autofree char *folder = dup_folder();
    g_autoptr(GPtrArray) paths = rl_source_list_folder(folder, NULL);
    for (guint i = paths ? paths->len : 0; i-- > 0;) {
        const char *path = paths->pdata[i];
        g_autoptr(RlRecovery) recovery =
            g_str_has_suffix(path, RL_VIEW_SUFFIX) ? lock(path, NULL) : NULL;
        *saved = recovery ? rl_saved_view_read(path, NULL) : NULL;
        if (*saved)
            return g_steal_pointer(&recovery);
    }
    return NULL;
}

gboolean rl_recovery_write(RlRecovery *recovery, const RlSavedView *saved, GError **error) {
    return rl_saved_view_write(saved, recovery->path, error);
}

void rl_recovery_release(RlRecovery *recovery) {
    if (!g_file_test(recovery->path, G_FILE_TEST_EXISTS))
        unlink(recovery->lock_path);
    close(recovery->lock_fd);
    g_free(recovery->path);
    g_free(recovery->lock_path);
    g_free(recovery);
}

void rl_recovery_remove(RlRecovery *recovery) {
    unlink(recovery->path);
    rl_recovery_release(recovery);
}
