#include "engine/io/decoders/dicom_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace scatterscope {
namespace {

/// In some builds of DCMTK, `OFString` is a class of its own.
std::string standard_string(const OFString& text) {
    return {text.begin(), text.end()};
}

/// DCMTK would read "1,5" as 1.
std::optional<double> decimal(DcmItem& item, const DcmTagKey& key) {
    OFString text;
    if (item.findAndGetOFString(key, text).bad() || text.empty()) {
        return std::nullopt;
    }
    return number_in(standard_string(text), "DICOM", DcmTag(key).getTagName());
}

/// `holders` are the places where a frame's attributes may lie, the most particular first.
std::optional<Rescale> modality_rescale(std::span<DcmItem* const> holders) {
    for (DcmItem* const holder : holders) {
        for (DcmItem* const item : {item_of(holder, DCM_PixelValueTransformationSequence), holder}) {
            if (item == nullptr) {
                continue;
            }
            if (item_of(item, DCM_ModalityLUTSequence) != nullptr) {
                refuse_unsupported("DICOM", "a modality lookup table");
            }
            const std::optional slope = decimal(*item, DCM_RescaleSlope);
            const std::optional intercept = decimal(*item, DCM_RescaleIntercept);
            if (slope || intercept) {
                return Rescale{slope.value_or(1), intercept.value_or(0)};
            }
        }
    }
    return std::nullopt;
}

std::optional<Rescale> real_world_mapping(std::span<DcmItem* const> holders) {
    for (DcmItem* const holder : holders) {
        if (DcmItem* const item = item_of(holder, DCM_RealWorldValueMappingSequence)) {
            Rescale mapping;
            if (item_of(holder, DCM_RealWorldValueMappingSequence, 1) != nullptr ||
                item->findAndGetFloat64(DCM_RealWorldValueSlope, mapping.slope).bad() ||
                item->findAndGetFloat64(DCM_RealWorldValueIntercept, mapping.intercept).bad()) {
                refuse_unsupported("DICOM", "a real-world value mapping that is not one straight line");
            }
            return mapping;
        }
    }
    return std::nullopt;
}

/// A stored level, of any type that it may have. Writers often give a signed one the unsigned type.
std::optional<double> level_at(DcmDataset& data, const DcmTagKey& key) {
    Uint16 word = 0;
    Sint16 signed_word = 0;
    Float32 single = 0;
    Float64 number = 0;
    if (data.findAndGetUint16(key, word).good() || data.findAndGetSint16(key, signed_word).good()) {
        word |= static_cast<Uint16>(signed_word);
        return dicom_number(data, DCM_PixelRepresentation, 0) != 0 ? static_cast<Sint16>(word) : int{word};
    }
    if (data.findAndGetFloat32(key, single).good()) {
        return single;
    }
    return data.findAndGetFloat64(key, number).good() ? std::optional(number) : std::nullopt;
}

std::optional<std::pair<double, double>> padding_range(DcmDataset& data) {
    for (const auto& [value, limit] :
         {std::pair{DCM_PixelPaddingValue, DCM_PixelPaddingRangeLimit},
          {DCM_FloatPixelPaddingValue, DCM_FloatPixelPaddingRangeLimit},
          {DCM_DoubleFloatPixelPaddingValue, DCM_DoubleFloatPixelPaddingRangeLimit}}) {
        if (const std::optional first = level_at(data, value)) {
            const double second = level_at(data, limit).value_or(*first);
            return std::minmax(*first, second);
        }
    }
    return std::nullopt;
}

}  // namespace

std::string colour_model(DcmItem& data) {
    OFString name;
    data.findAndGetOFString(DCM_PhotometricInterpretation, name);
    return standard_string(name);
}

DicomValues::DicomValues(DcmDataset& data, Index samples, double white, bool as_stored)
    : data_(data),
      white_(white),
      as_stored_(as_stored),
      padding_(samples == 1 ? padding_range(data) : std::nullopt) {
    // A JPEG 2000 decoder undoes RCT and ICT itself.
    const std::map<std::string_view, Model> models{
        {"MONOCHROME2", Model::Grey}, {"MONOCHROME1", Model::Inverted}, {"PALETTE COLOR", Model::Palette},
        {"RGB", Model::Rgb},          {"YBR_RCT", Model::Rgb},          {"YBR_ICT", Model::Rgb},
        {"YBR_FULL", Model::Ybr},     {"YBR_FULL_422", Model::Ybr}};
    const std::string name = colour_model(data);
    const auto found = models.find(name);
    if (found == models.end()) {
        refuse_unsupported("DICOM", fmt::format("the colour model '{}'", name));
    }
    model_ = found->second;
    if (samples != (model_ == Model::Rgb || model_ == Model::Ybr ? 3 : 1)) {
        refuse_damaged("DICOM", fmt::format("{} does not have {} samples a pixel", name, samples));
    }
    if (as_stored && samples == 1) {
        model_ = Model::Grey;
    }
    if (model_ != Model::Grey && model_ != Model::Rgb &&
        dicom_number(data, DCM_PixelRepresentation, 0) != 0) {
        refuse_unsupported("DICOM", fmt::format("signed {} samples", name));
    }
    if (model_ == Model::Palette) {
        palettes_ = {read_palette(0), read_palette(1), read_palette(2)};
    }
}

void DicomValues::turn_to_frame(Index frame) {
    if (channels() > 1 || as_stored_) {
        return;  // Units are defined only for grey, though some scanners write them for colour too.
    }
    const std::array<DcmItem*, 3> holders{item_of(&data_, DCM_PerFrameFunctionalGroupsSequence, frame),
                                          item_of(&data_, DCM_SharedFunctionalGroupsSequence), &data_};
    rescale_ = modality_rescale(holders);
    // Files whose units are a dose or a mapping often carry a rescale that changes nothing.
    if (rescale_.value_or(Rescale{}) == Rescale{}) {
        if (const std::optional scaling = decimal(data_, DCM_DoseGridScaling)) {
            rescale_ = Rescale{*scaling};
        } else if (const std::optional mapping = real_world_mapping(holders)) {
            rescale_ = mapping;
        }
    }
    if (model_ == Model::Inverted && rescale_.value_or(Rescale{}) != Rescale{}) {
        refuse_unsupported("DICOM", "rescaled MONOCHROME1 samples");
    }
}

double DicomValues::channel(std::span<const double> pixel, Index channel) const {
    // A mask's 0 stays a number, so that it can be inverted.
    if (padding_ && pixel[0] >= padding_->first && pixel[0] <= padding_->second &&
        (!as_stored_ || pixel[0] != 0)) {
        return std::nan("");
    }
    switch (model_) {
        case Model::Rgb:
            return pixel[channel] / white_;
        case Model::Ybr: {
            const double blue = pixel[1] - (white_ + 1) / 2;
            const double red = pixel[2] - (white_ + 1) / 2;
            const std::array from_luma{1.402 * red, -0.344136 * blue - 0.714136 * red, 1.772 * blue};
            return std::clamp((pixel[0] + from_luma[channel]) / white_, 0.0, 1.0);
        }
        case Model::Palette: {
            // The standard gives levels beyond the table its first or last colour.
            const auto& [first_level, colours] = palettes_[channel];
            const double entry =
                std::clamp(pixel[0] - first_level, 0.0, static_cast<double>(colours.size() - 1));
            return std::isnan(entry) ? entry : colours[static_cast<std::size_t>(entry)];
        }
        default: {
            const double level = model_ == Model::Inverted ? white_ - pixel[0] : pixel[0];
            return rescale_ ? (*rescale_)(level) : level / white_;
        }
    }
}

DicomValues::Palette DicomValues::read_palette(Uint16 channel) const {
    const Uint16* descriptor = nullptr;
    const Uint16* words = nullptr;
    unsigned long terms = 0;
    unsigned long word_count = 0;
    data_.findAndGetUint16Array(DcmTagKey(0x28, 0x1101 + channel), descriptor, &terms);
    data_.findAndGetUint16Array(DcmTagKey(0x28, 0x1201 + channel), words, &word_count);
    if (data_.tagExists(DCM_SegmentedRedPaletteColorLookupTableData) && words == nullptr) {
        refuse_unsupported("DICOM", "a segmented palette");
    }
    if (descriptor == nullptr || terms != 3 || words == nullptr) {
        refuse_damaged("DICOM", "its palette is missing");
    }
    const std::size_t count = descriptor[0] == 0 ? 65536 : descriptor[0];
    Palette palette{static_cast<double>(descriptor[1])};
    if (word_count >= count) {
        palette.colours.assign(words, words + count);
    } else if (descriptor[2] == 8 && 2 * word_count >= count) {
        const auto* const bytes = reinterpret_cast<const Uint8*>(words);
        palette.colours.assign(bytes, bytes + count);
    } else {
        refuse_damaged("DICOM", "its palette is too short");
    }
    const double white = descriptor[2] == 8 && std::ranges::max(palette.colours) < 256 ? 255 : 65535;
    std::ranges::for_each(palette.colours, [white](double& colour) { colour /= white; });
    return palette;
}

}  // namespace scatterscope
