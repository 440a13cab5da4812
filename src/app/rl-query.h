/* Keeps a pane's figures up to date off the main thread. A pane that cannot be seen computes
 * nothing until it is shown, and while one answer is being worked out only the latest view waits.
 */
#pragma once

#include "view/rl-view.h"

#include <gtk/gtk.h>

typedef struct {
    guint changes; /* The RlViewChange flags that outdate the answer. */
    /* On a worker, for a state with at least one run. */
    gpointer (*compute)(const RlViewState *state);
    /* On the main thread. Takes the answer; the state is the one that it was computed for. */
    void (*show)(GtkWidget *pane, gpointer answer, const RlViewState *state);
    GDestroyNotify free_answer;
} RlQuery;

/* The query must be static. The link lasts as long as the pane. */
void rl_query_attach(const RlQuery *query, GtkWidget *pane, RlView *view);
