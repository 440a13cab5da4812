#pragma once

#include <glib.h>

/* Asserts that `rankline dump` gives the rows of a gzipped TSV file, in any order. */
void rl_test_assert_dump(const char *run_path, const char *expected_path);
