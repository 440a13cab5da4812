/* An input file, read in blocks. Errors give the cause and leave the name to the caller. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { RL_SOURCE_HEAD_SIZE = 4096 };

typedef struct {
    char *path;
    int fd;
    int64_t size;
    uint8_t head[RL_SOURCE_HEAD_SIZE + 1]; /* The first bytes, then zeros. */
    size_t n_head;
} RlSource;

/* Refuses folders, pipes and devices. */
RlSource *rl_source_open(const char *path, GError **error);
void rl_source_free(RlSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlSource, rl_source_free)

/* Returns the bytes read, fewer than asked only at the file's end, or -1. */
gssize rl_source_read(const RlSource *source, int64_t offset, gpointer buffer, size_t size,
                      GError **error);

/* The paths of a folder's entries, sorted, without the hidden ones. */
GPtrArray *rl_source_list_folder(const char *folder, GError **error);

/* The warning for a folder that lacks the files of some ranks. */
char *rl_source_dup_missing_ranks(guint n_missing, int32_t n_ranks, int32_t first);
