/* Draws the chain that answers "Why?" over a panel's lanes, in two steps, so that the names of
 * states and the critical path can lie between the veil and the links. */
#pragma once

#include "render/rl-layout.h"
#include "render/rl-theme.h"

typedef struct RlChainLayer RlChainLayer;

/* NULL if nothing is asked about the panel's runs, or their waits are not yet known. It borrows
 * its arguments. */
RlChainLayer *rl_chain_layer_new(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                                 const RlPanelLayout *panel);
void rl_chain_layer_free(RlChainLayer *layer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlChainLayer, rl_chain_layer_free)

/* Fades all that is not in the chain, and gives each faded RlWideState colours to match. */
void rl_chain_layer_add_veil(const RlChainLayer *layer, GArray *wide);

/* Also appends to `lit` the RlRect that matter most, for labels to keep off, and to `lines` those
 * that the links cover. */
void rl_chain_layer_add_links(const RlChainLayer *layer, gboolean has_names, GArray *lit,
                              GArray *lines);
