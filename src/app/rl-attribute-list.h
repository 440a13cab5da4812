/* Rows of a diff as the lines of a tree: each object, then its attributes unless it is folded.
 * The model makes a line only when a view asks for it. */
#pragma once

#include "analysis/rl-attribute-diff.h"

#define RL_TYPE_ATTRIBUTE_LINE (rl_attribute_line_get_type())
G_DECLARE_FINAL_TYPE(RlAttributeLine, rl_attribute_line, RL, ATTRIBUTE_LINE, GObject)

struct _RlAttributeLine {
    GObject parent;
    RlAttributeDiff *diff; /* Keeps the row alive. */
    const RlDiffRow *row;  /* For an object, its first row. */
    guint n_children;      /* 0 for an attribute. */
    bool is_pair;
};

#define RL_TYPE_ATTRIBUTE_LIST (rl_attribute_list_get_type())
G_DECLARE_FINAL_TYPE(RlAttributeList, rl_attribute_list, RL, ATTRIBUTE_LIST, GObject)

RlAttributeList *rl_attribute_list_new(void);

/* Takes references to the diff and to rows from rl_attribute_listing_select(), or is emptied by two
 * NULLs. Folded objects stay folded. */
void rl_attribute_list_set_rows(RlAttributeList *self, RlAttributeDiff *diff, GPtrArray *rows,
                                bool is_pair);

/* Folds or unfolds the object whose line is at the position. */
void rl_attribute_list_toggle(RlAttributeList *self, guint position);
bool rl_attribute_list_is_folded(RlAttributeList *self, const char *object);

/* Forgets what was folded. It takes effect with the next rows. */
void rl_attribute_list_reset_folds(RlAttributeList *self);
