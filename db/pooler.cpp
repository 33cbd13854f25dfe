#include "db/pooler.hpp"

#include "host/base/errors.hpp"

namespace zeroword {

// A pooler does not tell its mode. But one that lends the session used last gives ours to a second client,
// and one that lends them in turn, or is busy, gives us another. In session mode neither can happen, and the
// second client may wait for ever, since the pool may be full.
void require_own_session(Connection& connection, const std::string& url) {
  const int ours = connection.answering_process();
  if (ours == connection.announced_process()) return;
  Connection second(url);
  for (int round = 0; round < 6; ++round) {
    if (second.answering_process(100) == ours || connection.answering_process() != ours ||
        connection.answering_process() != ours) {
      throw InputError(
          "--db is a pooler in transaction or statement mode, which would hand our locks and settings to its "
          "other clients: give the server itself, or a pool in session mode");
    }
  }
}

}  // namespace zeroword
