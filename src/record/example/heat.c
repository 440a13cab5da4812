/* A program to try `rankline record` on: the heat equation on a grid of ranks, with halo exchange.
 *
 * Usage: heat [STEPS [SLOW_RANK FACTOR]]
 *
 * Each sweep is padded with a sleep that stands for a larger tile, so the timeline keeps its shape
 * when ranks outnumber cores. From step 10 on, SLOW_RANK takes FACTOR times as long. */
#include <math.h>
#include <mpe_log.h>
#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 96, SWEEP_US = 16000, SLOW_FROM = 10, N_SIDES = 4 };
enum { STEP, HALO, COMPUTE, RESIDUAL, N_STATES };

static double u[N + 2][N + 2], next[N + 2][N + 2];
static int begins[N_STATES], ends[N_STATES];

static void describe_states(void) {
    static const char *const looks[N_STATES][3] = {{"time step", "SlateGray", "step=%d"},
                                                   {"halo exchange", "orange", NULL},
                                                   {"compute", "SteelBlue", NULL},
                                                   {"residual", "orchid", "residual=%E"}};
    for (int i = 0; i < N_STATES; i++) {
        MPE_Log_get_state_eventIDs(&begins[i], &ends[i]);
        MPE_Describe_info_state(begins[i], ends[i], looks[i][0], looks[i][1], looks[i][2]);
    }
}

static void end_with(int state, char token, const void *value) {
    MPE_LOG_BYTES cargo = {0};
    int used = 0;
    MPE_Log_pack(cargo, &used, token, 1, value);
    MPE_Log_info_event(ends[state], cargo);
}

static void exchange(MPI_Comm grid, MPI_Datatype column) {
    double *in[N_SIDES] = {&u[0][1], &u[N + 1][1], &u[1][0], &u[1][N + 1]};
    double *out[N_SIDES] = {&u[1][1], &u[N][1], &u[1][1], &u[1][N]};
    int peers[N_SIDES];
    MPI_Request requests[2 * N_SIDES];
    MPI_Status statuses[2 * N_SIDES];
    MPI_Cart_shift(grid, 0, 1, &peers[0], &peers[1]);
    MPI_Cart_shift(grid, 1, 1, &peers[2], &peers[3]);
    for (int side = 0; side < N_SIDES; side++) {
        const int count = side < 2 ? N : 1;
        const MPI_Datatype type = side < 2 ? MPI_DOUBLE : column;
        MPI_Irecv(in[side], count, type, peers[side], side ^ 1, grid, &requests[side]);
        MPI_Isend(out[side], count, type, peers[side], side, grid, &requests[N_SIDES + side]);
    }
    MPI_Waitall(2 * N_SIDES, requests, statuses);
}

static double sweep(void) {
    double change = 0;
    for (int i = 1; i <= N; i++)
        for (int j = 1; j <= N; j++) {
            next[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
            change = fmax(change, fabs(next[i][j] - u[i][j]));
        }
    for (int i = 1; i <= N; i++)
        memcpy(&u[i][1], &next[i][1], N * sizeof(double));
    return change;
}

static void take_step(MPI_Comm grid, MPI_Datatype column, int32_t step, double factor) {
    MPE_Log_bare_event(begins[STEP]);
    MPE_Log_bare_event(begins[HALO]);
    exchange(grid, column);
    MPE_Log_bare_event(ends[HALO]);
    MPE_Log_bare_event(begins[COMPUTE]);
    double change = sweep();
    usleep((useconds_t)(SWEEP_US * factor));
    MPE_Log_bare_event(ends[COMPUTE]);
    if (step % 5 == 0) {
        MPE_Log_bare_event(begins[RESIDUAL]);
        MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, grid);
        end_with(RESIDUAL, 'E', &change);
    }
    end_with(STEP, 'd', &step);
}

int main(int argc, char **argv) {
    int rank, size, dims[2] = {0, 0}, at[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int64_t n_steps = argc > 1 ? strtol(argv[1], NULL, 10) : 50;
    const double factor = argc > 3 && strtol(argv[2], NULL, 10) == rank ? strtod(argv[3], NULL) : 1;
    describe_states();

    MPI_Comm grid;
    MPI_Datatype column;
    MPI_Dims_create(size, 2, dims);
    MPI_Cart_create(MPI_COMM_WORLD, 2, dims, (int[]){0, 0}, 0, &grid);
    MPI_Cart_coords(grid, rank, 2, at);
    MPI_Type_vector(N, 1, N + 2, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    for (int j = 0; at[0] == 0 && j < N + 2; j++)
        u[0][j] = 100;
    for (int32_t step = 1; step <= n_steps; step++)
        take_step(grid, column, step, step >= SLOW_FROM ? factor : 1);
    MPI_Type_free(&column);
    MPI_Comm_free(&grid);
    return MPI_Finalize();
}
