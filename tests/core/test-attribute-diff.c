#include "analysis/rl-attribute-layout.h"
#include "analysis/rl-attribute-listing.h"
#include "analysis/rl-attribute-spelling.h"

#include <string.h>

/* A scalar: a letter for its type, and its stored bytes in hex, the most significant first. */
static RlAttributes *new_scalar(const char *code) {
    size_t size = strlen(code + 1) / 2;
    uint8_t bytes[16];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(g_ascii_xdigit_value(code[2 * i + 1]) * 16 +
                             g_ascii_xdigit_value(code[2 * i + 2]));
    g_autoptr(RlDatatype) type = NULL;
    if (strchr("hfdxq", *code))
        type = rl_datatype_new_float((RlFloatFormat)strcspn("hfdxq", (char[]){*code, 0}), size,
                                     RL_ORDER_BIG);
    else if (strchr("zs", *code))
        type = rl_datatype_new_string(size, *code == 's' ? RL_PAD_SPACES : RL_PAD_NULL_TERMINATED,
                                      false);
    else if (*code == 'b')
        type = rl_datatype_new_bitfield(size, RL_ORDER_BIG);
    else if (*code == 'o')
        type = rl_datatype_new_opaque(size, "tag");
    else
        type = rl_datatype_new_integer(size, *code == 'i', RL_ORDER_BIG);
    if (strchr("eE", *code)) {
        g_autoptr(RlDatatype) base = type;
        type = rl_datatype_new_enum(base);
        rl_datatype_add_enumerator(type, "on", *code == 'e' ? 1 : 2);
    }
    RlAttributes *set = rl_attributes_new();
    rl_attributes_add(set, "/", "x", type, RL_SHAPE_SCALAR, bytes, size);
    rl_attributes_seal(set);
    return set;
}

typedef struct {
    const char *path, *a, *b;
    RlTolerance tolerance;
    const char *status, *spelled_a;
} ValueCase;

static const ValueCase value_cases[] = {
    {"/value/widths", "iff", "iffffffff", {0, 0}, "same", "-1"},
    {"/value/signs", "iff", "uff", {0, 0}, "changed", "-1"},
    {"/value/past-double",
     "i0020000000000001",
     "d4340000000000000",
     {0, 0},
     "changed",
     "9007199254740993"},
    {"/value/128-bits",
     "u80000000000000000000000000000001",
     "f7f000000",
     {0, 0},
     "changed",
     "170141183460469231731687303715884105729"},
    {"/value/tenth", "f3dcccccd", "d3fb999999999999a", {0, 0}, "changed", "0.1"},
    {"/value/half", "h2e66", "f3dccc000", {0, 0}, "same", "0.1"},
    {"/value/extended", "x3fffc000000000000000", "h3e00", {0, 0}, "same", "1.5"},
    {"/value/quad", "q3fff0000000000000000000000000001", "i01", {0, 0}, "changed", "1…"},
    {"/value/nans", "f7fc00001", "hfe00", {0, 0}, "same", "nan"},
    {"/value/zeros", "f80000000", "i00", {0, 0}, "same", "-0"},
    {"/value/infinity", "hfc00", "i00", {1e308, 1e308}, "changed", "-inf"},
    {"/value/delta", "i64", "i66", {2, 0}, "same", "100"},
    {"/value/relative", "u64", "u82", {1, 0.3}, "same", "100"},
    {"/value/relative-to-a", "i32", "i64", {0, 0.6}, "changed", "50"},
    {"/value/extremes",
     "i8000000000000000",
     "i7fffffffffffffff",
     {9, 0},
     "changed",
     "-9223372036854775808"},
    {"/value/padding", "s68692020", "z68690078", {0, 0}, "same", "hi"},
    {"/value/enum-names", "e01", "E02", {0, 0}, "same", "on"},
    {"/value/enum-unnamed", "e02", "E02", {0, 0}, "changed", "2"},
    {"/value/enum-integer", "e01", "u01", {0, 0}, "not-comparable", "on"},
    {"/value/bits", "b0001", "b02", {9, 0}, "changed", "0x0001"},
    {"/value/opaque-sizes", "o01", "o0100", {0, 0}, "not-comparable", "0x01"},
};

static void test_value(gconstpointer data) {
    const ValueCase *row = data;
    g_autoptr(RlAttributes) a = new_scalar(row->a);
    g_autoptr(RlAttributes) b = new_scalar(row->b);
    g_autoptr(RlAttributeDiff) diff =
        rl_attribute_diff_new(a, b, &(RlDiffOptions){row->tolerance, NULL}, NULL, NULL);
    g_assert_cmpstr(rl_diff_status_get_key(rl_attribute_diff_get_row(diff, 0)->status), ==,
                    row->status);
    g_autoptr(GString) text = g_string_new(NULL);
    rl_spelling_append_attribute(text, rl_attributes_get(a, 0), 100);
    g_assert_cmpstr(text->str, ==, row->spelled_a);
}

static void test_rows(void) {
    g_autoptr(RlAttributes) a = rl_attributes_new();
    g_autoptr(RlAttributes) b = rl_attributes_new();
    rl_attributes_add_int(a, "/g", "n", 7);
    rl_attributes_add_int(a, "/g", "n", -1);
    rl_attributes_add_double(b, "/g", "n", -1);
    rl_attributes_add_text(a, "/", "=f", "@x\t\xe9");
    rl_attributes_add_int(a, "/g", "date", 1);
    rl_attributes_add_int(b, "/hosts", "one", 1);
    rl_attributes_add_unreadable(b, "/g", "z", "cut");
    rl_attributes_seal(a);
    rl_attributes_seal(b);
    const RlDiffOptions options = {.ignore = (const char *[]){"da?e", "/hosts/*", NULL}};
    g_autoptr(RlAttributeDiff) diff = rl_attribute_diff_new(a, b, &options, NULL, NULL);
    g_autoptr(GPtrArray) rows = rl_attribute_listing_select(diff, false, "", NULL);
    g_autofree char *tsv =
        rl_attribute_listing_dup_tsv((const RlDiffRow **)rows->pdata, rows->len, true);
    g_assert_cmpstr(tsv, ==,
                    "object\tattribute\tstatus\tdifferences\ta\tb\n"
                    "/\t'=f\tonly-a\t\t'@x\\t\\xe9\t\n"
                    "/g\tn\tsame\t0\t-1\t-1\n"
                    "/g\tz\tunreadable\t\t\tunreadable: cut\n");
    g_assert_cmpuint(rl_attribute_diff_get_counts(diff)->n_different, ==, 1);
    g_assert_cmpuint(rl_attribute_diff_get_counts(diff)->n_ignored, ==, 2);

    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    g_assert_null(rl_attribute_diff_new(a, b, NULL, cancellable, NULL));
}

static void test_compound(void) {
    g_autoptr(RlDatatype) byte = rl_datatype_new_integer(1, true, RL_ORDER_LITTLE);
    g_autoptr(RlDatatype) list = rl_datatype_new_sequence(byte);
    g_autoptr(RlDatatype) link = rl_datatype_new_reference();
    g_autoptr(RlAttributes) set = rl_attributes_new();
    for (size_t side = 0; side < 2; side++) {
        g_autoptr(RlDatatype) type = rl_datatype_new_compound(24 + 8 * side);
        if (side == 1)
            rl_datatype_add_member(type, "to", link, 20, 8);
        rl_datatype_add_member(type, "v", list, 0, 16);
        if (side == 0)
            rl_datatype_add_member(type, "to", link, 16, 8);
        g_autoptr(GString) block = g_string_new(NULL);
        rl_block_append_slots(block, type, 1);
        rl_block_set_sequence(block, rl_datatype_find_member(type, "v")->slot_offset, byte,
                              1 + 2 * side);
        rl_block_set_reference(
            block, rl_datatype_find_member(type, "to")->slot_offset,
            &(RlReference){.target = RL_TARGET_OBJECT, .path = side ? "/q" : "/p"});
        rl_attributes_add(set, "/", side ? "b" : "a", type, (RlShape){false, side, (uint64_t[]){1}},
                          block->str, block->len);
    }
    rl_attributes_seal(set);
    const RlAttribute *a = rl_attributes_find(set, "/", "a"),
                      *b = rl_attributes_find(set, "/", "b");
    g_assert_true(rl_attribute_is_comparable(a, b, NULL));
    g_assert_cmpuint(rl_attribute_count_differences(a, b, (RlTolerance){0}, NULL), ==, 2);
    g_autoptr(GString) text = g_string_new(NULL);
    rl_spelling_append_type(text, a->type, RL_SPELLING_HDF5);
    rl_spelling_append_attribute(text, a, 100);
    g_assert_cmpstr(
        text->str, ==,
        "H5T_COMPOUND {v: H5T_VLEN of H5T_STD_I8LE, to: H5T_STD_REF_OBJ}{v: [0], to: /p}");
    g_autoptr(GArray) lines = rl_layout_list_lines(b->type, a->type);
    g_string_truncate(text, 0);
    for (guint i = 0; i < lines->len; i++) {
        RlLayoutLine line = g_array_index(lines, RlLayoutLine, i);
        g_string_append_printf(text, "%s %zu+%zu%c", line.member ? line.member->name : "gap",
                               line.offset, line.size, line.is_changed ? '!' : ';');
    }
    g_assert_cmpstr(text->str, ==, "v 0+16;gap 16+4!to 20+8!gap 28+4!");
}

/* The same grid as integers and as floats differs exactly where it was nudged past the tolerance.
 */
static void test_planted_differences(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(RlDatatype) whole = rl_datatype_new_integer(4, true, RL_ORDER_NATIVE);
    g_autoptr(RlDatatype) real = rl_datatype_new_float(RL_FLOAT_DOUBLE, 8, RL_ORDER_NATIVE);
    for (int round = 0; round < 200; round++) {
        int32_t ints[60];
        double reals[60];
        int delta = g_rand_int_range(random, 0, 4);
        g_autoptr(GString) planted = g_string_new(NULL);
        for (int i = 0; i < 60; i++) {
            int quarters = g_rand_int_range(random, -16, 17);
            ints[i] = (int32_t)g_rand_int(random);
            reals[i] = ints[i] + quarters / 4.0;
            if (ABS(quarters) > 4 * delta)
                g_string_append_printf(planted, "[%d,%d]", i / 10, i % 10);
        }
        const RlShape shape = {false, 2, (uint64_t[]){6, 10}};
        const RlAttribute a = {.type = whole, .shape = shape, .block = (uint8_t *)ints};
        const RlAttribute b = {.type = real, .shape = shape, .block = (uint8_t *)reals};
        g_autoptr(GArray) pairs =
            rl_attribute_list_differences(&a, &b, (RlTolerance){delta, 0}, 60, NULL);
        g_autoptr(GString) found = g_string_new(NULL);
        for (guint i = 0; i < pairs->len; i++)
            g_string_append(found, g_array_index(pairs, RlElementPair, i).index);
        g_assert_cmpstr(found->str, ==, planted->str);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(value_cases); i++)
        g_test_add_data_func(value_cases[i].path, &value_cases[i], test_value);
    g_test_add_func("/diff/rows", test_rows);
    g_test_add_func("/diff/compound", test_compound);
    g_test_add_func("/diff/planted-differences", test_planted_differences);
    return g_test_run();
}
