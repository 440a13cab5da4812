/* How statistics look in a sheet. */
#pragma once

#include "analysis/rl-spread.h"
#include "app/rl-sheet.h"
#include "view/rl-view-state.h"

typedef enum {
    RL_STATS_RUN,
    RL_STATS_LANE,
    RL_STATS_NAME,
    RL_STATS_MOSTLY,
    RL_STATS_COUNT,
    RL_STATS_INCLUSIVE,
    RL_STATS_EXCLUSIVE,
    RL_STATS_SHARE,
    RL_STATS_MAX,
    RL_STATS_MAX_RANK,
    RL_STATS_SPREAD,
    RL_STATS_MEAN,
    RL_STATS_MIN,
    RL_STATS_BAR,
} RlStatsColumn;

/* The data of a sheet of this kind. The owner keeps the spread and the state alive. */
typedef struct {
    const RlSpread *spread;
    const RlViewState *state;
    RlSpreadForm form;
    GBytes *owner;
} RlStatsTable;

extern const RlSheetKind rl_stats_sheet_kind;

/* Copies the table and refs its owner. */
void rl_stats_sheet_show(RlSheet *sheet, const RlStatsTable *table);

static inline const RlSpreadRow *rl_stats_table_get_row(const RlStatsTable *table, guint row) {
    return &g_array_index(table->spread->rows[table->form], RlSpreadRow, row);
}
