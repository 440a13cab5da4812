#pragma once

#include <gtk/gtk.h>

/* Adds a style sheet from our resources, by its file name, to the default display, once. */
void rl_style_load(const char *name);
