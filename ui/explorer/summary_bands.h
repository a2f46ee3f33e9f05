#pragma once

#include "engine/analysis/signal_summary.h"
#include "engine/study/statistics.h"
#include "ui/explorer/map_set.h"
#include "ui/plots/chart.h"

namespace scatterscope::ui {

/// The summaries of a class of images, or of one image's patches. Likewise for recordings and volumes.
struct SummaryBand {
    void add(const IsotropicSummary& summary);
    void add(const SignalSummary& summary);
    /// Of a volume, with one for each of the `paths`.
    void add(std::span<const double> coefficients);

    [[nodiscard]] Chart::Series blank_series() const {
        return {gaussian ? name + ", surrogate" : name,
                {},
                gaussian ? Chart::Style::Guide : Chart::Style::Line,
                true,
                colour};
    }
    [[nodiscard]] bool is_constant() const { return !pairs.empty() && tallies[0].front().mean() == 0; }

    QString name;
    std::size_t colour = 0;
    bool gaussian = false;
    std::array<std::vector<Tally>, 3> tallies;  ///< Of s1 by scale, and of s21 and s22 by pair.
    std::vector<IsotropicSummary::ScalePair> pairs;
    // Of signals, whose s1 is by band and whose s21 is by modulation.
    std::array<std::vector<double>, 2> frequencies;
    bool in_hertz = false;
    std::vector<Path> paths;  ///< Of volumes, whose s1 and s21 are both by path.
};

/// It is read, unless it is the outcome's own. Throws `Refusal`.
std::shared_ptr<const LoadedImage> input_at(const QString& path, const InputOptions& options,
                                            const Outcome& outcome);

/// A copy of `blank` for each class. `add` is given each row's band, the row and the channel.
std::vector<SummaryBand> class_bands(const DataSet& data, Index channel, const SummaryBand& blank,
                                     const Job& job,
                                     const std::function<void(SummaryBand&, Index, Index)>& add);

std::vector<SummaryBand> image_class_bands(const DataSet& data, Index channel, bool gaussian, const Job& job);

/// Of the file at `path`, at the settings of `maps`, cut into `patches` a side. It is named only by its page.
/// With `own_size`, it is resized as it would be if it were the current image.
/// Throws `Refusal`.
SummaryBand image_band(const QString& path, const InputOptions& options, const MapSet& maps, bool own_size,
                       Index patches, bool gaussian, const Job& job);

/// A mean with its spread. `place` names it in its tip.
Chart::Point summary_point(const Tally& tally, double key, const QString& place, bool standard_error);

/// s1, s21 and s22, with the standard deviation or the standard error around each mean.
std::vector<Chart> summary_charts(const std::vector<SummaryBand>& bands, bool standard_error, bool log);

}  // namespace scatterscope::ui
