#include "cli/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/output/human.hpp"
#include "cli/report/chart.hpp"
#include "cli/report/comparison_sections.hpp"
#include "cli/report/html.hpp"
#include "cli/report/prime_card.hpp"

namespace zeroword::cli {
namespace {

constexpr std::string_view kStyle =
#include "style.inc"
    ;

constexpr std::string_view kMethod = R"(<ul>
<li>Every kernel was generated for its prime, and checked against FLINT before it was timed.
<li>A time is for one element, in a chain of dependent calls. A vector target needs 4 or 8 independent elements
to reach it.
<li>Short samples of all kernels take turns on one pinned thread. Each is divided by a reference kernel timed
just before and after it, which cancels the drift of the machine’s speed.
<li>Samples beside a disturbed reference, or beyond 2.5σ, are dropped.
 An interval is Student’s 99% interval over eight blocks of samples, between
which code and data move to other addresses. It is at least ±2%.
<li>Two times whose intervals overlap are a tie. GMP does the same operation in the same run; compare machines by
the ratio to it.
</ul>)";

// A series is a target in the radix that a prime was searched for, or in any other.
std::string series_of(const MeasuredPrime& prime, const Measurement& row, bool has_one_radix) {
  if (has_one_radix || row.radix == prime.word) return fmt::format("{}, radix 2^{}", row.target, row.radix);
  return row.target + ", best other radix";
}

std::string size_section(const Report& report, std::span<const Measure> measures) {
  std::map<std::string, std::set<int>> other_radices;
  for (const MeasuredPrime& prime : report.primes) {
    for (const Measurement& row : prime.rows) {
      if (row.radix != prime.word) other_radices[row.target].insert(row.radix);
    }
  }
  std::map<std::string, std::string> styles;
  std::string charts;
  for (const Measure& measure : measures) {
    if (measure.is_simd32) continue;
    Chart chart{measure.op, "bits of p"};
    for (std::size_t i = 0; i < report.primes.size(); ++i) {
      const MeasuredPrime& prime = report.primes[i];
      std::set<std::string> drawn;
      for (const Measurement& row : prime.rows) {
        const std::string series = series_of(prime, row, other_radices[row.target].size() == 1);
        const bool stands = !row.is_comparison() || &row == measure.of(prime);
        if (row.op != measure.op || !stands || !drawn.insert(series).second) continue;
        const std::string next = series_style(styles.size());
        chart.points.push_back(
            chart_point(prime.p.bits(), row, i, styles.try_emplace(series, next).first->second));
      }
    }
    charts += chart_html(chart);
  }
  std::string legend;
  for (const auto& [series, style] : styles) {
    legend += fmt::format(R"(<span><i class="dot {}"></i>{}</span>)", style, html_prose(series));
  }
  return fmt::format(R"(<h2>Time against size</h2>
<p>Each dot is a prime’s fastest algorithm on one target, and its bar the interval. Select a dot to go to its prime.</p>
<p class="legend">{}</p><div class="charts">{}</div>)",
                     legend, charts);
}

// A prime with a larger factor has no smoothness to trade, and would squeeze the others into a corner.
bool is_smooth(const MeasuredPrime& prime) {
  return prime.cost && prime.smoothness && prime.smoothness->bits() <= 32;
}

std::string front_html(const Report& report, const Measure& measure,
                       std::optional<Integer> MeasuredPrime::* field, const char* title) {
  std::vector<TradeOff> points;
  Chart chart{measure.name(), title};
  for (std::size_t i = 0; i < report.primes.size(); ++i) {
    const std::optional<Integer>& value = report.primes[i].*field;
    const Measurement* row = measure.of(report.primes[i]);
    if (!value || !is_smooth(report.primes[i]) || row == nullptr) continue;
    points.push_back({std::max(1.0, static_cast<double>(value->low_word())), row, i});
    chart.points.push_back(chart_point(points.back().roughness, *row, i, "behind"));
  }
  if (points.empty()) return "";
  std::string list;
  for (const TradeOff& best : pareto_front(std::move(points))) {
    chart.steps.push_back(chart_point(best.roughness, *best.row, best.prime, "front"));
    chart.steps.back().is_fixed = true;
    std::erase_if(chart.points, [&](const ChartPoint& point) { return point.prime == best.prime; });
    chart.points.push_back(chart.steps.back());
    list += fmt::format(R"(<tr><td>{}<td>{} ns<td>{} bits<td><a href="#prime-{}">{}</a>)",
                        best.roughness < 1e6 ? grouped(static_cast<std::uint64_t>(best.roughness))
                                             : magnitude(best.roughness),
                        time_text(best.row->ns), best.row->p.bits(), best.prime + 1,
                        html_formula(best.row->expression));
  }
  return fmt::format(R"(<div>{}<table class="best">{}</table></div>)", chart_html(chart), list);
}

std::string trade_off_section(const Report& report, std::span<const Measure> measures,
                              const std::string& where) {
  const std::size_t smooth = std::count_if(report.primes.begin(), report.primes.end(), is_smooth);
  const std::string heading = "<h2>Smoothness against speed" + where + "</h2>";
  if (smooth < 2) return heading + "<p>A trade-off takes two primes or more whose m is smooth.</p>";
  std::string tabs;
  for (std::size_t i = 0; i < measures.size(); ++i) {
    tabs += fmt::format(
        R"(<input type="radio" name="measure" id="measure-{0}"{1}><label for="measure-{0}">{2}</label><div class="charts">{3}{4}</div>)",
        i, i == 0 ? " checked" : "", html_prose(measures[i].name()),
        front_html(report, measures[i], &MeasuredPrime::smoothness, "smoothness: the largest prime of m"),
        front_html(report, measures[i], &MeasuredPrime::cost, "cost: Σ e·ℓ over the factors of m"));
  }
  const std::size_t rough = report.primes.size() - smooth;
  return heading +
         fmt::format(
             R"(<p>The marked primes are the best trade-offs (the Pareto front): each step to the right is
faster beyond a tie. Lower and further left is better.{}</p><div class="tabs">{}</div>)",
             rough == 0 ? "" : fmt::format(" Left out, since m is not smooth: {}.", counted(rough, "prime")),
             tabs);
}

std::string prime_section(const Report& report, std::span<const Measure> measures) {
  const bool is_alone = report.primes.size() == 1;
  std::string html = fmt::format(
      R"(<h2>{}</h2><p>{}The strips are the limbs of p + 1 (p − 1 where p = 2<sup>x</sup>·m + 1),
highest first. A reduction multiplies by each limb that is not 0.</p><p class="legend"><span><i class="limb"></i>not 0</span>
<span><i class="limb zero"></i>zero word</span><span><i class="limb low"></i>0, from 2<sup>x</sup></span></p>)",
      is_alone ? "The prime" : "The primes",
      is_alone ? "" : fmt::format("Ranked by {}; = marks a tie. ", html_prose(measures[0].name())));
  for (std::size_t i = 0; i < report.primes.size(); ++i)
    html += prime_card(report.primes[i], i, measures, is_alone);
  return html;
}

std::string page_body(std::span<const Report> machines) {
  const Report& first = machines.front();
  const std::vector<Measure> measures = measures_of(first.primes);
  if (measures.empty()) return "<p>There were no primes to measure.</p>";
  const bool compares = machines.size() > 1;
  const std::string charts =
      (compares ? machine_charts(machines) : size_section(first, measures)) +
      trade_off_section(first, measures, compares ? " on " + html_text(first.machine.name) : "");
  const std::string cards = compares ? comparison_cards(machines) : prime_section(first, measures);
  return first.primes.size() == 1 ? cards + charts : charts + cards;
}

std::string machine_facts(const Report& report) {
  const Machine& machine = report.machine;
  return fmt::format(
      R"(<dl class="machine"><dt>Machine<dd>{}{}<dt>Processor<dd>{}<dt>Instructions<dd>{}<dt>Compiler<dd>{}</dl>)",
      html_text(machine.name), report.server.empty() ? "" : "<dt>Server<dd>" + html_text(report.server),
      html_text(machine.cpu), html_text(machine.flags), html_text(machine.compiler));
}

}  // namespace

std::string report_html(std::span<const Report> machines, std::span<const std::string> omissions) {
  std::string names, places, facts, missing;
  for (const Report& report : machines) {
    const char* separator = names.empty() ? "" : &report == &machines.back() ? " and " : ", ";
    names += separator + html_text(report.machine.name);
    places +=
        fmt::format("{}{} ({})", separator, html_text(report.machine.name), html_text(report.machine.cpu));
    facts += machine_facts(report);
  }
  for (const std::string& omission : omissions)
    missing += R"(<p class="verdict"><b>Note:</b> )" + html_text(omission) + "</p>";
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>zeroword: {0} on {1}</title>
<style>{2}</style></head><body><main>
<h1>Field arithmetic of <span>{0}</span></h1>
<p>Measured by zeroword on {3}, {4}. Times are in nanoseconds for one element. <a href="#method">Method</a></p>
{5}
<h2 id="method">{7} and method</h2>
{6}
{8}
</main></body></html>
)",
                     counted(machines.front().primes.size(), "prime"), names, kStyle, places,
                     html_text(machines.front().date), missing + page_body(machines), facts,
                     machines.size() > 1 ? "Machines" : "Machine", kMethod);
}

}  // namespace zeroword::cli
