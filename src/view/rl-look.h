/* The user's choices about categories. They go by name, so they hold for both runs and outlast
 * them. */
#pragma once

#include "model/rl-category.h"
#include "view/rl-color.h"

typedef enum { RL_COLOR_BY_NAME, RL_COLOR_BY_FAMILY, RL_COLOR_FROM_FILE } RlColoring;

typedef struct {
    RlColoring coloring;
    GHashTable *colors;    /* Name to RlColor. */
    guint hidden_families; /* Bits by RlFamily. */
    GHashTable
        *exceptions; /* The names that are shown though their family is hidden, or the reverse. */
    char *search;    /* As typed; NULL for none. */
} RlLook;

void rl_look_init(RlLook *look);
void rl_look_clear(RlLook *look);

gboolean rl_look_is_hidden(const RlLook *look, const char *name);
void rl_look_set_hidden(RlLook *look, const char *name, gboolean is_hidden);
void rl_look_set_family_hidden(RlLook *look, RlFamily family, gboolean is_hidden);

/* Each hides everything else. */
void rl_look_solo(RlLook *look, const char *name);
void rl_look_solo_family(RlLook *look, RlFamily family);
void rl_look_show_all(RlLook *look);

/* 0 gives the name its usual colour back. */
void rl_look_set_color(RlLook *look, const char *name, RlColor color);

/* An empty text ends the search. */
void rl_look_set_search(RlLook *look, const char *text);

/* Whether a name holds the text, literally and in any letter case. */
gboolean rl_look_name_matches(const char *name, const char *text);
