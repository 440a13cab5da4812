/* Makes a wrapper of each row of rl-record-table.h. */
#include "record/rl-record-collectives.h"
#include "record/rl-record-messages.h"
#include "record/rl-record-requests.h"
#include "record/rl-record-session.h"

/* Each kind of parameter: its role, its type, and its type in a form for large counts. */
/* clang-format off */
#define P_AINT(F)        F(OTHER, MPI_Aint, MPI_Aint)
#define P_AINTS(F)       F(OTHER, const MPI_Aint *, const MPI_Aint *)
#define P_ARGV(F)        F(OTHER, char ***, char ***)
#define P_COMM(F)        F(COMM, MPI_Comm, MPI_Comm)
#define P_COMM_OUT(F)    F(COMM_OUT, MPI_Comm *, MPI_Comm *)
#define P_COUNT(F)       F(COUNT, int, MPI_Count)
#define P_COUNT_OUT(F)   F(OTHER, int *, MPI_Count *)
#define P_COUNTS(F)      F(OTHER, const int *, const MPI_Count *)
#define P_DEST(F)        F(DEST, int, int)
#define P_FILE(F)        F(OTHER, MPI_File, MPI_File)
#define P_FILE_OUT(F)    F(OTHER, MPI_File *, MPI_File *)
#define P_FLAG(F)        F(FLAG, int *, int *)
#define P_GROUP(F)       F(OTHER, MPI_Group, MPI_Group)
#define P_HANDLE(F)      F(OTHER, MPI_Request, MPI_Request)
#define P_HANDLER(F)     F(OTHER, MPI_Errhandler, MPI_Errhandler)
#define P_IN(F)          F(OTHER, const void *, const void *)
#define P_INDICES(F)     F(INDICES, int *, int *)
#define P_INFO(F)        F(OTHER, MPI_Info, MPI_Info)
#define P_INT(F)         F(OTHER, int, int)
#define P_INTS(F)        F(OTHER, int *, int *)
#define P_INTS_IN(F)     F(OTHER, const int *, const int *)
#define P_MESSAGE(F)     F(MESSAGE, MPI_Message *, MPI_Message *)
#define P_N_DONE(F)      F(N_DONE, int *, int *)
#define P_N_PARTS(F)     F(N_PARTS, int, int)
#define P_N_REQUESTS(F)  F(N_REQUESTS, int, int)
#define P_OFFSET(F)      F(OTHER, MPI_Offset, MPI_Offset)
#define P_OP(F)          F(OTHER, MPI_Op, MPI_Op)
#define P_OUT(F)         F(OTHER, void *, void *)
#define P_RECV_TAG(F)    F(RECV_TAG, int, int)
#define P_REQUEST(F)     F(REQUEST, MPI_Request *, MPI_Request *)
#define P_ROOT(F)        F(ROOT, int, int)
#define P_SHIFT(F)       F(OTHER, int, MPI_Aint)
#define P_SHIFTS(F)      F(OTHER, const int *, const MPI_Aint *)
#define P_SOURCE(F)      F(SOURCE, int, int)
#define P_STATUS(F)      F(STATUS, MPI_Status *, MPI_Status *)
#define P_TAG(F)         F(TAG, int, int)
#define P_TEXT(F)        F(OTHER, const char *, const char *)
#define P_TEXTS(F)       F(OTHER, char **, char **)
#define P_TYPE(F)        F(TYPE, MPI_Datatype, MPI_Datatype)
#define P_TYPES(F)       F(OTHER, const MPI_Datatype *, const MPI_Datatype *)
#define P_VOID(F)        F(OTHER, void, void)
#define P_WIN(F)         F(OTHER, MPI_Win, MPI_Win)
#define P_WIN_OUT(F)     F(OTHER, MPI_Win *, MPI_Win *)

/* EACH(F, A, B) is F(2, A), F(1, B). */
#define EACH_1(F, a)       F(1, a)
#define EACH_2(F, a, ...)  F(2, a), EACH_1(F, __VA_ARGS__)
#define EACH_3(F, a, ...)  F(3, a), EACH_2(F, __VA_ARGS__)
#define EACH_4(F, a, ...)  F(4, a), EACH_3(F, __VA_ARGS__)
#define EACH_5(F, a, ...)  F(5, a), EACH_4(F, __VA_ARGS__)
#define EACH_6(F, a, ...)  F(6, a), EACH_5(F, __VA_ARGS__)
#define EACH_7(F, a, ...)  F(7, a), EACH_6(F, __VA_ARGS__)
#define EACH_8(F, a, ...)  F(8, a), EACH_7(F, __VA_ARGS__)
#define EACH_9(F, a, ...)  F(9, a), EACH_8(F, __VA_ARGS__)
#define EACH_10(F, a, ...) F(10, a), EACH_9(F, __VA_ARGS__)
#define EACH_11(F, a, ...) F(11, a), EACH_10(F, __VA_ARGS__)
#define EACH_12(F, a, ...) F(12, a), EACH_11(F, __VA_ARGS__)
#define EACH_13(F, a, ...) F(13, a), EACH_12(F, __VA_ARGS__)
#define PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, ...) EACH_##n
#define EACH(F, ...) PICK(__VA_ARGS__, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(F, __VA_ARGS__)
/* clang-format on */

#define TAKE_ROLE(role, type, large_type) RL_ROLE_##role
#define TAKE_TYPE(role, type, large_type) type
#define TAKE_LARGE_TYPE(role, type, large_type) large_type
#define AS_ROLE(n, kind) P_##kind(TAKE_ROLE)
#define AS_TYPE(n, kind) P_##kind(TAKE_TYPE)
#define AS_LARGE_TYPE(n, kind) P_##kind(TAKE_LARGE_TYPE)
#define AS_PARAMETER(n, kind) RlWord word##n
#define AS_ARGUMENT(n, kind) word##n

/* The wrapper also stands in for PMPI_NAME, which MPICH's mpi_f08 module calls directly. */
#define WRAP(symbol_, name_, shape_, is_large, AS_OWN_TYPE, ...)                                   \
    _Static_assert(__builtin_types_compatible_p(__typeof__(MPI_##symbol_),                         \
                                                int(EACH(AS_OWN_TYPE, __VA_ARGS__))),              \
                   "the table and mpi.h disagree on MPI_" #symbol_);                               \
    EXPORTED int wrap_##symbol_(EACH(AS_PARAMETER, __VA_ARGS__)) __asm__("MPI_" #symbol_);         \
    EXPORTED int alias_##symbol_(EACH(AS_PARAMETER, __VA_ARGS__)) __asm__("PMPI_" #symbol_)        \
        __attribute__((alias("MPI_" #symbol_)));                                                   \
    int wrap_##symbol_(EACH(AS_PARAMETER, __VA_ARGS__)) {                                          \
        static RlFunction function = {.name = "MPI_" #name_,                                       \
                                      .symbol = "PMPI_" #symbol_,                                  \
                                      .shape = rl_shape_##shape_,                                  \
                                      .number = __COUNTER__ + 1,                                   \
                                      .has_large_counts = (is_large),                              \
                                      .roles = {EACH(AS_ROLE, __VA_ARGS__)}};                      \
        return rl_call_run(&function, (RlWord[RL_MAX_ARGS]){EACH(AS_ARGUMENT, __VA_ARGS__)});      \
    }

#define EXPORTED __attribute__((visibility("default")))
#define CALL(name, shape, ...) WRAP(name, name, shape, false, AS_TYPE, __VA_ARGS__)
#define LARGE(name, shape, ...) WRAP(name, name, shape, true, AS_LARGE_TYPE, __VA_ARGS__)
#define WIDE(name, shape, ...)                                                                     \
    CALL(name, shape, __VA_ARGS__) WRAP(name##_c, name, shape, true, AS_LARGE_TYPE, __VA_ARGS__)

#include "record/rl-record-table.h"
