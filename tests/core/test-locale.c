/* What programs read is the same under a German locale, with its catalogue, as under C. */
#include "analysis/rl-attribute-listing.h"
#include "config.h"
#include "formats/rl-metadata.h"
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

#include <glib/gi18n.h>
#include <locale.h>

static RlTestFolder *folder;

/* A shell line, with the tests' data as its folder. A file named $OUT.* is its own to write. */
static char *dup_output(const char *line, gboolean is_german) {
    g_autofree char *script = g_strconcat(
        "cd \"$G_TEST_SRCDIR/data\" && rankline() { \"$RANKLINE\" \"$@\"; } && ", line, NULL);
    g_autoptr(RlTestResult) result =
        rl_test_spawn("sh",
                      RL_TEST_ARGS("OUT", rl_test_folder_get(folder, "out"), "LC_ALL",
                                   is_german ? "de_DE" : "C", "LANGUAGE", is_german ? "de" : ""),
                      RL_TEST_ARGS("-c", script));
    g_test_message("%s", result->err);
    g_assert_cmpint(result->status, <=, 1);
    return g_steal_pointer(&result->out);
}

#define HEAT "clog/heat-good.clog2 clog/heat-slow.clog2"
#define FIGURE "export " HEAT " --parts all --size 180.5x160mm --from 0.05 --note 0.3s..0.4s:x"

typedef struct {
    const char *path, *line;
    const char *part; /* Of the output: what a locale could change. */
} Case;

static const Case for_people[] = {
    {"/people/text", "rankline diff " HEAT, "B ist 468,8 ms langsamer"},
    {"/people/warning", "rankline info clog/truncated.clog2 2>&1", "das Log bricht"},
    {"/people/pdf", "rankline " FIGURE " -o \"$OUT.pdf\" && pdftotext \"$OUT.pdf\" -",
     "B ist 468,8 ms langsamer"},
};

static const Case for_programs[] = {
    {"/programs/dump", "rankline dump clog/chain.clog2 --from 0.001", "\t0.0"},
    {"/programs/stats-tsv", "rankline stats clog/chain.clog2 --format tsv", "\t0.0"},
    {"/programs/stats-json", "rankline stats clog/chain.clog2 --by lane --format json", "0.0"},
    {"/programs/info-tsv", "rankline info clog/chain.clog2 --format tsv", "\t0.0"},
    {"/programs/info-json", "rankline info clog/truncated.clog2 --format json", "breaks off"},
    {"/programs/diff-tsv", "rankline diff " HEAT " --format tsv", "\t0.4"},
    {"/programs/diff-json", "rankline diff " HEAT " --format json", "diverges_at"},
    {"/programs/attributes-tsv",
     "rankline diff hdf5/shapes-a.h5 hdf5/shapes-b.h5 --attributes --format tsv", " elements)"},
    {"/programs/attributes-json",
     "rankline diff hdf5/shapes-a.h5 hdf5/shapes-b.h5 --attributes --format json", " elements)"},
    {"/programs/stored-warnings",
     "rankline convert clog/truncated.clog2 \"$OUT.h5\" && rankline info \"$OUT.h5\" --format json",
     "breaks off"},
    {"/programs/chrome-json",
     "rankline convert nsight/nsys-ring.h5 \"$OUT.json\" && cat \"$OUT.json\"", "traceEvents"},
    {"/programs/svg", "rankline " FIGURE " -o \"$OUT.svg\" && cat \"$OUT.svg\"", "468.8 ms"},
    {"/programs/saved-view",
     "rankline " FIGURE " -o \"$OUT.png\" --save-view \"$OUT.rankline\" && cat \"$OUT.rankline\"",
     "0.05"},
};

static void test_for_people(gconstpointer data) {
    const Case *c = data;
    g_autofree char *german = dup_output(c->line, TRUE);
    rl_test_assert_contains(german, c->part);
}

static void test_for_programs(gconstpointer data) {
    const Case *c = data;
    g_autofree char *plain = dup_output(c->line, FALSE), *german = dup_output(c->line, TRUE);
    rl_test_assert_contains(plain, c->part);
    g_assert_cmpstr(german, ==, plain);
}

static RlAttributes *read_attributes(const char *name) {
    RlAttributes *attributes = rl_attributes_new();
    g_assert_true(rl_metadata_add_file(
        attributes, g_test_get_filename(G_TEST_DIST, "data", "hdf5", name, NULL), NULL, NULL));
    rl_attributes_seal(attributes);
    return attributes;
}

/* The window copies them, in a process that stays German. */
static void test_copied_attributes(void) {
    g_autoptr(RlAttributes) a = read_attributes("storage-a.h5"),
                            b = read_attributes("storage-b.h5");
    g_autoptr(RlAttributeDiff) diff = rl_attribute_diff_new(a, b, &(RlDiffOptions){0}, NULL, NULL);
    g_autoptr(GPtrArray) rows = rl_attribute_listing_select(diff, false, "", NULL);
    const RlDiffRow *const *listed = (const RlDiffRow *const *)rows->pdata;
    g_autofree char *plain = rl_attribute_listing_dup_tsv(listed, rows->len, true);
    rl_test_assert_contains(plain, " elements)");

    bindtextdomain(GETTEXT_PACKAGE, g_test_get_filename(G_TEST_BUILT, "..", "po", NULL));
    textdomain(GETTEXT_PACKAGE);
    g_assert_nonnull(setlocale(LC_ALL, "de_DE"));
    g_autofree char *german = rl_attribute_listing_dup_tsv(listed, rows->len, true);
    g_assert_cmpstr(gettext("Legend"), ==, "Legende");
    g_assert_nonnull(setlocale(LC_ALL, "C"));
    g_assert_cmpstr(german, ==, plain);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_autoptr(RlTestFolder) own = folder = rl_test_folder_new();
    g_autoptr(RlTestResult) made =
        rl_test_spawn("localedef", NULL,
                      RL_TEST_ARGS("-i", "de_DE", "-f", "UTF-8", rl_test_folder_get(own, "de_DE")));
    g_assert_cmpint(made->status, ==, 0);
    g_setenv("LOCPATH", own->path, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(for_people); i++)
        g_test_add_data_func(for_people[i].path, &for_people[i], test_for_people);
    for (size_t i = 0; i < G_N_ELEMENTS(for_programs); i++)
        g_test_add_data_func(for_programs[i].path, &for_programs[i], test_for_programs);
    g_test_add_func("/programs/copied-attributes", test_copied_attributes);
    return g_test_run();
}
