/* The legend as the lines of a list. Both are for a worker, and neither changes once made. */
#pragma once

#include "view/rl-legend.h"

typedef enum { RL_LINE_STATE, RL_LINE_FAMILY, RL_LINE_INSTANT, RL_LINE_HEADING } RlLegendLineKind;

typedef struct {
    RlLegendLineKind kind;
    const char *name;
    RlColor color;
    RlFamily family;
    double values[RL_MAX_RUNS]; /* Shares of the time, or counts of instants. */
} RlLegendLine;

/* All that is in view. */
typedef struct {
    RlViewState *state; /* Keeps the names alive. */
    GArray *states, *instants, *families;
} RlLegendContents;

RlLegendContents *rl_legend_contents_new(const RlViewState *state);
RlLegendContents *rl_legend_contents_ref(RlLegendContents *contents);
void rl_legend_contents_unref(RlLegendContents *contents);

/* An array of RlLegendLine whose names hold the text: the families, or the states and then, under
 * a heading, the instants. */
GArray *rl_legend_contents_list(const RlLegendContents *contents, gboolean by_family,
                                const char *text);
