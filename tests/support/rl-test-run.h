/* Makes runs in memory, and compares a run with rows of text. Any failure ends the test. */
#pragma once

#include "model/rl-builder.h"

/* Both are on thread 0. */
void rl_test_add_state(RlBuilder *builder, int32_t rank, const char *name, int64_t begin_ns,
                       int64_t end_ns);
void rl_test_add_arrow(RlBuilder *builder, int32_t sender, int32_t receiver, int64_t send_ns,
                       int64_t recv_ns);

/* Frees the builder. */
RlRun *rl_test_finish(RlBuilder *builder);
RlRun *rl_test_load(const char *path);

/* The rows are ended by ";" and come in any order. A LANE is RANK.THREAD; times are nanoseconds.
 *
 *   state NAME LANE BEGIN END [CARGO] [CARGO]    event NAME LANE TIME [CARGO]
 *   open NAME LANE TIME                          stray NAME LANE TIME
 *   send LANE TIME PEER TAG BYTES                recv LANE TIME PEER TAG BYTES
 *   arrow LANE LANE SEND RECV TAG BYTES
 *
 * Cargo stands in its brackets, and only where there is some. */
void rl_test_assert_rows(const RlRun *run, const char *expected);

/* Ends the test unless the text holds the part. */
void rl_test_assert_contains(const char *text, const char *part);
void rl_test_assert_warning(const RlRun *run, const char *part);
