/* Writes the least trace that has a given number of something that docs/limits.md limits. Any
 * failure ends the program. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum {
    RL_TEST_LANES,      /* With one instant each. */
    RL_TEST_NAMES,      /* Of instants. */
    RL_TEST_LANE_NAMES, /* Of one lane's states. */
    RL_TEST_DEPTH,
    RL_TEST_N_MEASURES
} RlTestMeasure;

typedef struct {
    const char *name;
    int32_t limit;
    const char *refusal; /* A part of the message. */
} RlTestLimit;

extern const RlTestLimit rl_test_limits[RL_TEST_N_MEASURES];

typedef struct {
    const char *name;
    RlTestMeasure first_measure; /* It can write this one and those after it. */
    void (*write)(const char *path, RlTestMeasure measure, int32_t count);
} RlTestExcessFormat;

/* The last has no name. */
extern const RlTestExcessFormat rl_test_excess_formats[];

enum { RL_TEST_MAX_VALUE_SIZE = 256 << 20 };

/* An HDF5 file whose root has the attribute "small", and "0", "1" and so on with so many bytes. */
void rl_test_write_attributes(const char *path, int32_t count, size_t size);
