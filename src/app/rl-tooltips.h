/* Keeps a tooltip with the window or popover that it belongs to. */
#pragma once

/* Holds for the whole process. Call once GTK is initialised. */
void rl_tooltips_guard(void);
