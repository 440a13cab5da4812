/* An output file appears whole or not at all, and never replaces an input, a file that is
 * read-only, or anything but a file. Errors name the path. */
#pragma once

#include <glib.h>

/* In any letter case. */
gboolean rl_output_has_suffix(const char *path, const char *suffix);

/* Fails if writing to the path would replace the input: a file, a folder of traces, or NULL. */
gboolean rl_output_check_input(const char *path, const char *input, GError **error);

/* The folder that the file will lie in, also if the path is a link. */
char *rl_output_dup_folder(const char *path);

/* Fails if the path holds a trace or a saved view, whatever its name. */
gboolean rl_output_check_spares_runs(const char *path, GError **error);

/* Fails if the file could not be written, so that this is known before long work. */
gboolean rl_output_try(const char *path, GError **error);

/* A draft beside the file that it will become, for a library that writes by path. */
typedef struct RlOutput RlOutput;

RlOutput *rl_output_begin(const char *path, GError **error);
const char *rl_output_get_draft_path(const RlOutput *output);

/* Call it after every few megabytes. It has the disk keep up, so that the commit, which cannot be
 * cancelled, is quick. This error is the bare cause. */
gboolean rl_output_keep_up(RlOutput *output, GError **error);
gboolean rl_output_commit(RlOutput *output, GError **error);

/* Removes a draft that was not committed. */
void rl_output_free(RlOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlOutput, rl_output_free)

/* Removes the draft in progress, if any. Safe in a signal handler. */
void rl_output_abandon(void);

gboolean rl_output_write(const char *path, GBytes *bytes, GError **error);
