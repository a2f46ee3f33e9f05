#pragma once

#include "ui/controls/common_widgets.h"
#include "ui/document/document.h"
#include "ui/document/study.h"
#include "ui/explorer/covariance_view.h"
#include "ui/explorer/harmonic_picker.h"
#include "ui/explorer/outcome_view.h"
#include "ui/explorer/shape_sliders.h"
#include "ui/explorer/summary_bands.h"
#include "ui/plots/chart_row.h"
#include "ui/plots/chart_view.h"
#include "ui/viewer/colour_bar.h"
#include "ui/viewer/disk_view.h"
#include "ui/viewer/picture_card.h"
#include "ui/viewer/sheet_view.h"

namespace scatterscope::ui {

/// What a caption must add about means over an image's holes, after a space. Usually empty.
QString holes_in_words(const LoadedImage& image);

/// Every map of one channel, or its covariances.
class CoefficientTab : public OutcomeView, public Tab {
public:
    explicit CoefficientTab(const Viewing& viewing);

    [[nodiscard]] SheetView& sheet() const { return *sheet_; }

    /// Of the latest outcome: the selection, or else just the current map.
    [[nodiscard]] std::vector<Index> selected_planes() const;

private:
    void refresh(const MapSet& maps) override;
    void point_at(Index map, const QPointF& place);

    SheetView* sheet_ = new SheetView("maps");
    QComboBox* partner_ = make_choice("partner", "The channel that the chosen one is set beside");
    QWidget* pairing_ =
        widget_of(row_of({new QLabel("Paired with"), partner_, nullptr}, QMargins(4, 0, 4, 0)));
    CovarianceView* covariance_ = new CovarianceView;
    std::optional<MapSet> shown_;
};

/// The bank, the chosen filter, and the Littlewood-Paley sum with the sliders that shape it. It follows the
/// settings, and does not wait for their result.
class FilterTab : public OutcomeView, public Tab {
public:
    FilterTab(const Viewing& viewing, Document& document);

    [[nodiscard]] QString manual_page() const override { return "window.md#designing-filters"; }

private:
    void refresh(const MapSet& maps) override;
    [[nodiscard]] bool follows(const ViewSettings& /*before*/, const ViewSettings& /*now*/) const override {
        return false;
    }
    void show_filter();

    Document& document_;
    SheetView* sheet_ = new SheetView("filters");
    PictureCard* filter_ = new PictureCard("filter");
    PictureCard* sum_ = new PictureCard("sum");
    ShapeSliders* shape_;
    PlainLabel* warning_ = named("warning", new PlainLabel(PlainLabel::Tone::Alert));
    FilterBank bank_;
    std::optional<Index> wanted_scale_;
    FilterBank summed_;  ///< The one whose sum is shown.
};

/// The scattering disks, for the mean or for the point under the cursor, and the energy by order.
class DiskTab : public OutcomeView, public Tab {
public:
    explicit DiskTab(const Viewing& viewing);

    [[nodiscard]] QString manual_page() const override { return "scattering.md#views"; }

private:
    void refresh(const MapSet& maps) override;
    void show_values();

    std::array<DiskView*, 2> disks_{new DiskView(1), new DiskView(2)};
    std::array<ColourBar*, 2> bars_{new ColourBar, new ColourBar};
    PlainLabel* caption_;
    ChartView* energy_ = new ChartView("energy");
    std::optional<MapSet> shown_;
    std::vector<double> means_;
};

/// s1, s21 and s22 against scale, for each class of the data set, or else for every opened image.
class SummaryTab : public OutcomeView, public Tab {
public:
    SummaryTab(const Viewing& viewing, const Document& document, const ImageLibrary& library, Study& study);

    [[nodiscard]] QString manual_page() const override {
        return ForEachKind<const char*>{"window.md#recordings", "scattering.md#views",
                                        "volumes.md#in-the-window"}[kind_];
    }
    [[nodiscard]] Subject subject() const override {
        return study_.is_open() ? Subject::Classes : Subject::Images;
    }
    [[nodiscard]] Controls controls() const override {
        return study_.is_open() ? Channels : Pages | Channels;
    }

private:
    void refresh(const MapSet& maps) override;
    [[nodiscard]] bool follows(const ViewSettings& before, const ViewSettings& now) const override {
        return before.batch_index != now.batch_index || before.channel != now.channel;
    }
    void show_classes(const MapSet& maps);
    void show_images(const MapSet& maps);
    void add_band(const SummaryBand& band);
    void show_bands();

    const Document& document_;
    const ImageLibrary& library_;
    Study& study_;
    ChartRow* charts_ = new ChartRow({new ChartView("s1"), new ChartView("s21"), new ChartView("s22")});
    ChartRow* volume_charts_ = new ChartRow(
        {new ChartView("s1_by_scale"), new ChartView("s1_by_degree"), new ChartView("s21_by_scale")});
    QComboBox* spread_ = make_choice("spread", "What a band spans around its mean",
                                     {"± standard deviation", "± standard error"});
    QComboBox* patches_ = make_choice("patches", "Cut each one into pieces, to get a band from it");
    QCheckBox* surrogate_ = make_switch("surrogate", "Gaussian surrogate",
                                        "The same power spectra with random phases, as dashed lines");
    QCheckBox* log_ = make_switch("log_scale", "Log scale", "Logarithmic axes");
    PlainLabel* note_ = named("note", new PlainLabel(PlainLabel::Tone::Quiet));
    std::vector<SummaryBand> bands_;
    HarmonicPicker* harmonic_ = new HarmonicPicker(view, HarmonicPicker::Powers);
    InputKind kind_ = InputKind::Image;
};

}  // namespace scatterscope::ui
