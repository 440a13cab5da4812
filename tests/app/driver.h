/* Drives a real window through the X server, with xdotool's keys and mouse. */
#pragma once

#include "app/rl-window.h"

typedef struct {
    RlWindow *window;
    RlView *view;
    char *folder;      /* For output; removed afterwards. */
    gboolean may_leak; /* Otherwise the view must go with the window. */
} Driver;

/* Call in place of gtk_test_init(). */
void driver_init(int *argc, char ***argv);

/* Registers a test that starts with an empty window. */
void driver_add_test(const char *path, void (*test)(Driver *driver));

/* A recorded trace by its file name. */
char *driver_dup_trace(const char *name);

/* Opens recorded traces, or absolute paths, and waits for the picture. b may be NULL. */
void driver_open(Driver *driver, const char *a, const char *b);

/* Runs xdotool with these space-separated words, and lets the window handle what comes of it. */
void driver_send(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Puts the pointer at a place in a widget. */
void driver_point(GtkWidget *widget, double x, double y);

/* Moves the pointer within a widget, and gives a reference to the event that comes of it. */
GdkEvent *driver_catch_motion(GtkWidget *widget);

/* Puts the pointer on a track at a time of the view. */
void driver_point_at(Driver *driver, size_t track, int64_t time_ns);

/* Gives a window the keyboard. */
void driver_focus(GtkWindow *window);

/* The first visible window of a type, or the first mapped widget of a type below a root. */
GtkWindow *driver_find_window(GType type);
GtkWidget *driver_find_widget(GtkWidget *root, GType type);

/* Whether a mapped label below the root holds this text. */
gboolean driver_shows(GtkWidget *root, const char *text);

/* The timeline as it would be painted now. Fails the test if cairo fails. */
cairo_surface_t *driver_paint_timeline(Driver *driver);

/* Types a path into the file chooser that is opening, and accepts it. */
void driver_choose(Driver *driver, const char *path);

/* Lets the window handle what is pending. */
void driver_drain(void);
/* Lets the window run on, for work of GTK's whose end cannot be seen. */
void driver_pause(gint64 ms);

void driver_settle(Driver *driver);

/* One turn of the main loop. Fails the test once the deadline has passed. */
void driver_spin(gint64 deadline, const char *awaited);

#define DRIVER_AWAIT(condition)                                                                    \
    for (gint64 deadline = g_get_monotonic_time() + 30 * G_TIME_SPAN_SECOND; !(condition);)        \
    driver_spin(deadline, #condition)

#define DRIVER_STATE(driver) rl_view_get_state((driver)->view)
