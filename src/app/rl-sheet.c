#include "app/rl-sheet.h"

#include "app/rl-background.h"
#include "app/rl-pane-parts.h"
#include "app/rl-style.h"
#include "base/rl-sort.h"

#include <glib/gi18n.h>

enum { MAX_SORTED_IN_PLACE = 2000, PADDING_PX = 5 };

typedef struct {
    const RlSheetKind *kind;
    RlSheetRows rows;
    guint column;
    gboolean is_descending;
    GArray *order;
} Sorting;

struct _RlSheet {
    GtkBox parent;
    GtkScrolledWindow *scroller;
    GtkBox *header;
    GtkWidget *body;
    GtkAdjustment *adjustment; /* In rows. */
    GtkWidget *buttons[RL_SHEET_MAX_COLUMNS];
    Sorting wanted, shown;
    GCancellable *sorting; /* While a worker sorts. */
    gboolean is_stale;
    gboolean has_single_click;
    guint cursor;
    int row_px;
};
G_DEFINE_FINAL_TYPE(RlSheet, rl_sheet, GTK_TYPE_BOX)

static guint activate_signal;

static void clear_sorting(gpointer data) {
    Sorting *sorting = data;
    g_clear_pointer(&sorting->rows.data, g_bytes_unref);
    g_clear_pointer(&sorting->order, g_array_unref);
    sorting->rows.n_rows = 0;
}

static void free_sorting(gpointer sorting) {
    clear_sorting(sorting);
    g_free(sorting);
}

static int64_t get_key(gconstpointer item, gpointer user_data) {
    const Sorting *sorting = user_data;
    gconstpointer data = g_bytes_get_data(sorting->rows.data, NULL);
    const uint32_t row = *(const uint32_t *)item;
    const int64_t key = sorting->column == 0 ? sorting->kind->get_run(data, row)
                                             : sorting->kind->get_key(data, row, sorting->column);
    return sorting->is_descending ? ~key : key;
}

static gint compare_rows(gconstpointer a, gconstpointer b, gpointer user_data) {
    const Sorting *sorting = user_data;
    const gint order =
        sorting->kind->compare(g_bytes_get_data(sorting->rows.data, NULL), *(const uint32_t *)a,
                               *(const uint32_t *)b, sorting->column);
    return sorting->is_descending ? -order : order;
}

static void sort(Sorting *sorting) {
    const guint n_rows = sorting->rows.n_rows, first = sorting->rows.n_leading;
    sorting->order = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), n_rows);
    g_array_set_size(sorting->order, n_rows);
    for (uint32_t i = 0; i < n_rows; i++)
        g_array_index(sorting->order, uint32_t, i) = i;
    const gboolean has_text =
        (sorting->kind->columns[sorting->column].flags & RL_SHEET_BY_TEXT) != 0;
    if (n_rows > first)
        rl_sort_by_key(&g_array_index(sorting->order, uint32_t, first), n_rows - first,
                       sizeof(uint32_t), get_key, has_text ? compare_rows : NULL, sorting);
}

static guint get_row(RlSheet *self, guint place) {
    return g_array_index(self->shown.order, uint32_t, place);
}

char *rl_sheet_dup_cell(RlSheet *self, guint place, guint column) {
    if (place >= self->shown.rows.n_rows)
        return NULL;
    gconstpointer data = g_bytes_get_data(self->shown.rows.data, NULL);
    if (column == 0)
        return g_strdup(self->shown.kind->get_run(data, get_row(self, place)) == 0 ? "A" : "B");
    return self->shown.kind->dup_text(data, get_row(self, place), column);
}

static char *dup_row_text(RlSheet *self, guint place) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < self->shown.kind->n_columns; i++) {
        g_autofree char *cell =
            self->shown.rows.hidden >> i & 1 ? NULL : rl_sheet_dup_cell(self, place, i);
        if (!cell || *cell == '\0')
            continue;
        if (text->len > 0)
            g_string_append_c(text, '\n');
        g_string_append_printf(text, _("%s: %s"), _(self->shown.kind->columns[i].title), cell);
    }
    return g_string_free(text, FALSE);
}

static void describe_cursor(RlSheet *self) {
    g_autofree char *text = dup_row_text(self, self->cursor);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->body), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   text, -1);
    gtk_widget_queue_draw(self->body);
}

static void fit_scrollbar(RlSheet *self) {
    const double n_rows = self->shown.rows.n_rows;
    const double page = MAX(1, (double)gtk_widget_get_height(self->body) / self->row_px);
    const double top = MIN(gtk_adjustment_get_value(self->adjustment), MAX(n_rows - page, 0));
    gtk_adjustment_configure(self->adjustment, top, 0, MAX(n_rows, page), 1, page, page);
}

static void update_header(RlSheet *self) {
    const Sorting *shown = &self->shown;
    for (guint i = 0; i < shown->kind->n_columns; i++) {
        const char *mark = i != shown->column ? "" : shown->is_descending ? " ▾" : " ▴";
        g_autofree char *title = g_strconcat(_(shown->kind->columns[i].title), mark, NULL);
        GtkLabel *label = GTK_LABEL(gtk_button_get_child(GTK_BUTTON(self->buttons[i])));
        if (!g_str_equal(title, gtk_label_get_text(label)))
            gtk_label_set_text(label, title);
        gtk_widget_set_visible(self->buttons[i], !(shown->rows.hidden >> i & 1));
    }
}

/* Empties the sorting. */
static void show(RlSheet *self, Sorting *sorting) {
    clear_sorting(&self->shown);
    self->shown = *sorting;
    *sorting = (Sorting){0};
    self->cursor = MIN(self->cursor, MAX(self->shown.rows.n_rows, 1) - 1);
    update_header(self);
    fit_scrollbar(self);
    describe_cursor(self);
}

static void refresh(RlSheet *self);

static void sort_in_thread(GTask *task, gpointer source G_GNUC_UNUSED, gpointer sorting,
                           GCancellable *cancellable G_GNUC_UNUSED) {
    sort(sorting);
    g_task_return_boolean(task, TRUE);
}

/* The sheet may be gone if the task was cancelled. */
static void on_sorted(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    if (!g_task_propagate_boolean(G_TASK(result), NULL))
        return;
    RlSheet *self = data;
    g_clear_object(&self->sorting);
    show(self, g_task_get_task_data(G_TASK(result)));
    if (self->is_stale)
        refresh(self);
}

static void cancel_sorting(RlSheet *self) {
    g_cancellable_cancel(self->sorting);
    g_clear_object(&self->sorting);
}

static void refresh(RlSheet *self) {
    const gboolean is_quick = self->wanted.rows.n_rows <= MAX_SORTED_IN_PLACE;
    self->is_stale = self->sorting && !is_quick;
    if (self->is_stale)
        return;
    Sorting sorting = self->wanted;
    if (sorting.rows.data)
        g_bytes_ref(sorting.rows.data);
    if (is_quick) {
        cancel_sorting(self);
        sort(&sorting);
        show(self, &sorting);
        return;
    }
    self->sorting = g_cancellable_new();
    gtk_widget_queue_draw(self->body);
    g_autoptr(GTask) task = g_task_new(NULL, self->sorting, on_sorted, self);
    g_task_set_task_data(task, g_memdup2(&sorting, sizeof sorting), free_sorting);
    rl_background_run(task, sort_in_thread);
}

void rl_sheet_set_rows(RlSheet *self, const RlSheetRows *rows) {
    g_bytes_ref(rows->data);
    clear_sorting(&self->wanted);
    self->wanted.rows = *rows;
    refresh(self);
}

void rl_sheet_clear(RlSheet *self) {
    clear_sorting(&self->wanted);
    refresh(self);
}

static void set_sort(RlSheet *self, guint column, gboolean is_descending) {
    self->wanted.column = column;
    self->wanted.is_descending = is_descending;
    self->cursor = 0;
    gtk_adjustment_set_value(self->adjustment, 0);
    refresh(self);
}

void rl_sheet_sort_by(RlSheet *self, guint column) {
    set_sort(self, column,
             (self->wanted.kind->columns[column].flags & RL_SHEET_LARGEST_FIRST) != 0);
}

guint rl_sheet_get_sort_column(RlSheet *self) { return self->wanted.column; }

static void on_header_clicked(RlSheet *self, GtkWidget *button) {
    guint column = 0;
    while (self->buttons[column] != button)
        column++;
    if (column == self->wanted.column)
        set_sort(self, column, !self->wanted.is_descending);
    else
        rl_sheet_sort_by(self, column);
}

GBytes *rl_sheet_get_data(RlSheet *self) { return self->shown.rows.data; }

GArray *rl_sheet_get_order(RlSheet *self) { return self->shown.order; }

static void draw_cell(RlSheet *self, cairo_t *cr, PangoLayout *layout, guint place, guint column,
                      const cairo_rectangle_t *cell) {
    const RlSheetKind *kind = self->shown.kind;
    gconstpointer data = g_bytes_get_data(self->shown.rows.data, NULL);
    const guint row = get_row(self, place), flags = kind->columns[column].flags;
    const double middle = cell->y + cell->height / 2;
    if (column == 0) {
        rl_pane_draw_badge(cr, layout, kind->get_run(data, row), cell->x + 9, middle);
        return;
    }
    const double taken =
        kind->draw ? kind->draw(data, row, column, cr, rl_pane_get_ink(self->body), cell) : 0;
    if (flags & RL_SHEET_GRAPHIC)
        return;
    g_autofree char *text = kind->dup_text(data, row, column);
    rl_pane_draw_text(cr, layout, text,
                      flags & RL_SHEET_NUMBER ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT,
                      cell->x + taken, middle, cell->width - taken);
}

static void draw(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *cr, int width, int height,
                 gpointer data) {
    RlSheet *self = data;
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(self->body, NULL);
    const GdkRGBA ink = rl_pane_get_ink(self->body), accent = {0.21F, 0.52F, 0.89F, 1};
    const double top = gtk_adjustment_get_value(self->adjustment);
    gdk_cairo_set_source_rgba(cr, &ink);
    if (self->sorting && self->shown.rows.n_rows == 0)
        rl_pane_draw_text(cr, layout, _("Sorting…"), PANGO_ALIGN_CENTER, 0, height / 2.0, width);
    for (guint place = (guint)top; place < self->shown.rows.n_rows; place++) {
        const double y = round((place - top) * self->row_px);
        if (y >= height)
            break;
        if (place == self->cursor && gtk_widget_is_focus(self->body))
            rl_pane_fill(cr, accent, 0.3, 0, y, width, self->row_px);
        else if (place % 2 == 1)
            rl_pane_fill(cr, ink, 0.05, 0, y, width, self->row_px);
        for (guint i = 0; i < self->shown.kind->n_columns; i++) {
            graphene_rect_t bounds;
            if (!(self->shown.rows.hidden >> i & 1) &&
                gtk_widget_compute_bounds(self->buttons[i], self->body, &bounds))
                draw_cell(self, cr, layout, place, i,
                          &(cairo_rectangle_t){bounds.origin.x + PADDING_PX, y,
                                               bounds.size.width - 2 * PADDING_PX, self->row_px});
        }
    }
}

static void on_resize(RlSheet *self) {
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(self->body, "0");
    pango_layout_get_pixel_size(layout, NULL, &self->row_px);
    self->row_px += 6;
    fit_scrollbar(self);
}

static void move_cursor(RlSheet *self, double place) {
    self->cursor = (guint)CLAMP(place, 0, MAX(self->shown.rows.n_rows, 1) - 1);
    gtk_adjustment_clamp_page(self->adjustment, self->cursor, self->cursor + 1);
    describe_cursor(self);
}

static void activate_cursor(RlSheet *self) {
    if (self->cursor < self->shown.rows.n_rows)
        g_signal_emit(self, activate_signal, 0, get_row(self, self->cursor));
}

static gboolean on_key(RlSheet *self, guint key, guint code G_GNUC_UNUSED, GdkModifierType held) {
    if (held & (GDK_ALT_MASK | GDK_CONTROL_MASK))
        return FALSE;
    const double page = floor(gtk_adjustment_get_page_size(self->adjustment)), at = self->cursor;
    GtkAdjustment *across = gtk_scrolled_window_get_hadjustment(self->scroller);
    if (key == GDK_KEY_Up || key == GDK_KEY_Down)
        move_cursor(self, key == GDK_KEY_Up ? at - 1 : at + 1);
    else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
        move_cursor(self, key == GDK_KEY_Page_Up ? at - page : at + page);
    else if (key == GDK_KEY_Home || key == GDK_KEY_End)
        move_cursor(self, key == GDK_KEY_Home ? 0 : self->shown.rows.n_rows);
    else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
        gtk_adjustment_set_value(across, gtk_adjustment_get_value(across) +
                                             (key == GDK_KEY_Left ? -60 : 60));
    else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space)
        activate_cursor(self);
    else
        return FALSE;
    return TRUE;
}

static guint get_place_at(RlSheet *self, double y) {
    return (guint)(gtk_adjustment_get_value(self->adjustment) + MAX(y, 0) / self->row_px);
}

static void on_pressed(RlSheet *self, int n_presses, double x G_GNUC_UNUSED, double y) {
    const guint place = get_place_at(self, y);
    /* The viewport would scroll sideways to show the far end of the body. */
    GtkViewport *viewport = GTK_VIEWPORT(gtk_scrolled_window_get_child(self->scroller));
    gtk_viewport_set_scroll_to_focus(viewport, FALSE);
    gtk_widget_grab_focus(self->body);
    gtk_viewport_set_scroll_to_focus(viewport, TRUE);
    if (place >= self->shown.rows.n_rows)
        return;
    /* The first press may have scrolled or replaced the row that was under the pointer. */
    if (n_presses == 1)
        move_cursor(self, place);
    if (n_presses == (self->has_single_click ? 1 : 2))
        activate_cursor(self);
}

void rl_sheet_activate_on_single_click(RlSheet *self) { self->has_single_click = TRUE; }

static gboolean on_scroll(RlSheet *self, double dx G_GNUC_UNUSED, double dy,
                          GtkEventControllerScroll *scroll) {
    if (dy == 0 ||
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll)) & GDK_SHIFT_MASK)
        return FALSE;
    const gboolean is_wheel = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL;
    gtk_adjustment_set_value(self->adjustment, gtk_adjustment_get_value(self->adjustment) +
                                                   (is_wheel ? 2 * dy : dy / self->row_px));
    return TRUE;
}

static gboolean on_tooltip(RlSheet *self, int x G_GNUC_UNUSED, int y, gboolean by_keyboard,
                           GtkTooltip *tooltip) {
    g_autofree char *text = dup_row_text(self, by_keyboard ? self->cursor : get_place_at(self, y));
    gtk_tooltip_set_text(tooltip, text);
    return *text != '\0';
}

void rl_sheet_set_kind(RlSheet *self, const RlSheetKind *kind, const char *name) {
    g_return_if_fail(kind->n_columns <= RL_SHEET_MAX_COLUMNS);
    self->wanted.kind = kind;
    for (guint i = 0; i < kind->n_columns; i++) {
        const RlSheetColumn *column = &kind->columns[i];
        GtkWidget *label =
            g_object_new(GTK_TYPE_LABEL, "width-chars", column->width_chars, "xalign",
                         column->flags & RL_SHEET_NUMBER ? 1.0 : 0.0, NULL);
        self->buttons[i] =
            g_object_new(GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE, "hexpand",
                         (column->flags & RL_SHEET_EXPANDS) != 0, "tooltip-text",
                         column->hint ? _(column->hint) : NULL, NULL);
        g_autofree char *action = g_strdup_printf(_("Sort by %s"), _(column->title));
        gtk_accessible_update_property(GTK_ACCESSIBLE(self->buttons[i]),
                                       GTK_ACCESSIBLE_PROPERTY_LABEL, action, -1);
        g_signal_connect_swapped(self->buttons[i], "clicked", G_CALLBACK(on_header_clicked), self);
        gtk_box_append(self->header, self->buttons[i]);
    }
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->body), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                   -1);
    refresh(self);
}

static gboolean rl_sheet_grab_focus(GtkWidget *widget) {
    return gtk_widget_grab_focus(RL_SHEET(widget)->body);
}

static void rl_sheet_dispose(GObject *object) {
    RlSheet *self = RL_SHEET(object);
    cancel_sorting(self);
    clear_sorting(&self->wanted);
    clear_sorting(&self->shown);
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_SHEET);
    G_OBJECT_CLASS(rl_sheet_parent_class)->dispose(object);
}

static void rl_sheet_class_init(RlSheetClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_sheet_dispose;
    widget_class->grab_focus = rl_sheet_grab_focus;
    activate_signal = g_signal_new("activate-row", RL_TYPE_SHEET, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
    gtk_widget_class_set_css_name(widget_class, "rlsheet");
    gtk_widget_class_set_template_from_resource(widget_class, "/org/rankline/Rankline/rl-sheet.ui");
    gtk_widget_class_bind_template_child(widget_class, RlSheet, scroller);
    gtk_widget_class_bind_template_child(widget_class, RlSheet, header);
    gtk_widget_class_bind_template_child(widget_class, RlSheet, body);
    gtk_widget_class_bind_template_child(widget_class, RlSheet, adjustment);
    gtk_widget_class_bind_template_callback(widget_class, on_resize);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
    gtk_widget_class_bind_template_callback(widget_class, on_pressed);
    gtk_widget_class_bind_template_callback(widget_class, on_scroll);
    gtk_widget_class_bind_template_callback(widget_class, on_tooltip);
}

static void rl_sheet_init(RlSheet *self) {
    self->row_px = 20;
    gtk_widget_init_template(GTK_WIDGET(self));
    rl_style_load("rl-panes.css");
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->body), draw, self, NULL);
    g_signal_connect_object(self->adjustment, "value-changed", G_CALLBACK(gtk_widget_queue_draw),
                            self->body, G_CONNECT_SWAPPED);
    g_signal_connect(self->body, "state-flags-changed", G_CALLBACK(gtk_widget_queue_draw), NULL);
}
