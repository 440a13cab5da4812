#include "app/rl-attribute-list.h"

G_DEFINE_FINAL_TYPE(RlAttributeLine, rl_attribute_line, G_TYPE_OBJECT)

static void rl_attribute_line_finalize(GObject *object) {
    rl_attribute_diff_unref(RL_ATTRIBUTE_LINE(object)->diff);
    G_OBJECT_CLASS(rl_attribute_line_parent_class)->finalize(object);
}

static void rl_attribute_line_class_init(RlAttributeLineClass *klass) {
    G_OBJECT_CLASS(klass)->finalize = rl_attribute_line_finalize;
}

static void rl_attribute_line_init(RlAttributeLine *self G_GNUC_UNUSED) {}

typedef struct {
    guint row;
    guint n_children;
} Line;

struct _RlAttributeList {
    GObject parent;
    RlAttributeDiff *diff;
    GPtrArray *rows;
    GArray *lines;
    GHashTable *folded; /* Object paths. */
    bool is_pair;
};

static GType get_item_type(GListModel *model G_GNUC_UNUSED) { return RL_TYPE_ATTRIBUTE_LINE; }

static guint get_n_items(GListModel *model) { return RL_ATTRIBUTE_LIST(model)->lines->len; }

static gpointer get_item(GListModel *model, guint position) {
    RlAttributeList *self = RL_ATTRIBUTE_LIST(model);
    if (position >= self->lines->len)
        return NULL;
    Line line = g_array_index(self->lines, Line, position);
    RlAttributeLine *item = g_object_new(RL_TYPE_ATTRIBUTE_LINE, NULL);
    item->diff = rl_attribute_diff_ref(self->diff);
    item->row = g_ptr_array_index(self->rows, line.row);
    item->n_children = line.n_children;
    item->is_pair = self->is_pair;
    return item;
}

static void list_model_init(GListModelInterface *iface) {
    iface->get_item_type = get_item_type;
    iface->get_n_items = get_n_items;
    iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(RlAttributeList, rl_attribute_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static const char *get_object(RlAttributeList *self, guint row) {
    return rl_diff_row_get_either(g_ptr_array_index(self->rows, row))->object;
}

static void build_lines(RlAttributeList *self) {
    g_array_set_size(self->lines, 0);
    for (guint first = 0, end = 0; self->rows && first < self->rows->len; first = end) {
        const char *object = get_object(self, first);
        while (end < self->rows->len && g_str_equal(get_object(self, end), object))
            end++;
        g_array_append_vals(self->lines, &(Line){first, end - first}, 1);
        if (rl_attribute_list_is_folded(self, object))
            continue;
        for (guint row = first; row < end; row++)
            g_array_append_vals(self->lines, &(Line){row, 0}, 1);
    }
}

void rl_attribute_list_set_rows(RlAttributeList *self, RlAttributeDiff *diff, GPtrArray *rows,
                                bool is_pair) {
    g_autoptr(RlAttributeDiff) old_diff G_GNUC_UNUSED = self->diff;
    g_autoptr(GPtrArray) old_rows G_GNUC_UNUSED = self->rows;
    guint n_before = self->lines->len;
    self->diff = diff ? rl_attribute_diff_ref(diff) : NULL;
    self->rows = rows ? g_ptr_array_ref(rows) : NULL;
    self->is_pair = is_pair;
    build_lines(self);
    g_list_model_items_changed(G_LIST_MODEL(self), 0, n_before, self->lines->len);
}

void rl_attribute_list_toggle(RlAttributeList *self, guint position) {
    Line line = g_array_index(self->lines, Line, position);
    const char *object = get_object(self, line.row);
    bool was_folded = g_hash_table_remove(self->folded, object);
    if (!was_folded)
        g_hash_table_add(self->folded, g_strdup(object));
    build_lines(self);
    g_list_model_items_changed(G_LIST_MODEL(self), position + 1, was_folded ? 0 : line.n_children,
                               was_folded ? line.n_children : 0);
}

bool rl_attribute_list_is_folded(RlAttributeList *self, const char *object) {
    return g_hash_table_contains(self->folded, object);
}

void rl_attribute_list_reset_folds(RlAttributeList *self) { g_hash_table_remove_all(self->folded); }

static void rl_attribute_list_finalize(GObject *object) {
    RlAttributeList *self = RL_ATTRIBUTE_LIST(object);
    g_clear_pointer(&self->diff, rl_attribute_diff_unref);
    g_clear_pointer(&self->rows, g_ptr_array_unref);
    g_array_unref(self->lines);
    g_hash_table_unref(self->folded);
    G_OBJECT_CLASS(rl_attribute_list_parent_class)->finalize(object);
}

static void rl_attribute_list_class_init(RlAttributeListClass *klass) {
    G_OBJECT_CLASS(klass)->finalize = rl_attribute_list_finalize;
}

static void rl_attribute_list_init(RlAttributeList *self) {
    self->lines = g_array_new(FALSE, FALSE, sizeof(Line));
    self->folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

RlAttributeList *rl_attribute_list_new(void) { return g_object_new(RL_TYPE_ATTRIBUTE_LIST, NULL); }
