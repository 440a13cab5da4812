#pragma once

#include "formats/chrome/rl-chrome-file.h"

/* Gives every record its role and joins the flows' points into arrows. Then notes the file's span,
 * and which of its lanes have rows. */
void rl_chrome_pair(RlChromeFile *file);
