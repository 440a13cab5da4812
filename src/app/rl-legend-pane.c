#include "app/rl-legend-pane.h"

#include "app/rl-background.h"
#include "app/rl-legend-row.h"
#include "app/rl-query.h"
#include "app/rl-style.h"
#include "app/rl-swatch.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

/* The lines that answer one search of one legend. */
typedef struct {
    RlLegendContents *contents;
    gboolean by_family;
    char *text;
    GArray *lines;
} Listing;

struct _RlLegendPane {
    AdwBin parent;
    GtkStack *stack;
    GtkListView *list;
    GtkEditable *search_entry;
    GtkToggleButton *families_button;
    GtkDropDown *coloring;
    GtkWidget *share_title, *a_title, *b_title;
    GMenuModel *menu_model;
    GtkWidget *menu;
    RlView *view;

    RlLegendContents *contents; /* The latest, which the listing may lag behind. */
    Listing *listing;
    gboolean is_listing, is_stale;
    /* The model holds one blank item for each line, and rows are filled in by position. Items that
     * are never replaced keep the scroll position and the focus. */
    GtkStringList *blanks;
    GPtrArray *bound; /* GtkListItem. */

    RlLegendLine chosen; /* What the menu is about. It points to chosen_name. */
    char *chosen_name;
};
G_DEFINE_FINAL_TYPE(RlLegendPane, rl_legend_pane, ADW_TYPE_BIN)

static void free_listing(Listing *listing) {
    rl_legend_contents_unref(listing->contents);
    g_array_unref(listing->lines);
    g_free(listing->text);
    g_free(listing);
}

static const RlLegendLine *get_line(RlLegendPane *self, guint position) {
    return self->listing && position < self->listing->lines->len
               ? &g_array_index(self->listing->lines, RlLegendLine, position)
               : NULL;
}

static void fill_row(gpointer item, gpointer pane) {
    RlLegendPane *self = pane;
    const guint position = gtk_list_item_get_position(item);
    const RlLegendLine *line = get_line(self, position);
    if (line)
        rl_legend_row_show(RL_LEGEND_ROW(gtk_list_item_get_child(item)), line, position,
                           self->listing->contents->state->n_runs, rl_view_get_look(self->view));
}

static void on_setup(RlLegendPane *self G_GNUC_UNUSED, GtkListItem *item) {
    gtk_list_item_set_child(item, g_object_new(RL_TYPE_LEGEND_ROW, NULL));
}

static void on_bind(RlLegendPane *self, GtkListItem *item) {
    g_ptr_array_add(self->bound, item);
    fill_row(item, self);
}

static void on_unbind(RlLegendPane *self, GtkListItem *item) {
    g_ptr_array_remove_fast(self->bound, item);
}

static void resize_model(RlLegendPane *self, guint n_lines) {
    const guint n_before = g_list_model_get_n_items(G_LIST_MODEL(self->blanks)),
                n_kept = MIN(n_before, n_lines);
    g_autofree const char **added = g_new0(const char *, n_lines - n_kept + 1);
    for (guint i = 0; i < n_lines - n_kept; i++)
        added[i] = "";
    gtk_string_list_splice(self->blanks, n_kept, n_before - n_kept, added);
}

static void show_listing(RlLegendPane *self, Listing *listing) {
    g_clear_pointer(&self->listing, free_listing);
    self->listing = listing;
    const guint n_runs = listing->contents->state->n_runs;
    gtk_widget_set_visible(self->share_title, n_runs == 1);
    gtk_widget_set_visible(self->a_title, n_runs > 1);
    gtk_widget_set_visible(self->b_title, n_runs > 1);
    g_ptr_array_foreach(self->bound, fill_row, self);
    resize_model(self, listing->lines->len);
    gtk_stack_set_visible_child_name(self->stack, listing->lines->len > 0 ? "list"
                                                  : *listing->text        ? "no-match"
                                                                          : "empty");
}

static void make_lines(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                       GCancellable *cancellable G_GNUC_UNUSED) {
    Listing *listing = data;
    listing->lines = rl_legend_contents_list(listing->contents, listing->by_family, listing->text);
    g_task_return_boolean(task, TRUE);
}

static void relist(RlLegendPane *self);

static void on_listed(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer pane) {
    RlLegendPane *self = pane;
    Listing *listing = g_task_get_task_data(G_TASK(result));
    self->is_listing = FALSE;
    if (self->view)
        show_listing(self, listing);
    else
        free_listing(listing);
    if (self->is_stale)
        relist(self);
    g_object_unref(self);
}

static void relist(RlLegendPane *self) {
    self->is_stale = self->is_listing;
    if (self->is_listing || !self->contents)
        return;
    self->is_listing = TRUE;
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){rl_legend_contents_ref(self->contents),
                         gtk_toggle_button_get_active(self->families_button),
                         g_strdup(gtk_editable_get_text(self->search_entry)), NULL};
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_listed, g_object_ref(self));
    g_task_set_task_data(task, listing, NULL);
    rl_background_run(task, make_lines);
}

static gpointer compute(const RlViewState *state) { return rl_legend_contents_new(state); }

static void show(GtkWidget *pane, gpointer contents, const RlViewState *state G_GNUC_UNUSED) {
    RlLegendPane *self = RL_LEGEND_PANE(pane);
    g_clear_pointer(&self->contents, rl_legend_contents_unref);
    self->contents = contents;
    relist(self);
}

static void on_view_changed(RlLegendPane *self, guint changes) {
    if (!(changes & RL_VIEW_LOOK) || !self->view)
        return;
    const RlLook *look = rl_view_get_look(self->view);
    gtk_drop_down_set_selected(self->coloring, look->coloring);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "legend.show-all",
                                  look->hidden_families != 0 ||
                                      g_hash_table_size(look->exceptions) > 0);
    g_ptr_array_foreach(self->bound, fill_row, self);
}

static void on_coloring(RlLegendPane *self) {
    const RlColoring coloring = (RlColoring)gtk_drop_down_get_selected(self->coloring);
    if (!self->view || rl_view_get_look(self->view)->coloring == coloring)
        return;
    rl_view_get_look(self->view)->coloring = coloring;
    rl_view_apply_look(self->view);
}

static void toggle(RlLegendPane *self, guint position) {
    const RlLegendLine *line = get_line(self, position);
    if (!line || line->kind == RL_LINE_HEADING)
        return;
    RlLook *look = rl_view_get_look(self->view);
    if (line->kind == RL_LINE_FAMILY)
        rl_look_set_family_hidden(look, line->family, !(look->hidden_families >> line->family & 1));
    else
        rl_look_set_hidden(look, line->name, !rl_look_is_hidden(look, line->name));
    rl_view_apply_look(self->view);
}

static void on_toggle(GtkWidget *pane, const char *action G_GNUC_UNUSED, GVariant *position) {
    toggle(RL_LEGEND_PANE(pane), g_variant_get_uint32(position));
}

static void point_menu_at(RlLegendPane *self, guint position) {
    for (guint i = 0; i < self->bound->len; i++) {
        GtkListItem *item = self->bound->pdata[i];
        graphene_rect_t box;
        if (gtk_list_item_get_position(item) == position &&
            gtk_widget_compute_bounds(gtk_list_item_get_child(item), GTK_WIDGET(self), &box))
            gtk_popover_set_pointing_to(GTK_POPOVER(self->menu),
                                        &(GdkRectangle){(int)box.origin.x, (int)box.origin.y,
                                                        (int)box.size.width, (int)box.size.height});
    }
}

static void on_menu(GtkWidget *pane, const char *action G_GNUC_UNUSED, GVariant *position) {
    RlLegendPane *self = RL_LEGEND_PANE(pane);
    const RlLegendLine *line = get_line(self, g_variant_get_uint32(position));
    if (!line)
        return;
    g_free(self->chosen_name);
    self->chosen = *line;
    self->chosen.name = self->chosen_name = g_strdup(line->name);
    const gboolean has_color = line->kind != RL_LINE_FAMILY;
    gtk_widget_action_set_enabled(pane, "legend.solo", TRUE);
    gtk_widget_action_set_enabled(pane, "legend.pick-color", has_color);
    gtk_widget_action_set_enabled(
        pane, "legend.reset-color",
        has_color && g_hash_table_contains(rl_view_get_look(self->view)->colors, line->name));
    point_menu_at(self, g_variant_get_uint32(position));
    gtk_popover_popup(GTK_POPOVER(self->menu));
}

static void on_solo(GtkWidget *pane, const char *action G_GNUC_UNUSED,
                    GVariant *unused G_GNUC_UNUSED) {
    RlLegendPane *self = RL_LEGEND_PANE(pane);
    if (self->chosen.kind == RL_LINE_FAMILY)
        rl_look_solo_family(rl_view_get_look(self->view), self->chosen.family);
    else
        rl_look_solo(rl_view_get_look(self->view), self->chosen.name);
    rl_view_apply_look(self->view);
}

static void on_show_all(GtkWidget *pane, const char *action G_GNUC_UNUSED,
                        GVariant *unused G_GNUC_UNUSED) {
    rl_look_show_all(rl_view_get_look(RL_LEGEND_PANE(pane)->view));
    rl_view_apply_look(RL_LEGEND_PANE(pane)->view);
}

static void set_chosen_color(RlLegendPane *self, RlColor color) {
    rl_look_set_color(rl_view_get_look(self->view), self->chosen.name, color);
    rl_view_apply_look(self->view);
}

static void on_color_response(GtkColorChooser *dialog, int response, RlLegendPane *self) {
    GdkRGBA rgba;
    gtk_color_chooser_get_rgba(dialog, &rgba);
    if (response == GTK_RESPONSE_OK)
        set_chosen_color(self, 0xff000000 | (RlColor)lroundf(rgba.red * 255) << 16 |
                                   (RlColor)lroundf(rgba.green * 255) << 8 |
                                   (RlColor)lroundf(rgba.blue * 255));
    gtk_window_destroy(GTK_WINDOW(dialog));
}

static void on_pick_color(GtkWidget *pane, const char *action G_GNUC_UNUSED,
                          GVariant *unused G_GNUC_UNUSED) {
    RlLegendPane *self = RL_LEGEND_PANE(pane);
    g_autofree char *name = rl_text_dup_short(self->chosen.name, 40),
                    *title = g_strdup_printf(_("Colour of %s"), name);
    GtkWidget *dialog = gtk_color_chooser_dialog_new(title, GTK_WINDOW(gtk_widget_get_root(pane)));
    const GdkRGBA rgba = rl_color_to_rgba(self->chosen.color);
    g_object_set(dialog, "modal", TRUE, "destroy-with-parent", TRUE, "use-alpha", FALSE, "rgba",
                 &rgba, NULL);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_color_response), self,
                            G_CONNECT_DEFAULT);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void on_reset_color(GtkWidget *pane, const char *action G_GNUC_UNUSED,
                           GVariant *unused G_GNUC_UNUSED) {
    set_chosen_color(RL_LEGEND_PANE(pane), 0);
}

void rl_legend_pane_set_view(RlLegendPane *self, RlView *view) {
    static const RlQuery query = {RL_VIEW_RANGE | RL_VIEW_FILTER | RL_VIEW_LOOK, compute, show,
                                  (GDestroyNotify)rl_legend_contents_unref};
    self->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    on_view_changed(self, RL_VIEW_LOOK);
    rl_query_attach(&query, GTK_WIDGET(self), view);
}

static void rl_legend_pane_dispose(GObject *object) {
    RlLegendPane *self = RL_LEGEND_PANE(object);
    if (self->menu)
        gtk_list_view_set_model(self->list, NULL);
    g_clear_pointer(&self->menu, gtk_widget_unparent);
    g_clear_pointer(&self->listing, free_listing);
    g_clear_pointer(&self->contents, rl_legend_contents_unref);
    g_clear_object(&self->view);
    G_OBJECT_CLASS(rl_legend_pane_parent_class)->dispose(object);
}

static void rl_legend_pane_finalize(GObject *object) {
    g_ptr_array_unref(RL_LEGEND_PANE(object)->bound);
    g_free(RL_LEGEND_PANE(object)->chosen_name);
    G_OBJECT_CLASS(rl_legend_pane_parent_class)->finalize(object);
}

static void rl_legend_pane_class_init(RlLegendPaneClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_legend_pane_dispose;
    G_OBJECT_CLASS(klass)->finalize = rl_legend_pane_finalize;
    rl_style_load("rl-legend.css");
    gtk_widget_class_set_css_name(widget_class, "legendpane");
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-legend-pane.ui");
#define BIND(member) gtk_widget_class_bind_template_child(widget_class, RlLegendPane, member)
    BIND(stack);
    BIND(list);
    BIND(search_entry);
    BIND(families_button);
    BIND(coloring);
    BIND(share_title);
    BIND(a_title);
    BIND(b_title);
    BIND(menu_model);
#undef BIND
    gtk_widget_class_bind_template_callback(widget_class, on_setup);
    gtk_widget_class_bind_template_callback(widget_class, on_bind);
    gtk_widget_class_bind_template_callback(widget_class, on_unbind);
    gtk_widget_class_bind_template_callback(widget_class, on_coloring);
    gtk_widget_class_bind_template_callback(widget_class, relist);
    gtk_widget_class_bind_template_callback(widget_class, toggle);
    gtk_widget_class_install_action(widget_class, "legend.toggle", "u", on_toggle);
    gtk_widget_class_install_action(widget_class, "legend.menu", "u", on_menu);
    gtk_widget_class_install_action(widget_class, "legend.solo", NULL, on_solo);
    gtk_widget_class_install_action(widget_class, "legend.show-all", NULL, on_show_all);
    gtk_widget_class_install_action(widget_class, "legend.pick-color", NULL, on_pick_color);
    gtk_widget_class_install_action(widget_class, "legend.reset-color", NULL, on_reset_color);
}

static void rl_legend_pane_init(RlLegendPane *self) {
    self->bound = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    self->blanks = gtk_string_list_new(NULL);
    g_autoptr(GtkNoSelection) selection = gtk_no_selection_new(G_LIST_MODEL(self->blanks));
    gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(selection));
    self->menu = gtk_popover_menu_new_from_model(self->menu_model);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->menu), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Legend options"), -1);
    gtk_widget_set_parent(self->menu, GTK_WIDGET(self));
    const char *const idle[] = {"legend.solo", "legend.show-all", "legend.pick-color",
                                "legend.reset-color"};
    for (size_t i = 0; i < G_N_ELEMENTS(idle); i++)
        gtk_widget_action_set_enabled(GTK_WIDGET(self), idle[i], FALSE);
}
