/* A view as editors and scripts save it is the same view, or is refused with its line and cause. */
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

static const char clean[] = "{\n"
                            "  \"format\": \"rankline-view\",\n"
                            "  \"version\": 1,\n"
                            "  \"runs\": [\"run\"],\n"
                            "  \"filter\": \"0-1 3\",\n"
                            "  \"range\": {\"from\": 0.0015, \"to\": 0.01},\n"
                            "  \"arrows\": {\"hidden\": true, \"min_bytes\": 1000},\n"
                            "  \"notes\": [\n"
                            "    {\"kind\": \"line\", \"time\": 0.002, \"text\": \"é // a,]\"}\n"
                            "  ],\n"
                            "  \"figure\": {\"size\": \"89x60mm\", \"dpi\": 300}\n"
                            "}\n";

static const struct Edit {
    const char *name, *from, *to;
    const char *refusal; /* NULL if it stays the same view. */
    const char *encoding;
} edits[] = {
    {"byte-order-mark", "{\n", "\ufeff{\n", NULL, NULL},
    {"utf-16", "{\n", "\ufeff{\r\n", NULL, "UTF-16LE"},
    {"utf-16-big-endian", "{\n", "\ufeff{\n", NULL, "UTF-16BE"},
    {"crlf", "\n", "\r\n", NULL, NULL},
    {"cr", "\n", "\r", NULL, NULL},
    {"one-line", "\n", "", NULL, NULL},
    {"tabs", "\": ", "\"\t:\t", NULL, NULL},
    {"key-order", "\"format\": \"rankline-view\",\n  \"version\": 1,\n  \"runs\": [\"run\"]",
     "\"runs\": [\"run\"], \"version\": 1, \"format\": \"rankline-view\"", NULL, NULL},
    {"escapes", "é //", "\\u00e9 \\/\\/", NULL, NULL},
    {"exponent", "1000", "1e3", NULL, NULL},
    {"point", "\"version\": 1", "\"version\": 1.0", NULL, NULL},
    {"dpi", "300", "3.0E+2", NULL, NULL},
    {"time-with-exponent", "0.0015", "15e-4", NULL, NULL},
    {"pasted-time", "0.0015", "\"\u200e1,5\u00a0ms\"", NULL, NULL},

    {"latin-1", "\n", "\r\n", "line 9: the text is not UTF-8", "ISO-8859-1"},
    {"utf-16-without-mark", "\n", "\n", "line 1: the text is not UTF-8", "UTF-16LE"},
    {"comma-in-list", "]\"}\n", "]\"},\n", "line 9: not valid JSON; remove the comma", NULL},
    {"comma-in-object", "300}", "300},", "line 11: not valid JSON; remove the comma", NULL},
    {"no-comma", "  ],\n", "  ]\r", "line 11: not valid JSON; look for a stray or missing", NULL},
    {"comment", "  ],", "  ], // x", "line 10: not valid JSON; remove the comment", NULL},
    {"block-comment", "1000", "/* 5 */ 1", "line 7: not valid JSON; remove the comment", NULL},
    {"curly-quotes", "\"run\"", "“run”", "line 4: not valid JSON; use straight double", NULL},
    {"all-curly-quotes", "\"", "”", "line 2: not valid JSON; use straight double", NULL},
    {"closing-curly-quote", "1 3\"", "1 3”", "line 5: not valid JSON; close the text", NULL},
    {"single-quotes", "\"", "'", "line 2: not valid JSON; use straight double", NULL},
    {"no-break-space", "    {", "\u00a0{", "line 9: not valid JSON; replace the non-break", NULL},
    {"backslash", "\"run\"", "\"..\\data\"", "line 4: not valid JSON; write a backslash", NULL},
    {"fraction", "1000", "1000.5", "line 7: arrows.min_bytes: must be a whole number", NULL},
    {"past-64-bits", "1000", "9.3e18", "line 7: arrows.min_bytes: must be a whole number", NULL},
    {"quoted-number", "1000", "\"1000\"", "line 7: arrows.min_bytes: must be a number", NULL},
    {"twice", "  ],", "  ], \"filter\": \"1\",", "line 10: filter: is given twice", NULL},
    {"word", "\"line\"", "\"lien\"", "line 9: notes[0].kind: “lien” is not one of", NULL},
    {"misspelt", "\"time\"", "\"tim\"",
     "line 9: notes[0].time: is missing (line 9: the unknown key “notes[0].tim” is ignored)", NULL},
};

/* The name has no suffix, so that the contents alone say that it is a view. */
static RlTestResult *save_again(const struct Edit *edit) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(GString) text = g_string_new(clean);
    g_assert_cmpuint(g_string_replace(text, edit->from, edit->to, 0), >, 0);
    gsize size;
    g_autofree char *bytes = g_convert(text->str, -1, edit->encoding ? edit->encoding : "UTF-8",
                                       "UTF-8", NULL, &size, NULL);
    rl_test_folder_write(folder, "edited", bytes, (gssize)size);
    return rl_test_run_script(folder->path,
                              "cp \"$1\" run; rankline export edited --save-view again; cat again",
                              rl_test_get_recorded("nested.clog2"));
}

static void test_edit(gconstpointer data) {
    const struct Edit *edit = data;
    if (edit->refusal) {
        g_autofree char *message =
            g_strconcat("edited: cannot be read as a saved view: ", edit->refusal, NULL);
        rl_test_assert_refusal(save_again(edit), message);
        return;
    }
    g_autoptr(RlTestResult) result = save_again(edit),
                            plain = save_again(&(struct Edit){.from = "\n", .to = "\n"});
    g_assert_cmpstr(result->err, ==, "");
    g_assert_cmpint(result->status, ==, 0);
    g_assert_cmpstr(result->out, ==, plain->out);
}

static void test_unknown_key(void) {
    g_autoptr(RlTestResult) result = save_again(&(struct Edit){.from = "filter", .to = "fliter"});
    g_assert_cmpstr(result->err, ==,
                    "rankline: warning: edited: line 5: the unknown key “fliter” is ignored\n");
    g_assert_cmpint(result->status, ==, 0);
}

static void test_pasted_options(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    rl_test_assert_success(rl_test_run_script(
        folder->path,
        "rankline export \"$1\" -o a.svg --filter '0-1 3' --from -1ms --to 0.01 --size 89x60mm "
        "--dpi 300 --note 2ms@1:x; "
        "rankline export \"$1\" -o b.svg --filter '0–1\u00a03' --from '–1\u202fms' "
        "--to '１０ｍｓ\u200b' --size '89\u00a0×\u00a060 mm\r' --dpi '300\u00a0' "
        "--note '2e3 µs@\u00a01:x'; cmp a.svg b.svg; "
        "rankline diff \"$1\" \"$1\" --fail-above '2,5\u00a0%'; "
        "rankline diff \"$1\" \"$1\" --attributes --delta 1e−3",
        rl_test_get_recorded("nested.clog2")));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autofree char *path = g_strconcat("/edited/", edits[i].name, NULL);
        g_test_add_data_func(path, &edits[i], test_edit);
    }
    g_test_add_func("/edited/unknown-key", test_unknown_key);
    g_test_add_func("/edited/pasted-options", test_pasted_options);
    return g_test_run();
}
