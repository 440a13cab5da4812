/* Reads the manual: README.md and the pages in docs/. Any failure ends the test. */
#pragma once

#include <glib.h>

/* Registers PREFIX/PAGE for every page. The test is given the page's path. */
void rl_test_manual_add(const char *prefix, GTestDataFunc test);

/* Parts a page into what stands in fenced blocks and what does not. */
void rl_test_manual_split(const char *page, char **prose, char **blocks);

/* The first group of every match. ^ and $ match at each line. */
GStrv rl_test_manual_find(const char *text, const char *pattern);
