#include "engine/profile/curves.h"

#include <algorithm>
#include <cmath>

#include "engine/core/text.h"

namespace scatterscope {
namespace {

/// Times follow powers of a size, so they are interpolated in logarithms.
double between(double from, double to, double fraction) {
    return from > 0 && to > 0 ? from * std::pow(to / from, fraction) : std::lerp(from, to, fraction);
}

void add_crossings(const Curve& first, const Curve& second, std::vector<Crossing>& crossings) {
    const Curve::Point* earlier = nullptr;
    double earlier_lead = 0;
    for (const Curve::Point& point : first.points) {
        const auto other = std::ranges::find(second.points, point.x, &Curve::Point::x);
        if (other == second.points.end()) {
            continue;
        }
        const Run& run = *point.entry->run;
        const Run& rival = *other->entry->run;
        const bool same_place = run.target.backend == rival.target.backend && run.machine == rival.machine;
        if (same_place || run.workload != rival.workload) {
            return;
        }
        const double lead = std::log(rival.median_ms() / run.median_ms());
        if (earlier != nullptr && (lead > 0) != (earlier_lead > 0)) {
            const double fraction = earlier_lead / (earlier_lead - lead);
            const Run& before = *earlier->entry->run;
            crossings.push_back({between(earlier->x, point.x, fraction),
                                 between(before.median_ms(), run.median_ms(), fraction),
                                 between(static_cast<double>(before.workload.shape[0]),
                                         static_cast<double>(run.workload.shape[0]), fraction),
                                 (lead > 0 ? first : second).label, (lead > 0 ? second : first).label});
        }
        earlier = &point;
        earlier_lead = lead;
    }
}

}  // namespace

SweepCurves::SweepCurves(const RunSet& run_set, const std::string& key) {
    std::vector<const RunSet::Entry*> entries = run_set.timed();
    std::erase_if(entries, [&](const RunSet::Entry* entry) { return entry->facet(key).empty(); });
    const auto number = [](const std::string& value) { return parse_number<double>(value); };
    for (const RunSet::Entry* const entry : entries) {
        if (std::ranges::count(values, entry->facet(key)) == 0) {
            values.push_back(entry->facet(key));
        }
    }
    numeric = std::ranges::all_of(
        values, [&](const std::string& value) { return std::isfinite(number(value).value_or(NAN)); });
    if (numeric) {
        std::ranges::sort(values, {}, number);
    }
    for (const RunSet::Entry* const entry : entries) {
        const std::size_t column = std::ranges::find(values, entry->facet(key)) - values.begin();
        const std::string label = run_set.label_without(*entry, key);
        const auto found = std::ranges::find_if(curves, [&](const Curve& curve) {
            return curve.label == label &&
                   std::ranges::count(curve.points, column, &Curve::Point::column) == 0;
        });
        (found != curves.end() ? *found : curves.emplace_back(Curve{label}))
            .points.push_back(
                {numeric ? number(values[column]).value_or(0) : static_cast<double>(column), entry, column});
    }
    std::ranges::sort(curves, {}, [&](const Curve& curve) {
        std::vector<std::pair<double, std::string>> order;
        for (const auto& [name, value] : curve.points.front().entry->facets) {
            const double figure = number(value).value_or(0);
            order.emplace_back(name == key || std::isnan(figure) ? 0 : figure, name == key ? "" : value);
        }
        return std::pair(order, curve.points.front().entry->run->id);
    });
    for (Curve& curve : curves) {
        std::ranges::sort(curve.points, {}, &Curve::Point::x);
    }
    for (std::size_t first = 0; numeric && first < curves.size(); ++first) {
        for (std::size_t second = first + 1; second < curves.size(); ++second) {
            add_crossings(curves[first], curves[second], crossings);
        }
    }
}

}  // namespace scatterscope
