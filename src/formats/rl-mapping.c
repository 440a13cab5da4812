#include "formats/rl-mapping.h"

#include "base/rl-error.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    void *start;
    size_t size;
    int fd; /* The path may come to name another file. */
    struct timespec written_at;
    gboolean is_lost;
} Mapping;

/* No mapped byte is read under the lock, so the thread that faults on one may take it. */
static GMutex lock;
static GSList *mappings;
static struct sigaction earlier_action;

/* A page of zeros follows the file, and ends a string whose own end was overwritten. */
static size_t add_guard(size_t size) { return size + (size_t)sysconf(_SC_PAGESIZE); }

static Mapping *find(gconstpointer address) {
    for (const GSList *item = mappings; item; item = item->next) {
        Mapping *mapping = item->data;
        if ((uintptr_t)address - (uintptr_t)mapping->start < mapping->size)
            return mapping;
    }
    return NULL;
}

static gboolean blank(Mapping *mapping) {
    mapping->is_lost = TRUE;
    return mmap(mapping->start, mapping->size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
                -1, 0) != MAP_FAILED;
}

static void free_mapping(gpointer data) {
    Mapping *mapping = data;
    g_mutex_lock(&lock);
    mappings = g_slist_remove(mappings, mapping);
    g_mutex_unlock(&lock);
    munmap(mapping->start, add_guard(mapping->size));
    close(mapping->fd);
    g_free(mapping);
}

GBytes *rl_mapping_new(const RlSource *source) {
    struct stat status;
    const size_t size = (size_t)source->size;
    const int fd = fstat(source->fd, &status) == 0 ? fcntl(source->fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (fd < 0)
        return NULL;
    void *start = mmap(NULL, add_guard(size), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED ||
        mmap(start, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd, 0) == MAP_FAILED) {
        if (start != MAP_FAILED)
            munmap(start, add_guard(size));
        close(fd);
        return NULL;
    }
    Mapping *mapping =
        g_memdup2(&(Mapping){start, size, fd, status.st_mtim, FALSE}, sizeof(Mapping));
    g_mutex_lock(&lock);
    mappings = g_slist_prepend(mappings, mapping);
    g_mutex_unlock(&lock);
    return g_bytes_new_with_free_func(start, size, free_mapping, mapping);
}

static void on_fault(int number, siginfo_t *info, void *context G_GNUC_UNUSED) {
    gboolean is_mended = FALSE;
    if (info->si_code == BUS_ADRERR) {
        g_mutex_lock(&lock);
        Mapping *mapping = find(info->si_addr);
        is_mended = mapping && blank(mapping);
        g_mutex_unlock(&lock);
    }
    if (!is_mended) {
        sigaction(number, &earlier_action, NULL);
        (void)raise(number);
    }
}

void rl_mapping_survive_faults(void) {
    struct sigaction before;
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
              &before);
    if (before.sa_sigaction != on_fault)
        earlier_action = before;
}

static gboolean is_lost(GBytes *bytes) {
    g_mutex_lock(&lock);
    Mapping *mapping = find(g_bytes_get_data(bytes, NULL));
    g_mutex_unlock(&lock);
    if (!mapping)
        return FALSE;
    struct stat status;
    const gboolean is_same = fstat(mapping->fd, &status) == 0 &&
                             (size_t)status.st_size == mapping->size &&
                             status.st_mtim.tv_sec == mapping->written_at.tv_sec &&
                             status.st_mtim.tv_nsec == mapping->written_at.tv_nsec;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!is_same && !mapping->is_lost)
        blank(mapping);
    return mapping->is_lost;
}

gboolean rl_mapping_check_run(const RlRun *run, GError **error) {
    for (guint i = 0; run->storage && i < run->storage->len; i++)
        if (is_lost(run->storage->pdata[i])) {
            g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED,
                                _("was overwritten while it was open; reload it"));
            rl_error_prefix_path(error, run->path);
            return FALSE;
        }
    return TRUE;
}
