# Builds the MPI module beside the programs, if there is an MPI.
if(PR_GPU_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 QUIET COMPONENTS CXX)
endif()

if(PR_GPU_MPI AND MPI_FOUND)
  add_module(pr_gpu_mpi src/cluster/mpi_module.cpp MPI::MPI_CXX)
else()
  message(STATUS "Building without MPI: pr_gpu will run as one process only")
endif()
