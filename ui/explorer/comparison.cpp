#include <numeric>

#include "engine/render/colour_map.h"
#include "ui/controls/images.h"
#include "ui/document/step_words.h"
#include "ui/document/text.h"
#include "ui/explorer/compare_tab.h"

namespace scatterscope::ui {
namespace {

struct Side {
    Side(const MapSet& source, const Job& job)
        : maps(source),
          input(source.scattered_plane(job)),
          values(source.channel_values()),
          map(copy_of_plane(source.values(), source.plane(source.current()))),
          of_input(source.outcome().scattered_signature()),
          of_map(source.outcome().signatures.back()) {}

    /// The slices of a volume are shown as they are.
    [[nodiscard]] bool can_move() const {
        return !maps.outcome().result.signature.paths.empty() || maps.count() == 1;
    }

    [[nodiscard]] std::array<Interval, 2> overlap(const Motion& motion) const {
        if (motion.degrees == 0 && transform_of(maps.outcome().result.request.steps).periodic) {
            return {{{0, input.rows()}, {0, input.columns()}}};
        }
        const Index cell = power_of_two(maps.outcome().paths().bank.scales);
        const std::array<Interval, 2> kept = motion.overlap(input.rows(), input.columns(), cell);
        if (std::min(kept[0].count, kept[1].count) < cell) {
            throw Refusal("the image is too small to be moved so far; move it less, or lower J");
        }
        return kept;
    }

    void move(const Motion& motion, const std::array<Interval, 2>& kept, const Job& job) {
        const Request& request = maps.outcome().result.request;
        const Index position = maps.outcome().transform_position();
        input = moved(input, motion, kept, job);
        recomputed = compute_part(request, position, std::ssize(request.steps), input, job);
        values = recomputed.values<float>();
        map = copy_of_plane(recomputed, maps.current());
        for (auto axis = of_input.axes.end() - 2; const Interval& along : kept) {
            *axis = axis->resampled(along.count, {static_cast<double>(along.first)});
            ++axis;
        }
        of_map = of_input;
        for (const Step& step : std::span(request.steps).subspan(position)) {
            of_map = step.definition->output(step.settings, of_map);
        }
    }

    const MapSet& maps;
    Tensor input;
    Tensor recomputed;
    std::span<const float> values;
    Tensor map;
    Signature of_input;
    Signature of_map;
};

/// Two planes that share their colours.
struct Joined {
    Joined(const Tensor& first, const Tensor& second)
        : range(plane_range(first, 0).joined(plane_range(second, 0))) {
        for (const Tensor* const plane : {&first, &second}) {
            values.insert(values.end(), plane->values<float>().begin(), plane->values<float>().end());
        }
    }

    [[nodiscard]] Distribution distribution() const { return {values, range}; }

    ValueRange range;
    std::vector<float> values;
};

/// A logarithm has no natural zero, so a share of it would depend on the image's units.
QString change_in_words(std::span<const float> a, std::span<const float> b, bool relative = true) {
    const double squares = std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                                              [](double x, double y) { return (x - y) * (x - y); });
    return relative ? brief(100 * relative_change(a, b)) + "%"
                    : brief(std::sqrt(squares / static_cast<double>(a.size()))) + " RMS";
}

/// Both sides are drawn in one frame, A's, so that they zoom together whatever their sizes.
class Painter {
public:
    Painter(const Side& a, const Side& b) : frame_(place_of(a.maps.outcome().signatures.front()).size()) {
        const QSizeF other = place_of(b.maps.outcome().signatures.front()).size();
        const double scale = std::min(frame_.width() / other.width(), frame_.height() / other.height());
        onto_frame_ = QTransform::fromScale(scale, scale);
    }

    [[nodiscard]] std::array<Exhibit, 3> exhibits(const std::array<QString, 3>& titles, const Tensor& a,
                                                  const Tensor& b, const std::array<QRectF, 2>& places,
                                                  const ColourScale& scale, bool relative = true) const {
        std::array<Exhibit, 3> drawn{
            exhibit(titles[0], a, places[0], scale),
            exhibit(titles[1], b, onto_frame_.mapRect(places[1]), scale),
            Exhibit{titles[2], {}, {}, "Their sizes differ, so there is no difference to show."}};
        if (a.shape() == b.shape()) {
            const Tensor change = difference(a, b);
            const ValueRange range = plane_range(change, 0);
            const double largest = std::max(-range.low, range.high);
            const double reach = largest > 0 ? largest : 1;
            drawn[2] = exhibit(titles[2] + ", norm " +
                                   change_in_words(a.values<float>(), b.values<float>(), relative) +
                                   (relative ? " of A's" : ""),
                               change, places[0], {{-reach, reach}, ColourMap::Signed});
        }
        return drawn;
    }

private:
    [[nodiscard]] Exhibit exhibit(const QString& title, const Tensor& plane, const QRectF& place,
                                  const ColourScale& scale) const {
        return {
            title, {frame_, {Layer(to_image(map_picture(plane, 0, scale)), place)}}, Legend::of_scale(scale)};
    }

    QSizeF frame_;
    QTransform onto_frame_;
};

QString verdict_on(const Side& a, const Side& b) {
    QStringList parts;
    if (a.input.shape() == b.input.shape()) {
        parts += "the pixels differ by " + change_in_words(a.input.values<float>(), b.input.values<float>());
    }
    const bool relative = a.maps.change_of_units().isEmpty();
    const bool alike = a.maps.change_of_units() == b.maps.change_of_units() &&
                       a.map.shape() == b.map.shape() && a.values.size() == b.values.size() &&
                       a.maps.outcome().result.signature.paths == b.maps.outcome().result.signature.paths;
    if (alike) {
        parts += (parts.empty() ? "all coefficients differ by " : "all coefficients by ") +
                 change_in_words(a.values, b.values, relative);
        if (a.maps.has_paths() && a.maps.count() > 1) {
            parts += "those above order 0 by " + change_in_words(a.values.subspan(a.map.size()),
                                                                 b.values.subspan(a.map.size()), relative);
        }
    }
    return (parts.empty()
                ? ""
                : (relative ? "Measured as ‖B − A‖ / ‖A‖, " : "With percentages as ‖B − A‖ / ‖A‖, ") +
                      parts.join("; ") + ". ") +
           (alike ? ""
                  : "The two have different paths, sizes or units, so their coefficients cannot be compared "
                    "as a whole.");
}

}  // namespace

Comparison::Comparison(const MapSet& pinned, const MapSet& current, const Motion& motion, const Job& job) {
    Side a(pinned, job);
    Side b(current, job);
    // Pixels that were made up to fill the frame would count as a change, so both are cropped to real ones.
    bool cropped = false;
    if (motion != Motion{} && b.can_move()) {
        const std::array<Interval, 2> kept = b.overlap(motion);
        cropped = a.can_move() && a.input.shape() == b.input.shape() &&
                  kept[0].count * kept[1].count < b.input.size();
        if (cropped) {
            a.move({}, kept, job);
        }
        b.move(motion, kept, job);
    }
    const Painter painter(a, b);
    std::array<QStringList, 2> labels = differences(pinned.outcome(), current.outcome());
    if (b.recomputed.size() > 0) {
        labels[0] += labels[0].empty() ? QStringList{"as it is"} : QStringList();
        labels[1] += "moved";
    }
    const auto title = [&](std::size_t side, const QString& subject) {
        return (side == 0 ? "A: " : "B: ") +
               (labels[side].empty() ? subject : labels[side].join("; ") + " — " + subject);
    };
    const auto name = [](const MapSet& side) { return qt(side.name(side.current())); };
    const auto input = [&](std::size_t side, const MapSet& source) {
        return title(side, labels[side].contains(source.image_name()) ? "the input" : source.image_name());
    };
    const Joined pixels(a.input, b.input);
    inputs = painter.exhibits({input(0, pinned), input(1, current), "B − A in pixels"}, a.input, b.input,
                              {place_of(a.of_input), place_of(b.of_input)},
                              current.view().input.levels(pixels.distribution()));
    const Joined coefficients(a.map, b.map);
    maps = painter.exhibits({title(0, name(pinned)), title(1, name(current)), "B − A in " + name(current)},
                            a.map, b.map, {place_of(a.of_map), place_of(b.of_map)},
                            current.scale(coefficients.distribution()), current.change_of_units().isEmpty());
    const Path* const path = current.path(current.current());
    const Path* const pinned_path = pinned.path(pinned.current());
    if (name(pinned) != name(current)) {
        maps[2] = {"B − A", {}, {}, "A has no such path."};
    } else if (pinned.change_of_units() != current.change_of_units()) {
        maps[2] = {"B − A", {}, {}, "Their units differ, so there is no difference to show."};
    } else if (path != nullptr && pinned_path != nullptr && *path != *pinned_path) {
        maps[2] = {"B − A",
                   {},
                   {},
                   "With another L, this path has other angles, so there is no difference to show."};
    }
    sides = QString("%1. %2.").arg(inputs[0].title, inputs[1].title);
    verdict = verdict_on(a, b) + (cropped ? "Both are cropped to where they overlap." : "");
}

}  // namespace scatterscope::ui
