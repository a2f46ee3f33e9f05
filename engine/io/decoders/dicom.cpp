#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dctk.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "engine/core/errors.h"
#include "engine/io/decoders/dicom_values.h"
#include "engine/io/decoders/jpeg2000.h"

namespace scatterscope {
namespace {

void check(const OFCondition& status) {
    if (status.bad()) {
        refuse_damaged("DICOM", status.text());
    }
}

Raster::Size stored_size(DcmDataset& data) {
    Sint32 frames = 0;
    return {data.findAndGetSint32(DCM_NumberOfFrames, frames).good() ? frames : 1,
            dicom_number(data, DCM_SamplesPerPixel, 1), dicom_number(data, DCM_Rows, 0),
            dicom_number(data, DCM_Columns, 0)};
}

/// Joins the fragments of each frame.
std::vector<std::string> jpeg2000_frames(DcmDataset& data) {
    DcmElement* element = nullptr;
    DcmPixelSequence* fragments = nullptr;
    check(data.findAndGetElement(DCM_PixelData, element));
    check(dynamic_cast<DcmPixelData&>(*element).getEncapsulatedRepresentation(data.getOriginalXfer(), nullptr,
                                                                              fragments));
    std::vector<std::string> frames;
    for (unsigned long number = 1; number < fragments->card(); ++number) {  // The first holds offsets.
        DcmPixelItem* fragment = nullptr;
        Uint8* address = nullptr;
        check(fragments->getItem(fragment, number));
        check(fragment->getUint8Array(address));
        const std::string_view bytes(reinterpret_cast<const char*>(address), fragment->getLength());
        if (frames.empty() || starts_jpeg2000(bytes)) {
            frames.emplace_back();
        }
        frames.back() += bytes;
    }
    return frames;
}

/// The stored levels of a file's frames.
class Frames {
public:
    /// `data` is either not compressed, or JPEG 2000.
    Frames(DcmDataset& data, bool jpeg2000)
        : size(stored_size(data)),
          floating_(!data.tagExists(DCM_PixelData)),
          allocated_(dicom_number(data, DCM_BitsAllocated, 0)),
          stored_(dicom_number(data, DCM_BitsStored, allocated_)),
          shift_(dicom_number(data, DCM_HighBit, stored_ - 1) + 1 - stored_),
          signed_(dicom_number(data, DCM_PixelRepresentation, 0) != 0),
          planar_(dicom_number(data, DCM_PlanarConfiguration, 0) != 0) {
        OFString model;
        data.findAndGetOFString(DCM_PhotometricInterpretation, model);
        shared_chroma_ = model == "YBR_FULL_422" && size.channels == 3;
        const bool usual = floating_
                               ? allocated_ == 32 || allocated_ == 64
                               : allocated_ == 1 || allocated_ == 8 || allocated_ == 16 || allocated_ == 32;
        if (!usual || stored_ < 1 || shift_ < 0 || shift_ + stored_ > allocated_) {
            refuse_unsupported("DICOM", fmt::format("{} bits stored in {}", stored_, allocated_));
        }
        if (!floating_ && allocated_ == 32 && data.getOriginalXfer() == EXS_BigEndianExplicit) {
            refuse_unsupported("DICOM",
                               "32-bit big-endian samples");  // Writers disagree on the halves' order.
        }
        if (jpeg2000) {
            compressed_ = jpeg2000_frames(data);
        } else {
            find_bytes(data);
        }
        const Index frames =
            jpeg2000 ? std::ssize(compressed_) : 8 * std::ssize(bytes_) / (allocated_ * frame_samples());
        const bool padding_is_a_frame = !jpeg2000 && frame_samples() * allocated_ < 16;
        if (frames < size.pages || (frames > size.pages && !padding_is_a_frame)) {
            refuse_damaged("DICOM",
                           fmt::format("its frames number {}, not the {} declared", frames, size.pages));
        }
    }

    [[nodiscard]] double white() const { return signed_ || floating_ ? 1 : std::ldexp(1, stored_) - 1; }

    [[nodiscard]] std::string description() const {
        return fmt::format("DICOM, {}-bit{}{}", stored_, signed_ ? " signed" : "", floating_ ? " float" : "");
    }

    /// Pixel by pixel.
    [[nodiscard]] std::vector<double> levels(Index frame) const {
        if (!compressed_.empty()) {
            return decode_jpeg2000(compressed_[frame], size, signed_);
        }
        std::vector<double> levels(size.channels * size.rows * size.columns);
        for (Index pixel = 0; pixel < size.rows * size.columns; ++pixel) {
            for (Index channel = 0; channel < size.channels; ++channel) {
                levels[pixel * size.channels + channel] =
                    level(frame * frame_samples() + place(pixel, channel));
            }
        }
        return levels;
    }

    Raster::Size size;

private:
    void find_bytes(DcmDataset& data) {
        const auto find = [&]<class Word>(const DcmTagKey& key,
                                          OFCondition (DcmItem::*get)(const DcmTagKey&, const Word*&,
                                                                      unsigned long*, OFBool)) {
            const Word* words = nullptr;
            unsigned long count = 0;
            check((data.*get)(key, words, &count, OFFalse));
            bytes_ = std::as_bytes(std::span(words, count));
        };
        if (!floating_) {
            find(DCM_PixelData, &DcmItem::findAndGetUint8Array);
        } else if (allocated_ == 32) {
            find(DCM_FloatPixelData, &DcmItem::findAndGetFloat32Array);
        } else {
            find(DCM_DoubleFloatPixelData, &DcmItem::findAndGetFloat64Array);
        }
    }

    [[nodiscard]] Index frame_samples() const {
        const Index pixels = size.rows * size.columns;
        return shared_chroma_ ? 2 * round_up(pixels, 2) : size.channels * pixels;
    }

    [[nodiscard]] Index place(Index pixel, Index channel) const {
        if (shared_chroma_) {  // Two pixels are stored as Y, Y, Cb, Cr.
            return pixel / 2 * 4 + (channel == 0 ? pixel % 2 : channel + 1);
        }
        return planar_ ? channel * size.rows * size.columns + pixel : pixel * size.channels + channel;
    }

    [[nodiscard]] double level(Index sample) const {
        std::uint64_t word = 0;
        std::memcpy(&word, &bytes_[sample * allocated_ / 8], ceil_div(allocated_, 8));
        if (floating_) {
            return allocated_ == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(word))
                                    : std::bit_cast<double>(word);
        }
        const std::uint64_t levels = std::uint64_t{1} << stored_;
        word = (word >> (shift_ + sample * allocated_ % 8)) & (levels - 1);
        return static_cast<double>(word) - (signed_ && word >= levels / 2 ? static_cast<double>(levels) : 0);
    }

    bool floating_;
    int allocated_;
    int stored_;
    int shift_;
    bool signed_;
    bool planar_;
    bool shared_chroma_ = false;
    std::span<const std::byte> bytes_;
    std::vector<std::string> compressed_;
};

struct RegisteredCodecs {
    RegisteredCodecs() {
        OFLog::configure(OFLogger::OFF_LOG_LEVEL);
        // Otherwise a number whose type was saved as unknown would be read as its bytes in hexadecimal.
        dcmEnableUnknownVRConversion.set(OFTrue);
        DcmRLEDecoderRegistration::registerCodecs();
        DJDecoderRegistration::registerCodecs();
        DJLSDecoderRegistration::registerCodecs();
    }
    RegisteredCodecs(const RegisteredCodecs&) = delete;
    RegisteredCodecs& operator=(const RegisteredCodecs&) = delete;
    ~RegisteredCodecs() {
        DJLSDecoderRegistration::cleanup();
        DJDecoderRegistration::cleanup();
        DcmRLEDecoderRegistration::cleanup();
    }
};

/// Files that leave their elements' types unsaid need DCMTK's dictionary. The wheel brings one beside this
/// module.
bool load_own_dictionary() {
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&load_own_dictionary), &self);
    const auto path = std::filesystem::path(self.dli_fname).replace_filename("dicom.dic");
    const bool loaded = dcmDataDict.wrlock().loadDictionary(path.c_str(), false);
    dcmDataDict.wrunlock();
    return loaded;
}

void load(DcmFileFormat& file, const std::filesystem::path& path) {
    const OFCondition status = file.loadFile(std::filesystem::absolute(path).c_str());
    if (OFString syntax; file.getMetaInfo()->findAndGetOFString(DCM_TransferSyntaxUID, syntax).good() &&
                         !syntax.empty() && DcmXfer(syntax.c_str()).getXfer() == EXS_Unknown) {
        refuse_unsupported("DICOM", fmt::format("the transfer syntax {}", syntax.c_str()));
    }
    check(status);
    const auto has = [&](const DcmTagKey& key) { return file.getDataset()->tagExists(key); };
    if (std::ranges::none_of(std::array{DCM_PixelData, DCM_FloatPixelData, DCM_DoubleFloatPixelData}, has)) {
        throw Refusal("it is a DICOM file that holds no image, or is cut short before it");
    }
}

void decompress(DcmDataset& data) {
    const DcmXfer syntax(data.getOriginalXfer());
#if OFFIS_DCMTK_VERSION_NUMBER >= 369
    const bool compressed = syntax.usesEncapsulatedFormat();
#else
    const bool compressed = syntax.isEncapsulated();
#endif
    if (compressed && !DcmCodecList::canChangeCoding(syntax.getXfer(), EXS_LittleEndianExplicit)) {
        refuse_unsupported("DICOM", fmt::format("the compression '{}'", syntax.getXferName()));
    }
    check(data.chooseRepresentation(EXS_LittleEndianExplicit, nullptr));
}

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    static const RegisteredCodecs codecs;
    [[maybe_unused]] static const bool has_own_dictionary = load_own_dictionary();
    DcmFileFormat file;
    load(file, path);
    DcmDataset& data = *file.getDataset();
    // DCMTK holds every frame at once, in words of up to 4 bytes, and one frame is held as doubles.
    const double extra_bytes = 4 * static_cast<double>(stored_size(data).pages) + 8;
    Raster::require_room(stored_size(data), options, extra_bytes);
    const bool jpeg2000 =
        data.getOriginalXfer() == EXS_JPEG2000LosslessOnly || data.getOriginalXfer() == EXS_JPEG2000;
    if (!jpeg2000) {
        decompress(data);  // First, since it can change how the samples are arranged.
    }
    const Frames frames(data, jpeg2000);
    const Index samples = frames.size.channels;
    DicomValues values(data, samples, frames.white());
    const Raster::Size size{frames.size.pages, values.channels(), frames.size.rows, frames.size.columns};
    Raster raster(size, Raster::upright, options, extra_bytes);
    for (Index page = 0; page < size.pages; ++page) {
        raster.turn_to_page(page, size, Raster::upright);
        values.turn_to_frame(page);
        const std::vector<double> levels = frames.levels(page);
        for (Index row = 0; row < size.rows; ++row) {
            raster.set_row(row, [&](Index column, Index channel) {
                return values.channel(
                    std::span(levels).subspan((row * size.columns + column) * samples, samples), channel);
            });
        }
    }
    return raster.finish(frames.description());
}

}  // namespace
}  // namespace scatterscope

void scatterscope_decode(const std::filesystem::path& path, const scatterscope::InputOptions& options,
                         scatterscope::Image& image) {
    image = scatterscope::decode(path, options);
}
