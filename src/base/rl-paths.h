#pragma once

/* Where our own files are: in the build folder for a program that runs from there, otherwise where
 * they were installed. */
char *rl_paths_dup_locale_folder(void);
char *rl_paths_dup_schema_folder(void);

/* The two sample runs, ended by NULL. */
char **rl_paths_dup_samples(void);
