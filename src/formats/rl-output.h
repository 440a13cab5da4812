/* An output file appears whole or not at all, and never replaces an input. Errors name the path. */
#pragma once

#include <glib.h>

/* In any letter case. */
gboolean rl_output_has_suffix(const char *path, const char *suffix);

/* Fails if writing to the path would replace the input: a file, a folder of traces, or NULL. */
gboolean rl_output_check_input(const char *path, const char *input, GError **error);

/* Fails if the path holds a trace or a saved view, whatever its name. */
gboolean rl_output_check_spares_runs(const char *path, GError **error);

/* A draft beside the file that it will become, for a library that writes by path. */
typedef struct RlOutput RlOutput;

RlOutput *rl_output_begin(const char *path, GError **error);
const char *rl_output_get_draft_path(const RlOutput *output);
gboolean rl_output_commit(RlOutput *output, GError **error);

/* Removes a draft that was not committed. */
void rl_output_free(RlOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlOutput, rl_output_free)

/* Removes the draft in progress, if any. Safe in a signal handler. */
void rl_output_abandon(void);

gboolean rl_output_write(const char *path, GBytes *bytes, GError **error);
