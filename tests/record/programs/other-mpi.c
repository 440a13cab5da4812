/* With LIBRARY, an MPI whose handles are pointers, as Open MPI's are. Without, a program for it. */
#include <stddef.h>

extern int other_world, other_byte;

int MPI_Init(int *argc, char ***argv);
int MPI_Sendrecv(const void *out, int n_out, int *out_type, int dest, int tag, void *in, int n_in,
                 int *in_type, int source, int in_tag, int *comm, void *status);

#ifdef LIBRARY
int other_world, other_byte;

int MPI_Init(int *argc, char ***argv) { return argc || argv; }

int MPI_Sendrecv(const void *out, int n_out, int *out_type, int dest, int tag, void *in, int n_in,
                 int *in_type, int source, int in_tag, int *comm, void *status) {
    return out == in && out_type == &other_byte && in_type == &other_byte && comm == &other_world &&
                   !status
               ? n_out + dest + tag + n_in + source + in_tag
               : 1;
}
#else
int main(void) {
    char byte = 0;
    return MPI_Init(NULL, NULL) + MPI_Sendrecv(&byte, 1, &other_byte, 2, 3, &byte, 4, &other_byte,
                                               5, 6, &other_world, NULL);
}
#endif
