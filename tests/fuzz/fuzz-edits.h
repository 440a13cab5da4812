/* Changing an HDF5 file's bytes would try libhdf5. To try our own checks, an input is instead a
 * list of edits to the cells, rows, columns and types of a sound file, which libhdf5 then writes
 * anew. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The input starts with these, and the edits follow. */
typedef struct {
    uint8_t original; /* Which file is edited. */
    uint8_t variant;  /* The target's own. */
    uint8_t chunk_rows;
    uint8_t unused[13];
} RlFuzzHeader;

RlFuzzHeader rl_fuzz_get_header(const uint8_t *data, size_t size);

/* An input without edits for each original and variant. */
void rl_fuzz_add_headers(GPtrArray *seeds, guint n_originals, guint n_variants);

/* The datasets and simple attributes of a file, except where the path matches the regex. */
typedef struct RlFuzzOriginal RlFuzzOriginal;
RlFuzzOriginal *rl_fuzz_original_read(const char *path, const char *left_out);

void rl_fuzz_write_edited(const RlFuzzOriginal *original, const uint8_t *data, size_t size,
                          const char *path);

size_t rl_fuzz_mutate_edits(uint8_t *data, size_t size, size_t max_size, GRand *rand);
