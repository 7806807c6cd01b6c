/* Processes that do unequal work.
 * Build: gcc -O2 -g uneven.c -o uneven       Run: ./uneven SECONDS [OTHER_SECONDS]
 *    or: mpicc -O2 -g -DWITH_MPI uneven.c    Run: mpirun -n 2 ./a.out
 * Right answer: SECONDS in compute and OTHER_SECONDS in tidy; under MPI, rank 0 spends three
 *   times as long in compute as the others. */
#include <stdlib.h>
#ifdef WITH_MPI
# include <mpi.h>
#endif

#include "burn.h"

OWN_FRAME void
compute (double seconds)
{
  burn (seconds);
}

OWN_FRAME void
tidy (double seconds)
{
  burn (seconds / 2);
  burn (seconds / 2);
}

int
main (int argc, char **argv)
{
#ifdef WITH_MPI
  int rank;
  MPI_Init (&argc, &argv);
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  compute (rank == 0 ? 0.6 : 0.2);
  MPI_Barrier (MPI_COMM_WORLD);
  MPI_Finalize ();
#else
  if (argc > 1 && strtod (argv[1], NULL) > 0)
    compute (strtod (argv[1], NULL));
  if (argc > 2)
    tidy (strtod (argv[2], NULL));
#endif
  return 0;
}
