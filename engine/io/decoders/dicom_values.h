#pragma once

#include <dcmtk/dcmdata/dctk.h>

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "engine/io/decoders/raster.h"

namespace scatterscope {

inline int dicom_number(DcmItem& data, const DcmTagKey& key, int fallback) {
    Uint16 value = 0;
    return data.findAndGetUint16(key, value).good() ? value : fallback;
}

/// Null if there is none.
inline DcmItem* item_of(DcmItem* parent, const DcmTagKey& sequence, Index number = 0) {
    DcmItem* item = nullptr;
    return parent != nullptr && parent->findAndGetSequenceItem(sequence, item, number).good() ? item
                                                                                              : nullptr;
}

inline void check_dicom(const OFCondition& status) {
    if (status.bad()) {
        refuse_damaged("DICOM", status.text());
    }
}

/// As in "MONOCHROME2".
std::string colour_model(DcmItem& data);

/// What the stored levels of a DICOM file mean: its colour model, and the units that it declares.
class DicomValues {
public:
    /// `white` is the highest level, or 1 if the levels are signed or floating. Refuses a form that it cannot
    /// read right. `as_stored` is the input option.
    DicomValues(DcmDataset& data, Index samples, double white, bool as_stored);

    [[nodiscard]] Index channels() const {
        return model_ == Model::Grey || model_ == Model::Inverted ? 1 : 3;
    }

    /// Each frame may have units of its own.
    void turn_to_frame(Index frame);
    [[nodiscard]] bool calibrated() const { return rescale_.has_value(); }

    [[nodiscard]] double channel(std::span<const double> pixel, Index channel) const;

private:
    enum class Model : std::uint8_t { Grey, Inverted, Rgb, Ybr, Palette };

    struct Palette {
        double first_level = 0;
        std::vector<double> colours;
    };

    [[nodiscard]] Palette read_palette(Uint16 channel) const;

    DcmDataset& data_;
    double white_;
    bool as_stored_;
    Model model_;
    std::optional<std::pair<double, double>> padding_;  ///< The lowest and highest level that mark no data.
    std::array<Palette, 3> palettes_;
    std::optional<Rescale> rescale_;
};

}  // namespace scatterscope
