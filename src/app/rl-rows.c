#include "app/rl-rows.h"

typedef struct {
    GArray *rows;
    gpointer owner;
    GDestroyNotify free_owner;
} Contents;

struct _RlRows {
    GObject parent;
    Contents *contents;
};

static void clear_contents(gpointer data) {
    Contents *contents = data;
    g_clear_pointer(&contents->rows, g_array_unref);
    if (contents->owner)
        contents->free_owner(contents->owner);
}

static void release_contents(gpointer contents) { g_rc_box_release_full(contents, clear_contents); }

static GType get_item_type(GListModel *model G_GNUC_UNUSED) { return G_TYPE_OBJECT; }

static guint get_n_items(GListModel *model) {
    const GArray *rows = RL_ROWS(model)->contents->rows;
    return rows ? rows->len : 0;
}

static gpointer get_item(GListModel *model, guint position) {
    Contents *contents = RL_ROWS(model)->contents;
    if (position >= get_n_items(model))
        return NULL;
    GObject *item = g_object_new(G_TYPE_OBJECT, NULL);
    g_object_set_data(item, "row",
                      contents->rows->data +
                          (size_t)position * g_array_get_element_size(contents->rows));
    g_object_set_data_full(item, "contents", g_rc_box_acquire(contents), release_contents);
    return item;
}

static void init_model(GListModelInterface *iface) {
    iface->get_item_type = get_item_type;
    iface->get_n_items = get_n_items;
    iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(RlRows, rl_rows, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, init_model))

RlRows *rl_rows_new(void) { return g_object_new(RL_TYPE_ROWS, NULL); }

void rl_rows_take(RlRows *self, GArray *rows, gpointer owner, GDestroyNotify free_owner) {
    const guint n_before = get_n_items(G_LIST_MODEL(self));
    release_contents(self->contents);
    self->contents = g_rc_box_new(Contents);
    *self->contents = (Contents){rows, owner, free_owner};
    g_list_model_items_changed(G_LIST_MODEL(self), 0, n_before, get_n_items(G_LIST_MODEL(self)));
}

gconstpointer rl_rows_get_row(gpointer item) { return g_object_get_data(item, "row"); }

GArray *rl_rows_get_array(RlRows *self) { return self->contents->rows; }

static void rl_rows_finalize(GObject *object) {
    release_contents(RL_ROWS(object)->contents);
    G_OBJECT_CLASS(rl_rows_parent_class)->finalize(object);
}

static void rl_rows_class_init(RlRowsClass *klass) {
    G_OBJECT_CLASS(klass)->finalize = rl_rows_finalize;
}

static void rl_rows_init(RlRows *self) { self->contents = g_rc_box_new0(Contents); }
