#pragma once

#include "host/base/errors.hpp"

namespace zeroword {

struct JobLimits {
  // The searches, stored or not, that run or wait for a core. A stored one holds a connection to the
  // database.
  int most_jobs = 32;
};

// The same request may work once a search has ended.
class TooManyJobs : public Error {
 public:
  using Error::Error;
};

}  // namespace zeroword
