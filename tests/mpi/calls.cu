// Makes each MPI call with ordinary memory, and again with CUDA's. Every byte must come out the
// same, those that the call leaves alone included. Needs three ranks.
#include <mpi.h>
// mpi-ext.h needs mpi.h.
#include <mpi-ext.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <numeric>
#include <vector>

static_assert(MPIX_CUDA_AWARE_SUPPORT == 1);

namespace {

constexpr int ranks = 3;
constexpr int size = 1 << 16;
constexpr int large = size / 4;  // More than MPI sends before the receiver is ready.
const MPI_Comm world = MPI_COMM_WORLD;
const int counts[ranks] = {3, 0, 5};
const int places[ranks] = {20, 0, 7};
int rank, next, previous;

using Scenario = std::function<void(int* a, int* b)>;

int* device;
int* managed;
int checks = 0;

__global__ void fill(int* values, int first) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = first + i;
}

/// `memory` holds the scenario's two buffers. Nothing waits for the work that fills them.
void compare(const char* name, const Scenario& scenario, int* memory = device) {
  std::vector<int> expected(2 * size), got(2 * size);
  std::iota(expected.begin(), expected.end(), 1'000'000 * (rank + 1));
  const std::vector<int> start = expected;
  scenario(expected.data(), expected.data() + size);
  if (memory == managed) {
    fill<<<2 * size / 256, 256>>>(memory, start[0]);
  } else {
    cudaMemcpyAsync(memory, start.data(), 2 * size * sizeof(int), cudaMemcpyDefault);
  }
  scenario(memory, memory + size);
  cudaMemcpy(got.data(), memory, 2 * size * sizeof(int), cudaMemcpyDefault);
  int changed = expected != start;
  MPI_Allreduce(MPI_IN_PLACE, &changed, 1, MPI_INT, MPI_MAX, world);
  if (got != expected || !changed) std::printf("WRONG on rank %d: %s\n", rank, name);
  ++checks;
}

#define COMPARE(...) compare(#__VA_ARGS__, [&](int* a, int* b) { __VA_ARGS__; })

void shift(const void* from, int count, MPI_Datatype type, void* to, int room,
           MPI_Datatype toType) {
  MPI_Sendrecv(from, count, type, next, 0, to, room, toType, previous, 0, world, MPI_STATUS_IGNORE);
}

void pointToPoint() {
  MPI_Request request;
  MPI_Message message;
  COMPARE(shift(a + 1, large, MPI_INT, b + 2, large, MPI_INT));
  COMPARE(shift(a, 5, MPI_INT, b, 100, MPI_INT));
  compare("managed", [](int* a, int* b) { shift(a, size, MPI_INT, b, size, MPI_INT); }, managed);
  COMPARE(MPI_Sendrecv_replace(a, 9, MPI_INT, next, 0, previous, 0, world, MPI_STATUS_IGNORE));
  COMPARE(MPI_Sendrecv(a, 9, MPI_INT, rank == 0 ? 1 : MPI_PROC_NULL, 0, b, 9, MPI_INT,
                       rank == 1 ? 0 : MPI_PROC_NULL, 0, world, MPI_STATUS_IGNORE));
  COMPARE(rank == 0 ? MPI_Ssend(a, large, MPI_INT, 1, 0, world)
                    : MPI_Recv(b, size, MPI_INT, rank == 1 ? 0 : MPI_PROC_NULL, 0, world,
                               MPI_STATUS_IGNORE));
  COMPARE(MPI_Isend(a, large, MPI_INT, next, 0, world, &request); MPI_Request_free(&request);
          MPI_Mprobe(previous, 0, world, &message, MPI_STATUS_IGNORE);
          MPI_Mrecv(b, size, MPI_INT, &message, MPI_STATUS_IGNORE); MPI_Barrier(world));
  COMPARE(MPI_Irecv(b, 9, MPI_INT, previous, 7, world, &request); MPI_Cancel(&request);
          MPI_Wait(&request, MPI_STATUS_IGNORE); shift(a, 1, MPI_INT, b + 9, 1, MPI_INT));
  COMPARE(int at = 8; MPI_Pack(a, 5, MPI_INT, b, 100, &at, world); at = 12;
          MPI_Unpack(b, 100, &at, a + 50, 3, MPI_INT, world));
  COMPARE(MPI_Reduce_local(a, b, 9, MPI_INT, MPI_SUM));
}

/// Two receives with room to spare, and two sends, which `complete` must finish.
void completion(const char* name, const std::function<void(MPI_Request*)>& complete) {
  compare(name, [&](int* a, int* b) {
    MPI_Request requests[4];
    MPI_Irecv(b, 100, MPI_INT, previous, 0, world, &requests[0]);
    MPI_Irecv(b + 100, 2 * large, MPI_INT, next, 1, world, &requests[3]);
    MPI_Barrier(world);
    MPI_Isend(a, 7, MPI_INT, next, 0, world, &requests[1]);
    MPI_Issend(a + 7, large, MPI_INT, previous, 1, world, &requests[2]);
    const auto isOpen = [](MPI_Request request) { return request != MPI_REQUEST_NULL; };
    while (std::any_of(requests, requests + 4, isOpen)) complete(requests);
  });
}

#define COMPLETE(...) completion(#__VA_ARGS__, [&](MPI_Request* all) { __VA_ARGS__; })

void requests() {
  int flag, index, indices[4];
  MPI_Status statuses[4];
  COMPLETE(for (int i = 0; i < 4; ++i) MPI_Wait(all + i, MPI_STATUS_IGNORE));
  COMPLETE(for (int i = 0; i < 4; ++i) MPI_Test(all + i, &flag, statuses));
  COMPLETE(MPI_Waitall(4, all, MPI_STATUSES_IGNORE));
  COMPLETE(MPI_Testall(4, all, &flag, statuses));
  COMPLETE(MPI_Waitany(4, all, &index, statuses));
  COMPLETE(MPI_Testany(4, all, &index, &flag, MPI_STATUS_IGNORE));
  COMPLETE(MPI_Waitsome(4, all, &index, indices, MPI_STATUSES_IGNORE));
  COMPLETE(MPI_Testsome(4, all, &index, indices, statuses));
  COMPLETE(for (int i = 0; i < 4; ++i) {
    MPI_Request_get_status(all[i], &flag, MPI_STATUS_IGNORE);
    if (flag && all[i] != MPI_REQUEST_NULL) MPI_Request_free(all + i);
  });
  compare("persistent", [](int* a, int* b) {
    MPI_Request both[2];
    MPI_Recv_init(b, 20, MPI_INT, previous, 0, world, &both[0]);
    MPI_Send_init(a, 10, MPI_INT, next, 0, world, &both[1]);
    for (int round = 0; round < 3; ++round) {
      MPI_Startall(2, both);
      MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
      MPI_Reduce_local(b, a, 10, MPI_INT, MPI_SUM);
      MPI_Reduce_local(a, b, 10, MPI_INT, MPI_SUM);
      MPI_Waitall(2, both, MPI_STATUSES_IGNORE);  // They are inactive, so this writes nothing.
    }
    for (MPI_Request& request : both) MPI_Request_free(&request);
  });
}

std::vector<MPI_Datatype> derivedTypes() {
  const int lengths[] = {2, 1, 3}, indices[] = {9, 0, 4};
  const int sizes[] = {6, 5, 4}, parts[] = {3, 4, 2}, starts[] = {1, 0, 2};
  const MPI_Aint offsets[] = {400, -16, 800};
  std::vector<MPI_Datatype> types(12);
  MPI_Type_vector(10, 2, 5, MPI_INT, &types[0]);
  MPI_Type_create_hvector(9, 1, -8, MPI_INT, &types[1]);
  MPI_Type_indexed(3, lengths, indices, MPI_INT, &types[2]);
  MPI_Type_create_hindexed(3, lengths, offsets, types[2], &types[3]);
  MPI_Type_create_indexed_block(3, 2, indices, types[0], &types[4]);
  MPI_Type_create_hindexed_block(3, 2, offsets, MPI_SHORT_INT, &types[5]);
  const MPI_Datatype members[] = {MPI_DOUBLE_INT, MPI_CHAR, types[2]};
  MPI_Type_create_struct(3, lengths, offsets, members, &types[6]);
  MPI_Type_create_subarray(3, sizes, parts, starts, MPI_ORDER_C, MPI_INT, &types[7]);
  MPI_Type_create_subarray(3, sizes, parts, starts, MPI_ORDER_FORTRAN, MPI_INT, &types[8]);
  MPI_Type_create_resized(types[0], 0, 2 * sizeof(int), &types[9]);
  MPI_Type_contiguous(2, types[2], &types[10]);
  MPI_Type_dup(types[6], &types[11]);
  for (MPI_Datatype& type : types) MPI_Type_commit(&type);
  return types;
}

void datatypes() {
  const std::vector<MPI_Datatype> types = derivedTypes();
  for (MPI_Datatype type : types) {
    COMPARE(shift(a + 500, 2, type, b + 500, 2, type));
    COMPARE(shift(a + 500, 1, type, b + 500, 2, type));
  }
  COMPARE(shift(a, 7, MPI_INT, b, 1, types[7]));
  compare("interleaved columns", [&](int* a, int* b) {
    MPI_Request both[2];
    for (int i = 0; i < 2; ++i) MPI_Irecv(b + 2 * i, 1, types[0], previous, i, world, both + i);
    for (int i = 0; i < 2; ++i) MPI_Send(a + 20 * i, 20, MPI_INT, next, i, world);
    MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
  });
  compare("absolute addresses", [](int* a, int* b) {
    MPI_Aint addresses[2];
    MPI_Datatype type;
    MPI_Get_address(b + 5, &addresses[0]);
    MPI_Get_address(a + 100, &addresses[1]);
    MPI_Type_create_hindexed_block(2, 3, addresses, MPI_INT, &type);
    MPI_Type_commit(&type);
    shift(a, 6, MPI_INT, MPI_BOTTOM, 1, type);
    MPI_Type_free(&type);
  });
  compare("the face of a large grid", [](int* a, int* b) {
    constexpr int rows = 20, row = 1 << 18;
    std::vector<int> onHost(rows * row);
    int* grid = onHost.data();
    if (a == device) cudaMalloc(&grid, rows * row * sizeof(int));
    MPI_Datatype face;
    MPI_Type_vector(rows, 1, row, MPI_INT, &face);
    MPI_Type_commit(&face);
    shift(a, rows, MPI_INT, grid, 1, face);
    shift(grid, 1, face, b, rows, MPI_INT);
  });
}

void collectives() {
  const int mine[ranks] = {rank + 1, rank + 2, rank + 3};
  const int bytes[ranks] = {400, 0, 200};
  const MPI_Datatype types[ranks] = {MPI_INT, MPI_INT, MPI_INT};
  const auto inPlaceAtRoot = [](int* buffer) { return rank == 1 ? MPI_IN_PLACE : buffer; };
  MPI_Request request;
  COMPARE(MPI_Bcast(a, large, MPI_INT, 1, world));
  COMPARE(MPI_Reduce(a, b, 9, MPI_INT, MPI_SUM, 1, world));
  COMPARE(MPI_Reduce(inPlaceAtRoot(a), b, 9, MPI_INT, MPI_SUM, 1, world));
  COMPARE(MPI_Gather(inPlaceAtRoot(a), 4, MPI_INT, b, 4, MPI_INT, 1, world));
  COMPARE(MPI_Gatherv(a, counts[rank], MPI_INT, b, rank == 2 ? counts : nullptr,
                      rank == 2 ? places : nullptr, MPI_INT, 2, world));
  COMPARE(MPI_Scatter(a, 4, MPI_INT, inPlaceAtRoot(b), 4, MPI_INT, 1, world));
  COMPARE(MPI_Scatterv(a, counts, places, MPI_INT, b, counts[rank], MPI_INT, 0, world));
  for (const bool inPlace : {false, true}) {
    const auto from = [&](int* buffer) { return inPlace ? MPI_IN_PLACE : buffer; };
    COMPARE(MPI_Allreduce(from(a), b, large, MPI_INT, MPI_SUM, world));
    COMPARE(MPI_Scan(from(a), b, 9, MPI_INT, MPI_SUM, world));
    COMPARE(MPI_Exscan(from(a), b, 9, MPI_INT, MPI_SUM, world));
    COMPARE(MPI_Reduce_scatter(from(a), b, counts, MPI_INT, MPI_SUM, world));
    COMPARE(MPI_Reduce_scatter_block(from(a), b, 4, MPI_INT, MPI_SUM, world));
    COMPARE(MPI_Allgather(from(a), 4, MPI_INT, b, 4, MPI_INT, world));
    COMPARE(MPI_Allgatherv(from(a), counts[rank], MPI_INT, b, counts, places, MPI_INT, world));
    COMPARE(MPI_Alltoall(from(a), 4, MPI_INT, b, 4, MPI_INT, world));
    COMPARE(MPI_Alltoallv(from(a), mine, places, MPI_INT, b, mine, places, MPI_INT, world));
    COMPARE(MPI_Alltoallw(from(a), mine, bytes, types, b, mine, bytes, types, world));
    COMPARE(MPI_Iallreduce(from(a), b, 9, MPI_INT, MPI_SUM, world, &request);
            MPI_Wait(&request, MPI_STATUS_IGNORE));
  }
  COMPARE(MPI_Iallgather(a, 4, MPI_INT, b, 4, MPI_INT, MPI_COMM_SELF, &request);
          MPI_Wait(&request, MPI_STATUS_IGNORE));

#if OMPI_MAJOR_VERSION < 5
#define MPI_Allreduce_init MPIX_Allreduce_init
#endif
  COMPARE(MPI_Allreduce_init(MPI_IN_PLACE, a, 9, MPI_INT, MPI_SUM, world, MPI_INFO_NULL, &request);
          for (int round = 0; round < 2; ++round) {
            MPI_Start(&request);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
          } MPI_Request_free(&request));

  MPI_Comm half, bridge;
  MPI_Comm_split(world, rank / 2, 0, &half);
  MPI_Intercomm_create(half, 0, world, rank < 2 ? 2 : 0, 0, &bridge);
  const int root = rank == 0 ? MPI_ROOT : rank == 1 ? MPI_PROC_NULL : 0;
  COMPARE(MPI_Bcast(a, 9, MPI_INT, root, bridge));
  COMPARE(MPI_Allgather(a, 4, MPI_INT, b, 4, MPI_INT, bridge));
}

void refusals() {
  MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
  MPI_Win window;
  const int statuses[] = {
      MPI_Win_create(device, 4, 4, MPI_INFO_NULL, world, &window),
      MPI_File_write(MPI_FILE_NULL, device, 1, MPI_INT, MPI_STATUS_IGNORE),
      MPI_Send(device + size, size + 1, MPI_INT, MPI_PROC_NULL, 0, world),
  };
  for (const int status : statuses) {
    if (status != MPI_ERR_BUFFER) std::printf("WRONG: status %d for a refused call\n", status);
  }
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(world, &rank);
  next = (rank + 1) % ranks;
  previous = (rank + ranks - 1) % ranks;
  cudaMalloc(&device, 2 * size * sizeof(int));
  cudaMallocManaged(&managed, 2 * size * sizeof(int));
  pointToPoint();
  requests();
  datatypes();
  collectives();
  refusals();
  if (cudaGetLastError() != cudaSuccess || !MPIX_Query_cuda_support()) std::puts("WRONG: CUDA");
  if (rank == 0) std::printf("%d comparisons\n", checks);
  MPI_Finalize();
}
