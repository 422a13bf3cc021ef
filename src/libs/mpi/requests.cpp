#include "libs/mpi/requests.h"

#include <mutex>
#include <unordered_map>
#include <utility>

#include "libs/mpi/failure.h"

namespace smelt::mpi {
namespace {

using Operations = std::unordered_map<MPI_Request, Operation>;

struct Table {
  std::mutex mutex;
  Operations tracked;
  Operations freed;  ///< Sends that the program has let go of, whose mirrors MPI may still read.
};

/// Never destroyed: a static destructor may still wait for a request.
Table& table() {
  static auto* instance = new Table;
  return *instance;
}

bool isComplete(MPI_Request request, MPI_Status* status) {
  int flag = 0;
  PMPI_Request_get_status(request, &flag, status);
  return flag != 0;
}

void releaseFreed(Operations& freed) {
  std::erase_if(freed, [](const auto& entry) {
    MPI_Request request = entry.first;
    return isComplete(request, MPI_STATUS_IGNORE) && PMPI_Request_free(&request) == MPI_SUCCESS;
  });
}

/// Takes some requests' operations out of the table for the length of a call. The moment that one
/// completes, MPI may give its handle to another thread.
class Claim {
 public:
  Claim(const MPI_Request* requests, int count) {
    const std::scoped_lock lock(table().mutex);
    if (table().tracked.empty() || requests == nullptr) return;
    for (int i = 0; i < count; ++i) {
      if (auto entry = table().tracked.extract(requests[i])) held_[i] = std::move(entry);
    }
  }

  ~Claim() {
    const std::scoped_lock lock(table().mutex);
    for (auto& [index, entry] : held_) table().tracked.insert(std::move(entry));
  }

  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;

  Operation* at(int index) {
    const auto found = held_.find(index);
    return found == held_.end() ? nullptr : &found->second.mapped();
  }

  /// Somewhere for statuses to go, since a receive's is needed even if the program ignores it.
  MPI_Status* statuses(MPI_Status* given, int count) {
    if (given != MPI_STATUS_IGNORE || held_.empty()) return given;
    statuses_.resize(count);
    return statuses_.data();
  }

  void complete(int index, const MPI_Status* statuses, int statusIndex = 0) {
    auto claimed = held_.extract(index);
    if (!claimed) return;
    Operation& operation = claimed.mapped().mapped();
    operation.complete(statuses[statusIndex]);
    if (operation.isPersistent) held_.insert(std::move(claimed));
  }

  Operations::node_type release(int index) { return std::move(held_.extract(index).mapped()); }

 private:
  std::unordered_map<int, Operations::node_type> held_;
  std::vector<MPI_Status> statuses_;
};

int withClaim(const char* call, const MPI_Request* requests, int count, const auto& body) {
  return reportingFailures(call, MPI_COMM_WORLD, [&] {
    Claim claim(requests, count);
    return body(claim);
  });
}

/// `next(statuses, index)` completes at most one request, and says which.
int completeAny(const char* call, int count, MPI_Request* requests, MPI_Status* status,
                const auto& next) {
  return withClaim(call, requests, count, [&](Claim& claim) {
    status = claim.statuses(status, 1);
    int index = MPI_UNDEFINED;
    const int result = next(status, index);
    claim.complete(index, status);
    return result;
  });
}

/// `next(statuses, isDone)` completes all the requests or none, unless one of them fails.
int completeAll(const char* call, int count, MPI_Request* requests, MPI_Status* statuses,
                const auto& next) {
  return withClaim(call, requests, count, [&](Claim& claim) {
    statuses = claim.statuses(statuses, count);
    bool isDone = false;
    const int result = next(statuses, isDone);
    for (int i = 0; i < count; ++i) {
      if (claim.at(i) == nullptr) continue;
      if (result == MPI_ERR_IN_STATUS ? statuses[i].MPI_ERROR != MPI_ERR_PENDING
                                      : result == MPI_SUCCESS && isDone) {
        claim.complete(i, statuses, i);
      }
    }
    return result;
  });
}

int completeSome(const char* call, decltype(PMPI_Waitsome) next, int count, MPI_Request* requests,
                 int* done, int* indices, MPI_Status* statuses) {
  return withClaim(call, requests, count, [&](Claim& claim) {
    statuses = claim.statuses(statuses, count);
    const int result = next(count, requests, done, indices, statuses);
    if (result != MPI_SUCCESS && result != MPI_ERR_IN_STATUS) return result;
    for (int i = 0; i < *done; ++i) claim.complete(indices[i], statuses, i);
    return result;
  });
}

int start(const char* call, int count, MPI_Request* requests) {
  return withClaim(call, requests, count, [&](Claim& claim) {
    for (int i = 0; i < count; ++i) {
      if (Operation* operation = claim.at(i)) {
        operation->staging.load();
        operation->isActive = true;
      }
    }
    // Open MPI may replace a handle here, if its last message is still in use inside the library.
    const int result = PMPI_Startall(count, requests);
    for (int i = 0; i < count; ++i) {
      if (claim.at(i) != nullptr) track(requests[i], std::move(claim.release(i).mapped()));
    }
    return result;
  });
}

int freeRequest(Claim& claim, MPI_Request* request) {
  Operation* operation = claim.at(0);
  if (operation == nullptr) return PMPI_Request_free(request);
  MPI_Status status;
  if (isComplete(*request, &status)) operation->complete(status);
  if (!operation->isActive || !operation->staging.hasMirrors()) {
    claim.release(0);
    return PMPI_Request_free(request);
  }
  if (operation->staging.writesBack()) {
    throw Failure("a receive into device memory must complete before its request is freed");
  }
  const std::scoped_lock lock(table().mutex);
  table().freed.insert(claim.release(0));
  *request = MPI_REQUEST_NULL;
  return MPI_SUCCESS;
}

}  // namespace

void Operation::complete(const MPI_Status& status) {
  if (!std::exchange(isActive, false)) return;
  if (isReceive) {
    staging.store(bytesReceived(status));
  } else {
    staging.store();
  }
}

void track(MPI_Request request, Operation operation) {
  // Operations that complete at once may all share one handle.
  MPI_Status status;
  if (!operation.isPersistent && isComplete(request, &status)) {
    operation.complete(status);
    return;
  }
  const std::scoped_lock lock(table().mutex);
  releaseFreed(table().freed);
  table().tracked.insert_or_assign(request, std::move(operation));
}

}  // namespace smelt::mpi

using namespace smelt::mpi;

int MPI_Start(MPI_Request* request) { return start(__func__, 1, request); }

int MPI_Startall(int count, MPI_Request requests[]) { return start(__func__, count, requests); }

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  return completeAny(__func__, 1, request, status, [&](MPI_Status* into, int& done) {
    done = 0;
    return PMPI_Wait(request, into);
  });
}

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  return completeAny(__func__, 1, request, status, [&](MPI_Status* into, int& done) {
    const int result = PMPI_Test(request, flag, into);
    if (flag != nullptr && *flag) done = 0;
    return result;
  });
}

int MPI_Waitany(int count, MPI_Request requests[], int* index, MPI_Status* status) {
  return completeAny(__func__, count, requests, status, [&](MPI_Status* into, int& done) {
    const int result = PMPI_Waitany(count, requests, &done, into);
    *index = done;
    return result;
  });
}

int MPI_Testany(int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status) {
  return completeAny(__func__, count, requests, status, [&](MPI_Status* into, int& done) {
    const int result = PMPI_Testany(count, requests, &done, flag, into);
    *index = done;
    return result;
  });
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status* statuses) {
  return completeAll(__func__, count, requests, statuses, [&](MPI_Status* into, bool& isDone) {
    isDone = true;
    return PMPI_Waitall(count, requests, into);
  });
}

int MPI_Testall(int count, MPI_Request requests[], int* flag, MPI_Status statuses[]) {
  return completeAll(__func__, count, requests, statuses, [&](MPI_Status* into, bool& isDone) {
    const int result = PMPI_Testall(count, requests, flag, into);
    isDone = flag != nullptr && *flag;
    return result;
  });
}

int MPI_Waitsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status statuses[]) {
  return completeSome(__func__, PMPI_Waitsome, count, requests, done, indices, statuses);
}

int MPI_Testsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status statuses[]) {
  return completeSome(__func__, PMPI_Testsome, count, requests, done, indices, statuses);
}

int MPI_Request_get_status(MPI_Request request, int* flag, MPI_Status* status) {
  return withClaim(__func__, &request, 1, [&](Claim& claim) {
    status = claim.statuses(status, 1);
    const int result = PMPI_Request_get_status(request, flag, status);
    if (result == MPI_SUCCESS && *flag && claim.at(0) != nullptr) claim.at(0)->complete(*status);
    return result;
  });
}

int MPI_Request_free(MPI_Request* request) {
  return withClaim(__func__, request, 1, [&](Claim& claim) { return freeRequest(claim, request); });
}
