/* HDF5 refuses an attribute with an empty name, so that is stored as a marker. A name that is the
 * marker any number of times is stored with one more, which keeps all names apart. */
#pragma once

char *rl_h5_name_dup_stored(const char *name);
const char *rl_h5_name_from_stored(const char *stored);
