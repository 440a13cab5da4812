/* The strip above a panel, in whose rows the labels of lines and spans stand. */
#pragma once

#include "render/rl-note-labels.h"

/* Its height. It needs only the layout's time axis and area. */
double rl_note_strip_measure(RlScene *scene, const RlLayout *layout, const RlPanel *panel);

/* Places those of the labels for which it has room. */
void rl_note_strip_fill(RlScene *scene, const RlLayout *layout, const RlPanelLayout *panel,
                        RlNoteLabel *labels);
