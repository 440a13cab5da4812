/* libotf2 does not notice where a file ends: past a cut it decodes whatever its buffer held before,
 * which gives records that were never written. So the whole records are counted first. */
#pragma once

#include "formats/otf2/rl-otf2-records.h"

#include <stdbool.h>

typedef struct {
    RlOtf2Outcome outcome; /* Whole, missing, cut or damaged. */
    uint64_t n_records;
} RlOtf2Extent;

/* Of a .evt or a .def file. Uses no GLib. */
RlOtf2Extent rl_otf2_measure(const char *path, uint64_t chunk_size, bool has_events);
