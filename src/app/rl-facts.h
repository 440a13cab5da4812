#pragma once

#include <gtk/gtk.h>

/* A grid of labels and values, given in turn as plain text, under a title unless that is NULL. */
GtkWidget *rl_facts_new(const char *title, const char *const *facts);
