#include "server/guard/roles.hpp"

#include <algorithm>
#include <array>

namespace zeroword::guard {

Role role_needed(std::string_view method) {
  // These change nothing, start no work that lasts, and tell no secret.
  static constexpr std::array kReadOnly{
      "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
      "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
      "/zeroword.v1.Catalog/CountPrimes",
      "/zeroword.v1.Catalog/GetPrime",
      "/zeroword.v1.Catalog/ListPrimes",
      "/zeroword.v1.Catalog/ListPublished",
      "/zeroword.v1.Catalog/StreamPrimes",
      "/zeroword.v1.Search/GetJob",
      "/zeroword.v1.Search/ListHits",
      "/zeroword.v1.Search/ListJobs",
      "/zeroword.v1.Search/ResolveSpec",
      "/zeroword.v1.Search/WatchJob",
  };
  if (method == kHealthCheck || method == kHealthWatch) return Role::kNone;
  return std::find(kReadOnly.begin(), kReadOnly.end(), method) != kReadOnly.end() ? Role::kReadOnly
                                                                                  : Role::kFull;
}

}  // namespace zeroword::guard
