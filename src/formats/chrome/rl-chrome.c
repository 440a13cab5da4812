#include "formats/rl-format.h"

static gboolean recognize(const RlSource *source G_GNUC_UNUSED) { return FALSE; }

const RlFormat rl_format_chrome = {recognize, NULL, NULL};
