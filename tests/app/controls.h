/* Finds whatever controls a window shows, and works them at random. */
#pragma once

#include "driver.h"

#define CONTROLS_PICK(rand, array) (array)[g_rand_int_range(rand, 0, G_N_ELEMENTS(array))]

/* Each logs what it does. While a popover is open, it mostly keeps to that. */

/* Presses, fills in or moves one control. */
void controls_work_one(GtkWindow *window, GRand *rand);

/* These two hold nothing while the input is handled, and nor must the caller: a closed window that
 * is not freed still runs GTK's scrolling timers, which then log a critical. */

/* Clicks, drags or scrolls somewhere in a pane, with the real pointer. */
void controls_use_pointer(GtkWindow *window, GRand *rand);

/* Presses a real key, often after giving some control the focus. */
void controls_press_key(GtkWindow *window, GRand *rand);
