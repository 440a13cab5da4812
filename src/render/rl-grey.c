#include "render/rl-grey.h"

#include "analysis/rl-stats.h"
#include "base/rl-column.h"

#include <math.h>

typedef enum { KIND_WORK, KIND_CALL, KIND_WAIT, N_KINDS } Kind;

typedef struct {
    uint8_t level;
    RlPattern pattern;
} Grey;

static const Grey work_greys[] = {
    {0xd8, RL_PATTERN_NONE},   {0xec, RL_PATTERN_DOTS},    {0xf0, RL_PATTERN_FALLING},
    {0xb8, RL_PATTERN_NONE},   {0xf0, RL_PATTERN_LEVEL},   {0xf0, RL_PATTERN_CROSSED},
    {0xf0, RL_PATTERN_RISING}, {0xc4, RL_PATTERN_DOTS},    {0xc8, RL_PATTERN_FALLING},
    {0xc8, RL_PATTERN_LEVEL},  {0xc8, RL_PATTERN_CROSSED}, {0xc8, RL_PATTERN_RISING}};
static const Grey call_greys[] = {
    {0x98, RL_PATTERN_RISING}, {0x78, RL_PATTERN_NONE},    {0x60, RL_PATTERN_FALLING},
    {0x98, RL_PATTERN_DOTS},   {0x9c, RL_PATTERN_CROSSED}, {0x58, RL_PATTERN_LEVEL},
    {0x98, RL_PATTERN_NONE},   {0x60, RL_PATTERN_DOTS},    {0x98, RL_PATTERN_FALLING},
    {0x9c, RL_PATTERN_LEVEL},  {0x60, RL_PATTERN_RISING},  {0x58, RL_PATTERN_CROSSED}};
static const Grey wait_greys[] = {{0x34, RL_PATTERN_NONE},    {0x20, RL_PATTERN_DOTS},
                                  {0x18, RL_PATTERN_RISING},  {0x18, RL_PATTERN_FALLING},
                                  {0x10, RL_PATTERN_CROSSED}, {0x10, RL_PATTERN_LEVEL}};
static const struct {
    const Grey *greys;
    size_t n_greys;
} kinds[N_KINDS] = {{work_greys, G_N_ELEMENTS(work_greys)},
                    {call_greys, G_N_ELEMENTS(call_greys)},
                    {wait_greys, G_N_ELEMENTS(wait_greys)}};

typedef struct {
    const RlCategory *category;
    double time_ns;
    uint8_t slot;
} Name;

static RlColor make_grey(uint32_t level) { return 0xff000000 | level * 0x010101; }

static gint compare_names(gconstpointer a, gconstpointer b) {
    const Name *x = a, *y = b;
    return x->time_ns != y->time_ns ? RL_COMPARE(y->time_ns, x->time_ns)
                                    : strcmp(x->category->name, y->category->name);
}

/* Maps each name of the runs to a Name without a slot. */
static GHashTable *sum_names(const RlViewState *state) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint r = 0; r < state->n_runs; r++) {
        const RlRun *run = state->runs[r];
        for (size_t i = 0; i < run->n_categories; i++)
            if (!g_hash_table_contains(names, run->categories[i].name))
                g_hash_table_insert(names, (gpointer)run->categories[i].name,
                                    g_memdup2(&(Name){&run->categories[i], 0, 0}, sizeof(Name)));
        g_autoptr(GArray) rows = rl_stats_compute(run, &(RlSelection){NULL, run->span});
        for (guint i = 0; i < rows->len; i++) {
            const RlStatsRow *row = &g_array_index(rows, RlStatsRow, i);
            Name *name = g_hash_table_lookup(names, run->categories[row->category].name);
            name->time_ns += (double)row->exclusive_ns;
        }
    }
    return names;
}

/* Past the end of a kind's fills, the later half repeats: the largest states keep theirs alone.
 * Where the waits are shaded, black is left to them. */
static void deal_slots(RlPalette *palette, GHashTable *names, gboolean shades_waits) {
    size_t first_slots[N_KINDS], n_dealt[N_KINDS] = {0};
    for (Kind kind = 0; kind < N_KINDS; kind++) {
        first_slots[kind] = palette->n_slots;
        for (size_t i = 0; i < kinds[kind].n_greys; i++)
            palette->colors[palette->n_slots++] =
                rl_fill_make(make_grey(kinds[kind].greys[i].level), kinds[kind].greys[i].pattern);
    }
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(names), compare_names);
    for (const GList *link = sorted; link; link = link->next) {
        Name *name = link->data;
        const Kind kind = name->category->family == RL_FAMILY_USER                    ? KIND_WORK
                          : name->category->family == RL_FAMILY_WAIT && !shades_waits ? KIND_WAIT
                                                                                      : KIND_CALL;
        const size_t place = n_dealt[kind]++, half = MAX(kinds[kind].n_greys / 2, 1);
        name->slot = (uint8_t)(first_slots[kind] + (place < half ? place : half + place % half));
    }
}

RlPalette *rl_grey_new_palette(const RlViewState *state) {
    RlPalette *palette = rl_palette_new_blank(state->runs, state->n_runs);
    palette->is_partial = state->palette->is_partial;
    g_autoptr(GHashTable) names = sum_names(state);
    deal_slots(palette, names, state->wait_marks.shades_waits);
    for (guint r = 0; r < state->n_runs; r++)
        for (uint32_t i = 0; i < state->runs[r]->n_categories; i++) {
            const Name *name = g_hash_table_lookup(names, state->runs[r]->categories[i].name);
            palette->own_colors[r][i] = palette->colors[name->slot];
            palette->slots[r][i] =
                rl_palette_is_lit(state->palette, r, i) ? name->slot : state->palette->slots[r][i];
        }
    return palette;
}

void rl_grey_finish_scene(RlScene *scene) {
    scene->has_patterns = TRUE;
    for (guint i = 0; i < scene->items->len; i++) {
        RlColor *color = &g_array_index(scene->items, RlSceneItem, i).color;
        *color = make_grey((uint32_t)lround(255 * rl_color_get_luma(*color))) & (*color | 0xffffff);
    }
}
