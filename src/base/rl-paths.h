#pragma once

#include <glib.h>

/* Where our own files are: in the build folder for a program that runs from there, otherwise where
 * they were installed. */
char *rl_paths_dup_locale_folder(void);
char *rl_paths_dup_schema_folder(void);
char *rl_paths_dup_recorder(void);

/* The two sample runs, ended by NULL. */
char **rl_paths_dup_samples(void);

/* Whether both exist and are one file, through any links. */
gboolean rl_paths_are_same_file(const char *a, const char *b);

/* The way from a folder to a path, going by their names alone. */
char *rl_paths_dup_relative(const char *folder, const char *path);

/* The absolute folder that holds a file, with links to the file and to folders followed. */
char *rl_paths_dup_real_folder(const char *path);
