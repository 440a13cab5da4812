/* Collects whole drawables in any order and makes an indexed run of them. For one thread.
 *
 * Lanes and categories are named by handles that hold until the run is finished. Every time must
 * lie within RL_TIME_LIMIT_NS of zero.
 *
 * Under rl_run_load_spilling() the finished run may have its columns in a file, so a reader looks
 * at no more than their lengths. */
#pragma once

#include "base/rl-job.h"
#include "model/rl-census.h"
#include "model/rl-run.h"

typedef struct RlBuilder RlBuilder;

/* What few states have. The texts come from rl_builder_add_text(). */
typedef struct {
    uint32_t begin_text;
    uint32_t end_text;
    gboolean is_collective;
    int32_t comm;
    int32_t root;
} RlStateExtra;

RlBuilder *rl_builder_new(void);
void rl_builder_free(RlBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlBuilder, rl_builder_free)

/* Both make what is not there yet. Past a limit they still return a usable handle, and
 * rl_builder_check() fails from then on. */
uint32_t rl_builder_lane(RlBuilder *builder, int32_t rank, int32_t thread);
uint32_t rl_builder_category(RlBuilder *builder, const char *name);

/* Readers call this now and then, so that input past a limit, or a full disk, stops them early. */
gboolean rl_builder_check(const RlBuilder *builder, GError **error);

/* Whether it has enough lanes or names to make a census worth its time. */
gboolean rl_builder_is_crowded(const RlBuilder *builder);

void rl_builder_set_color(RlBuilder *builder, uint32_t category, uint32_t color);

/* Names a lane as the format does: "python 4711 / stream 7". NULL and "" give no label. */
void rl_builder_set_label(RlBuilder *builder, uint32_t lane, const char *label);

/* Counts records of a kind that gives no drawable. Call it once for each kind, or a few times. */
void rl_builder_add_undrawn(RlBuilder *builder, const char *kind, uint64_t count);

const char *rl_builder_get_name(const RlBuilder *builder, uint32_t category);
RlFamily rl_builder_get_family(const RlBuilder *builder, uint32_t category);
RlAttributes *rl_builder_get_attributes(RlBuilder *builder);

/* Stores cargo with a lane. NULL and "" give 0, which is no text. */
uint32_t rl_builder_add_text(RlBuilder *builder, uint32_t lane, const char *text);

/* Takes the lane's next place in the order of beginning. Of two states with equal times, the later
 * one is the inner. A place may stay unused. */
uint32_t rl_builder_next_order(RlBuilder *builder, uint32_t lane);

/* begin_ns is at most end_ns; extra may be NULL. */
void rl_builder_add_state(RlBuilder *builder, uint32_t lane, uint32_t order, uint32_t category,
                          int64_t begin_ns, int64_t end_ns, const RlStateExtra *extra);
void rl_builder_add_event(RlBuilder *builder, uint32_t lane, RlEvent event);
void rl_builder_add_leftover(RlBuilder *builder, uint32_t lane, const RlLeftover *leftover);
void rl_builder_add_arrow(RlBuilder *builder, const RlArrow *arrow);

/* Up to RL_BATCH_SIZE at once, which is quicker: the processor works on several side by side. */
enum { RL_BATCH_SIZE = 256 };
void rl_builder_add_arrows(RlBuilder *builder, const RlArrow *arrows, size_t n);

/* One line. After the first few, warnings are only counted. */
void rl_builder_warn(RlBuilder *builder, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Says that the program died or the file breaks off. */
void rl_builder_set_cut(RlBuilder *builder);

/* Numbers the lanes and indexes them, reporting from the job's present share up to the whole.
 * Afterwards the builder can only be freed. */
RlRun *rl_builder_finish(RlBuilder *builder, RlJob *job, GError **error);
