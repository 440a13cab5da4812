! Each of 2 ranks sends the other 12 bytes with tag 5, through the binding that BINDING picks.
program ring
#if BINDING == 2008
  use mpi_f08
  implicit none
  type(MPI_Request) :: requests(2)
#elif BINDING == 90
  use mpi
  implicit none
  integer :: requests(2)
#else
  implicit none
  include 'mpif.h'
  integer :: requests(2)
#endif
  integer :: rank, error, outbox(3), inbox(3)
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  outbox = rank
  call MPI_Irecv(inbox, 3, MPI_INTEGER, MPI_ANY_SOURCE, 5, MPI_COMM_WORLD, requests(1), error)
  call MPI_Isend(outbox, 3, MPI_INTEGER, 1 - rank, 5, MPI_COMM_WORLD, requests(2), error)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
end program
