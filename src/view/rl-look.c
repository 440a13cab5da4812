#include "view/rl-look.h"

#include <string.h>

void rl_look_init(RlLook *look) {
    *look = (RlLook){.colors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .exceptions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void rl_look_clear(RlLook *look) {
    g_hash_table_unref(look->colors);
    g_hash_table_unref(look->exceptions);
    g_free(look->search);
}

gboolean rl_look_is_hidden(const RlLook *look, const char *name) {
    const gboolean by_family =
        look->hidden_families != 0 && (look->hidden_families >> rl_family_from_name(name) & 1);
    return by_family != g_hash_table_contains(look->exceptions, name);
}

void rl_look_set_hidden(RlLook *look, const char *name, gboolean is_hidden) {
    if (rl_look_is_hidden(look, name) != (is_hidden != FALSE) &&
        !g_hash_table_remove(look->exceptions, name))
        g_hash_table_add(look->exceptions, g_strdup(name));
}

static gboolean is_of_family(gpointer name, gpointer value G_GNUC_UNUSED, gpointer family) {
    return rl_family_from_name(name) == GPOINTER_TO_UINT(family);
}

void rl_look_set_family_hidden(RlLook *look, RlFamily family, gboolean is_hidden) {
    g_hash_table_foreach_remove(look->exceptions, is_of_family, GUINT_TO_POINTER(family));
    look->hidden_families =
        (look->hidden_families & ~(1U << family)) | (is_hidden ? 1U << family : 0);
}

void rl_look_show_all(RlLook *look) {
    g_hash_table_remove_all(look->exceptions);
    look->hidden_families = 0;
}

void rl_look_solo(RlLook *look, const char *name) {
    rl_look_show_all(look);
    look->hidden_families = (1U << RL_N_FAMILIES) - 1;
    rl_look_set_hidden(look, name, FALSE);
}

void rl_look_solo_family(RlLook *look, RlFamily family) {
    rl_look_show_all(look);
    look->hidden_families = ((1U << RL_N_FAMILIES) - 1) & ~(1U << family);
}

void rl_look_set_color(RlLook *look, const char *name, RlColor color) {
    if (color == 0)
        g_hash_table_remove(look->colors, name);
    else
        g_hash_table_insert(look->colors, g_strdup(name), GUINT_TO_POINTER(color | 0xff000000));
}

void rl_look_set_search(RlLook *look, const char *text) {
    g_free(look->search);
    look->search = text && *text ? g_strdup(text) : NULL;
}

static char *fold(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_ALL_COMPOSE);
}

gboolean rl_look_name_matches(const char *name, const char *text) {
    if (g_str_is_ascii(name) && g_str_is_ascii(text))
        return strcasestr(name, text) != NULL;
    g_autofree char *folded_name = fold(name), *folded_text = fold(text);
    return strstr(folded_name, folded_text) != NULL;
}
