// `zeroword worker`: lends this machine to jobs that others have asked for.
#pragma once

#include <functional>

#include "db/job_arrays.hpp"
#include "server/jobs/job_manager.hpp"

namespace zeroword {

struct WorkerOptions {
  std::string database_url;
  std::optional<JobId> job;      // by default every open job, oldest first
  std::optional<ArrayId> array;  // whose task this is: it works for that array's requests alone
  Execution execution;           // with 0 threads, one for each CPU that Slurm or the system has granted
  Accelerators accelerators;
  std::function<void(const std::string& line)> log;
};

// Returns once each job is finished or cancelled, or its requests are content. Soon after `stop` it gives its
// ranges back and throws Interrupted. Throws Error where its work fails.
void run_worker(const WorkerOptions& options, const std::stop_token& stop);

}  // namespace zeroword
