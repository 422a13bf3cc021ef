# GPU-aware MPI. It is shared, so that a program and its libraries have one table of requests.
option(SMELT_MPI "Fail if Open MPI is missing, rather than leave GPU-aware MPI out" OFF)

# FindMPI takes seconds, so it runs only where there is an MPI.
find_program(MPI_C_COMPILER mpicc)
if(SMELT_MPI)
  find_package(MPI REQUIRED COMPONENTS C)
elseif(MPI_C_COMPILER)
  find_package(MPI COMPONENTS C)
endif()
if(NOT MPI_C_FOUND)
  return()
endif()
find_program(SMELT_OMPI_INFO ompi_info)
if(NOT SMELT_OMPI_INFO)
  message(WARNING "GPU-aware MPI is left out, since ${MPI_C_COMPILER} is not Open MPI's")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(smelt_mpi SHARED ${sources})
target_include_directories(smelt_mpi PRIVATE
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(smelt_mpi PRIVATE OMPI_SKIP_MPICXX)
target_link_libraries(smelt_mpi PRIVATE smelt_runtime MPI::MPI_C ${CMAKE_DL_LIBS})
set_target_properties(smelt_mpi PROPERTIES CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH "${SMELT_ORIGIN}" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS smelt_mpi LIBRARY DESTINATION lib)
