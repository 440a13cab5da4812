/* One rank's file, read record by record. It holds no descriptor between reads, so thousands may
 * be in use at once, and its rank may still be writing. */
#pragma once

#include "record/rl-record-layout.h"

#include <glib.h>

typedef struct {
    char *path;
    RlPartHeader header;
    uint64_t length; /* Of the stream that is read; it shrinks where damage is found. */
    GError *damage;

    uint64_t position; /* Of the first byte in the window. */
    char *window;
    size_t window_size, n_held, n_used;
} RlRecordingPart;

/* Errors give the cause. */
RlRecordingPart *rl_recording_part_open(const char *path, GError **error);
void rl_recording_part_free(RlRecordingPart *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlRecordingPart, rl_recording_part_free)

/* Goes back to the start. A size of 0 frees the window; any other must hold two records. */
void rl_recording_part_rewind(RlRecordingPart *part, size_t window_size);

/* Moves the window on to the records not yet given. FALSE if there are none. */
gboolean rl_recording_part_fill(RlRecordingPart *part);

/* The window's next record, or NULL. It is as long as its kind requires, and lent until the window
 * moves. */
const RlPartHead *rl_recording_part_next(RlRecordingPart *part);

/* Lends the three texts of such a record. */
void rl_recording_get_texts(const RlPartHead *head, const char *texts[3]);
