#include "app/rl-attribute-marks.h"

#include "analysis/rl-attribute-spelling.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

static const struct {
    const char *icon;
    const char *style;
    const char *label;
} looks[RL_DIFF_N_STATUSES] = {
    [RL_DIFF_SAME] = {"object-select-symbolic", "dim-label", N_("Same")},
    [RL_DIFF_CHANGED] = {"document-edit-symbolic", "warning", N_("Changed")},
    [RL_DIFF_ONLY_A] = {"list-remove-symbolic", "only-a", N_("Only in A")},
    [RL_DIFF_ONLY_B] = {"list-add-symbolic", "only-b", N_("Only in B")},
    [RL_DIFF_NOT_COMPARABLE] = {"dialog-warning-symbolic", "error", N_("Not comparable")},
    [RL_DIFF_UNREADABLE] = {"dialog-question-symbolic", "error", N_("Unreadable")},
};

char *rl_attribute_marks_dup_status(const RlDiffRow *row) {
    if (row->status != RL_DIFF_CHANGED)
        return g_strdup(_(looks[row->status].label));
    g_autofree char *count = rl_text_dup_count(row->n_differences);
    return g_strdup_printf(
        ngettext("Changed in %s element", "Changed in %s elements", row->n_differences), count);
}

void rl_attribute_marks_show_status(GtkImage *image, RlDiffStatus status) {
    gtk_image_set_from_icon_name(image, looks[status].icon);
    gtk_widget_set_css_classes(GTK_WIDGET(image), (const char *[]){looks[status].style, NULL});
}

void rl_attribute_marks_show_bytes(GtkLabel *label, const GString *bytes) {
    g_autofree char *text = rl_spelling_dup_display(bytes->str, bytes->len);
    gtk_label_set_attributes(label, NULL);
    gtk_label_set_text(label, text);
}

/* Moves a cut back to the start of the character that it would split. */
static size_t align_cut(const char *text, size_t length, size_t at) {
    for (int i = 0; i < 3 && at > 0 && at < length && (text[at] & 0xc0) == 0x80; i++)
        at--;
    return at;
}

static guint append_part(GString *out, const char *text, size_t from, size_t to) {
    g_autofree char *part = rl_spelling_dup_display(text + from, to > from ? to - from : 0);
    return (guint)g_string_append(out, part)->len;
}

bool rl_attribute_marks_show_text(GtkLabel *label, RlValue value, RlValue other, size_t max_bytes) {
    size_t length, other_length, n_prefix, n_suffix;
    const char *text = rl_value_get_text(value, &length);
    const char *other_text = rl_value_get_text(other, &other_length);
    rl_attribute_find_shared_ends(text, length, other_text, other_length, &n_prefix, &n_suffix);
    size_t from = 0, to = length;
    if (length > max_bytes) {
        from = align_cut(text, length, n_prefix - MIN(n_prefix, max_bytes / 8));
        to = align_cut(text, length, MIN(length, from + max_bytes));
    }
    size_t mark_to = MIN(length - n_suffix, to);

    g_autoptr(GString) shown = g_string_new(length == 0 ? "\"\"" : from > 0 ? "…" : "");
    guint start = append_part(shown, text, from, n_prefix);
    guint end = append_part(shown, text, n_prefix, mark_to);
    append_part(shown, text, mark_to, to);
    g_string_append(shown, to < length ? "…" : "");
    gtk_label_set_text(label, shown->str);

    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    PangoAttribute *marks[] = {
        pango_attr_background_new(0xf5f5, 0xc2c2, 0x1111),
        pango_attr_background_alpha_new(0x6000),
        pango_attr_weight_new(PANGO_WEIGHT_BOLD),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        marks[i]->start_index = start;
        marks[i]->end_index = end;
        pango_attr_list_insert(attributes, marks[i]);
    }
    /* A hyphen at a line break would pass for part of the text. */
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    gtk_label_set_attributes(label, attributes);
    return n_prefix - from > to - mark_to;
}

bool rl_attribute_marks_is_text_change(const RlDiffRow *row) {
    return row->status == RL_DIFF_CHANGED && row->a->type->type_class == RL_CLASS_STRING &&
           rl_shape_count_items(row->a->shape) == 1;
}

void rl_attribute_marks_show_side(GtkLabel *label, const RlDiffRow *row, const RlAttribute *side,
                                  size_t max_bytes) {
    bool ends_matter = false;
    if (rl_attribute_marks_is_text_change(row)) {
        const RlAttribute *other = side == row->a ? row->b : row->a;
        ends_matter = rl_attribute_marks_show_text(label, rl_attribute_get_item(side, 0),
                                                   rl_attribute_get_item(other, 0), max_bytes);
    } else {
        g_autoptr(GString) cell = g_string_new(side ? "" : "—");
        rl_diff_row_append_cell(cell, row, side, max_bytes);
        rl_attribute_marks_show_bytes(label, cell);
    }
    if (gtk_label_get_ellipsize(label) != PANGO_ELLIPSIZE_NONE)
        gtk_label_set_ellipsize(label, ends_matter ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_END);
}
