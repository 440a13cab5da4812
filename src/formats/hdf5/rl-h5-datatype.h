/* Datatypes, to and from the model. The caller holds the lock. */
#pragma once

#include "formats/hdf5/rl-h5.h"
#include "model/rl-datatype.h"

/* A number with padding bits or an unusual layout becomes a standard one that holds its values.
 * That sets `is_converted`: the data must then be read as rl_h5_datatype_create() has it. */
RlDatatype *rl_h5_datatype_read(hid_t id, bool *is_converted, GError **error);

/* A new id, or a negative one if HDF5 has no such type. */
hid_t rl_h5_datatype_create(const RlDatatype *type);

/* What one item takes in a buffer of the library's. */
size_t rl_h5_datatype_get_buffer_size(const RlDatatype *type);
