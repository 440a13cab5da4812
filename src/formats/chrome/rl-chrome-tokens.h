/* Follows yajl's tokens through a trace, and hands its events and its other members on. */
#pragma once

#include "formats/chrome/rl-chrome-file.h"
#include "formats/chrome/rl-chrome-members.h"

#include <yajl/yajl_parse.h>

enum { RL_CHROME_MAX_DEPTH = 100000 };

typedef struct {
    RlChromeFile *file;
    RlChromeMembers *members;
    uint64_t n_tokens;
    size_t depth;        /* Open objects and arrays. */
    size_t events_depth; /* The depth between two events; 0 outside their array. */
    gboolean is_bare;    /* The top level is that array. */
    gboolean is_trace;

    /* Private. */
    int member, field;
    gboolean is_label;
    RlChromeEvent event;
} RlChromeTokens;

/* Their context is an RlChromeTokens. They stop the parser only past RL_CHROME_MAX_DEPTH. */
extern const yajl_callbacks rl_chrome_tokens_callbacks;

RlChromeTokens *rl_chrome_tokens_new(RlChromeFile *file);
void rl_chrome_tokens_free(RlChromeTokens *tokens);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlChromeTokens, rl_chrome_tokens_free)
