#include "app/rl-background.h"

#include <sys/resource.h>
#include <unistd.h>

enum { NICENESS = 8 };

/* On Linux each thread has a nice value of its own, which the threads that it starts inherit. The
 * process's number names the main thread. */
static void give_way(GTask *task, gpointer source, gpointer data, GCancellable *cancellable) {
    setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, (id_t)getpid()) + NICENESS);
    (*(GTaskThreadFunc *)g_object_get_data(G_OBJECT(task), "func"))(task, source, data,
                                                                    cancellable);
}

void rl_background_run(GTask *task, GTaskThreadFunc func) {
    g_object_set_data_full(G_OBJECT(task), "func", g_memdup2(&func, sizeof func), g_free);
    g_task_run_in_thread(task, give_way);
}
