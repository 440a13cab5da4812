#include "app/rl-attribute-row.h"

#include "analysis/rl-attribute-spelling.h"
#include "app/rl-attribute-marks.h"
#include "app/rl-names.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

#define ONE_LINE_FROM_PX 560
#define GAP_PX 6
#define LINE_GAP_PX 2
#define INDENT_PX 12
#define NAME_CHARS 200
#define VALUE_BYTES 120

enum { SHORT_LIST = 3 };

struct _RlAttributeRow {
    GtkWidget parent;
    GtkWidget *icon;
    GtkWidget *name;
    GtkWidget *value_a;
    GtkWidget *value_b;
    RlAttributeLine *line;
};
G_DEFINE_FINAL_TYPE(RlAttributeRow, rl_attribute_row, GTK_TYPE_WIDGET)

static int measure_least(GtkWidget *child, GtkOrientation orientation) {
    int least;
    gtk_widget_measure(child, orientation, -1, &least, NULL, NULL, NULL);
    return least;
}

static int measure_line(RlAttributeRow *self) {
    int height = 0;
    for (GtkWidget *child = self->icon; child; child = gtk_widget_get_next_sibling(child))
        height = MAX(height, measure_least(child, GTK_ORIENTATION_VERTICAL));
    return height;
}

static bool takes_two_lines(RlAttributeRow *self, int width) {
    return self->line && gtk_widget_get_visible(self->value_b) && width >= 0 &&
           width < ONE_LINE_FROM_PX;
}

static GtkSizeRequestMode get_request_mode(GtkWidget *widget G_GNUC_UNUSED) {
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *least,
                    int *natural, int *least_baseline G_GNUC_UNUSED,
                    int *natural_baseline G_GNUC_UNUSED) {
    RlAttributeRow *self = RL_ATTRIBUTE_ROW(widget);
    if (orientation == GTK_ORIENTATION_HORIZONTAL)
        *least = 200;
    else if (takes_two_lines(self, for_size))
        *least = 2 * measure_line(self) + LINE_GAP_PX;
    else
        *least = measure_line(self);
    *natural = *least;
}

static void place(GtkWidget *child, GtkAllocation box, int row_width) {
    if (!gtk_widget_should_layout(child))
        return;
    box.width = MAX(box.width, measure_least(child, GTK_ORIENTATION_HORIZONTAL));
    if (gtk_widget_get_direction(child) == GTK_TEXT_DIR_RTL)
        box.x = row_width - box.x - box.width;
    gtk_widget_size_allocate(child, &box, -1);
}

static void size_allocate(GtkWidget *widget, int width, int height G_GNUC_UNUSED,
                          int baseline G_GNUC_UNUSED) {
    RlAttributeRow *self = RL_ATTRIBUTE_ROW(widget);
    bool is_object = self->line && self->line->n_children > 0;
    bool is_pair = gtk_widget_get_visible(self->value_b);
    bool is_stacked = is_pair && width < ONE_LINE_FROM_PX;
    int line = measure_line(self), icon = measure_least(self->icon, GTK_ORIENTATION_HORIZONTAL);
    int icon_x = is_object ? 0 : INDENT_PX, name_x = icon_x + icon + GAP_PX;
    int values_x = is_stacked ? name_x : width < ONE_LINE_FROM_PX ? width / 2 : width / 3;
    int values_y = takes_two_lines(self, width) ? line + LINE_GAP_PX : 0;
    int name_end = is_object || is_stacked ? width : values_x - GAP_PX;
    int value = is_pair ? (width - values_x - GAP_PX) / 2 : width - values_x;

    gtk_widget_set_child_visible(self->name, self->line || !is_stacked);
    place(self->icon, (GtkAllocation){icon_x, 0, icon, line}, width);
    place(self->name, (GtkAllocation){name_x, 0, name_end - name_x, line}, width);
    place(self->value_a, (GtkAllocation){values_x, values_y, value, line}, width);
    place(self->value_b, (GtkAllocation){width - value, values_y, value, line}, width);
}

static void show_fold(RlAttributeRow *self, guint position G_GNUC_UNUSED,
                      guint n_removed G_GNUC_UNUSED, guint n_added G_GNUC_UNUSED,
                      RlAttributeList *list) {
    if (!self->line || self->line->n_children == 0)
        return;
    bool is_folded =
        rl_attribute_list_is_folded(list, rl_diff_row_get_either(self->line->row)->object);
    gtk_image_set_from_icon_name(GTK_IMAGE(self->icon),
                                 is_folded ? "pan-end-symbolic" : "pan-down-symbolic");
    gtk_accessible_update_state(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_STATE_EXPANDED, !is_folded,
                                -1);
}

static void set_style(GtkWidget *widget, const char *style) {
    gtk_widget_set_css_classes(widget, (const char *[]){style, NULL});
}

static void show_object(RlAttributeRow *self, RlAttributeList *list) {
    g_autofree char *path =
        rl_text_dup_short(rl_diff_row_get_either(self->line->row)->object, NAME_CHARS);
    g_autofree char *count = rl_text_dup_count(self->line->n_children);
    /* Translators: an object's path, and how many of its attributes are listed. */
    g_autofree char *title = g_strdup_printf(_("%s  (%s)"), path, count);
    gtk_label_set_text(GTK_LABEL(self->name), title);
    set_style(self->name, "heading");
    set_style(self->icon, NULL);
    show_fold(self, 0, 0, 0, list);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self), path);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
    rl_names_set_on_holder(GTK_WIDGET(self), title);
}

/* Two long lists can start alike, so their first differing element stands for them. */
static void show_first_difference(const RlDiffRow *row, RlTolerance tolerance, GtkLabel *a,
                                  GtkLabel *b) {
    if (row->status != RL_DIFF_CHANGED || rl_shape_count_items(row->a->shape) <= SHORT_LIST)
        return;
    g_autoptr(GArray) pairs = rl_attribute_list_differences(row->a, row->b, tolerance, 1, NULL);
    for (guint side = 0; side < 2 && pairs->len > 0; side++) {
        const RlElementPair *pair = &g_array_index(pairs, RlElementPair, 0);
        g_autoptr(GString) text = g_string_append(g_string_new(pair->index), " = ");
        rl_spelling_append_value(text, side == 0 ? pair->a : pair->b, VALUE_BYTES);
        rl_attribute_marks_show_bytes(side == 0 ? a : b,
                                      g_string_append(text, row->n_differences > 1 ? ", …" : ""));
    }
}

static void show_attribute(RlAttributeRow *self) {
    const RlDiffRow *row = self->line->row;
    GtkLabel *a = GTK_LABEL(self->value_a), *b = GTK_LABEL(self->value_b);
    bool is_pair = self->line->is_pair, is_tinted = is_pair && row->status != RL_DIFF_SAME;
    g_autofree char *name = rl_text_dup_short(rl_diff_row_get_either(row)->name, NAME_CHARS);
    gtk_label_set_text(GTK_LABEL(self->name), name);
    set_style(self->name, NULL);
    rl_attribute_marks_show_side(a, row, row->a, VALUE_BYTES);
    rl_attribute_marks_show_side(b, row, row->b, VALUE_BYTES);
    show_first_difference(row, rl_attribute_diff_get_tolerance(self->line->diff), a, b);
    set_style(self->value_a, is_tinted && row->a ? "side-a" : "side");
    set_style(self->value_b, is_tinted && row->b ? "side-b" : "side");
    if (is_pair || row->status == RL_DIFF_UNREADABLE)
        rl_attribute_marks_show_status(GTK_IMAGE(self->icon), row->status);
    else
        gtk_image_clear(GTK_IMAGE(self->icon));

    g_autofree char *status = rl_attribute_marks_dup_status(row);
    g_autofree char *summary = is_pair
                                   ? g_strdup_printf(_("%s\n%s\nA: %s\nB: %s"), name, status,
                                                     gtk_label_get_text(a), gtk_label_get_text(b))
                                   : g_strconcat(name, "\n", gtk_label_get_text(a), NULL);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self), summary);
    gtk_accessible_reset_state(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_STATE_EXPANDED);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, summary,
                                   -1);
    rl_names_set_on_holder(GTK_WIDGET(self), summary);
}

static void on_setup(RlAttributeList *list, GtkListItem *item) {
    GtkWidget *row = g_object_new(RL_TYPE_ATTRIBUTE_ROW, NULL);
    g_signal_connect_object(list, "items-changed", G_CALLBACK(show_fold), row, G_CONNECT_SWAPPED);
    gtk_list_item_set_child(item, row);
}

static void on_bind(RlAttributeList *list, GtkListItem *item) {
    RlAttributeRow *self = RL_ATTRIBUTE_ROW(gtk_list_item_get_child(item));
    g_set_object(&self->line, gtk_list_item_get_item(item));
    bool is_object = self->line->n_children > 0;
    gtk_widget_set_visible(self->value_a, !is_object);
    gtk_widget_set_visible(self->value_b, !is_object && self->line->is_pair);
    if (is_object)
        show_object(self, list);
    else
        show_attribute(self);
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

GtkListItemFactory *rl_attribute_row_new_factory(RlAttributeList *list) {
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_object(factory, "setup", G_CALLBACK(on_setup), list, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "bind", G_CALLBACK(on_bind), list, G_CONNECT_SWAPPED);
    return factory;
}

static void rl_attribute_row_dispose(GObject *object) {
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_ATTRIBUTE_ROW);
    g_clear_object(&RL_ATTRIBUTE_ROW(object)->line);
    G_OBJECT_CLASS(rl_attribute_row_parent_class)->dispose(object);
}

static void rl_attribute_row_class_init(RlAttributeRowClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_attribute_row_dispose;
    widget_class->get_request_mode = get_request_mode;
    widget_class->measure = measure;
    widget_class->size_allocate = size_allocate;
    gtk_widget_class_set_css_name(widget_class, "attributerow");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-attribute-row.ui");
    gtk_widget_class_bind_template_child(widget_class, RlAttributeRow, icon);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeRow, name);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeRow, value_a);
    gtk_widget_class_bind_template_child(widget_class, RlAttributeRow, value_b);
}

static void rl_attribute_row_init(RlAttributeRow *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
