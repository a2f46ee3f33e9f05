#pragma once

#include "engine/analysis/summaries.h"
#include "engine/study/gathering.h"

namespace scatterscope {

/// A table of features in memory, with its rows in classes.
struct DataSet : GatheredRows {
    /// The request's table is not used. With `gaussian`, each image gives way to its Gaussian surrogate.
    static DataSet compute(const FeatureSource& source, const Job& job, bool gaussian = false);
    static DataSet compute(const FeatureRequest& wanted, const Job& job, bool gaussian = false) {
        return compute(FeatureSource(wanted, job), job, gaussian);
    }

    /// Of a table that `features` wrote, with its description beside it.
    static DataSet read(const std::filesystem::path& table, double memory_limit, const Job& job);

    [[nodiscard]] Index rows() const { return std::ssize(label_of); }
    [[nodiscard]] Index columns() const { return description.columns(); }
    [[nodiscard]] std::span<const float> row(Index number) const {
        return std::span(values).subspan(number * columns(), columns());
    }

    /// Whether the rows hold that map's logarithm. S0 may be negative, except for a volume.
    [[nodiscard]] bool is_logged(Index map) const {
        return reduction == Reduction::Log && (map > 0 || transform_of(steps).scatters_volumes);
    }

    /// One channel's mean of each map, whatever logarithms or whole maps the row holds. Not for isotropic
    /// rows.
    [[nodiscard]] std::vector<double> means(Index number, Index channel) const;

    /// Only with scattering.
    [[nodiscard]] IsotropicSummary summary(Index number, Index channel) const;

    /// How stored types line up with the classes, or nothing.
    [[nodiscard]] std::string class_storage_bias() const;

    std::vector<Step> steps;
    Reduction reduction = Reduction::Mean;

    /// A class is a table's label or a subfolder, or else the pages of a stack, or else the rest of the
    /// folder.
    std::vector<std::string> classes;
    std::vector<Index> label_of;  ///< Each row.

private:
    void find_classes();
};

}  // namespace scatterscope
