#include "app/rl-attribute-details.h"

#include "analysis/rl-attribute-layout.h"
#include "analysis/rl-attribute-spelling.h"
#include "app/rl-attribute-marks.h"
#include "app/rl-background.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

#define NAME_CHARS 1000
#define TEXT_BYTES 4000
#define LIST_BYTES 100
#define ELEMENT_BYTES 120
#define ELEMENTS_PER_PAGE 100

struct _RlAttributeDetails {
    GtkBox parent;
    GtkWidget *back_button;
    GtkLabel *name_label;
    GtkLabel *object_label;
    GtkWidget *status_box;
    GtkImage *status_icon;
    GtkLabel *status_label;
    GtkLabel *reason_label;
    GtkScrolledWindow *scroller;
    GtkGrid *sides;
    GtkWidget *elements_box;
    GtkGrid *elements;
    GtkWidget *more_button;
    RlAttributeLine *line;
    GCancellable *cancellable;
    guint n_elements;
};
G_DEFINE_FINAL_TYPE(RlAttributeDetails, rl_attribute_details, GTK_TYPE_BOX)

static GtkLabel *new_cell(const char *text, const char *style) {
    GtkLabel *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0, "wrap", TRUE,
                     "wrap-mode", PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(label), style);
    return label;
}

static GtkLabel *add_cell(GtkGrid *grid, int column, int row, const char *text, const char *style) {
    GtkLabel *label = new_cell(text, style);
    gtk_grid_attach(grid, GTK_WIDGET(label), column, row, 1, 1);
    return label;
}

/* A hyphen at a line break would pass for part of a value. */
static void forbid_hyphens(GtkLabel *label) {
    if (gtk_label_get_attributes(label))
        return;
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    gtk_label_set_attributes(label, attributes);
}

static void add_heading(RlAttributeDetails *self, int row, const char *text) {
    gtk_grid_attach(self->sides, GTK_WIDGET(new_cell(text, "heading")), 0, row,
                    self->line->is_pair ? 2 : 1, 1);
}

static GtkWidget *new_layout(const RlDatatype *compound, const RlDatatype *other) {
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
    g_autoptr(GArray) lines = rl_layout_list_lines(compound, other);
    for (guint i = 0; i < lines->len; i++) {
        const RlLayoutLine *line = &g_array_index(lines, RlLayoutLine, i);
        g_autofree char *name =
            line->member ? rl_text_dup_short(line->member->name, NAME_CHARS)
                         : g_strdup(C_("padding between the members of a compound", "gap"));
        g_autofree char *text = g_strdup_printf("%s%zu+%zu  %s", line->is_changed ? "≠ " : "",
                                                line->offset, line->size, name);
        GtkWidget *label = GTK_WIDGET(new_cell(text, line->is_changed ? "moved" : "side"));
        if (!line->member)
            gtk_widget_add_css_class(label, "gap");
        gtk_box_append(GTK_BOX(box), label);
    }
    g_autofree char *total = g_strdup_printf(
        ngettext("%zu byte in all", "%zu bytes in all", compound->size), compound->size);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(new_cell(total, "side")));
    return box;
}

static void add_words(GtkGrid *grid, int column, int row, const GString *words, const char *style) {
    GtkLabel *label = add_cell(grid, column, row, NULL, style);
    rl_attribute_marks_show_bytes(label, words);
    gtk_widget_add_css_class(GTK_WIDGET(label), "caption");
    gtk_label_set_selectable(label, TRUE);
    forbid_hyphens(label);
}

enum { ROW_TITLES, ROW_VALUE = 2, ROW_TYPE = 4, ROW_SHAPE = 6, ROW_LAYOUT = 8 };

static void add_side(RlAttributeDetails *self, int column, const RlAttribute *side,
                     const RlAttribute *other) {
    const RlDiffRow *row = self->line->row;
    const char *style = !self->line->is_pair || !side ? "side" : column == 0 ? "side-a" : "side-b";
    GtkLabel *value = add_cell(self->sides, column, ROW_VALUE, NULL, style);
    /* The table of elements says more than a long list would. */
    bool is_list = row->status == RL_DIFF_CHANGED && !rl_attribute_marks_is_text_change(row);
    rl_attribute_marks_show_side(value, row, side, is_list ? LIST_BYTES : TEXT_BYTES);
    gtk_label_set_selectable(value, TRUE);
    forbid_hyphens(value);
    if (!side || side->problem)
        return;

    g_autoptr(GString) ours = g_string_new(NULL);
    g_autoptr(GString) words = g_string_new(NULL);
    rl_spelling_append_type(words, side->type, RL_SPELLING_HDF5);
    rl_spelling_append_type(ours, side->type, RL_SPELLING_OURS);
    if (!rl_layout_find_compound(side->type))
        g_string_append_printf(words, " (%s)", ours->str);
    add_words(self->sides, column, ROW_TYPE, words, "side");
    rl_spelling_append_shape(g_string_truncate(words, 0), side->shape, RL_SPELLING_HDF5);
    add_words(self->sides, column, ROW_SHAPE, words, "side");

    const RlDatatype *compound = rl_layout_find_compound(side->type);
    if (compound)
        gtk_grid_attach(self->sides,
                        new_layout(compound, other ? rl_layout_find_compound(other->type) : NULL),
                        column, ROW_LAYOUT, 1, 1);
}

static void show_sides(RlAttributeDetails *self) {
    const RlDiffRow *row = self->line->row;
    add_side(self, 0, row->a, row->b);
    if (self->line->is_pair) {
        add_cell(self->sides, 0, ROW_TITLES, _("A"), "title-a");
        add_cell(self->sides, 1, ROW_TITLES, _("B"), "title-b");
        add_side(self, 1, row->b, row->a);
    }
    const struct {
        int row;
        const char *title;
    } sections[] = {
        {ROW_VALUE, _("Value")},
        {ROW_TYPE, _("Type")},
        {ROW_SHAPE, _("Shape")},
        {ROW_LAYOUT, _("Layout (offset+size)")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (gtk_grid_get_child_at(self->sides, 0, sections[i].row) ||
            gtk_grid_get_child_at(self->sides, 1, sections[i].row))
            add_heading(self, sections[i].row - 1, sections[i].title);
    }
}

static void add_element_value(GtkGrid *grid, int column, int row, RlValue value, RlValue other) {
    GtkLabel *label = add_cell(grid, column, row, NULL, column == 1 ? "side-a" : "side-b");
    if (value.type->type_class == RL_CLASS_STRING) {
        rl_attribute_marks_show_text(label, value, other, ELEMENT_BYTES);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    rl_spelling_append_value(text, value, ELEMENT_BYTES);
    rl_attribute_marks_show_bytes(label, text);
    forbid_hyphens(label);
}

static void add_element(GtkGrid *grid, int row, const RlElementPair *pair) {
    g_autofree char *index = rl_text_dup_short(pair->index, NAME_CHARS);
    g_autofree char *change = rl_element_pair_dup_change(pair);
    forbid_hyphens(add_cell(grid, 0, row, *index ? index : "—", "side"));
    add_element_value(grid, 1, row, pair->a, pair->b);
    add_element_value(grid, 2, row, pair->b, pair->a);
    forbid_hyphens(add_cell(grid, 3, row, change ? change : "—", "side"));
}

static void list_elements(GTask *task, gpointer source, gpointer max_pairs,
                          GCancellable *cancellable) {
    const RlAttributeLine *line = source;
    g_task_return_pointer(task,
                          rl_attribute_list_differences(line->row->a, line->row->b,
                                                        rl_attribute_diff_get_tolerance(line->diff),
                                                        GPOINTER_TO_UINT(max_pairs), cancellable),
                          (GDestroyNotify)g_array_unref);
}

static void on_elements_listed(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    g_autoptr(GArray) pairs = g_task_propagate_pointer(G_TASK(result), NULL);
    if (!pairs)
        return; /* Cancelled, and the widget may be gone. */
    RlAttributeDetails *self = data;
    if (self->n_elements == 0) {
        add_cell(self->elements, 0, 0, _("Index"), "title");
        add_cell(self->elements, 1, 0, _("A"), "title-a");
        add_cell(self->elements, 2, 0, _("B"), "title-b");
        add_cell(self->elements, 3, 0, _("Change"), "title");
    }
    for (; self->n_elements < pairs->len; self->n_elements++)
        add_element(self->elements, (int)self->n_elements + 1,
                    &g_array_index(pairs, RlElementPair, self->n_elements));
    gtk_widget_set_visible(self->elements_box, TRUE);
    gtk_widget_set_visible(self->more_button, self->n_elements < self->line->row->n_differences);
}

static void cancel_listing(RlAttributeDetails *self) {
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
}

static void show_more_elements(RlAttributeDetails *self) {
    cancel_listing(self);
    self->cancellable = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(self->line, self->cancellable, on_elements_listed, self);
    g_task_set_task_data(task, GUINT_TO_POINTER(self->n_elements + ELEMENTS_PER_PAGE), NULL);
    rl_background_run(task, list_elements);
}

static void clear_grid(GtkGrid *grid) {
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(grid)));)
        gtk_grid_remove(grid, child);
}

void rl_attribute_details_set_line(RlAttributeDetails *self, RlAttributeLine *line) {
    cancel_listing(self);
    g_set_object(&self->line, line);
    clear_grid(self->sides);
    clear_grid(self->elements);
    self->n_elements = 0;
    gtk_widget_set_visible(self->elements_box, FALSE);
    if (!line)
        return;

    const RlDiffRow *row = line->row;
    g_autofree char *name = rl_text_dup_short(rl_diff_row_get_either(row)->name, NAME_CHARS);
    g_autofree char *object = rl_text_dup_short(rl_diff_row_get_either(row)->object, NAME_CHARS);
    g_autofree char *status = rl_attribute_marks_dup_status(row);
    g_autofree char *reason = line->is_pair ? rl_diff_row_dup_reason(row) : NULL;
    gtk_label_set_text(self->name_label, name);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->name_label), name);
    gtk_label_set_text(self->object_label, object);
    gtk_label_set_text(self->status_label, status);
    rl_attribute_marks_show_status(self->status_icon, row->status);
    gtk_widget_set_visible(self->status_box, line->is_pair);
    gtk_label_set_text(self->reason_label, reason ? reason : "");
    gtk_widget_set_visible(GTK_WIDGET(self->reason_label), reason != NULL);
    show_sides(self);
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
    if (row->status == RL_DIFF_CHANGED && !rl_attribute_marks_is_text_change(row))
        show_more_elements(self);
}

RlAttributeLine *rl_attribute_details_get_line(RlAttributeDetails *self) { return self->line; }

static gboolean grab_focus(GtkWidget *widget) {
    return gtk_widget_grab_focus(RL_ATTRIBUTE_DETAILS(widget)->back_button);
}

static void rl_attribute_details_dispose(GObject *object) {
    RlAttributeDetails *self = RL_ATTRIBUTE_DETAILS(object);
    cancel_listing(self);
    g_clear_object(&self->line);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_ATTRIBUTE_DETAILS);
    G_OBJECT_CLASS(rl_attribute_details_parent_class)->dispose(object);
}

static void rl_attribute_details_class_init(RlAttributeDetailsClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_attribute_details_dispose;
    widget_class->grab_focus = grab_focus;
    gtk_widget_class_set_css_name(widget_class, "attributedetails");
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-attribute-details.ui");
    gtk_widget_class_bind_template_child(widget_class, RlAttributeDetails, back_button);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeDetails, name_label);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeDetails, object_label);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeDetails, status_box);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeDetails, status_icon);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeDetails, status_label);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeDetails, reason_label);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeDetails, scroller);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeDetails, sides);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeDetails, elements_box);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeDetails, elements);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeDetails, more_button);
    gtk_widget_class_bind_template_callback(widget_class, show_more_elements);
}

static void rl_attribute_details_init(RlAttributeDetails *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
