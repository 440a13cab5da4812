/* Keeps a closed menu, list or other popover from taking clicks, Return in an open one from
 * failing, and an open one from outliving its window. */
#pragma once

/* Holds for the whole process. Call once GTK is initialised. */
void rl_popovers_guard(void);
