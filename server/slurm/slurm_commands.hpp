// Slurm's own programs, as found in PATH. They inherit the environment, and no shell reads their arguments.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "db/job_arrays.hpp"

namespace zeroword {

// Submits a batch script that runs `command`. Of two options with one name the later wins. What else sbatch
// says is added to `remarks`. Throws Error, in sbatch's words, where it refuses.
SlurmHandle sbatch(const std::vector<std::string>& options, const std::vector<std::string>& command,
                   std::vector<std::string>& remarks);

// How the tasks ended, as in "1 FAILED, 3 TIMEOUT". Nothing while one may yet run, or where this machine
// cannot tell: it lacks Slurm, belongs to another cluster, or gets no answer.
std::optional<std::string> fate_of_array(const SlurmHandle& array);

enum class Tasks { pending, all };
// As far as this machine and user can. A task that escapes learns from the catalogue that it has no work.
void scancel(const SlurmHandle& array, Tasks which);

}  // namespace zeroword
