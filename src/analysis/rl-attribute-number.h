/* The exact value of a stored integer or float, whatever its width, sign and byte order. */
#pragma once

#include "model/rl-value.h"

/* Finite numbers differ when |a - b| > delta and |a - b| > relative * |a|. */
typedef struct {
    double delta;
    double relative;
} RlTolerance;

/* Reads one of the two: a finite number that is not negative, with a decimal point or comma. */
gboolean rl_tolerance_parse(const char *text, double *tolerance, GError **error);

/* A long double alone cannot hold 128 bits. The pair is unique for each value. */
typedef struct {
    long double nearest;
    long double rest;
} RlNumber;

/* Takes an integer, a float or an enum. */
RlNumber rl_number_from_value(RlValue value);

bool rl_number_differs(RlNumber a, RlNumber b, RlTolerance tolerance);

/* Appends the shortest digits that read back in the stored precision, in any locale. A quad that
 * needs more digits than a long double has ends in an ellipsis. */
void rl_number_append(GString *out, RlValue value);

/* Appends b - a with its sign, to six digits unless it is a whole number. */
void rl_number_append_change(GString *out, RlNumber a, RlNumber b);
