/* Turns the members beside `traceEvents` into attributes, within the bounds of docs/limits.md. */
#pragma once

#include "model/rl-attributes.h"

typedef struct RlChromeMembers RlChromeMembers;

/* Starts inside the top-level object. */
RlChromeMembers *rl_chrome_members_new(void);
void rl_chrome_members_free(RlChromeMembers *members);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlChromeMembers, rl_chrome_members_free)

/* The parser's tokens, in order. */
void rl_chrome_members_set_key(RlChromeMembers *members, const char *key, size_t length);
void rl_chrome_members_add(RlChromeMembers *members, const char *text, size_t length,
                           gboolean is_number);
void rl_chrome_members_open(RlChromeMembers *members, gboolean is_array);
void rl_chrome_members_close(RlChromeMembers *members);

/* The first top-level member that was not kept whole, or NULL. */
const char *rl_chrome_members_get_shortened(const RlChromeMembers *members);

/* Sealed. */
RlAttributes *rl_chrome_members_dup_attributes(const RlChromeMembers *members);
