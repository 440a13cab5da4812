/* Shared by the files that make up the window. */
#pragma once

#include "app/rl-attributes-pane.h"
#include "app/rl-changes-pane.h"
#include "app/rl-details-pane.h"
#include "app/rl-filter-pane.h"
#include "app/rl-go-to.h"
#include "app/rl-headline-bar.h"
#include "app/rl-legend-pane.h"
#include "app/rl-messages-pane.h"
#include "app/rl-notes-pane.h"
#include "app/rl-overview-bar.h"
#include "app/rl-problems-pane.h"
#include "app/rl-search-bar.h"
#include "app/rl-stats-pane.h"
#include "app/rl-task-bar.h"
#include "app/rl-waits-pane.h"
#include "app/rl-why-bar.h"
#include "app/rl-window-saved.h"
#include "app/rl-window.h"

struct _RlWindow {
    AdwApplicationWindow parent;
    RlView *view;
    RlWindowFile file;
    GSettings *settings;
    guint look_timer; /* Until the next look at the runs' files. */
    gboolean is_looking;
    GtkFileChooserNative *chooser;
    guint chosen_run; /* The one that the chooser is about. */

    AdwWindowTitle *title;
    AdwToastOverlay *toasts;
    RlTaskBar *task_bar;
    GtkStack *pages;
    RlTimeline *timeline;
    GtkScrollbar *time_scrollbar, *lane_scrollbar;
    GtkWidget *run_buttons, *view_buttons, *filter_button, *warnings_button, *side_pane;
    GtkWidget *lanes_button, *align_button, *two_run_buttons, *changes_button, *stale_bar;
    GtkWidget *zoom_buttons, *timeline_buttons, *main_area, *side_tabs;
    GtkLabel *stale_label;
    GtkBox *recent_box;
    GMenu *recent_menu, *sort_menu, *align_menu;
    GtkPaned *side_paned, *bottom_paned;
    GtkStack *side_stack, *bottom_stack;
    RlHeadlineBar *headline;
    RlSearchBar *search_bar;
    RlOverviewBar *overview;
    RlGoTo *go_to;
    RlDetailsPane *details_pane;
    RlStatsPane *stats_pane;
    RlChangesPane *changes_pane;
    RlMessagesPane *messages_pane;
    RlWaitsPane *waits_pane;
    RlWhyBar *why_bar;
    RlProblemsPane *problems_pane;
    RlLegendPane *legend_pane;
    RlNotesPane *notes_pane;
    RlAttributesPane *attributes_pane;
    RlFilterPane *filter_pane;
};

/* Both take plain text. */
void rl_window_show_toast(RlWindow *self, const char *text);
void rl_window_show_error(RlWindow *self, const char *heading, const char *message);

void rl_window_show_side_page(RlWindow *self, const char *name);

typedef struct {
    RlRun *runs[RL_MAX_RUNS];
    gboolean attributes_differ;
} RlLoaded;

typedef void (*RlLoadedFunc)(RlWindow *self, const RlLoaded *loaded, gpointer data);

/* Loads the runs at two paths, and reports a failure itself. A path is NULL where there is no run,
 * or where kept_a stands in. free_data may be NULL. */
void rl_window_load(RlWindow *self, RlRun *kept_a, const char *const *paths, RlLoadedFunc on_loaded,
                    gpointer data, GDestroyNotify free_data);

/* Says so if a run, which may be NULL, breaks off. */
void rl_window_report_cut(RlWindow *self, const RlRun *run);

/* Puts the open view, or else its runs, at the top of the recent ones. */
void rl_window_remember_runs(RlWindow *self);

/* A short name for one file or two; the second may be NULL. */
char *rl_window_dup_paths_title(const char *path_a, const char *path_b);

/* NULL if the view was never saved. */
const char *rl_window_get_view_path(RlWindow *self);

/* Each adds one group of the window's actions. */
void rl_window_add_compare_actions(RlWindow *self);
void rl_window_add_file_actions(RlWindow *self);
void rl_window_add_lane_actions(RlWindow *self);
void rl_window_add_note_actions(RlWindow *self);
void rl_window_add_pane_actions(RlWindow *self);
void rl_window_add_recent_actions(RlWindow *self);
void rl_window_add_reload_actions(RlWindow *self);
void rl_window_add_export_actions(RlWindow *self);
void rl_window_add_store_actions(RlWindow *self);
void rl_window_add_view_actions(RlWindow *self);
void rl_window_add_wait_actions(RlWindow *self);

/* Binds keys to the actions. */
void rl_window_add_shortcuts(RlWindow *self);

/* Adds the suffix to a name that has none, unless that would replace a file unasked. */
char *rl_window_dup_completed_path(const char *path, const char *suffix);

/* Says that a file was saved, or why not. */
void rl_window_report_saved(RlWindow *self, const char *path, const GError *error);

/* Gets the paths that were chosen; there is at least one. */
typedef void (*RlChosenFunc)(RlWindow *self, const char *const *paths);

/* Shows a file chooser once the caller has returned, so it can first be set up further. It starts
 * in the folder of beside, or with NULL in a likely one. Setting a folder again crashes GTK 4.22.
 */
GtkFileChooser *rl_window_choose(RlWindow *self, const char *title, GtkFileChooserAction action,
                                 const char *beside, RlChosenFunc on_chosen);
