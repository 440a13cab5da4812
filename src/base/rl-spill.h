/* Where work puts what does not fit in memory. */
#pragma once

#include "base/rl-job.h"

#include <stdint.h>

typedef struct {
    const char *folder;
    size_t max_held_bytes;
    RlJob *job; /* May be NULL. */
} RlSpill;

/* Lends the settings to every builder that this thread makes, until it is called with NULL. So a
 * reader spills without knowing of it. */
void rl_spill_set_thread_default(const RlSpill *spill);
const RlSpill *rl_spill_get_thread_default(void);

/* Makes a temporary file, or returns -1. It has no name, so nothing is left of it however the
 * process ends. */
int rl_spill_open_nameless(const char *folder, GError **error);

/* Says that the error came from keeping temporary data, and in which folder if this thread spills.
 * Returns FALSE. */
gboolean rl_spill_prefix_error(GError **error);

/* Such a file, which any thread may append to or read. Errors name the folder. */
typedef struct RlSpillFile RlSpillFile;

typedef struct {
    int64_t offset;
    size_t size;
} RlExtent;

RlSpillFile *rl_spill_file_new(const char *folder, GError **error);
void rl_spill_file_free(RlSpillFile *file);

/* Tells where the bytes lie, unless `extent` is NULL. They can be read after a flush. */
gboolean rl_spill_file_append(RlSpillFile *file, gconstpointer bytes, size_t size, RlExtent *extent,
                              GError **error);
gboolean rl_spill_file_flush(RlSpillFile *file, GError **error);
gboolean rl_spill_file_read(const RlSpillFile *file, RlExtent extent, gpointer bytes,
                            GError **error);
