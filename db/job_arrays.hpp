// The catalogue's record of Slurm job arrays. A job has at most one that is live.
#pragma once

#include <optional>
#include <string>

#include "db/database.hpp"
#include "db/records.hpp"

namespace zeroword {

using ArrayId = std::int64_t;  // ours, not Slurm's

// How Slurm knows an array.
struct SlurmHandle {
  std::int64_t job = 0;  // 0 until sbatch has answered
  std::string cluster;
  bool routed = false;  // it was sent to its cluster with --clusters, and is reached likewise
  std::int64_t submitter = 0;
};

struct ArrayRecord {
  ArrayId id = 0;
  SlurmHandle slurm;
  std::optional<std::uint64_t> limit;
  std::optional<double> seconds_left;  // of --time, which counts only while the job runs
  bool goal_is_met = false;
};

class JobArrays {
 public:
  explicit JobArrays(Database& database) : database_(database) {}

  std::optional<ArrayRecord> live(JobId job);
  // A request for the job, which is then no longer cancelled or failed. It ends the job's earlier array.
  ArrayId open(JobId job, std::optional<std::uint64_t> limit, std::optional<double> seconds);
  void submitted(ArrayId id, const SlurmHandle& slurm);
  // Keeps the array going until this request too is content.
  void extend(ArrayId id, std::optional<std::uint64_t> limit, std::optional<double> seconds);
  void note_task_error(ArrayId id, const std::string& error);
  // Unless the job is finished, cancelled or has met the array's goal, it fails for `reason`.
  void end(ArrayId id, const std::string& reason);

 private:
  Database& database_;
};

}  // namespace zeroword
