#pragma once

// One ridge regression for each class, on targets of 0 and 1, from standardised features. It is solved over
// features or over rows, whichever are fewer.

#include <memory>

#include "engine/study/data_set.h"

namespace scatterscope {

/// Class c responds to features x with weights[c]·x + intercepts[c], and the largest response wins.
struct Classifier {
    /// Writes each class's probability.
    void classify(std::span<const double> features, std::span<float> probabilities) const;

    std::vector<double> weights;  ///< Class by class.
    std::vector<double> intercepts;
    double sharpness = 1;  ///< The probabilities are the softmax of the responses times this.
};

/// Turns one row's responses into probabilities.
void softmax(std::span<float> responses, double sharpness);

/// Fits any choice of some sets of a data set's rows, and shares what it can between the fits. A `penalty` is
/// for each row.
class Ridge : public Interface {
public:
    using Rows = std::vector<Index>;
    using Sets = std::vector<Index>;

    /// `data` and `sets` must outlive it.
    static std::unique_ptr<Ridge> of(const DataSet& data, const std::vector<Rows>& sets, int threads,
                                     const Job& job);

    /// Comes before a fit. No rows but those of these sets and of the fit's own then affect it.
    virtual void prepare(const Sets& /*scaled_by*/, const Job& /*job*/) {}

    /// Hands over the responses of each of `rows`.
    using Take = std::function<void(Index row, std::span<const double> responses)>;
    virtual void respond(const Sets& training, double penalty, const Rows& rows, const Take& take) const = 0;

    [[nodiscard]] virtual Classifier fit(const Sets& training, double penalty) const = 0;
};

Ridge::Rows rows_of(const std::vector<Ridge::Rows>& sets, const Ridge::Sets& chosen);

/// What a `Ridge` needs beside the data set.
double ridge_bytes(double rows, double columns, double classes, double sets);

/// To all the rows.
Classifier fit_classifier(const DataSet& data, double penalty, int threads, const Job& job);

}  // namespace scatterscope
