#include "bench.h"

static gboolean run(Bench *bench G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) { return TRUE; }

const BenchGroup bench_group_convert = {"convert", "", run};
