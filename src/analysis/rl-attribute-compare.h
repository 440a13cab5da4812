/* Compares two readable attributes by what their values mean, not by how they are stored. */
#pragma once

#include "analysis/rl-attribute-number.h"
#include "model/rl-attributes.h"

#include <gio/gio.h>

/* Whether the shapes match, and the types at every depth. If they do not and reason is given,
 * appends a sentence to it, in raw bytes. */
bool rl_attribute_is_comparable(const RlAttribute *a, const RlAttribute *b, GString *reason);

/* Two leaves that differ, or two sequences of different lengths. */
typedef struct {
    char *index; /* Such as "[1,2].position[0]", in raw bytes. Empty for a lone value. */
    RlValue a;
    RlValue b;
} RlElementPair;

/* Both need comparable attributes, and stop short when cancelled. */
uint64_t rl_attribute_count_differences(const RlAttribute *a, const RlAttribute *b,
                                        RlTolerance tolerance, GCancellable *cancellable);
/* The first max_pairs differences, as a new array of RlElementPair. */
GArray *rl_attribute_list_differences(const RlAttribute *a, const RlAttribute *b,
                                      RlTolerance tolerance, size_t max_pairs,
                                      GCancellable *cancellable);

/* The change from A to B, such as "+2" or "length 3 → 4". NULL where there is no measure of it. */
char *rl_element_pair_dup_change(const RlElementPair *pair);

/* How many bytes two texts share at the start and at the end. The two parts do not overlap, and
 * neither splits a character. */
void rl_attribute_find_shared_ends(const char *a, size_t length_a, const char *b, size_t length_b,
                                   size_t *n_prefix, size_t *n_suffix);
