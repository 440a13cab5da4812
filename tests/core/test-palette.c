/* The usual colours as the colour-blind see them. Full protanopia, deuteranopia and tritanopia are
 * simulated with the matrices of Machado, Oliveira and Fernandes (2009). Distances are in OKLab,
 * times 100: about 2 is just noticeable. */
#include "render/rl-difference.h"
#include "rl-test-run.h"

typedef struct {
    const char *path;
    double matrix[3][3]; /* On linear RGB. */
} Sight;

static const Sight sights[] = {
    {"/palette/normal", {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {"/palette/protanopia",
     {{0.152286, 1.052583, -0.204868},
      {0.114503, 0.786281, 0.099216},
      {-0.003882, -0.048116, 1.051998}}},
    {"/palette/deuteranopia",
     {{0.367322, 0.860646, -0.227968},
      {0.280085, 0.672501, 0.047413},
      {-0.011820, 0.042940, 0.968881}}},
    {"/palette/tritanopia",
     {{1.255528, -0.076749, -0.178779},
      {-0.078411, 0.930809, 0.147602},
      {0.004733, 0.691367, 0.303900}}},
};

static void multiply(const double matrix[3][3], double *vector) {
    const double x = vector[0], y = vector[1], z = vector[2];
    for (size_t i = 0; i < 3; i++)
        vector[i] = matrix[i][0] * x + matrix[i][1] * y + matrix[i][2] * z;
}

static void see(const Sight *sight, RlColor color, double *lab) {
    static const double to_cones[3][3] = {{0.4122214708, 0.5363325363, 0.0514459929},
                                          {0.2119034982, 0.6806995451, 0.1073969566},
                                          {0.0883024619, 0.2817188376, 0.6299787005}};
    static const double to_lab[3][3] = {{0.2104542553, 0.7936177850, -0.0040720468},
                                        {1.9779984951, -2.4285922050, 0.4505937099},
                                        {0.0259040371, 0.7827717662, -0.8086757660}};
    for (int i = 0; i < 3; i++) {
        const double value = rl_color_get_channel(color, 16 - 8 * i);
        lab[i] = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    }
    multiply(sight->matrix, lab);
    for (int i = 0; i < 3; i++)
        lab[i] = CLAMP(lab[i], 0, 1);
    multiply(to_cones, lab);
    for (int i = 0; i < 3; i++)
        lab[i] = cbrt(lab[i]);
    multiply(to_lab, lab);
}

static void assert_apart(const Sight *sight, RlColor a, RlColor b, double least) {
    double x[3], y[3];
    see(sight, a, x);
    see(sight, b, y);
    const double distance = 100 * hypot(hypot(x[0] - y[0], x[1] - y[1]), x[2] - y[2]);
    if (distance < least)
        g_test_fail_printf("#%06x and #%06x are %.1f apart, not %.0f", a & 0xffffff, b & 0xffffff,
                           distance, least);
}

static double get_least_distance(RlFamily a, RlFamily b) {
    if (a == RL_FAMILY_USER && b != RL_FAMILY_USER)
        return b == RL_FAMILY_WAIT ? 10 : b <= RL_FAMILY_COLLECTIVE ? 7 : 5;
    return a == RL_FAMILY_WAIT && b != a && b <= RL_FAMILY_COLLECTIVE ? 7 : 0;
}

/* A number at the end of a name steps through its family's colours. */
static void test_sight(gconstpointer data) {
    static const char *const stems[] = {"phase",         "MPI_Send",     "MPI_Recv",
                                        "MPI_Wait",      "MPI_Bcast",    "MPI_File_read",
                                        "MPI_Win_fence", "MPI_Comm_rank"};
    RlBuilder *builder = rl_builder_new();
    for (int32_t number = 0; number < 12; number++)
        for (size_t i = 0; i < G_N_ELEMENTS(stems); i++) {
            g_autofree char *name = g_strdup_printf("%s%d", stems[i], number);
            rl_test_add_state(builder, 0, name, 0, 1);
        }
    g_autoptr(RlRun) run = rl_test_finish(builder);
    for (size_t i = 0; i < run->n_categories; i++)
        for (RlFamily family = 0; family < RL_N_FAMILIES; family++)
            if (g_str_has_prefix(run->categories[i].name, stems[family]))
                run->categories[i].family = family;
    RlLook look;
    rl_look_init(&look);
    RlPalette *palette = rl_palette_new(&run, 1, &look);
    rl_look_clear(&look);
    uint64_t slots = 0;
    for (uint32_t i = 0; i < run->n_categories; i++) {
        slots |= UINT64_C(1) << palette->slots[0][i];
        for (uint32_t j = 0; j < run->n_categories; j++)
            assert_apart(data, rl_palette_get_color(palette, 0, i),
                         rl_palette_get_color(palette, 0, j),
                         get_least_distance(run->categories[i].family, run->categories[j].family));
    }
    g_assert_cmpint(__builtin_popcountll(slots), ==, palette->n_slots - RL_SLOT_DIM - 1);
    rl_palette_unref(palette);

    for (RlDifferenceKind more = RL_MORE_WORK; more <= RL_MORE_MPI; more++)
        for (RlDifferenceKind less = RL_LESS_WORK; less <= RL_LESS_MPI; less++)
            assert_apart(data, rl_difference_get_color(more), rl_difference_get_color(less), 10);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sights); i++)
        g_test_add_data_func(sights[i].path, &sights[i], test_sight);
    return g_test_run();
}
