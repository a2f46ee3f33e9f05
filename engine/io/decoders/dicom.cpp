#include <dcmtk/dcmdata/dctk.h>
#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <set>

#include "engine/core/errors.h"
#include "engine/io/decoders/dicom_slices.h"
#include "engine/io/decoders/dicom_streams.h"
#include "engine/io/decoders/dicom_values.h"
#include "engine/io/decoders/jpeg2000.h"
#include "engine/io/dicom_series.h"
#include "engine/system/libraries.h"

namespace scatterscope {
namespace {

Raster::Size stored_size(DcmDataset& data) {
    Sint32 frames = 0;
    return {data.findAndGetSint32(DCM_NumberOfFrames, frames).good() ? frames : 1,
            dicom_number(data, DCM_SamplesPerPixel, 1), dicom_number(data, DCM_Rows, 0),
            dicom_number(data, DCM_Columns, 0)};
}

/// The stored levels of a file's frames.
class Frames {
public:
    /// `data` is not compressed, unless these are its frames.
    Frames(DcmDataset& data, std::vector<std::string> jpeg2000)
        : size(stored_size(data)),
          floating_(!data.tagExists(DCM_PixelData)),
          allocated_(dicom_number(data, DCM_BitsAllocated, 0)),
          stored_(dicom_number(data, DCM_BitsStored, allocated_)),
          shift_(dicom_number(data, DCM_HighBit, stored_ - 1) + 1 - stored_),
          signed_(dicom_number(data, DCM_PixelRepresentation, 0) != 0),
          planar_(dicom_number(data, DCM_PlanarConfiguration, 0) != 0),
          shared_chroma_(colour_model(data) == "YBR_FULL_422" && size.channels == 3),
          compressed_(std::move(jpeg2000)) {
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
        if (compressed_.empty()) {
            find_bytes(data);
            require_declared_length();
        }
    }

    [[nodiscard]] double white() const { return signed_ || floating_ ? 1 : std::ldexp(1, stored_) - 1; }

    [[nodiscard]] std::string storage() const {
        if (floating_) {
            return float_storage;
        }
        return signed_ ? signed_storage : storage_of(white());
    }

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
            check_dicom((data.*get)(key, words, &count, OFFalse));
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

    void require_declared_length() const {
        const Index frame_bits = allocated_ * frame_samples();
        const Index needed = ceil_div(size.pages * frame_bits, 8);
        if (std::ssize(bytes_) != round_up(needed, 2) && 8 * std::ssize(bytes_) % frame_bits == 0) {
            require_as_declared(
                "DICOM", size, {8 * std::ssize(bytes_) / frame_bits, size.channels, size.rows, size.columns});
        }
        require_as_declared("DICOM", size, needed, std::ssize(bytes_));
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
    bool shared_chroma_;
    std::span<const std::byte> bytes_;
    std::vector<std::string> compressed_;
};

/// Files that leave their elements' types unsaid need DCMTK's dictionary. The wheel brings one beside this
/// module.
bool load_own_dictionary() {
    const auto path =
        os::file_of_code(reinterpret_cast<void*>(&load_own_dictionary)).replace_filename("dicom.dic");
    const bool loaded = dcmDataDict.wrlock().loadDictionary(path.string().c_str(), false);
    dcmDataDict.wrunlock();
    return loaded;
}

/// Its pixels stay on the disk until they are asked for.
void load(DcmFileFormat& file, const std::filesystem::path& path) {
    start_dcmtk();
    [[maybe_unused]] static const bool has_own_dictionary = load_own_dictionary();
    const OFCondition status = file.loadFile(std::filesystem::absolute(path).string().c_str());
    // Only what was loaded is read, since a damaged file's lengths may be anything.
    DcmElement* element = nullptr;
    file.getMetaInfo()->findAndGetElement(DCM_TransferSyntaxUID, element);
    if (OFString syntax; element != nullptr && element->valueLoaded() &&
                         element->getOFString(syntax, 0).good() && !syntax.empty() &&
                         DcmXfer(syntax.c_str()).getXfer() == EXS_Unknown) {
        refuse_unsupported("DICOM", fmt::format("the transfer syntax {}", syntax.c_str()));
    }
    check_dicom(status);
}

/// Whether it is a report, an index or the like, which may lie among the slices.
bool is_other_object(DcmFileFormat& file) {
    OFString kind;
    if (file.getDataset()->findAndGetOFString(DCM_SOPClassUID, kind).bad()) {
        file.getMetaInfo()->findAndGetOFString(DCM_MediaStorageSOPClassUID, kind);
    }
    return !file.getDataset()->tagExists(DCM_Rows) && dcmFindNameOfUID(kind.c_str()) != nullptr &&
           !dcmIsImageStorageSOPClassUID(kind.c_str());
}

void require_pixels(DcmDataset& data) {
    const auto has = [&](const DcmTagKey& key) { return data.tagExists(key); };
    if (std::ranges::none_of(std::array{DCM_PixelData, DCM_FloatPixelData, DCM_DoubleFloatPixelData}, has)) {
        throw Refusal("it is a DICOM file that holds no image, or is cut short before it");
    }
}

/// DCMTK holds every frame of a file at once, in words of up to 4 bytes, and one frame is held as doubles.
double extra_bytes(Index frames) {
    return 4 * static_cast<double>(frames) + 8;
}

/// Gathers the frames of one file, or of the files of a series.
class Pages {
public:
    Pages(Index count, const InputOptions& options) : count_(count), options_(options) {}

    /// `page_of` gives each frame's place.
    void add(DcmDataset& data, const std::function<Index(Index)>& page_of) {
        Raster::Size size = stored_size(data);
        const double extra = extra_bytes(std::exchange(size.pages, count_));
        Raster::require_room(size, options_, extra);
        const std::array lossy{EXS_JPEGProcess1,     EXS_JPEGProcess2_4, EXS_JPEGProcess6_8,
                               EXS_JPEGProcess10_12, EXS_JPEGLSLossy,    EXS_JPEG2000};
        const bool is_lossy = std::ranges::count(lossy, data.getOriginalXfer()) > 0;
        // Decompressing comes first, since it can rearrange the samples.
        const Frames frames(data, decompress(data, stored_size(data)));
        const Index samples = frames.size.channels;
        DicomValues values(data, samples, frames.white(), options_.as_stored);
        size.channels = values.channels();
        const bool is_first = !raster_;
        if (is_first) {
            raster_ = std::make_unique<Raster>(size, Raster::upright, options_, extra);
        }
        for (Index frame = 0; frame < frames.size.pages; ++frame) {
            raster_->turn_to_page(page_of(frame), size, Raster::upright);
            values.turn_to_frame(frame);
            const std::vector<double> levels = frames.levels(frame);
            for (Index row = 0; row < size.rows; ++row) {
                raster_->set_row(row, [&](Index column, Index channel) {
                    return values.channel(
                        std::span(levels).subspan((row * size.columns + column) * samples, samples), channel);
                });
            }
        }
        const std::string storage = values.calibrated() ? float_storage : frames.storage();
        if (!is_first && storage != raster_->storage) {
            throw Refusal(
                "its values are on another scale than those of the slices before it, by their bits or their "
                "rescale");
        }
        raster_->storage = storage;
        raster_->lossy = raster_->lossy || is_lossy;
        description_ = frames.description();
    }

    Image finish() { return raster_->finish(description_); }

private:
    Index count_;
    const InputOptions& options_;
    std::unique_ptr<Raster> raster_;
    std::string description_;
};

Image as_volume(Image pages, const DicomStack& stack) {
    pages.slices = {Slices::Kind::Volume, 0, stack.skew};
    pages.voxels = stack.voxels;
    return pages;
}

/// Calls `use` with each file that is an image, and its name.
void for_each_image(const std::vector<std::filesystem::path>& files,
                    const std::function<void(DcmDataset&, const std::string&)>& use) {
    for (const std::filesystem::path& path : files) {
        try {
            DcmFileFormat file;
            load(file, path);
            if (!is_other_object(file)) {
                require_pixels(*file.getDataset());
                use(*file.getDataset(), path.filename().string());
            }
        } catch (const Refusal& refusal) {
            throw refusal.after(fmt::format("its slice '{}': ", path.filename().string()));
        }
    }
}

Image decode_series(const std::vector<std::filesystem::path>& files, const InputOptions& options) {
    std::vector<DicomSlice> slices;
    Raster::Size size{};
    for_each_image(files, [&](DcmDataset& data, const std::string& name) {
        size = stored_size(data);
        Raster::require_room(size, options);
        std::ranges::move(DicomSlice::all_in(data, size.pages, name), std::back_inserter(slices));
    });
    if (slices.empty()) {
        throw Refusal("none of its DICOM files is an image; name the folder that holds the slices");
    }
    const DicomStack stack(slices);
    const double extra = extra_bytes(std::exchange(size.pages, std::ssize(slices)));
    Raster::require_room(size, options, extra);
    Pages pages(size.pages, options);
    Index done = 0;
    for_each_image(files, [&](DcmDataset& data, const std::string& /*name*/) {
        pages.add(data, [&](Index /*frame*/) { return stack.pages.at(done++); });
    });
    return as_volume(pages.finish(), stack);
}

bool share_a_series(const std::vector<std::filesystem::path>& files) {
    std::set<std::string> seen;
    return std::ranges::any_of(files, [&](const std::filesystem::path& path) {
        try {
            DcmFileFormat file;
            load(file, path);
            if (stored_size(*file.getDataset()).pages != 1) {
                return false;
            }
            const DicomSlice slice = DicomSlice::all_in(*file.getDataset(), 1, {}).front();
            return slice.position && !seen.insert(slice.series).second;
        } catch (const Refusal&) {
            return false;  // Reading it will say why.
        }
    });
}

}  // namespace

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    DcmFileFormat file;
    load(file, path);
    DcmDataset& data = *file.getDataset();
    require_pixels(data);
    const Index frames = stored_size(data).pages;
    Raster::require_room(stored_size(data), options, extra_bytes(frames));
    const std::vector slices = options.reads_volumes() && frames > 1 ? DicomSlice::all_in(data, frames, {})
                                                                     : std::vector<DicomSlice>(1);
    Pages pages(frames, options);
    if (slices.front().position) {
        const DicomStack stack(slices);
        pages.add(data, [&](Index frame) { return stack.pages[frame]; });
        return as_volume(pages.finish(), stack);
    }
    pages.add(data, std::identity());
    Image image = pages.finish();
    image.voxels = slices.front().pixels;
    return image;
}

}  // namespace scatterscope

bool scatterscope_share_a_series(const std::vector<std::filesystem::path>& files) {
    return scatterscope::share_a_series(files);
}

void scatterscope_decode_series(const std::vector<std::filesystem::path>& files,
                                const scatterscope::InputOptions& options, scatterscope::Image& image) {
    image = scatterscope::decode_series(files, options);
}
