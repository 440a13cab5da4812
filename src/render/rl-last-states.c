#include "render/rl-last-states.h"

#include "base/rl-text.h"
#include "render/rl-marks.h"
#include "render/rl-states.h"

enum { MAX_CHARS = 80 };

#define HEIGHT_EM 1.5
#define MARGIN 6

/* One track or, where they are thinner than a label, neighbours that ended alike. */
typedef struct {
    guint run;
    size_t first_track, last_track, n_tracks;
    const char *name, *text;
    int64_t from_ns; /* Of the hatching. */
} Ending;

/* Of a rank's folded threads, one that has a text speaks. The name is NULL if nothing shows. */
static Ending find_ending(const RlViewState *state, size_t index) {
    const RlTrack *track = &state->tracks->tracks[index];
    const RlRun *run = state->runs[track->run];
    const RlRange range = rl_view_state_to_run(state, track->run, state->range);
    Ending ending = {.run = track->run, .first_track = index, .last_track = index, .n_tracks = 1};
    for (size_t k = 0; k < track->n_lanes && !ending.text; k++) {
        const RlLane *lane = &run->lanes[state->tracks->lanes[track->first + k]];
        const gssize at = rl_run_find_running(run, lane, run->span.to_ns);
        if (at < 0 || lane->leftovers[at].category >= run->n_categories)
            continue;
        const RlLeftover *open = &lane->leftovers[at];
        const int64_t from_ns =
            MAX(open->time_ns, lane->n_edges > 0 ? lane->time_ns[lane->n_edges - 1] : INT64_MIN);
        if (from_ns > range.to_ns || run->span.to_ns < range.from_ns)
            continue;
        ending.name = run->categories[open->category].name;
        ending.text = rl_lane_get_text(lane, open->text);
        ending.from_ns = from_ns;
    }
    return ending;
}

static void add_endings(GArray *endings, const RlViewState *state, const RlPanelLayout *panel,
                        guint run, gboolean is_thin) {
    const size_t last = rl_layout_get_track(panel, panel->lanes.y + panel->lanes.height);
    Ending *before = NULL;
    for (size_t i = rl_layout_get_track(panel, panel->lanes.y); i <= last; i++) {
        if (state->tracks->tracks[i].run != run || state->tracks->tracks[i].depth > 0)
            continue;
        const Ending ending = find_ending(state, i);
        if (!ending.name) {
            before = NULL;
        } else if (is_thin && before && before->name == ending.name &&
                   g_strcmp0(before->text, ending.text) == 0) {
            before->last_track = i;
            before->n_tracks++;
            before->from_ns = MAX(before->from_ns, ending.from_ns);
        } else {
            g_array_append_val(endings, ending);
            before = &g_array_index(endings, Ending, endings->len - 1);
        }
    }
}

/* The odd ones out are the likely cause, so they get their places first. */
static gint compare_endings(gconstpointer a, gconstpointer b) {
    const Ending *x = a, *y = b;
    return x->n_tracks != y->n_tracks ? RL_COMPARE(x->n_tracks, y->n_tracks)
                                      : RL_COMPARE(x->text != NULL, y->text != NULL);
}

static char *dup_label(const RlViewState *state, const Ending *ending, gboolean is_thin) {
    g_autofree char *whole =
        g_strconcat(ending->name, ending->text ? ", " : NULL, ending->text, NULL);
    g_autofree char *said = rl_text_dup_short(whole, MAX_CHARS);
    if (!is_thin)
        return g_steal_pointer(&said);
    g_autofree char *first = rl_layout_dup_track_label(state, ending->first_track);
    g_autofree char *last = rl_layout_dup_track_label(state, ending->last_track);
    return ending->n_tracks > 1 ? g_strdup_printf("%s–%s: %s", first, last, said)
                                : g_strdup_printf("%s: %s", first, said);
}

static gboolean is_level(RlRect a, RlRect b) {
    return a.y < b.y + b.height && b.y < a.y + a.height;
}

/* Sets the top and the height. FALSE if another label is in the way, or the track is out of sight.
 */
static gboolean find_row(const RlPanelLayout *panel, const Ending *ending, double height,
                         const GArray *taken, RlRect *box) {
    const double top = panel->lanes.y, bottom = top + panel->lanes.height;
    const double from = MAX(rl_layout_get_y(panel, ending->first_track), top),
                 to = MIN(rl_layout_get_y(panel, ending->last_track + 1), bottom);
    if (to - from < MIN(panel->pitch, height) / 2 || bottom - top < height)
        return FALSE;
    *box = (RlRect){.y = CLAMP((from + to - height) / 2, top, bottom - height), .height = height};
    for (guint i = 0; i < taken->len; i++)
        if (is_level(*box, g_array_index(taken, RlRect, i)))
            return FALSE;
    return TRUE;
}

/* In the middle of the hatching. Where that is too short, the label reaches left from its end. */
static double find_left(const RlLayout *layout, const Ending *ending, double width) {
    const int64_t end_ns = layout->state->runs[ending->run]->span.to_ns;
    const double left =
        MAX(rl_layout_get_run_x(layout, ending->run, ending->from_ns), layout->left);
    const double right =
        MIN(rl_layout_get_run_x(layout, ending->run, end_ns), layout->left + layout->width);
    return MAX(MIN((left + right - width) / 2, right - MARGIN - width), layout->left + MARGIN);
}

static void make_room(GArray *wide, RlRect box) {
    for (guint i = 0; i < wide->len; i++) {
        RlRect *rect = &g_array_index(wide, RlWideState, i).rect;
        if (is_level(*rect, box) && rect->x < box.x + box.width)
            rect->width = CLAMP(box.x - rect->x, 0, rect->width);
    }
}

void rl_last_states_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                         const RlPanelLayout *panel, GArray *wide) {
    const RlViewState *state = layout->state;
    const double font = scene->font_size, height = HEIGHT_EM * font;
    const gboolean is_thin = panel->pitch < height + 1;
    g_autoptr(GArray) endings = g_array_new(FALSE, FALSE, sizeof(Ending));
    for (guint run = panel->panel.run; run < panel->panel.run + panel->panel.n_runs; run++)
        if (state->runs[run]->is_cut)
            add_endings(endings, state, panel, run, is_thin);
    if (endings->len == 0)
        return;
    g_array_sort(endings, compare_endings);
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(RlRect));
    rl_scene_begin_group(scene, "last-states", NULL);
    for (guint i = 0; i < endings->len; i++) {
        const Ending *ending = &g_array_index(endings, Ending, i);
        RlRect box;
        if (!find_row(panel, ending, height, taken, &box))
            continue;
        g_autofree char *label = dup_label(state, ending, is_thin);
        g_autofree char *fitted =
            rl_scene_dup_fitted(scene, label, 0, layout->width - 2 * MARGIN - font);
        if (!fitted)
            continue;
        box.width = rl_scene_measure(scene, fitted, 0) + font;
        box.x = find_left(layout, ending, box.width);
        g_array_append_val(taken, box);
        make_room(wide, box);
        rl_scene_add_rect(scene, box, theme->note);
        rl_scene_add_outline(scene, box, rl_scene_get_hairline(scene), theme->leftover);
        rl_scene_add_text(scene, (RlPoint){box.x + box.width / 2, box.y + height / 2}, fitted,
                          RL_TEXT_CENTER, theme->ink);
    }
    rl_scene_end_group(scene);
}
