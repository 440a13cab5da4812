/* Keeps a closed menu, list or other popover from taking clicks, and Return in an open one from
 * failing. */
#pragma once

/* Holds for the whole process. Call once GTK is initialised. */
void rl_popovers_guard(void);
