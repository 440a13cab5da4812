/* A list model over a GArray of plain rows. Objects are made only for the rows on the screen. */
#pragma once

#include <gio/gio.h>

#define RL_TYPE_ROWS (rl_rows_get_type())
G_DECLARE_FINAL_TYPE(RlRows, rl_rows, RL, ROWS, GObject)

RlRows *rl_rows_new(void);

/* Takes the array, which may be NULL. The owner, which may be NULL too, is what the rows point
 * into; it is freed once nothing shows them. */
void rl_rows_take(RlRows *self, GArray *rows, gpointer owner, GDestroyNotify free_owner);

/* The row behind one of the model's items. */
gconstpointer rl_rows_get_row(gpointer item);

/* Lent; NULL while there are none. */
GArray *rl_rows_get_array(RlRows *self);
