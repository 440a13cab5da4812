// Each of 2 ranks sends the other 12 bytes with tag 5, inside a state of its own.
#include <mpe.h>

#include <vector>

int main(int argc, char **argv) {
    int rank, begin, end;
    std::vector<int> outbox(3), inbox(3);
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPE_Log_get_state_eventIDs(&begin, &end);
    MPE_Describe_state(begin, end, "exchange", "red");
    MPE_Log_event(begin, 0, nullptr);
    MPI_Irecv(inbox.data(), 3, MPI_INT, MPI_ANY_SOURCE, 5, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(outbox.data(), 3, MPI_INT, 1 - rank, 5, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    MPE_Log_event(end, 0, nullptr);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
