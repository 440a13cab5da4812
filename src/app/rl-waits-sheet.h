/* The lists of the Waits pane, and how a sheet shows them. */
#pragma once

#include "analysis/rl-wait-report.h"
#include "app/rl-sheet.h"
#include "view/rl-view-state.h"

typedef enum { RL_LIST_CAUSES, RL_LIST_WAITS, RL_LIST_PATH, RL_N_WAIT_LISTS } RlWaitList;

typedef struct {
    RlViewState *state;
    RlWaitReport *reports[RL_MAX_RUNS];
} RlWaitLists;

/* The lists of the state's focus, as bytes that hold an RlWaitLists. For workers. */
GBytes *rl_wait_lists_compute(const RlViewState *state);

/* What they cover of a run. */
RlSelection rl_wait_lists_select(const RlWaitLists *lists, guint run);

guint rl_wait_lists_count(const RlWaitLists *lists, RlWaitList list);

/* A row of any list. */
typedef struct {
    guint run;
    uint32_t lane, category;
    uint32_t wait; /* One that stands for the row; RL_NO_WAIT on the critical path. */
    RlWaitKind kind;
    int64_t count, time_ns, direct_ns;
    int64_t at_ns; /* Where its longest stretch on the critical path begins. */
    double share;
} RlWaitsRow;

void rl_waits_sheet_prepare(RlSheet *sheet);
void rl_waits_sheet_show(RlSheet *sheet, GBytes *lists, RlWaitList list);

/* A row of those that the sheet shows, and the lists that it is from. */
const RlWaitLists *rl_waits_sheet_get_row(RlSheet *sheet, guint number, RlWaitsRow *row);
