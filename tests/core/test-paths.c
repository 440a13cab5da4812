/* The commands with odd file names, and with files and streams that cannot be read or written. */
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

#include <linux/capability.h>
#include <sys/prctl.h>

/* It holds `run`, `nsight` and the folder `ranks`. */
static RlTestFolder *new_folder(void) {
    RlTestFolder *folder = rl_test_folder_new();
    rl_test_assert_success(rl_test_run_script(
        folder->path,
        "cp \"$1/clog/heat-good.clog2\" run; cp \"$1/nsight/nsys-ring.h5\" nsight; "
        "cp -R \"$1/clog/aborted\" ranks; chmod -R u+w .",
        g_test_get_filename(G_TEST_DIST, "data", NULL)));
    return folder;
}

static const struct Name {
    const char *path, *name, *shown;
} names[] = {
    {"/names/spaces-and-signs", " a b %s%n #?*'\"\\$", " a b %s%n #?*'\"\\$"},
    {"/names/accents", "é 遅い", "é 遅い"},
    {"/names/not-text", "caf\xe9\nx", "caf\\xe9\\nx"},
    {"/names/dash", "--x", "--x"},
};

static void test_name(gconstpointer data) {
    const struct Name *name = data;
    g_autoptr(RlTestFolder) folder = new_folder();
    rl_test_assert_success(rl_test_run_script(
        folder->path,
        "export LC_ALL=C; mkdir -- \"$1\"; n=$1/$1; cp -- nsight \"$n\"; "
        "rankline convert --metadata \"$n\" -- \"$n\" \"$n.h5\"; "
        "rankline convert -- \"$n.h5\" \"$n.json.gz\"; "
        "rankline info -- \"$n.json.gz\"; rankline dump -- \"$n\"; "
        "rankline stats nsight >a; rankline stats -- \"$n.h5\" >b; cmp a b; "
        "rankline diff -- \"$n\" \"$n.h5\"; rankline diff --attributes -- \"$n\" nsight; "
        "rankline export -o \"$n.svg\" --save-view \"$n.rankline\" -- \"$n.h5\"; "
        "rankline export -o again.svg -- \"$n.rankline\"; cmp -- \"$n.svg\" again.svg",
        name->name));
    g_autofree char *message = g_strdup_printf("rankline: %s.x: No such file", name->shown);
    rl_test_assert_refusal(
        rl_test_run_script(folder->path, "export LC_ALL=C; rankline info -- \"$1.x\"", name->name),
        message);
}

static const struct Script {
    const char *path, *script;
    const char *refusal; /* NULL for success. */
} scripts[] = {
    {"/names/dash-as-option", "cp run ./-r; rankline info -r", "-r: reads as an option"},
    {"/names/empty", "rankline diff run ''", "a file name is empty"},
    {"/names/longest",
     "n=$(printf %0244d 0); rankline convert run ${n}12345678.h5; "
     "rankline export ${n}12345678.h5 -o $n.svg; test -s $n.svg",
     NULL},
    {"/names/too-long", "rankline convert run $(printf %0253d 0).h5", "File name too long"},
    {"/input/pipe", "mkfifo p; rankline info p", "p: is a pipe"},
    {"/input/dangling-link", "ln -s gone l; rankline stats l", "l: No such file"},
    {"/streams/full", "rankline dump run >/dev/full", "standard output: No space left"},
    {"/streams/full-at-the-end", "rankline info run >/dev/full", "standard output: No space left"},
    {"/streams/full-help", "rankline export --help >/dev/full", "standard output: No space left"},
    {"/streams/closed-output", "rankline stats nsight >&-", "standard output: Bad file"},
    {"/streams/all-closed",
     "rankline convert nsight a.h5 <&- >&- 2>&-; "
     "rankline convert nsight b.h5; cmp a.h5 b.h5",
     NULL},
    {"/streams/closed-pipe",
     "{ rankline dump run 2>err || echo $? >status; } | head -1; "
     "test $(cat status) = 141; test -z \"$(grep -v warning err)\"",
     NULL},
    {"/streams/closed-pipe-without-signal",
     "trap '' PIPE; { rankline dump run || echo $? >status; } | head -1; exit $(cat status)",
     "standard output: Broken pipe"},
};

static const struct Script denied_scripts[] = {
    {"/read-only/inputs",
     "mkdir in; mv run nsight ranks in; chmod -R a-w in; trap 'chmod -R u+w in' EXIT; "
     "export TMPDIR=in; for f in in/*; do rankline convert $f a.h5 --memory 0.001; "
     "rankline export $f -o a.svg; done",
     NULL},
    {"/unreadable/file", "chmod 0 run; rankline info run", "run: Permission denied"},
    {"/unreadable/files-of-a-folder", "chmod 0 ranks/*; rankline info ranks",
     "=000000: Permission denied"},
};

/* Root has given up its privilege in main(), where that is allowed. */
static gboolean can_deny(const RlTestFolder *folder) {
    g_autoptr(RlTestResult) result =
        rl_test_run_script(folder->path, ": >probe; chmod 0 probe; cat probe", NULL);
    if (result->status == 0)
        g_test_skip("permissions do not bind this user");
    return result->status != 0;
}

static void run_script(const RlTestFolder *folder, const struct Script *script) {
    RlTestResult *result = rl_test_run_script(folder->path, script->script, NULL);
    if (script->refusal)
        rl_test_assert_refusal(result, script->refusal);
    else
        rl_test_assert_success(result);
}

static void test_script(gconstpointer script) {
    g_autoptr(RlTestFolder) folder = new_folder();
    run_script(folder, script);
}

static void test_denied_script(gconstpointer script) {
    g_autoptr(RlTestFolder) folder = new_folder();
    if (can_deny(folder))
        run_script(folder, script);
}

static const struct {
    const char *file, *command;
} outputs[] = {
    {"out/o.h5", "convert run"},    {"out/o.h5", "convert --memory 0.001 nsight"},
    {"out/o.json", "convert run"},  {"out/o.json.gz", "convert run"},
    {"out/o.png", "export run -o"}, {"out/o.svg", "export run -o"},
    {"out/o.pdf", "export run -o"}, {"out/o.rankline", "export run --save-view"},
};

/* Each is tried with every kind of output, whose path is $1. */
static const struct Obstacle {
    const char *path, *set_up, *limit;
    const char *cause; /* NULL where it depends on the output. */
    gboolean needs_denial;
} obstacles[] = {
    {"/output/full-disk", ": >$1", "ulimit -f 0", "File too large", FALSE},
    {"/output/full-disk-and-new-file", ":", "ulimit -f 0", "File too large", FALSE},
    {"/output/read-only-folder", ": >$1; chmod a-w out", ":", "Permission denied", TRUE},
    {"/output/read-only-file", ": >$1; chmod a-w $1", ":", "Permission denied", TRUE},
    {"/output/pipe", "mkfifo $1", ":", NULL, FALSE},
    {"/output/folder", "mkdir $1", ":", NULL, FALSE},
    {"/output/dangling-link", "ln -s gone $1", ":", "is a link to a file that does not exist",
     FALSE},
    {"/output/link-loop", "ln -s ../$1 $1", ":", "Too many levels", FALSE},
};

static void test_obstacle(gconstpointer data) {
    const struct Obstacle *obstacle = data;
    g_autoptr(RlTestFolder) folder = new_folder();
    if (obstacle->needs_denial && !can_deny(folder))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        g_autofree char *script = g_strdup_printf(
            "mkdir out; %s; ls -liA out >before; (%s; rankline %s $1) || status=$?; "
            "ls -liA out | cmp - before; chmod u+w out; rm -rf out; exit $status",
            obstacle->set_up, obstacle->limit, outputs[i].command);
        RlTestResult *result = rl_test_run_script(folder->path, script, outputs[i].file);
        rl_test_assert_contains(result->err, "out");
        g_assert_cmpstr(result->out, ==, "");
        rl_test_assert_refusal(result, obstacle->cause ? obstacle->cause : outputs[i].file);
    }
}

static void test_replacing(void) {
    g_autoptr(RlTestFolder) folder = new_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        g_autofree char *script =
            g_strdup_printf("mkdir out; : >old; chmod 600 old; ln -s ../old $1; rankline %s $1; "
                            "test -L $1; test -s old; test $(stat -c %%a old) = 600; rm -r out",
                            outputs[i].command);
        rl_test_assert_success(rl_test_run_script(folder->path, script, outputs[i].file));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
    prctl(PR_CAPBSET_DROP, CAP_DAC_READ_SEARCH);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_test_add_data_func(names[i].path, &names[i], test_name);
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++)
        g_test_add_data_func(scripts[i].path, &scripts[i], test_script);
    for (size_t i = 0; i < G_N_ELEMENTS(denied_scripts); i++)
        g_test_add_data_func(denied_scripts[i].path, &denied_scripts[i], test_denied_script);
    for (size_t i = 0; i < G_N_ELEMENTS(obstacles); i++)
        g_test_add_data_func(obstacles[i].path, &obstacles[i], test_obstacle);
    g_test_add_func("/output/keeps-link-and-privacy", test_replacing);
    return g_test_run();
}
