/* The program that libFuzzer drives: rankline-fuzz --TARGET CORPUS [LIBFUZZER OPTIONS].
 * It first writes the target's seeds into the corpus, if that is a folder and not one input.
 * Without arguments it lists the targets. */
#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static const RlFuzzTarget *target;

static void write_seeds(const char *corpus) {
    g_autoptr(GPtrArray) seeds = rl_fuzz_dup_seeds(target);
    for (guint i = 0; i < seeds->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/seed-%u", corpus, i);
        gsize size;
        const char *bytes = g_bytes_get_data(seeds->pdata[i], &size);
        g_assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
    }
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    char **args = *argv;
    for (const RlFuzzTarget *const *each = rl_fuzz_targets; *each; each++)
        if (*argc < 3)
            g_print("%s\n", (*each)->name);
        else if (g_str_has_prefix(args[1], "--") && g_str_equal(args[1] + 2, (*each)->name))
            target = *each;
    if (!target)
        exit(*argc == 1 ? 0 : 2);
    /* It finds the test data, and makes warnings fatal. */
    g_test_init(&(int){1}, &(char **){(char *[]){args[0], NULL}}, NULL);
    if (g_file_test(args[2], G_FILE_TEST_IS_DIR))
        write_seeds(args[2]);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    target->run(data, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    if (!target->mutate || seed % 3 == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    return target->mutate(data, size, max_size, rand);
}
