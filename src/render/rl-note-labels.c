#include "render/rl-note-labels.h"

#include "base/rl-column.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

enum { MAX_LINES = 8, MAX_CHARS = 600, MAX_WINDOW_ROWS = 2, MAX_FAILURES = 12, N_STEPS = 24 };

/* In font sizes. */
static const double row_pitch = 1.9, gap = 0.25, reach = 1.5, low_panel = 9,
                    low_for_wide_label = 16, bar_room = 0.6;

static double get_height(const RlScene *scene, guint n_lines) {
    return (n_lines * RL_NOTE_LINE_HEIGHT + 0.4) * scene->font_size;
}

static const RlNote *get_note(const RlLayout *layout, guint index) {
    return &g_array_index(layout->state->notes, RlNote, index);
}

static char *dup_text(const RlNote *note) {
    g_autofree char *text = rl_text_dup_short(note->text, MAX_CHARS);
    g_autofree char *length = rl_time_dup_duration(note->range.to_ns - note->range.from_ns);
    return note->kind != RL_NOTE_SPAN ? g_steal_pointer(&text)
           : *text                    ? g_strdup_printf("%s (%s)", text, length)
                                      : g_steal_pointer(&length);
}

static gboolean is_whole(const char *text, GStrv lines) {
    const guint n_lines = g_strv_length(lines);
    return n_lines > 0 && g_str_has_suffix(text, lines[n_lines - 1]);
}

/* Sets the label's lines, which the caller frees, and its size. A cut span keeps its duration. */
static void wrap(RlScene *scene, const RlNote *note, double width, guint max_lines,
                 RlNoteLabel *label) {
    g_autofree char *text = g_strchomp(dup_text(note));
    label->lines = rl_scene_dup_wrapped(scene, text, 0, width, max_lines);
    label->is_cut = !is_whole(text, label->lines);
    if (label->is_cut && note->kind == RL_NOTE_SPAN && *note->text) {
        const char *length = g_strrstr(text, " (");
        g_autofree char *words = g_strndup(text, (gsize)(length - text));
        g_strfreev(label->lines);
        label->lines = rl_scene_dup_wrapped(scene, words, 0, width, max_lines);
        char **last = &label->lines[g_strv_length(label->lines) - 1];
        g_autofree char *start =
            rl_scene_dup_fitted(scene, *last, 0, width - rl_scene_measure(scene, length, 0));
        g_free(*last);
        *last = g_strconcat(start ? start : "…", length, NULL);
    }
    label->box = (RlRect){0, 0, 0, get_height(scene, g_strv_length(label->lines))};
    for (GStrv line = label->lines; *line; line++)
        label->box.width = MAX(label->box.width, rl_scene_measure(scene, *line, 0) +
                                                     2 * RL_NOTE_PADDING * scene->font_size);
}

static void find_ends(const RlLayout *layout, const RlNote *note, RlNoteLabel *label) {
    label->left = MAX(rl_layout_get_run_x(layout, note->run, note->range.from_ns), layout->left);
    label->right = MIN(rl_layout_get_run_x(layout, note->run, note->range.to_ns),
                       layout->left + layout->width);
}

static guint count_strips(const RlLayout *layout) {
    return layout->state->tracks->arrangement == RL_STACKED ? layout->state->n_runs : 1;
}

/* Whether a figure is so low that the label would hide too much of its lanes. */
static gboolean is_too_low(RlScene *scene, const RlLayout *layout, const RlNote *note) {
    const double height = layout->area.height / count_strips(layout) / scene->font_size;
    if (!layout->is_figure || height >= low_for_wide_label)
        return FALSE;
    g_autofree char *text = dup_text(note);
    return height < low_panel || rl_scene_measure(scene, text, 0) > 0.75 * layout->width;
}

static gboolean wants_strip(RlScene *scene, const RlLayout *layout, const RlNote *note,
                            const RlPanel *panel) {
    return note->run - panel->run < panel->n_runs &&
           (note->kind != RL_NOTE_CALLOUT || is_too_low(scene, layout, note));
}

typedef struct {
    guint note, row, n_rows;
    guint max_lines;         /* 0 if the text is not wrapped. */
    double x, width, height; /* Of the label. */
    double left, right;      /* Of the line or the span. */
    gboolean is_callout;
    gboolean hides_bar; /* The label stands over a span that is no wider. */
} Seat;

/* A staircase seats the labels from one side, each as a flag that points to that side. */
typedef enum { BY_LENGTH, STAIRS_RIGHT, STAIRS_LEFT, N_SEATINGS } Seating;

/* Short spans come first, so that they lie under the long ones that hold them. A staircase stands
 * on the spans, whose bars its lines may cross. */
static gint compare_seats(gconstpointer a, gconstpointer b, gpointer data) {
    const Seat *x = a, *y = b;
    const Seating seating = *(Seating *)data;
    const double x_length = x->right - x->left, y_length = y->right - y->left;
    if (seating == BY_LENGTH || (x_length > 0 && y_length > 0))
        return RL_COMPARE(x_length, y_length);
    if (x_length > 0 || y_length > 0)
        return RL_COMPARE(y_length, x_length);
    return seating == STAIRS_LEFT ? RL_COMPARE(x->left, y->left) : RL_COMPARE(y->left, x->left);
}

static gboolean covers(const Seat *seat, double x, double margin) {
    return x > seat->x - margin && x < seat->x + seat->width + margin;
}

/* Counts the labels that another's line would pass behind on its way down, or gives -1 for a clash.
 */
static int32_t judge_seat(const Seat *seat, const Seat *others, guint n_others, double margin) {
    int32_t n_crossed = 0;
    for (const Seat *other = others; other < others + n_others; other++) {
        const Seat *upper = other->row > seat->row ? other : seat,
                   *lower = upper == seat ? other : seat;
        if (upper->row >= lower->row + lower->n_rows)
            n_crossed += covers(lower, upper->left, 0) || covers(lower, upper->right, 0);
        else if (MIN(seat->x, seat->left) < MAX(other->x + other->width, other->right) + margin &&
                 MIN(other->x, other->left) < MAX(seat->x + seat->width, seat->right) + margin)
            return -1;
    }
    return n_crossed;
}

/* A label stands inside its span if it fits, else beside it like a flag, else over it. Returns the
 * labels crossed, or -1 if there is no seat. */
static int32_t find_seat(const RlLayout *layout, Seat *seat, const GArray *others, guint n_rows,
                         Seating seating, double font) {
    static const int32_t place_costs[N_SEATINGS][3] = {{0, 0, 3}, {0, 6, 7}, {6, 0, 7}};
    const double middle = CLAMP((seat->left + seat->right - seat->width) / 2, layout->left,
                                layout->left + layout->width - seat->width);
    const gboolean fits = seat->right - seat->left >= seat->width + 1.5 * font;
    const double inset = seat->is_callout ? MIN(font, seat->width / 2) : 0;
    const double places[] = {fits ? middle : seat->right - inset, seat->left - seat->width + inset,
                             middle};
    Seat trial = *seat;
    int32_t least = INT32_MAX, least_crossed = -1;
    for (trial.row = 0; trial.row + trial.n_rows <= n_rows; trial.row++)
        for (size_t i = 0; i < (fits ? 1 : G_N_ELEMENTS(places)); i++) {
            trial.x = places[i];
            trial.hides_bar = i == 2 && seat->right > seat->left;
            const int32_t n_crossed =
                judge_seat(&trial, (const Seat *)(gpointer)others->data, others->len, gap * font);
            const int32_t cost = (seating == BY_LENGTH ? 2 : 8) * n_crossed +
                                 place_costs[seating][i] + (int32_t)trial.row;
            if (n_crossed >= 0 && cost < least && trial.x >= layout->left &&
                trial.x + trial.width <= layout->left + layout->width + 0.01) {
                least = cost;
                least_crossed = n_crossed;
                *seat = trial;
            }
        }
    return least_crossed;
}

/* The window's strip keeps its height while one pans; a figure's is as high as it must be. */
static guint get_most_rows(RlScene *scene, const RlLayout *layout, const RlPanel *panel) {
    guint n_notes = 0;
    for (guint i = 0; i < layout->state->notes->len; i++)
        n_notes += (guint)wants_strip(scene, layout, get_note(layout, i), panel);
    const guint n_sharing = n_notes == layout->state->notes->len ? 1 : count_strips(layout);
    const guint n_rows = (guint)MAX(layout->area.height * (layout->is_figure ? 0.45 : 0.3) /
                                        n_sharing / (row_pitch * scene->font_size),
                                    0);
    return layout->is_figure ? n_rows : MIN(MIN(n_rows, n_notes), MAX_WINDOW_ROWS);
}

static void wrap_for_strip(RlScene *scene, const RlLayout *layout, const Seat *seat,
                           RlNoteLabel *label) {
    wrap(scene, get_note(layout, seat->note),
         layout->width - 2 * RL_NOTE_PADDING * scene->font_size - 1, seat->max_lines, label);
}

/* A figure wraps a text that is wider than the lanes. Only a low one would rather cut it than lay
 * it on the lanes. */
static gboolean size_seat(RlScene *scene, const RlLayout *layout, guint n_rows, Seat *seat) {
    const double font = scene->font_size;
    g_autofree char *text = dup_text(get_note(layout, seat->note));
    seat->n_rows = 1;
    seat->height = get_height(scene, 1);
    seat->width = rl_scene_measure(scene, text, 0) + 2 * RL_NOTE_PADDING * font;
    if (seat->width <= layout->width || !layout->is_figure)
        return *text && seat->width <= layout->width;
    seat->max_lines = MIN(n_rows * 3 / 2, 4);
    while (get_height(scene, seat->max_lines) > n_rows * row_pitch * font)
        seat->max_lines--;
    RlNoteLabel label;
    wrap_for_strip(scene, layout, seat, &label);
    g_strfreev(label.lines);
    seat->width = label.box.width;
    seat->height = label.box.height;
    seat->n_rows = (guint)ceil(label.box.height / (row_pitch * font));
    return !label.is_cut || is_too_low(scene, layout, get_note(layout, seat->note));
}

static GArray *list_seats(RlScene *scene, const RlLayout *layout, const RlPanel *panel,
                          guint n_rows) {
    GArray *seats = g_array_new(FALSE, FALSE, sizeof(Seat));
    for (guint i = 0; n_rows > 0 && i < layout->state->notes->len; i++) {
        const RlNote *note = get_note(layout, i);
        if (!wants_strip(scene, layout, note, panel) || note->is_placed ||
            rl_view_state_check_note(layout->state, note))
            continue;
        RlNoteLabel label;
        find_ends(layout, note, &label);
        Seat seat = {.note = i,
                     .left = label.left,
                     .right = label.right,
                     .is_callout = note->kind == RL_NOTE_CALLOUT};
        if (size_seat(scene, layout, n_rows, &seat))
            g_array_append_val(seats, seat);
    }
    return seats;
}

/* The seating with the fewest labels that are crossed by a line or left to the lanes. */
static GArray *seat_labels(RlScene *scene, const RlLayout *layout, const RlPanel *panel) {
    const guint n_rows = get_most_rows(scene, layout, panel);
    g_autoptr(GArray) wanted = list_seats(scene, layout, panel, n_rows);
    GArray *best = NULL;
    int32_t least = INT32_MAX;
    for (Seating seating = BY_LENGTH; seating < N_SEATINGS && least > 0; seating++) {
        g_autoptr(GArray) seats = g_array_new(FALSE, FALSE, sizeof(Seat));
        g_array_sort_with_data(wanted, compare_seats, &seating);
        int32_t cost = 0;
        for (guint i = 0; i < wanted->len; i++) {
            Seat seat = g_array_index(wanted, Seat, i);
            const int32_t n_crossed =
                find_seat(layout, &seat, seats, n_rows, seating, scene->font_size);
            cost += n_crossed < 0 ? 3 : n_crossed;
            if (n_crossed >= 0)
                g_array_append_val(seats, seat);
        }
        if (cost < least) {
            least = cost;
            g_clear_pointer(&best, g_array_unref);
            best = g_steal_pointer(&seats);
        }
    }
    return best;
}

/* In a figure, the bars that their own labels would hide get a place below all the labels. */
static double get_bar_room(const RlScene *scene, const RlLayout *layout, const GArray *seats) {
    for (guint i = 0; layout->is_figure && i < seats->len; i++)
        if (g_array_index(seats, Seat, i).hides_bar)
            return bar_room * scene->font_size;
    return 0;
}

double rl_note_labels_measure_strip(RlScene *scene, const RlLayout *layout, const RlPanel *panel) {
    const double font = scene->font_size;
    g_autoptr(GArray) seats = layout->is_figure ? seat_labels(scene, layout, panel) : NULL;
    double height = seats ? 0 : get_most_rows(scene, layout, panel) * row_pitch * font;
    for (guint i = 0; seats && i < seats->len; i++) {
        const Seat *seat = &g_array_index(seats, Seat, i);
        height = MAX(height, (seat->row * row_pitch + gap) * font + seat->height);
    }
    return height > 0 ? height + 0.1 * font + get_bar_room(scene, layout, seats) : 0;
}

static void fill_strip(RlScene *scene, const RlLayout *layout, const RlPanelLayout *panel,
                       RlNoteLabel *labels) {
    g_autoptr(GArray) seats = seat_labels(scene, layout, &panel->panel);
    const double font = scene->font_size, room = get_bar_room(scene, layout, seats),
                 bottom = panel->strip.y + panel->strip.height - room - gap * font;
    for (guint i = 0; i < seats->len; i++) {
        const Seat *seat = &g_array_index(seats, Seat, i);
        RlNoteLabel *label = &labels[seat->note];
        if (label->why_unseen)
            continue;
        label->is_in_strip = TRUE;
        if (seat->max_lines > 0) {
            wrap_for_strip(scene, layout, seat, label);
        } else {
            label->lines = g_new0(char *, 2);
            label->lines[0] = dup_text(get_note(layout, seat->note));
        }
        const double height = seat->height;
        label->box =
            (RlRect){seat->x, rl_scene_snap(scene, bottom - seat->row * row_pitch * font - height),
                     seat->width, height};
        if (seat->hides_bar && room > 0)
            label->anchor.y = bottom + (room + gap * font) / 2;
        else if (!seat->hides_bar && !seat->is_callout)
            label->anchor.y = label->box.y + height / 2;
    }
}

static RlPoint get_nearest(RlRect box, RlPoint point) {
    return (RlPoint){CLAMP(point.x, box.x, box.x + box.width),
                     CLAMP(point.y, box.y, box.y + box.height)};
}

gboolean rl_note_label_get_leader(const RlNoteLabel *label, RlNoteKind kind, RlPoint *from,
                                  RlPoint *to) {
    const RlPoint middle = {label->box.x + label->box.width / 2,
                            label->box.y + label->box.height / 2};
    *from =
        kind == RL_NOTE_CALLOUT ? label->anchor
        : kind == RL_NOTE_SPAN
            ? (RlPoint){CLAMP(middle.x, label->left, label->right), label->anchor.y}
            : get_nearest((RlRect){label->left, label->lanes.y, 0, label->lanes.height}, middle);
    *to = get_nearest(label->box, *from);
    return label->box.width > 0 && (!label->is_in_strip || kind == RL_NOTE_CALLOUT) &&
           hypot(to->x - from->x, to->y - from->y) > 0.5;
}

gboolean rl_line_meets_rect(RlPoint from, RlPoint to, RlRect rect, double margin) {
    const double dx = to.x - from.x, dy = to.y - from.y;
    const RlRect bounds = {MIN(from.x, to.x), MIN(from.y, to.y), fabs(dx), fabs(dy)};
    const double across =
        dx * (rect.y + rect.height / 2 - from.y) - dy * (rect.x + rect.width / 2 - from.x);
    return rl_rects_meet(bounds, rect, margin) &&
           fabs(across) <=
               fabs(dx) * (rect.height / 2 + margin) + fabs(dy) * (rect.width / 2 + margin);
}

typedef struct {
    RlScene *scene;
    const RlLayout *layout;
    RlNoteLabel *labels;
} Placer;

static double get_side(RlPoint from, RlPoint to, RlPoint point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

static gboolean lines_cross(RlPoint a, RlPoint b, RlPoint c, RlPoint d) {
    return get_side(a, b, c) * get_side(a, b, d) < 0 && get_side(c, d, a) * get_side(c, d, b) < 0;
}

/* What the others add to the cost of a place: infinite where it must not be. */
static double judge_place(const Placer *placer, guint index, const RlNoteLabel *trial) {
    const double font = placer->scene->font_size;
    const RlRect box = trial->box;
    RlPoint from, to, other_from, other_to;
    const gboolean has_leader =
        rl_note_label_get_leader(trial, get_note(placer->layout, index)->kind, &from, &to);
    double cost = 0;
    for (guint i = 0; i < placer->layout->state->notes->len; i++) {
        const RlNoteLabel *other = &placer->labels[i];
        const RlNoteKind kind = get_note(placer->layout, i)->kind;
        if (other->why_unseen)
            continue;
        const RlRect pointed = {other->left, other->anchor.y, other->right - other->left, 0};
        if ((other->box.width > 0 && rl_rects_meet(box, other->box, gap * font)) ||
            (kind != RL_NOTE_LINE && rl_rects_meet(box, pointed, 2 * gap * font)))
            return INFINITY;
        for (int32_t side = 0; kind != RL_NOTE_CALLOUT && side <= (kind == RL_NOTE_SPAN); side++)
            if (rl_rects_meet(box,
                              (RlRect){side ? other->right : other->left, other->lanes.y, 0,
                                       other->lanes.height},
                              gap * font))
                cost += i == index && kind == RL_NOTE_LINE ? INFINITY : 14 * font;
        /* A lane that a callout points at is one that the reader is to look along. */
        if (kind == RL_NOTE_CALLOUT && !get_note(placer->layout, index)->is_placed &&
            fabs(get_nearest(box, other->anchor).y - other->anchor.y) < 0.3 * font)
            cost += (i == index ? 30 : 10) * font;
        if (i != index && kind == RL_NOTE_CALLOUT && has_leader &&
            rl_line_meets_rect(from, to, pointed, gap * font))
            cost += 4 * font;
        if (other->box.width > 0 && has_leader && rl_line_meets_rect(from, to, other->box, 1))
            cost += 20 * font;
        if (rl_note_label_get_leader(other, kind, &other_from, &other_to) &&
            (rl_line_meets_rect(other_from, other_to, box, 1) ||
             (has_leader && lines_cross(from, to, other_from, other_to))))
            cost += 20 * font;
    }
    return cost;
}

/* Tries a grid that is fine near the wanted place, in the lanes of the note's run. */
static gboolean find_place(const Placer *placer, guint index, RlNoteLabel *trial) {
    const RlLayout *layout = placer->layout;
    const RlNote *note = get_note(layout, index);
    const double font = placer->scene->font_size;
    const RlPoint anchor = trial->anchor;
    const RlPoint wanted = {anchor.x + note->label_dx * font - trial->box.width / 2,
                            anchor.y + note->label_dy * font - trial->box.height / 2};
    RlRect best = {0}, *box = &trial->box;
    double least = INFINITY;
    const RlRect room = {trial->lanes.x + 1, trial->lanes.y + 1, trial->lanes.width - 2,
                         trial->lanes.height - 2};
    if (box->height > room.height || box->width > room.width)
        return FALSE;
    /* Nearer steps come first, which leaves little to judge once a good place is known. */
    for (int32_t j = 0; j <= 2 * N_STEPS; j++)
        for (int32_t i = 0; i <= 2 * N_STEPS; i++) {
            const int32_t column = i % 2 ? (i + 1) / 2 : -i / 2, row = j % 2 ? -(j + 1) / 2 : j / 2;
            const double x =
                wanted.x + column * MAX(0.5 * font, ABS(column) * room.width / (N_STEPS * N_STEPS));
            const double y =
                wanted.y + row * MAX(0.4 * font, ABS(row) * room.height / (N_STEPS * N_STEPS));
            box->x =
                rl_scene_snap(placer->scene, CLAMP(x, room.x, room.x + room.width - box->width));
            box->y =
                rl_scene_snap(placer->scene, CLAMP(y, room.y, room.y + room.height - box->height));
            const RlPoint nearest = get_nearest(*box, anchor);
            const double distance = hypot(nearest.x - anchor.x, nearest.y - anchor.y);
            /* A callout's label keeps off its own lane, and likes the upper right best. */
            double cost = note->is_placed ? 8 * hypot(box->x - wanted.x, box->y - wanted.y)
                          : note->kind != RL_NOTE_CALLOUT
                              ? distance
                              : fabs(distance - reach * font) +
                                    0.002 * font * hypot(column - 6, row + 6) +
                                    (fabs(nearest.y - anchor.y) < 0.8 * font ? 3 * font : 0);
            if (cost < least)
                cost += judge_place(placer, index, trial);
            if (cost < least) {
                least = cost;
                best = *box;
            }
        }
    *box = best;
    return least < INFINITY;
}

/* Tries the text in a handy shape, then wide, then narrow, and last cut short. */
static gboolean place_label(const Placer *placer, guint index) {
    static const struct {
        double width; /* In font sizes. */
        guint n_lines;
        gboolean may_cut;
    } shapes[] = {{18, 3, FALSE},        {30, MAX_LINES, FALSE}, {60, MAX_LINES, FALSE},
                  {9, MAX_LINES, FALSE}, {30, 3, TRUE},          {30, 2, TRUE},
                  {20, 1, TRUE},         {12, 1, TRUE}};
    RlScene *scene = placer->scene;
    const double padding = 2 * RL_NOTE_PADDING * scene->font_size;
    g_autofree char *text = dup_text(get_note(placer->layout, index));
    g_strchomp(text);
    for (size_t i = 0; *text && i < G_N_ELEMENTS(shapes); i++) {
        RlNoteLabel trial = placer->labels[index];
        wrap(scene, get_note(placer->layout, index),
             MIN(shapes[i].width * scene->font_size, placer->layout->width - padding - 4),
             shapes[i].n_lines, &trial);
        if ((shapes[i].may_cut || !trial.is_cut) && find_place(placer, index, &trial)) {
            placer->labels[index] = trial;
            return TRUE;
        }
        g_strfreev(trial.lines);
    }
    return !*text;
}

static void find_anchor(double font_size, const RlLayout *layout, const RlNote *note,
                        RlNoteLabel *label) {
    const RlViewState *state = layout->state;
    label->why_unseen = rl_view_state_check_note(state, note);
    if (label->why_unseen)
        return;
    find_ends(layout, note, label);
    const RlPanelLayout *panel = rl_layout_find_run(layout, note->run);
    const double top =
        (panel > layout->panels && panel[-1].panel.is_pinned ? panel - 1 : panel)->lanes.y;
    label->lanes =
        (RlRect){layout->left, top, layout->width, panel->lanes.y + panel->lanes.height - top};
    label->anchor = (RlPoint){(label->left + label->right) / 2, top + 0.5 * font_size};
    if (note->kind != RL_NOTE_CALLOUT)
        return;
    const size_t track = rl_tracks_find(
        state->tracks, note->run,
        rl_run_find_lane(state->runs[note->run], note->rank, note->thread), note->row);
    panel = rl_layout_find_track(layout, track);
    label->anchor.y = rl_layout_get_y(panel, track) + panel->pitch / 2;
    if (!rl_rect_contains(panel->lanes, layout->left, label->anchor.y))
        label->why_unseen = _("its lane is scrolled out of view");
}

RlPoint rl_note_labels_find_anchor(const RlLayout *layout, const RlNote *note, double font_size) {
    RlNoteLabel label = {0};
    find_anchor(font_size, layout, note, &label);
    return label.why_unseen ? (RlPoint){layout->left + layout->width / 2, layout->panels[0].lanes.y}
                            : label.anchor;
}

static void clear_label(gpointer label) { g_strfreev(((RlNoteLabel *)label)->lines); }

GArray *rl_note_labels_place(RlScene *scene, const RlLayout *layout) {
    const guint n_notes = layout->state->notes->len;
    GArray *array = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(RlNoteLabel)), n_notes);
    g_array_set_clear_func(array, clear_label);
    RlNoteLabel *labels = (RlNoteLabel *)(gpointer)array->data;
    for (guint i = 0; i < n_notes; i++)
        find_anchor(scene->font_size, layout, get_note(layout, i), &labels[i]);
    for (guint i = 0; i < layout->n_panels; i++)
        if (layout->panels[i].strip.height > 0)
            fill_strip(scene, layout, &layout->panels[i], labels);
    /* Those that the user has placed choose first. A search that fails is the slow one, so a full
     * picture stops searching. */
    guint n_failures = 0;
    for (int32_t is_placed = TRUE; is_placed >= FALSE; is_placed--)
        for (guint i = 0; i < n_notes; i++)
            if (!labels[i].why_unseen && !labels[i].is_in_strip &&
                get_note(layout, i)->is_placed == is_placed) {
                labels[i].lacks_room =
                    n_failures >= MAX_FAILURES || !place_label(&(Placer){scene, layout, labels}, i);
                n_failures += (guint)labels[i].lacks_room;
            }
    return array;
}
