"""What virtual memory can do on the CPU alone. The case runtime/virtual_memory has the rest."""

import pytest

import harness

# Maps two pages, so many pages apart, and prints what the second holds after the first is filled.
PROGRAM = r"""
#include <cuda.h>
#include <smelt/metal.h>
#include <stdio.h>
#include <string.h>
int main(int argc, char** argv) {
  const size_t page = 2 << 20, distance = atol(argv[2]) * page;
  CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED, 0, {CU_MEM_LOCATION_TYPE_DEVICE}};
  CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle handle;
  CUdeviceptr start;
  unsigned char second = 0, first = 0;
  cuMemAddressReserve(&start, distance + page, 0, 0, 0);
  cuMemCreate(&handle, page, &kind, 0);
  cuMemMap(start, page, 0, handle, 0);
  cuMemSetAccess(start, page, &access, 1);
  if (strcmp(argv[1], "different") == 0) cuMemCreate(&handle, page, &kind, 0);
  int status = cuMemMap(start + distance, page, 0, handle, 0);
  cuMemSetAccess(start + distance, page, &access, 1);
  cuMemsetD8(start + distance, 3, page);
  cuMemsetD8(start, 7, page);
  cuMemcpyDtoH(&first, start, 1);
  cuMemcpyDtoH(&second, start + distance, 1);
  if (smeltMetalPlace((void*)start).buffer) printf("MPS may keep a buffer that moves; ");
  printf("status %d: %d %d", status, first, second);
}
"""
FAR = 1 << 19  # A tebibyte.

pytestmark = pytest.mark.xdist_group("virtual_memory")


@pytest.fixture(scope="module")
def program(smeltcc, tmp_path_factory):
    folder = tmp_path_factory.mktemp("virtual_memory")
    (folder / "two.c").write_text(PROGRAM)
    smeltcc("two.c", "-lcuda", "-o", "two", cwd=folder)
    return folder / "two"


def test_the_cpu_maps_a_handle_twice_and_leaves_gaps_empty(program):
    assert harness.run_on("cpu", program, "same", "1").stdout == "status 0: 7 7"
    assert harness.run_on("cpu", program, "different", str(FAR)).stdout == "status 0: 7 3"


@pytest.mark.parametrize("backend", ["vulkan", "metal"])
@pytest.mark.parametrize(
    ("handles", "distance", "status", "message"),
    [("same", 1, 801, "cannot map one allocation twice"), ("different", FAR, 2, "in one piece")],
)
def test_a_gpu_says_why_it_cannot(program, backend, handles, distance, status, message):
    result = harness.run_on(backend, program, handles, str(distance))
    assert result.stdout == f"status {status}: 7 0"
    assert message in result.stderr
