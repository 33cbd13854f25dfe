#include "server/rpc/import.hpp"

#include <fmt/core.h>

#include <exception>
#include <map>
#include <set>
#include <tuple>

#include "db/prime_import.hpp"
#include "host/base/errors.hpp"
#include "host/bench/plan.hpp"
#include "host/import/board_log.hpp"
#include "host/import/entry.hpp"
#include "host/import/reader.hpp"
#include "host/kernels/generate.hpp"
#include "server/rpc/request_id.hpp"
#include "server/rpc/tokens.hpp"
#include "server/rpc/wire.hpp"

namespace zeroword::rpc {
namespace {

constexpr int kWordOfAnImport = 32;
constexpr int kMostNotesInAnAnswer = 100;
// However large a request, this much of it is turned into proofs at a time.
constexpr std::size_t kImportSliceBytes = 256 << 10;

ProvedPrime proved_prime(importing::Entry& entry) {
  PrimeRecord record = prime_record(entry.form, entry.word, entry.proof.method);
  if (record.name.empty()) {
    record.name = std::move(entry.name);
    record.scheme = std::move(entry.scheme);
    record.source = std::move(entry.source);
  }
  return {std::move(record), std::move(entry.proof.certificate)};
}

// For each report, whether storing it would only repeat rows. Reports have no date, so their times identify
// them. A row is known if the store's latest for its kernel, or a later row of the log, is the same. So are
// the log's rows before that latest one, which an earlier import stored with it.
std::vector<bool> find_repeated_reports(Store& store, const std::vector<importing::BoardReport>& reports) {
  using Times = std::tuple<std::string, double, double, double>;
  const auto times_of = [](const Measurement& row) {
    return Times{row.code_hash, row.ns, row.ns_low, row.ns_high};
  };
  const auto kernel_of = [](const Measurement& row) {
    return fmt::format("{} {} {} {} {} {}", row.p.decimal(), row.op, row.target, row.algorithm, row.radix,
                       row.machine);
  };
  std::set<std::string> primes, caught_up;
  std::map<std::string, Times> latest;
  std::set<std::pair<std::string, Times>> later;
  std::vector<bool> is_repeated(reports.size(), true);
  for (std::size_t i = reports.size(); i-- > 0;) {
    if (const Integer& p = reports[i].measurements.front().p; primes.insert(p.decimal()).second) {
      for (const Measurement& row : store.measurements(p)) latest[kernel_of(row)] = times_of(row);
    }
    for (const Measurement& row : reports[i].measurements) {
      const std::string kernel = kernel_of(row);
      if (latest[kernel] == times_of(row)) caught_up.insert(kernel);
      if (later.emplace(kernel, times_of(row)).second && !caught_up.contains(kernel)) is_repeated[i] = false;
    }
  }
  return is_repeated;
}

class FileImport {
 public:
  FileImport(Store& store, int word, std::string request_id, const std::stop_token& stop)
      : store_(store), word_(word), request_id_(std::move(request_id)), stop_(stop) {
    if (word < 8 || word > 64) throw InputError("--word must be from 8 to 64");
    validate_request_id(request_id_);
    fingerprint_.add("import " + std::to_string(word) + ":");
    if (!request_id_.empty())
      store.database().with_connection(
          [&](Connection& connection) { first_ = find_request(connection, request_id_); });
  }

  const v1::ImportProgress& take(const v1::ImportRequest& request) {
    progress_.clear_notes();
    const std::string_view data = request.data();
    fingerprint_.add(data);
    for (std::size_t i = 0; i < data.size() && !first_; i += kImportSliceBytes)
      read(data.substr(i, kImportSliceBytes));
    if (!request.last()) return progress_;
    if (!first_) commit();
    if (first_) repeat_answer(*first_, fingerprint_.text(), progress_);
    return progress_;
  }

 private:
  // The primes and the answer together, or neither where a twin of this call was quicker.
  void commit() {
    read({});
    if (log_.is_log()) store_reports();
    if (!pending_) throw InputError("the file holds no prime");
    Connection& connection = pending_->connection();
    Transaction transaction(connection);
    progress_.set_added(pending_->commit());
    if (request_id_.empty() ||
        record_request(connection, request_id_, answered(fingerprint_.text(), progress_)))
      return transaction.commit();
    first_ = find_request(connection, request_id_);
  }

  void note(const std::string& text) {
    if (!text.empty() && progress_.notes_size() < kMostNotesInAnAnswer) progress_.add_notes(utf8(text));
  }

  // A report of `make bench` may follow any amount of a board's chatter. So a file that does not even begin
  // with primes is refused only once it is known to hold none.
  void read(std::string_view bytes) {
    log_.feed(bytes);
    if (log_.is_log()) return;
    try {
      if (!refusal_) {
        set_aside(importing::prove_rows(reader_.feed(bytes), word_, stop_));
        for (const std::string& text : reader_.take_notes()) note(text);
      }
    } catch (const InputError&) {
      refusal_ = std::current_exception();
    }
    if (refusal_ && (progress_.rows() > 0 || !log_.is_searching())) std::rethrow_exception(refusal_);
  }

  // Measurements need no prime in the catalogue, so they go first: a retry after a failure then loses none.
  void store_reports() {
    // Whatever else a log holds is no list of primes, even where it reads as one.
    pending_.reset();
    progress_.Clear();
    for (const std::string& text : log_.take_notes()) note(text);
    std::vector<importing::Row> rows;
    rows.reserve(log_.reports().size());
    for (const importing::BoardReport& report : log_.reports()) {
      rows.push_back(report.prime);
      for (const Measurement& row : report.measurements) {
        require_bench_operation(row.op);
        kernels::find_target(row.target);
      }
    }
    const std::vector<importing::Entry> entries = importing::prove_rows(rows, word_, stop_);
    for (const importing::Entry& entry : entries) kernels::require_kernel_size(entry.form.value());
    set_aside(entries);
    std::vector<importing::BoardReport> reports = log_.reports();
    for (std::size_t i = 0; i < entries.size(); ++i) {
      for (Measurement& row : reports[i].measurements) {
        row.p = entries[i].form.value();
        row.expression = entries[i].form.expression;
      }
    }
    const std::vector<bool> is_repeated = find_repeated_reports(store_, reports);
    for (std::size_t i = 0; i < reports.size(); ++i) {
      const importing::BoardReport& report = reports[i];
      if (is_repeated[i]) {
        note(fmt::format("line {}: this report adds no new time, and is left out", report.prime.line));
        continue;
      }
      store_.add_measurements(report.machine, report.measurements);
      progress_.set_measurements(progress_.measurements() + report.measurements.size());
    }
  }

  void set_aside(std::vector<importing::Entry> entries) {
    if (entries.empty()) return;
    std::vector<ProvedPrime> primes;
    primes.reserve(entries.size());
    for (importing::Entry& entry : entries) {
      note(entry.note);
      if (entry.proof.method == "probable") progress_.set_probable(progress_.probable() + 1);
      primes.push_back(proved_prime(entry));
    }
    if (!pending_) pending_.emplace(store_.database());
    pending_->add(primes);
    progress_.set_rows(progress_.rows() + primes.size());
  }

  Store& store_;
  int word_;
  std::string request_id_;
  Fingerprint fingerprint_;
  std::optional<AnsweredRequest> first_;  // set where this call is a retry
  std::stop_token stop_;
  importing::Reader reader_;
  importing::BoardLog log_;
  std::exception_ptr refusal_;  // of the file as a list of primes
  std::optional<PrimeImport> pending_;
  v1::ImportProgress progress_;
};

}  // namespace

void import_primes(Store& store, ImportStream& stream, const std::stop_token& stop) {
  std::optional<FileImport> file;
  for (v1::ImportRequest request; stream.Read(&request);) {
    if (!file)
      file.emplace(store, request.has_word() ? request.word() : kWordOfAnImport, request.request_id(), stop);
    if (!stream.Write(file->take(request))) throw Interrupted();
    if (request.last()) return;
  }
  throw InputError("the stream ended before a request that is marked as the last");
}

}  // namespace zeroword::rpc
