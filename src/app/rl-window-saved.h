/* The window's part in saved views: its file, its unsaved notes, and their recovery. */
#pragma once

#include "app/rl-recovery.h"
#include "app/rl-window.h"

typedef struct {
    char *path;          /* NULL if the view was never saved. */
    GArray *saved_notes; /* The notes that it would be no loss to close on. */
    RlRecovery *recovery;
    guint recovery_timer;
    gboolean recovery_has_failed;
} RlWindowFile;

void rl_window_add_saved_actions(RlWindow *self);
void rl_window_file_clear(RlWindowFile *file);

/* Says which file the view is now, and which notes count as saved. The path may be NULL. */
void rl_window_set_file(RlWindow *self, const char *path, const GArray *saved_notes);

/* Shows these runs in place of the view, of whose runs the first n_kept stay, with their notes. */
void rl_window_set_runs(RlWindow *self, RlRun *a, RlRun *b, guint n_kept);

typedef void (*RlProceedFunc)(RlWindow *self, gpointer data);

/* Proceeds once the unsaved notes on all but the first n_kept runs are saved or given up: at once
 * if there are none, and never if the user cancels. free_data may be NULL. */
void rl_window_confirm_loss(RlWindow *self, guint n_kept, RlProceedFunc proceed, gpointer data,
                            GDestroyNotify free_data);

/* Opens the view at the request's first path, changed as the request says. */
void rl_window_open_view(RlWindow *self, const RlRequest *request);

/* Asks about notes that a crash left behind, if there are any. Unless they are recovered, opens the
 * request, which must outlive the window. */
void rl_window_start(RlWindow *self, const RlRequest *request);
