/* The wait analysis as analyze, diff and export give it. */
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

#include "formats/rl-save.h"

/* Rank 0 solves, and then wakes rank 1, which wakes rank 2. Rank 3 idles beside the path. */
static void save_run(RlTestFolder *folder, const char *name, int64_t solve_s, int64_t idle_s) {
    const int64_t s = 1000000000, woken_ns = solve_s * s;
    RlBuilder *builder = rl_builder_new();
    rl_test_add_state(builder, 0, "solve", 0, woken_ns);
    for (int32_t rank = 0; rank < 2; rank++) {
        rl_test_add_state(builder, rank, "MPI_Send", woken_ns, woken_ns);
        rl_test_add_state(builder, rank + 1, "MPI_Recv", 0, woken_ns);
        rl_test_add_arrow(builder, rank, rank + 1, woken_ns, woken_ns);
    }
    rl_test_add_state(builder, 2, "write", woken_ns, woken_ns + 2 * s);
    rl_test_add_state(builder, 3, "idle", 0, idle_s * s);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    g_assert_true(rl_run_save(run, rl_test_folder_get(folder, name), left_out, NULL, NULL));
}

typedef struct {
    const char *path, *script, *out;
} Case;

#define PRINT(expression)                                                                          \
    " --format json | python3 -c 'import json, sys; j = json.load(sys.stdin); print(" expression   \
    ")'"

static const Case cases[] = {
    {"/analyze/efficiency", "rankline analyze b.h5" PRINT("*j[\"efficiency\"].items()"),
     "('parallel', 0.45) ('load_balance', 0.5625) ('communication', 0.8)\n"},
    {"/analyze/waits", "rankline analyze b.h5" PRINT("j[\"waits\"][0], len(j[\"waits\"])"),
     "{'kind': 'late-sender', 'name': 'MPI_Recv', 'rank': 1, 'thread': 0, 'seconds': 8.0} 2\n"},
    {"/analyze/blame", "rankline analyze b.h5" PRINT("j[\"blame\"]"),
     "[{'rank': 0, 'seconds': 16.0}]\n"},
    {"/analyze/path",
     "rankline analyze b.h5" PRINT("[list(row.values()) for row in j[\"critical_path\"]]"),
     "[['solve', 0, 0, 8.0], ['write', 2, 0, 2.0]]\n"},
    {"/analyze/selection", "rankline analyze b.h5 --filter 2 --from 5" PRINT("j[\"blame\"]"),
     "[{'rank': 0, 'seconds': 3.0}]\n"},
    {"/analyze/tsv", "rankline analyze b.h5 --format tsv | grep -e ^list -e ^causes",
     "list\tkind\tname\trank\tthread\tseconds\tvalue\ncauses\t\tsolve\t0\t0\t16.000000000\t\n"},
    {"/analyze/text", "rankline analyze b.h5 | grep -m1 ^solve | tr -s ' '",
     "solve 0 16.00 s 100.0 %\n"},
    {"/analyze/no-mpi",
     "echo '[{\"ph\": \"X\", \"name\": \"a\", \"ts\": 0, \"dur\": 5, \"pid\": 1}]' >c.json;"
     "rankline analyze c.json" PRINT("j[\"efficiency\"][\"parallel\"], j[\"remarks\"][0][:26]"),
     "None The trace has no MPI calls\n"},
    {"/diff/path-comes-first",
     "rankline diff a.h5 b.h5" PRINT("*[(s[\"name\"], s[\"change\"], s[\"critical_path\"], "
                                     "s[\"blame\"]) for s in j[\"suspects\"]]"),
     "('solve', 4.0, 4.0, 8.0) ('idle', 7.0, 0.0, 0.0)\n"},
    {"/export/marks",
     "rankline export b.h5 -o f.svg --critical-path --why 1@2 --shade-waits &&"
     "grep -oE 'id=\"(critical-path|why)\"|>waiting<' f.svg",
     "id=\"critical-path\"\nid=\"why\"\n>waiting<\n"},
    {"/export/shade",
     "rankline export b.h5 -o 1.png --parts none && rankline export b.h5 -o 2.png --parts none "
     "--shade-waits && ! cmp -s 1.png 2.png && for o in '' --shade-waits; do rankline export b.h5 "
     "-o \"./$o-0.png\" --parts none --filter 0 $o; done && cmp ./-0.png ./--shade-waits-0.png",
     ""},
    {"/export/parts",
     "rankline export b.h5 -o f.svg --parts efficiency,causes &&"
     "grep -oE 'Load balance: [0-9.]+|>16.00 s<' f.svg",
     "Load balance: 56.2\n>16.00 s<\n"},
    {"/export/causes-of-a",
     "rankline export b.h5 a.h5 -o f.svg --parts causes && grep -oE '>(16.00|8.000) s<' f.svg",
     ">16.00 s<\n>8.000 s<\n"},
    {"/export/no-wait-there", "rankline export b.h5 -o f.svg --why 1@0 2>&1 | grep -c 'no chain'",
     "1\n"},
    {"/export/no-such-lane",
     "rankline export b.h5 -o f.svg --why 1@9 2>&1 | grep -c 'lacks the lane'", "1\n"},
    {"/export/efficiency-of-a-range",
     "for o in '' --to=5; do rankline export b.h5 -o f.svg --parts efficiency $o && "
     "grep 'In the range shown' f.svg | wc -l; done",
     "0\n1\n"},
    {"/export/whole-headings",
     "rankline export a.h5 b.h5 -o f.svg --parts causes --size 330x600 && "
     "grep -o '>Waiting[^<]*<' f.svg",
     ">Waiting caused by<\n"},
    {"/export/bad-place", "rankline export b.h5 -o f.svg --why b:1@0 2>&1 | grep -c -e --why",
     "1\n"},
    {"/export/saved-view",
     "rankline export a.h5 b.h5 -o 1.svg --critical-path --why b:1@2 --shade-waits --parts "
     "efficiency,causes --save-view v && rankline export v -o 2.svg && cmp 1.svg 2.svg",
     ""},
};

static void test_case(gconstpointer data) {
    const Case *self = data;
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    save_run(folder, "a.h5", 4, 1);
    save_run(folder, "b.h5", 8, 8);
    g_autoptr(RlTestResult) result = rl_test_run_script(folder->path, self->script, NULL);
    if (result->status != 0)
        g_error("exits with %d: %s%s", result->status, result->out, result->err);
    g_assert_cmpstr(result->out, ==, self->out);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_case);
    return g_test_run();
}
