/* A view apart from its runs' contents, as a file holds it. docs/saved-views.md has the format. */
#pragma once

#include "formats/rl-view-marker.h"
#include "view/rl-request.h"

/* Owns all its parts. */
typedef struct {
    char *path;                   /* The file that it was read from, or NULL. */
    char *draft_of;               /* In a recovery copy, the view that was being edited, or NULL. */
    char *run_paths[RL_MAX_RUNS]; /* As this process can open them; NULL where there is none. */
    RlRange range;                /* An end of RL_RANGE_ALL stands for the runs' own. */
    RlFilter *filter;
    RlLaneChoices lane_choices;
    double lane_zoom, lane_scroll;
    RlAlignmentKind alignment_kind;
    char *alignment_name;         /* For iterations, NULL picks the likeliest state. */
    int64_t meet_ns[RL_MAX_RUNS]; /* The moments that a shift makes meet. */
    RlLook look;
    RlArrowLimits arrow_limits;
    gboolean hides_arrows;
    RlWaitMarks wait_marks;
    GArray *notes; /* Never changed in place, because a view may share it. */
    RlFigureOptions figure;
    GPtrArray *warnings; /* About the file; one line each. */
} RlSavedView;

/* In the order of RlArrangement, and ended by NULL. */
extern const char *const rl_arrangement_names[];

/* With no runs, and everything else as a new view has it. */
RlSavedView *rl_saved_view_new(void);

/* The view's runs must come from files. */
RlSavedView *rl_saved_view_new_from_view(RlView *view);

void rl_saved_view_free(RlSavedView *saved);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlSavedView, rl_saved_view_free)

/* Whether a file is meant as a view, though it may be broken. */
gboolean rl_saved_view_recognize(const char *path);

/* Fails if the path holds anything but a view or an empty file. */
gboolean rl_saved_view_check_path(const char *path, GError **error);

/* Errors of both start with the path. A file appears whole or not at all, and only where
 * rl_saved_view_check_path() allows. */
RlSavedView *rl_saved_view_read(const char *path, GError **error);
gboolean rl_saved_view_write(const RlSavedView *saved, const char *path, GError **error);

/* Whether they would be written alike, apart from their figure options. `stored` is from a file. */
gboolean rl_saved_view_matches(const RlSavedView *stored, const RlSavedView *other);

/* Fails if there are more than a view may hold. */
gboolean rl_saved_view_check_notes(const GArray *notes, GError **error);

/* Takes the request's filter and the ends of its range where it has them, and adds its notes. */
gboolean rl_saved_view_override(RlSavedView *saved, const RlRequest *request, GError **error);

/* The first run that is not where the view says, or -1. */
int rl_saved_view_find_missing(const RlSavedView *saved);

/* Says where a run is now. If the other is missing, it is looked for in the same place. A
 * file that looks like the missing other run is taken for that one. FALSE, with nothing changed, if
 * the view has the file as its other run already. */
gboolean rl_saved_view_relocate(RlSavedView *saved, guint run, const char *path);

/* Gives NULL for runs that start together. Can take long; for any thread. */
gboolean rl_saved_view_align(const RlSavedView *saved, RlRun *const *runs, RlAlignment **alignment,
                             GError **error);

/* Shows the runs as saved. If the range is empty it fails, with all else applied. */
gboolean rl_saved_view_apply(const RlSavedView *saved, RlView *view, RlRun *const *runs,
                             RlAlignment *alignment, GError **error);
