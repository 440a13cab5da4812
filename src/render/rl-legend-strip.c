#include "render/rl-legend-strip.h"

#include "base/rl-text.h"
#include "render/rl-difference.h"
#include "render/rl-path-layer.h"
#include "render/rl-wait-shade.h"
#include "view/rl-legend.h"

#include <glib/gi18n.h>

/* In font sizes. */
static const double row_height = 1.4, key_width = 1.35, spacing = 1.1, scale_step = 0.6,
                    cut_name_width = 11;
static const double least_share = 0.0005; /* A smaller one gets no pixel. */

enum { N_SCALE_STEPS = 5 };

typedef enum {
    KEY_STATE,
    KEY_ARROW,
    KEY_INSTANT,
    KEY_LEFTOVER,
    KEY_RUNNING,
    KEY_WAITING,
    KEY_PATH,
    KEY_CAUSE,
    KEY_NONE,
    KEY_DIFFERENCE,
    KEY_SCALE
} Key;

typedef struct {
    Key key;
    RlColor color; /* A fill, or for KEY_DIFFERENCE an RlDifferenceKind. */
    char *text;
    double x, width;
    guint row;
} Entry;

struct RlLegendStrip {
    RlScene *scene;
    double width, max_name_width;
    GArray *entries;
    gboolean lacks_large_state, lacks_mark;
};

static void clear_entry(gpointer entry) { g_free(((Entry *)entry)->text); }

static const Entry *get_last(const RlLegendStrip *legend) {
    return legend->entries->len > 0
               ? &g_array_index(legend->entries, Entry, legend->entries->len - 1)
               : NULL;
}

static char *dup_scale_start(void) {
    return g_strdup_printf(_("%.0f %%"), 100 * RL_DIFFERENCE_LEAST);
}

static double get_key_width(RlScene *scene, Key key) {
    if (key != KEY_SCALE)
        return key == KEY_NONE ? 0 : key_width * scene->font_size;
    g_autofree char *start = dup_scale_start();
    return rl_scene_measure(scene, start, 0) +
           (N_SCALE_STEPS * scale_step + 0.8) * scene->font_size;
}

/* Returns the row that it lands on. */
static guint append(RlLegendStrip *legend, Key key, RlColor color, const char *name) {
    const double font = legend->scene->font_size, key_size = get_key_width(legend->scene, key);
    g_autofree char *text = rl_text_dup_short(name, 48);
    Entry entry = {key,
                   color,
                   rl_scene_dup_fitted(legend->scene, text, 0,
                                       MIN(legend->width - key_size, legend->max_name_width)),
                   0,
                   0,
                   0};
    entry.width = key_size + rl_scene_measure(legend->scene, entry.text ? entry.text : "", 0);
    const Entry *last = get_last(legend);
    if (last) {
        const double x = last->x + last->width + spacing * font;
        entry.row = last->row + (x + entry.width > legend->width);
        entry.x = entry.row == last->row ? x : 0;
    }
    g_array_append_val(legend->entries, entry);
    return entry.row;
}

/* Bits by Key. */
static guint find_symbols(const RlViewState *state) {
    guint symbols = 0;
    for (guint r = 0; r < state->n_runs; r++) {
        const RlRun *run = state->runs[r];
        const RlRange range = rl_view_state_to_run(state, r, state->range);
        const RlWaits *waits = rl_waits_peek(run);
        if (waits && waits->n_waits > 0 && state->wait_marks.shades_waits)
            symbols |= 1U << KEY_WAITING;
        if (waits && waits->has_mpi && state->wait_marks.shows_path)
            symbols |= 1U << KEY_PATH;
        if (rl_question_find_wait(&state->wait_marks.why, r, waits) != RL_NO_WAIT)
            symbols |= 1U << KEY_CAUSE;
        for (size_t i = 0; i < run->n_arrow_bins && state->tracks->n_shown_lanes[r] > 0; i++)
            if (!(symbols & 1U << KEY_ARROW) && !state->hides_arrows &&
                rl_arrow_bin_count(&run->arrow_bins[i], range) > 0)
                symbols |= 1U << KEY_ARROW;
        for (size_t i = 0; i < run->n_lanes; i++) {
            const RlLane *lane = &run->lanes[i];
            if (state->tracks->by_lane[r][i] == RL_NO_TRACK)
                continue;
            if (rl_lane_events_before(lane, range.to_ns + 1) >
                rl_lane_events_before(lane, range.from_ns))
                symbols |= 1U << KEY_INSTANT;
            if (rl_lane_leftovers_before(lane, range.to_ns + 1) >
                rl_lane_leftovers_before(lane, range.from_ns))
                symbols |= 1U << KEY_LEFTOVER;
            if (rl_run_find_running(run, lane, MIN(range.to_ns, run->span.to_ns)) >= 0 &&
                (lane->n_edges == 0 || lane->time_ns[lane->n_edges - 1] < range.to_ns))
                symbols |= 1U << KEY_RUNNING;
        }
    }
    return symbols;
}

/* Ends a list of states, and returns the rows that it all takes. */
static guint append_tail(RlLegendStrip *legend, guint n_left_out, guint symbols) {
    static const char *const names[] = {
        [KEY_ARROW] = N_("message"),      [KEY_INSTANT] = N_("instant"),
        [KEY_LEFTOVER] = N_("unmatched"), [KEY_RUNNING] = N_("still running"),
        [KEY_WAITING] = N_("waiting"),    [KEY_PATH] = N_("critical path"),
        [KEY_CAUSE] = N_("cause")};
    g_autofree char *more =
        g_strdup_printf(ngettext("and %u more", "and %u more", n_left_out), n_left_out);
    if (n_left_out > 0)
        append(legend, KEY_NONE, 0, more);
    for (Key key = KEY_ARROW; key <= KEY_CAUSE; key++)
        if (symbols & 1U << key)
            append(legend, key, 0, _(names[key]));
    return get_last(legend) ? get_last(legend)->row + 1 : 0;
}

static double get_share(const GArray *states, guint index) {
    const RlLegendEntry *entry = &g_array_index(states, RlLegendEntry, index);
    return MAX(entry->shares[0], entry->shares[1]);
}

static gboolean is_large(const GArray *states, guint index) {
    return get_share(states, index) > 0.05 * get_share(states, 0);
}

/* FALSE if some are left out. */
static gboolean append_states(RlLegendStrip *legend, const GArray *states, guint symbols,
                              guint n_rows) {
    guint n_seen = 0, n_listed = 0;
    /* Against the largest, since where states are sparse all shares are tiny. */
    for (; n_seen < states->len && get_share(states, n_seen) >= least_share * get_share(states, 0);
         n_seen++) {
        const RlLegendEntry *entry = &g_array_index(states, RlLegendEntry, n_seen);
        if (n_listed == n_seen && append(legend, KEY_STATE, entry->color, entry->name) < n_rows)
            n_listed++;
    }
    /* Small states make room for the symbols, and the symbols for the large states. The marks that
     * the user has asked for stay longest, as nothing else explains them. */
    const guint marks = symbols & (1U << KEY_WAITING | 1U << KEY_PATH | 1U << KEY_CAUSE);
    for (;;) {
        g_array_set_size(legend->entries, n_listed);
        legend->lacks_large_state = n_listed < n_seen && is_large(states, n_listed);
        legend->lacks_mark = (symbols & marks) != marks;
        if (append_tail(legend, n_seen - n_listed, symbols) <= n_rows ||
            (n_listed == 0 && symbols == 0))
            return n_listed == n_seen;
        if (n_listed <= 1 ? symbols != 0
                          : (symbols & ~marks) != 0 && is_large(states, n_listed - 1))
            symbols &= symbols - 1;
        else
            n_listed--;
    }
}

static void append_differences(RlLegendStrip *legend, const RlViewState *state, guint n_rows) {
    const gboolean has_lone = state->tracks->n_lone_lanes[0] + state->tracks->n_lone_lanes[1] > 0;
    for (RlDifferenceKind kind = 0; kind < RL_N_DIFFERENCE_KINDS; kind++)
        if ((kind != RL_NO_COUNTERPART || has_lone) &&
            append(legend, KEY_DIFFERENCE, kind, rl_difference_get_title(kind)) >= n_rows)
            g_array_set_size(legend->entries, legend->entries->len - 1);
    g_autofree char *end = g_strdup_printf(_("≥ %.0f %% of A’s time"), 100 * RL_DIFFERENCE_FULL);
    if (append(legend, KEY_SCALE, 0, end) >= n_rows || g_strcmp0(get_last(legend)->text, end) != 0)
        g_array_set_size(legend->entries, legend->entries->len - 1);
}

RlLegendContents rl_legend_contents_find(const RlViewState *state) {
    if (state->tracks->arrangement == RL_DIFFERENCE)
        return (RlLegendContents){NULL, 0};
    GArray *states = rl_legend_compute(state);
    guint n_lit = 0;
    for (guint i = 0; i < states->len; i++)
        if (g_array_index(states, RlLegendEntry, i).is_lit)
            g_array_index(states, RlLegendEntry, n_lit++) = g_array_index(states, RlLegendEntry, i);
    g_array_set_size(states, n_lit);
    return (RlLegendContents){states, find_symbols(state)};
}

void rl_legend_contents_clear(RlLegendContents *contents) {
    g_clear_pointer(&contents->states, g_array_unref);
}

RlLegendStrip *rl_legend_strip_new(RlScene *scene, const RlViewState *state,
                                   const RlLegendContents *contents, double width,
                                   double max_height) {
    RlLegendStrip *legend = g_new(RlLegendStrip, 1);
    *legend = (RlLegendStrip){scene, width, width, g_array_new(FALSE, FALSE, sizeof(Entry)),
                              FALSE, FALSE};
    g_array_set_clear_func(legend->entries, clear_entry);
    const guint n_rows =
        (guint)CLAMP((max_height / scene->font_size - 0.2) / row_height + 1e-6, 1, 4);
    if (state->tracks->arrangement == RL_DIFFERENCE) {
        append_differences(legend, state, n_rows);
        return legend;
    }
    /* Long names are cut before they push others out. */
    if (!append_states(legend, contents->states, contents->symbols, n_rows)) {
        g_array_set_size(legend->entries, 0);
        legend->max_name_width = cut_name_width * scene->font_size;
        append_states(legend, contents->states, contents->symbols, n_rows);
    }
    return legend;
}

void rl_legend_strip_free(RlLegendStrip *legend) {
    g_array_unref(legend->entries);
    g_free(legend);
}

double rl_legend_strip_get_height(const RlLegendStrip *legend) {
    return get_last(legend)
               ? ((get_last(legend)->row + 1) * row_height + 0.2) * legend->scene->font_size
               : 0;
}

gboolean rl_legend_strip_lacks_large_state(const RlLegendStrip *legend) {
    return legend->lacks_large_state;
}

gboolean rl_legend_strip_lacks_mark(const RlLegendStrip *legend) { return legend->lacks_mark; }

double rl_legend_strip_get_row_height(const RlScene *scene) {
    return row_height * scene->font_size;
}

static void add_scale(RlScene *scene, const RlTheme *theme, RlPoint at, double height) {
    g_autofree char *start = dup_scale_start();
    rl_scene_add_text(scene, at, start, 0, theme->ink);
    const double step = rl_scene_snap(scene, scale_step * scene->font_size);
    const RlRect bar = {
        rl_scene_snap(scene, at.x + rl_scene_measure(scene, start, 0) + 0.4 * scene->font_size),
        rl_scene_snap(scene, at.y - height / 2), N_SCALE_STEPS * step, height};
    /* Each runs on under the next, so they meet without a seam. */
    for (int i = 0; i < N_SCALE_STEPS; i++)
        rl_scene_add_rect(scene, (RlRect){bar.x + i * step, bar.y, bar.width - i * step, height},
                          rl_difference_get_fill(theme, RL_MORE_WORK,
                                                 RL_DIFFERENCE_LEAST +
                                                     (RL_DIFFERENCE_FULL - RL_DIFFERENCE_LEAST) *
                                                         i / (N_SCALE_STEPS - 1)));
    if (theme->is_grey)
        rl_scene_add_outline(scene, bar, rl_scene_get_hairline(scene), theme->faint_ink);
}

static void add_key(RlScene *scene, const RlTheme *theme, const Entry *entry, RlPoint at) {
    const double size = rl_scene_snap(scene, 0.95 * scene->font_size), half = 0.3 * size;
    const double middle = at.x + size / 2, point = entry->key == KEY_INSTANT ? half : -half;
    /* A pattern needs more room than a colour to be recognised. */
    const double width = theme->is_grey ? rl_scene_snap(scene, 1.1 * scene->font_size) : size;
    const RlRect square = {rl_scene_snap(scene, at.x), rl_scene_snap(scene, at.y - width / 2),
                           width, width};
    if (entry->key == KEY_STATE || entry->key == KEY_DIFFERENCE)
        rl_scene_add_fill(scene, square,
                          entry->key == KEY_STATE ? entry->color
                                                  : rl_difference_get_fill(theme, entry->color, 1),
                          theme->is_grey ? theme->faint_ink : 0);
    else if (entry->key == KEY_WAITING)
        rl_wait_shade_add_sample(scene, theme, square);
    else if (entry->key == KEY_CAUSE)
        rl_scene_add_outline(scene, square, 2 * rl_scene_get_hairline(scene), theme->leftover);
    else if (entry->key == KEY_PATH)
        rl_path_layer_add_sample(scene, theme, at, size);
    else if (entry->key == KEY_SCALE)
        add_scale(scene, theme, at, size);
    else if (entry->key == KEY_ARROW)
        rl_arrow_layer_add(
            scene, &(RlPlacedArrow){.from = at, .to = {at.x + size, at.y}, .has_head = TRUE}, 0.75,
            theme->arrow);
    else if (entry->key == KEY_RUNNING)
        for (int i = 0; i < 3; i++)
            rl_scene_add_line(scene, (RlPoint){at.x + i * size / 4, at.y + size / 2},
                              (RlPoint){at.x + (i + 2) * size / 4, at.y - size / 2}, 1,
                              theme->faint_ink);
    else if (entry->key != KEY_NONE)
        rl_scene_add_triangle(scene, (RlPoint){middle, at.y + point},
                              (RlPoint){middle - half * 1.2, at.y - point},
                              (RlPoint){middle + half * 1.2, at.y - point},
                              entry->key == KEY_INSTANT ? theme->ink : theme->leftover);
}

void rl_legend_strip_draw(const RlLegendStrip *legend, const RlTheme *theme, RlPoint corner) {
    RlScene *scene = legend->scene;
    const Entry *entries = (const Entry *)(gpointer)legend->entries->data;
    rl_scene_begin_group(scene, "legend", NULL);
    for (guint i = 0, last = 0; i < legend->entries->len; i++) {
        while (last < i ||
               (last + 1 < legend->entries->len && entries[last + 1].row == entries[i].row))
            last++;
        const RlPoint at = {
            corner.x + entries[i].x + (legend->width - entries[last].x - entries[last].width) / 2,
            corner.y + ((entries[i].row + 0.5) * row_height + 0.2) * scene->font_size};
        add_key(scene, theme, &entries[i], at);
        if (entries[i].text)
            rl_scene_add_text(scene, (RlPoint){at.x + get_key_width(scene, entries[i].key), at.y},
                              entries[i].text, 0, theme->ink);
    }
    rl_scene_end_group(scene);
}
