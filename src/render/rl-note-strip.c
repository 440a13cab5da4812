#include "render/rl-note-strip.h"

#include "base/rl-column.h"
#include "render/rl-note-text.h"

enum { MAX_WINDOW_ROWS = 2 };

/* In font sizes. */
static const double row_pitch = 1.9, low_panel = 9, low_for_wide_label = 16, bar_room = 0.6;

static guint count_strips(const RlLayout *layout) {
    return layout->state->tracks->arrangement == RL_STACKED ? layout->state->n_runs : 1;
}

/* Whether a figure is so low that the label would hide too much of its lanes, or of a chain. */
static gboolean is_too_low(RlScene *scene, const RlLayout *layout, const RlNote *note) {
    const double height = layout->area.height / count_strips(layout) / scene->font_size;
    if (!layout->is_figure || height >= low_for_wide_label)
        return FALSE;
    const RlQuestion *why = &layout->state->wait_marks.why;
    if (why->is_asked && why->run == note->run && !note->is_placed)
        return TRUE;
    g_autofree char *text = rl_note_text_dup(note);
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
            const int32_t n_crossed = judge_seat(&trial, (const Seat *)(gpointer)others->data,
                                                 others->len, RL_NOTE_GAP * font);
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
        n_notes += (guint)wants_strip(scene, layout, rl_layout_get_note(layout, i), panel);
    const guint n_sharing = n_notes == layout->state->notes->len ? 1 : count_strips(layout);
    const guint n_rows = (guint)MAX(layout->area.height * (layout->is_figure ? 0.45 : 0.3) /
                                        n_sharing / (row_pitch * scene->font_size),
                                    0);
    return layout->is_figure ? n_rows : MIN(MIN(n_rows, n_notes), MAX_WINDOW_ROWS);
}

static void wrap_for_strip(RlScene *scene, const RlLayout *layout, const Seat *seat,
                           RlNoteLabel *label) {
    rl_note_text_wrap(scene, rl_layout_get_note(layout, seat->note),
                      layout->width - 2 * RL_NOTE_PADDING * scene->font_size - 1, seat->max_lines,
                      label);
}

/* A figure wraps a text that is wider than the lanes. Only a low one would rather cut it than lay
 * it on the lanes. */
static gboolean size_seat(RlScene *scene, const RlLayout *layout, guint n_rows, Seat *seat) {
    const double font = scene->font_size;
    g_autofree char *text = rl_note_text_dup(rl_layout_get_note(layout, seat->note));
    seat->n_rows = 1;
    seat->height = rl_note_text_get_height(scene, 1);
    seat->width = rl_scene_measure(scene, text, 0) + 2 * RL_NOTE_PADDING * font;
    if (seat->width <= layout->width || !layout->is_figure)
        return *text && seat->width <= layout->width;
    seat->max_lines = MIN(n_rows * 3 / 2, 4);
    while (rl_note_text_get_height(scene, seat->max_lines) > n_rows * row_pitch * font)
        seat->max_lines--;
    RlNoteLabel label;
    wrap_for_strip(scene, layout, seat, &label);
    g_strfreev(label.lines);
    seat->width = label.box.width;
    seat->height = label.box.height;
    seat->n_rows = (guint)ceil(label.box.height / (row_pitch * font));
    return !label.is_cut || is_too_low(scene, layout, rl_layout_get_note(layout, seat->note));
}

static GArray *list_seats(RlScene *scene, const RlLayout *layout, const RlPanel *panel,
                          guint n_rows) {
    GArray *seats = g_array_new(FALSE, FALSE, sizeof(Seat));
    for (guint i = 0; n_rows > 0 && i < layout->state->notes->len; i++) {
        const RlNote *note = rl_layout_get_note(layout, i);
        if (!wants_strip(scene, layout, note, panel) || note->is_placed ||
            rl_view_state_check_note(layout->state, note))
            continue;
        RlNoteLabel label;
        rl_note_label_find_ends(layout, note, &label);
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

double rl_note_strip_measure(RlScene *scene, const RlLayout *layout, const RlPanel *panel) {
    const double font = scene->font_size;
    g_autoptr(GArray) seats = layout->is_figure ? seat_labels(scene, layout, panel) : NULL;
    double height = seats ? 0 : get_most_rows(scene, layout, panel) * row_pitch * font;
    for (guint i = 0; seats && i < seats->len; i++) {
        const Seat *seat = &g_array_index(seats, Seat, i);
        height = MAX(height, (seat->row * row_pitch + RL_NOTE_GAP) * font + seat->height);
    }
    return height > 0 ? height + 0.1 * font + get_bar_room(scene, layout, seats) : 0;
}

void rl_note_strip_fill(RlScene *scene, const RlLayout *layout, const RlPanelLayout *panel,
                        RlNoteLabel *labels) {
    g_autoptr(GArray) seats = seat_labels(scene, layout, &panel->panel);
    const double font = scene->font_size, room = get_bar_room(scene, layout, seats),
                 bottom = panel->strip.y + panel->strip.height - room - RL_NOTE_GAP * font;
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
            label->lines[0] = rl_note_text_dup(rl_layout_get_note(layout, seat->note));
        }
        const double height = seat->height;
        label->box =
            (RlRect){seat->x, rl_scene_snap(scene, bottom - seat->row * row_pitch * font - height),
                     seat->width, height};
        if (seat->hides_bar && room > 0)
            label->anchor.y = bottom + (room + RL_NOTE_GAP * font) / 2;
        else if (!seat->hides_bar && !seat->is_callout)
            label->anchor.y = label->box.y + height / 2;
    }
}
