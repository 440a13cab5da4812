/* libhdf5 refuses a file that is shorter than its superblock says. Given a private view in which
 * the superblock has the true length, it reads what is there and fails only on what is not. */
#pragma once

#include "formats/hdf5/rl-h5.h"

/* Negative if the file is not cut short, or if too little of it is left. The view is never freed,
 * so this is for a child. */
hid_t rl_h5_cut_open(const char *path);
