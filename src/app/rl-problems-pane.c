#include "app/rl-problems-pane.h"

#include "analysis/rl-traffic.h"
#include "app/rl-pane-parts.h"
#include "app/rl-query.h"
#include "app/rl-sheet.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

enum { COLUMN_RUN, COLUMN_PROBLEM, COLUMN_LANE, COLUMN_TIME };

typedef struct {
    uint32_t lane;  /* RL_NO_LANE for a warning. */
    uint32_t index; /* Among the run's warnings or the lane's leftovers. */
    uint8_t run;
    uint8_t is_skew;
    uint8_t is_undrawn; /* Then `index` is among the run's undrawn kinds. */
} Problem;

typedef struct {
    RlViewState *state;
    GArray *problems; /* The warnings come first, then the undrawn kinds. */
    guint n_warnings, n_undrawn;
    RlArrow worst[RL_MAX_RUNS];
} Answer;

struct _RlProblemsPane {
    AdwBin parent;
    GtkStack *stack;
    GtkLabel *summary;
    RlSheet *sheet;
    RlView *view;
};
G_DEFINE_FINAL_TYPE(RlProblemsPane, rl_problems_pane, ADW_TYPE_BIN)

static const Problem *get_problem(const Answer *answer, guint row) {
    return &g_array_index(answer->problems, Problem, row);
}

static guint get_run(gconstpointer answer, guint row) { return get_problem(answer, row)->run; }

static RlItem get_item(const Answer *answer, const Problem *problem) {
    const RlArrow *worst = &answer->worst[problem->run];
    if (problem->is_skew)
        return (RlItem){RL_ITEM_ARROW, problem->run, worst->send_lane, 0, *worst};
    return (RlItem){.kind = problem->lane == RL_NO_LANE ? RL_ITEM_NONE : RL_ITEM_LEFTOVER,
                    .run = problem->run,
                    .lane = problem->lane,
                    .index = problem->index};
}

static char *dup_title(const RlItem *item, const RlRun *run) {
    g_autofree char *title = rl_item_dup_title(item, run);
    const RlLeftover *leftover = &run->lanes[item->lane].leftovers[item->index];
    if (leftover->category != RL_NO_CATEGORY) {
        const char *text = rl_lane_get_text(&run->lanes[item->lane], leftover->text);
        g_autofree char *shown = text ? rl_text_dup_short(text, 80) : NULL;
        return g_strconcat(title, shown ? ": " : NULL, shown, NULL);
    }
    g_autofree char *peer = rl_item_dup_peer(leftover), *tag = rl_item_dup_tag(leftover->tag);
    return g_strdup_printf(leftover->kind == RL_LEFTOVER_LONE_SEND ? _("%s: to %s, tag %s")
                                                                   : _("%s: from %s, tag %s"),
                           title, peer, tag);
}

static char *dup_text(gconstpointer data, guint row, guint column) {
    const Answer *answer = data;
    const Problem *problem = get_problem(answer, row);
    const RlRun *run = answer->state->runs[problem->run];
    const RlItem item = get_item(answer, problem);
    if (column == COLUMN_PROBLEM && problem->is_undrawn) {
        g_autofree char *text =
            rl_undrawn_dup_text(&g_array_index(run->undrawn, RlUndrawn, problem->index));
        return g_strdup_printf(_("Not drawn – %s"), text);
    }
    if (column == COLUMN_PROBLEM)
        return problem->lane == RL_NO_LANE
                   ? rl_text_dup_short(run->warnings->pdata[problem->index], 1000)
                   : dup_title(&item, run);
    if (item.kind == RL_ITEM_NONE)
        return g_strdup("");
    return column == COLUMN_LANE ? rl_run_dup_lane_name(run, item.lane)
                                 : rl_time_dup_moment(rl_item_get_range(&item, run).from_ns, 1);
}

static int64_t get_key(gconstpointer data, guint row, guint column) {
    const Answer *answer = data;
    const Problem *problem = get_problem(answer, row);
    const RlLane *lane = &answer->state->runs[problem->run]->lanes[problem->lane];
    const RlLeftover *leftover = &lane->leftovers[problem->index];
    if (column == COLUMN_LANE)
        return lane->rank * (INT64_C(1) << 32) + lane->thread;
    return column == COLUMN_TIME ? leftover->time_ns
                                 : leftover->kind * (INT64_C(1) << 32) + leftover->category;
}

/* A triangle sets the warnings apart from the leftovers. */
static double draw(gconstpointer answer, guint row, guint column, cairo_t *cr,
                   GdkRGBA ink G_GNUC_UNUSED, const cairo_rectangle_t *cell) {
    if (column != COLUMN_PROBLEM || row >= ((const Answer *)answer)->n_warnings)
        return 0;
    cairo_save(cr);
    cairo_set_source_rgb(cr, 0.9, 0.65, 0.04);
    cairo_move_to(cr, cell->x, cell->y + cell->height / 2 + 5);
    cairo_rel_line_to(cr, 12, 0);
    cairo_rel_line_to(cr, -6, -11);
    cairo_fill(cr);
    cairo_restore(cr);
    return 18;
}

static void free_answer(gpointer data) {
    Answer *answer = data;
    rl_view_state_free(answer->state);
    g_array_unref(answer->problems);
    g_free(answer);
}

static gpointer compute(const RlViewState *state) {
    Answer *answer = g_new0(Answer, 1);
    answer->state = rl_view_state_copy(state);
    answer->problems = g_array_new(FALSE, FALSE, sizeof(Problem));
    for (guint r = 0; r < state->n_runs; r++) {
        const RlRun *run = state->runs[r];
        /* The builder puts the warning of clock skew last. */
        const guint skew =
            run->warnings->len > 0 && rl_traffic_find_backward(run, &answer->worst[r]) > 0
                ? run->warnings->len - 1
                : G_MAXUINT;
        for (guint i = 0; i < run->warnings->len; i++)
            g_array_append_vals(answer->problems,
                                &(Problem){RL_NO_LANE, i, (uint8_t)r, i == skew, FALSE}, 1);
    }
    answer->n_warnings = answer->problems->len;
    for (guint r = 0; r < state->n_runs; r++)
        for (guint i = 0; i < state->runs[r]->undrawn->len; i++)
            g_array_append_vals(answer->problems,
                                &(Problem){RL_NO_LANE, i, (uint8_t)r, FALSE, TRUE}, 1);
    answer->n_undrawn = answer->problems->len - answer->n_warnings;
    for (guint r = 0; r < state->n_runs; r++)
        for (uint32_t lane = 0; lane < state->runs[r]->n_lanes; lane++)
            for (uint32_t i = 0; i < state->runs[r]->lanes[lane].n_leftovers; i++)
                g_array_append_vals(answer->problems, &(Problem){lane, i, (uint8_t)r, FALSE, FALSE},
                                    1);
    return g_bytes_new_with_free_func(answer, sizeof *answer, free_answer, answer);
}

static void show(GtkWidget *pane, gpointer result, const RlViewState *state) {
    RlProblemsPane *self = RL_PROBLEMS_PANE(pane);
    g_autoptr(GBytes) data = result;
    if (!rl_pane_has_same_runs(self->view, state))
        return;
    const Answer *answer = g_bytes_get_data(data, NULL);
    const guint n_rows = answer->problems->len, n_warnings = answer->n_warnings,
                n_fixed = n_warnings + answer->n_undrawn;
    g_autofree char *count = rl_text_dup_count(n_rows - n_fixed);
    g_autofree char *warnings =
        g_strdup_printf(ngettext("%u warning", "%u warnings", n_warnings), n_warnings);
    g_autofree char *leftovers = g_strdup_printf(
        ngettext("%s record without a partner", "%s records without a partner", n_rows - n_fixed),
        count);
    g_autofree char *summary =
        g_strjoin(" · ", warnings, leftovers, _("Double-click or press Enter to go there"), NULL);
    gtk_label_set_text(self->summary, summary);
    rl_sheet_set_rows(self->sheet, &(RlSheetRows){data, n_rows, n_fixed, state->n_runs == 1});
    gtk_stack_set_visible_child_name(self->stack, n_rows > 0 ? "rows" : "empty");
}

static void on_view_changed(RlProblemsPane *self, guint changes) {
    if (!(changes & RL_VIEW_RUNS))
        return;
    rl_sheet_clear(self->sheet);
    gtk_stack_set_visible_child_name(self->stack, "blank");
}

static void on_row_activated(RlProblemsPane *self, guint row) {
    const Answer *answer = g_bytes_get_data(rl_sheet_get_data(self->sheet), NULL);
    const RlItem item = get_item(answer, get_problem(answer, row));
    if (item.kind != RL_ITEM_NONE)
        rl_view_reveal(self->view, &item);
}

void rl_problems_pane_set_view(RlProblemsPane *self, RlView *view) {
    static const RlQuery query = {RL_VIEW_RUNS, compute, show, (GDestroyNotify)g_bytes_unref};
    self->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    rl_query_attach(&query, GTK_WIDGET(self), view);
}

static gboolean rl_problems_pane_grab_focus(GtkWidget *widget) {
    GtkWidget *sheet = GTK_WIDGET(RL_PROBLEMS_PANE(widget)->sheet);
    return gtk_widget_get_mapped(sheet) && gtk_widget_grab_focus(sheet);
}

static void rl_problems_pane_dispose(GObject *object) {
    g_clear_object(&RL_PROBLEMS_PANE(object)->view);
    /* The stack is the child of the bin, which would unparent it a second time. */
    adw_bin_set_child(ADW_BIN(object), NULL);
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_PROBLEMS_PANE);
    G_OBJECT_CLASS(rl_problems_pane_parent_class)->dispose(object);
}

static void rl_problems_pane_class_init(RlProblemsPaneClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_problems_pane_dispose;
    widget_class->grab_focus = rl_problems_pane_grab_focus;
    g_type_ensure(RL_TYPE_SHEET);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-problems-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, RlProblemsPane, stack);
    gtk_widget_class_bind_template_child(widget_class, RlProblemsPane, summary);
    gtk_widget_class_bind_template_child(widget_class, RlProblemsPane, sheet);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void rl_problems_pane_init(RlProblemsPane *self) {
    static const RlSheetColumn columns[] = {
        {N_("Run"), NULL, 0, 0},
        {N_("Problem"), NULL, 20, RL_SHEET_EXPANDS},
        {N_("Lane"), NULL, 15, 0},
        {N_("Time"), N_("On the run’s own clock"), 14, RL_SHEET_NUMBER},
    };
    static const RlSheetKind kind = {
        columns, G_N_ELEMENTS(columns), get_run, dup_text, get_key, NULL, draw};
    gtk_widget_init_template(GTK_WIDGET(self));
    rl_sheet_set_kind(self->sheet, &kind, _("Warnings and leftovers"));
    rl_sheet_sort_by(self->sheet, COLUMN_LANE);
}
