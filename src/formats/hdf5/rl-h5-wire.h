/* The result of reading attributes, as bytes for another process of this program. */
#pragma once

#include "model/rl-attributes.h"

#include <stdio.h>

/* Sends the failure if there is one, otherwise the sealed set. */
void rl_h5_wire_send(FILE *stream, const RlAttributes *attributes, const GError *failure);

/* Adds what was sent to an unsealed set, or gives the failure that was sent. If the bytes break
 * off, it fails with the error unset. */
gboolean rl_h5_wire_receive(const GString *bytes, RlAttributes *attributes, GError **error);
