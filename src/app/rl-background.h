#pragma once

#include <gio/gio.h>

/* As g_task_run_in_thread(), at a priority that leaves the processor to the window first. */
void rl_background_run(GTask *task, GTaskThreadFunc func);
