#pragma once

// What tables on disk and data sets in memory share.

#include "engine/features/feature_table.h"

namespace scatterscope {

/// A request that has been checked, with the images that it is about.
struct FeatureSource {
    /// Refuses what cannot work, as early as it can be told. With `known`, the images are not surveyed.
    FeatureSource(FeatureRequest request, const Job& job, std::optional<Survey> known = {});

    /// Of a table that has no rows yet.
    [[nodiscard]] TableDescription blank_description(const Job& job) const;

    /// All that decides a row's values.
    [[nodiscard]] Json settings() const;

    /// For one of `readers` files that are held at once. Nothing if it is refused, as when it is too large
    /// for its share of the memory. It must then be read alone.
    [[nodiscard]] std::optional<Image> read_beside(const std::string& file, std::size_t readers) const;

    /// Both leave a long recording `unread`.
    [[nodiscard]] Image read_alone(const std::string& file) const;

    /// Of its signals, in hertz, or 0.
    [[nodiscard]] double sample_rate() const {
        return wanted.options.required_rate ? wanted.options.required_rate->first
                                            : wanted.options.sample_rate;
    }

    FeatureRequest wanted;  ///< With the steps that will run, which a mask can change.
    Listing listing;        ///< Without the images that `label_table` does not name.
    Labels labels;
    std::shared_ptr<const LabelTable> label_table;
    std::vector<std::string> unlabelled;  ///< Each names a file.
    Survey surveyed;
};

/// With the steps that will run, which a mask can change. Refuses what cannot work for any image.
FeatureRequest checked(FeatureRequest wanted);

/// What the user should know of the rows of a file. Usually empty.
std::string warning_about(const Image& image, const FeatureRequest& wanted);

/// Turns pages into rows, a few at a time, so that a tall stack's maps and rows never exist all at once.
class RowMaker {
public:
    explicit RowMaker(const FeatureRequest& wanted,
                      std::shared_ptr<Executor> executor = std::make_shared<Executor>());

    using Take = std::function<void(const FeatureRows&)>;

    // These refuse rows that are not finite, unless it `keeps_undefined`.
    void make_rows(const Tensor& pages, const Job& job, const Take& take, const VoxelSize& voxels = {});
    void make_rows(const Image& image, const Job& job, const Take& take);

    bool keeps_undefined = false;
    double compute_ms = 0;  ///< So far, without set-up.

private:
    void hand_over(const Result& result, std::optional<Index> first_page, const Take& take);

    const FeatureRequest& wanted_;
    Request request_;
    std::shared_ptr<Executor> executor_;
};

/// `T` is the type that the values have been rounded to.
template <class T, class Values>
EmptyValues count_empty(const Values& values, Reduction reduction, double log_floor) {
    const auto floor = static_cast<T>(std::log(log_floor));
    return {reduction == Reduction::Log ? std::ranges::count(values, floor) : 0,
            std::ranges::count_if(values, [](auto value) { return std::isnan(value); })};
}

}  // namespace scatterscope
