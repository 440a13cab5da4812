/* The files that tests read and write. Any failure ends the test. */
#pragma once

#include <glib.h>

/* A temporary folder, removed with all that it holds when freed. */
typedef struct {
    char *path;
    GStringChunk *paths;
} RlTestFolder;

RlTestFolder *rl_test_folder_new(void);
void rl_test_folder_free(RlTestFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTestFolder, rl_test_folder_free)

/* Both lend the path of a name in the folder. A negative size means NUL-terminated. */
const char *rl_test_folder_get(RlTestFolder *folder, const char *name);
const char *rl_test_folder_write(RlTestFolder *folder, const char *name, gconstpointer bytes,
                                 gssize size);

/* The size may be NULL. */
char *rl_test_dup_contents(const char *path, gsize *size);

/* A recorded trace such as "chain.clog2", or its expected rows. Lent until the test ends. */
const char *rl_test_get_recorded(const char *name);
