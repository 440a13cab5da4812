/* A comparison in a few sentences, whose parts point into the runs. */
#pragma once

#include "analysis/rl-attribute-diff.h"
#include "analysis/rl-comparison.h"

typedef enum {
    RL_LINK_NONE,
    RL_LINK_RANGE,
    RL_LINK_LANE,  /* A lane over the range. */
    RL_LINK_STATE, /* The state that `edge` begins on the lane. */
    RL_LINK_ATTRIBUTES,
    RL_LINK_WAITS,
    RL_LINK_EFFICIENCY,
} RlLinkKind;

typedef struct {
    RlLinkKind kind;
    guint run;
    uint32_t lane, edge;
    RlRange range;     /* On the run's own clock. */
    size_t start, end; /* Bytes of the headline's text. */
    RlRange marked;    /* The part of the range that is meant, unless it is empty. */
} RlLink;

typedef struct {
    GString *text; /* Translated plain text, in valid UTF-8. */
    GArray *links; /* RlLink, in the order of the text. */
} RlHeadline;

RlHeadline *rl_headline_new(const RlComparison *comparison);
void rl_headline_free(RlHeadline *headline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlHeadline, rl_headline_free)

/* Adds a sentence that names the first few attributes that differ, if any do. */
void rl_headline_add_attributes(RlHeadline *headline, const RlAttributeDiff *diff);

/* A suspect, in the run that it was found in: its first slow instance, or the stretch. */
RlLink rl_link_to_suspect(const RlSuspect *suspect, guint run);

/* The longest instance of a state on a lane that has it, within a range. */
RlLink rl_link_to_longest(const RlRun *run, guint index, uint32_t lane, uint32_t category,
                          RlRange range);
