/* A target gives any bytes to one parser, and uses what comes out. A fault ends the program.
 * libFuzzer drives the targets in fuzz-main.c, and test-fuzz.c replays the inputs that are kept. */
#pragma once

#include "rl-test-files.h"
#include "view/rl-view.h"

typedef struct {
    const char *name;
    /* Whether the parser accepted the input. */
    gboolean (*run)(const uint8_t *data, size_t size);
    /* Adds GBytes, all of which the parser accepts. */
    void (*add_seeds)(GPtrArray *seeds);
    /* NULL leaves it to libFuzzer. Changes the data in place, and gives its new size. */
    size_t (*mutate)(uint8_t *data, size_t size, size_t max_size, GRand *rand);
} RlFuzzTarget;

extern const RlFuzzTarget rl_fuzz_clog1, rl_fuzz_clog2, rl_fuzz_cargo, rl_fuzz_filter, rl_fuzz_time,
    rl_fuzz_note, rl_fuzz_view, rl_fuzz_events, rl_fuzz_stored, rl_fuzz_table, rl_fuzz_nsight,
    rl_fuzz_recording;

/* Ended by NULL. */
extern const RlFuzzTarget *const rl_fuzz_targets[];

GPtrArray *rl_fuzz_dup_seeds(const RlFuzzTarget *target);

/* The texts end with NULL. The file is in tests/data. */
void rl_fuzz_add_texts(GPtrArray *seeds, const char *const *texts);
void rl_fuzz_add_file(GPtrArray *seeds, const char *name);

/* Lent, and removed at exit. */
RlTestFolder *rl_fuzz_get_folder(void);

/* One line of UTF-8 that says something. */
void rl_fuzz_check_message(const char *message);

/* Loads a file or folder, and exercises the run or checks the error. */
gboolean rl_fuzz_load(const char *path);
gboolean rl_fuzz_load_bytes(const uint8_t *data, size_t size);
