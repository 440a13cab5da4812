#include "view/rl-palette.h"

#include "analysis/rl-stats.h"
#include "base/rl-column.h"

/* Neighbours differ in lightness as well as hue, since numbered names take them in turn. Each
 * colour stands out from both the light and the dark ground, and from the MPI calls' colours to the
 * colour-blind: test-palette.c holds the distances. */
static const RlColor user_colors[] = {
    0xff296ca2, 0xffa3ccf4, 0xff266964, 0xff88d7c6, 0xff5f6db7, 0xffc3d6ae,
    0xff4288cb, 0xff66c6e4, 0xff737b6b, 0xff98a3e0, 0xff556b7a, 0xff028268,
};

enum { N_SHADES = 4 };
static const RlColor family_colors[RL_N_FAMILIES][N_SHADES] = {
    [RL_FAMILY_SEND] = {0xfff3d257, 0xfff2e38d, 0xfff0bc25, 0xffd9c16c},
    [RL_FAMILY_RECEIVE] = {0xffeca942, 0xfff9ba6d, 0xffc47d13, 0xffdeaa12},
    [RL_FAMILY_WAIT] = {0xffc8490c, 0xffaf350c, 0xfffc837b, 0xffe7875d},
    [RL_FAMILY_COLLECTIVE] = {0xffc883a7, 0xff73347e, 0xffca9eb0, 0xffba6f9b},
    [RL_FAMILY_IO] = {0xff96653f, 0xffb88a62, 0xff7d5536, 0xffcaa587},
    [RL_FAMILY_ONE_SIDED] = {0xffb23c48, 0xffdd8189, 0xff973649, 0xffe7a0a3},
    [RL_FAMILY_BOOKKEEPING] = {0xffa4a19e, 0xff888786, 0xffb7b2ac, 0xff969492},
};

/* The calls that most often meet in one picture get their own shades. */
static const struct {
    const char *call;
    uint8_t shade;
} usual_shades[] = {
    {"send", 0},   {"isend", 1},       {"sendrecv", 2},    {"startall", 3}, {"recv", 0},
    {"irecv", 1},  {"probe", 2},       {"waitall", 0},     {"wait", 1},     {"waitany", 2},
    {"test", 3},   {"allreduce", 0},   {"barrier", 1},     {"bcast", 2},    {"gather", 3},
    {"reduce", 3}, {"cart_create", 2}, {"comm_create", 2}, {"comm_dup", 2}, {"comm_split", 2},
    {"init", 1},   {"init_thread", 1}, {"finalize", 2},
};

/* A number at the end of a name is added to the hash, so phase1 to phase8 never clash. */
static uint32_t hash_name(const char *name) {
    size_t length = strlen(name);
    uint32_t number = 0;
    for (uint32_t place = 1; length > 0 && place <= 100000 && g_ascii_isdigit(name[length - 1]);
         place *= 10)
        number += place * (uint32_t)(name[--length] - '0');
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = rl_mix(hash + (uint8_t)name[i]);
    return (uint32_t)(hash >> 40) + number;
}

static RlColor get_call_color(const RlCategory *category) {
    g_autofree char *call = rl_category_dup_call(category->name);
    for (size_t i = 0; call && i < G_N_ELEMENTS(usual_shades); i++)
        if (g_str_equal(call, usual_shades[i].call))
            return family_colors[category->family][usual_shades[i].shade];
    return family_colors[category->family][hash_name(call ? call : category->name) % N_SHADES];
}

static gint compare_names(gconstpointer a, gconstpointer b) { return strcmp(a, b); }

enum { N_USER_COLORS = G_N_ELEMENTS(user_colors) };

/* The names of the program's own states that take most time, the runs taking turns; sorted. */
static GList *find_leading_names(RlRun *const *runs, guint n_runs) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    guint n_places = 0;
    for (guint r = 0; r < n_runs; r++)
        n_places = MAX(n_places, rl_stats_get_totals(runs[r])->len);
    for (guint i = 0; i < n_places * n_runs && g_hash_table_size(names) < N_USER_COLORS; i++) {
        const GArray *rows = rl_stats_get_totals(runs[i % n_runs]);
        const RlCategory *category =
            i / n_runs < rows->len
                ? &runs[i % n_runs]
                       ->categories[g_array_index(rows, RlStatsRow, i / n_runs).category]
                : NULL;
        if (category && category->family == RL_FAMILY_USER)
            g_hash_table_add(names, (gpointer)category->name);
    }
    return g_list_sort(g_hash_table_get_keys(names), compare_names);
}

/* Maps the leading names to distinct colours. One whose colour an earlier name has takes one that
 * none of them asks for. */
static GHashTable *assign_user_colors(RlRun *const *runs, guint n_runs) {
    GHashTable *colors = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean is_taken[N_USER_COLORS] = {0}, is_claimed[N_USER_COLORS] = {0};
    g_autoptr(GList) names = find_leading_names(runs, n_runs);
    for (const GList *name = names; name; name = name->next)
        is_taken[hash_name(name->data) % N_USER_COLORS] = TRUE;
    for (const GList *name = names; name; name = name->next) {
        uint32_t choice = hash_name(name->data) % N_USER_COLORS;
        if (is_claimed[choice])
            while (is_taken[choice])
                choice = (choice + 1) % N_USER_COLORS;
        is_claimed[choice] = is_taken[choice] = TRUE;
        g_hash_table_insert(colors, name->data, GUINT_TO_POINTER(user_colors[choice]));
    }
    return colors;
}

/* 0 if every slot has another colour. */
static uint8_t find_slot(RlPalette *palette, RlColor color) {
    for (size_t slot = RL_SLOT_DIM + 1; slot < palette->n_slots; slot++)
        if (palette->colors[slot] == color)
            return (uint8_t)slot;
    if (palette->n_slots == RL_MAX_SLOTS)
        return 0;
    palette->colors[palette->n_slots] = color;
    return (uint8_t)palette->n_slots++;
}

static RlColor get_usual_color(const RlCategory *category, GHashTable *leading) {
    if (category->family != RL_FAMILY_USER)
        return get_call_color(category);
    const RlColor color = GPOINTER_TO_UINT(g_hash_table_lookup(leading, category->name));
    return color != 0 ? color : user_colors[hash_name(category->name) % N_USER_COLORS];
}

/* 0 for the usual one. White and black from a file are toned down, so that both themes show them.
 */
static RlColor get_chosen_color(const RlCategory *category, const RlLook *look) {
    const RlColor color = GPOINTER_TO_UINT(g_hash_table_lookup(look->colors, category->name));
    if (color != 0 || look->coloring == RL_COLOR_BY_NAME)
        return color;
    if (look->coloring == RL_COLOR_BY_FAMILY)
        return category->family == RL_FAMILY_USER ? user_colors[1]
                                                  : family_colors[category->family][0];
    if (category->color == 0)
        return 0;
    return rl_color_mix(category->color, 0xff808080,
                        fabs(rl_color_get_luma(category->color) - 0.5) > 0.38 ? 110 : 0);
}

static void add_run(RlPalette *palette, guint index, const RlRun *run, const RlLook *look,
                    GHashTable *leading) {
    for (size_t i = 0; i < run->n_categories; i++) {
        const RlCategory *category = &run->categories[i];
        const RlColor chosen = get_chosen_color(category, look);
        uint8_t slot = chosen != 0 ? find_slot(palette, chosen) : 0;
        if (slot == 0)
            slot = find_slot(palette, get_usual_color(category, leading));
        palette->own_colors[index][i] = palette->colors[slot];
        if (rl_look_is_hidden(look, category->name))
            slot = RL_SLOT_IDLE;
        else if (look->search && !rl_look_name_matches(category->name, look->search))
            slot = RL_SLOT_DIM;
        palette->slots[index][i] = slot;
        palette->is_partial |= slot <= RL_SLOT_DIM;
    }
}

RlPalette *rl_palette_new_blank(RlRun *const *runs, guint n_runs) {
    RlPalette *palette = g_atomic_rc_box_new0(RlPalette);
    palette->n_slots = RL_SLOT_DIM + 1;
    for (guint r = 0; r < n_runs; r++) {
        palette->slots[r] = g_new0(uint8_t, runs[r]->n_categories);
        palette->own_colors[r] = g_new0(RlColor, runs[r]->n_categories);
    }
    return palette;
}

RlPalette *rl_palette_new(RlRun *const *runs, guint n_runs, const RlLook *look) {
    RlPalette *palette = rl_palette_new_blank(runs, n_runs);
    for (size_t i = 0; i < N_USER_COLORS; i++)
        find_slot(palette, user_colors[i]);
    for (size_t family = RL_FAMILY_USER + 1; family < RL_N_FAMILIES; family++)
        for (size_t shade = 0; shade < N_SHADES; shade++)
            find_slot(palette, family_colors[family][shade]);
    g_autoptr(GHashTable) leading = assign_user_colors(runs, n_runs);
    for (guint r = 0; r < n_runs; r++)
        add_run(palette, r, runs[r], look, leading);
    return palette;
}

RlPalette *rl_palette_ref(RlPalette *palette) { return g_atomic_rc_box_acquire(palette); }

static void clear_palette(gpointer data) {
    for (size_t r = 0; r < RL_MAX_RUNS; r++) {
        g_free(((RlPalette *)data)->slots[r]);
        g_free(((RlPalette *)data)->own_colors[r]);
    }
}

void rl_palette_unref(RlPalette *palette) { g_atomic_rc_box_release_full(palette, clear_palette); }
