/* Items between the library's buffers and the model's blocks. The caller holds the lock. */
#pragma once

#include "formats/hdf5/rl-h5-objects.h"
#include "model/rl-attributes.h"

/* Fills an empty block. Fails if that would grow past RL_H5_MAX_ATTRIBUTE_SIZE. */
bool rl_h5_values_import(hid_t file, const RlH5Objects *objects, const RlDatatype *type,
                         const uint8_t *buffer, size_t count, GString *block);

/* A buffer of the attribute's items, or NULL if a reference cannot be made; its target must be in
 * the file by now. The buffer and all that it points to are added to `memory`, for g_free(). */
const void *rl_h5_values_export(hid_t file, const RlAttribute *attribute, GPtrArray *memory);
