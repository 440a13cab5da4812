/* What lies under the pointer. */
#pragma once

#include "render/rl-frame.h"

/* An arrow drawn singly wins within 3 pixels, then a mark, then the innermost state. In a band of
 * merged lanes there is no one drawable to pick. */
RlItem rl_pick_item(const RlFrame *frame, double x, double y);

/* A title, then labels and values in turn, for the item there or else for the band. NULL for none.
 */
GStrv rl_pick_dup_description(const RlFrame *frame, double x, double y);

/* Outlines a drawable. A selected arrow shows even where its crowd is thinned out. */
void rl_pick_add_highlight(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                           const RlItem *item);
