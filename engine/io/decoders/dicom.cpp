#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dctk.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <cstring>

#include "engine/core/errors.h"
#include "engine/io/decoders/raster.h"

namespace scatterscope {
namespace {

void check(const OFCondition& status) {
    if (status.bad()) {
        refuse_damaged("DICOM", status.text());
    }
}

[[noreturn]] void refuse_form(std::string_view form) {
    throw Refusal(fmt::format("DICOM files with {} cannot be read right; convert it to TIFF or .npy", form));
}

/// How stored words become values.
struct Samples {
    explicit Samples(DcmDataset& data) {
        const auto number = [&](const DcmTagKey& key, Uint16 fallback) {
            Uint16 value = 0;
            return data.findAndGetUint16(key, value).good() ? value : fallback;
        };
        allocated = number(DCM_BitsAllocated, 0);
        stored = number(DCM_BitsStored, allocated);
        shift = number(DCM_HighBit, stored - 1) + 1 - stored;
        is_signed = number(DCM_PixelRepresentation, 0) != 0;
        planar = number(DCM_PlanarConfiguration, 0) != 0;
        Sint32 frames = 0;
        size = {data.findAndGetSint32(DCM_NumberOfFrames, frames).good() ? frames : 1,
                number(DCM_SamplesPerPixel, 1), number(DCM_Rows, 0), number(DCM_Columns, 0)};
        if (data.findAndGetFloat64(DCM_RescaleSlope, slope).bad() ||
            data.findAndGetFloat64(DCM_RescaleIntercept, intercept).bad()) {
            slope = 1;
            intercept = 0;
        }
        data.findAndGetOFString(DCM_PhotometricInterpretation, colours);
    }

    [[nodiscard]] bool rescaled() const { return slope != 1 || intercept != 0; }

    void require_supported(DcmDataset& data) const {
        if ((allocated != 8 && allocated != 16 && allocated != 32) || stored < 1 || shift < 0 ||
            shift + stored > allocated) {
            refuse_form("packed or floating samples");
        }
        const bool grey = colours == "MONOCHROME2" || (colours == "MONOCHROME1" && !is_signed && !rescaled());
        if (size.channels != (grey ? 1 : 3) || (!grey && colours != "RGB")) {
            refuse_form(fmt::format("these {} samples", colours.c_str()));
        }
        if (data.tagExists(DCM_ModalityLUTSequence) ||
            data.tagExists(DCM_PixelValueTransformationSequence, OFTrue)) {
            refuse_form("a table or a frame-by-frame rule for their values");
        }
    }

    [[nodiscard]] double value(const Uint8* bytes) const {
        std::uint64_t word = 0;
        std::memcpy(&word, bytes, allocated / 8);
        const std::uint64_t levels = std::uint64_t{1} << stored;
        word = (word >> shift) % levels;
        const double level =
            static_cast<double>(word) - (is_signed && word >= levels / 2 ? static_cast<double>(levels) : 0);
        if (is_signed || rescaled()) {
            return slope * level + intercept;
        }
        return (colours == "MONOCHROME1" ? static_cast<double>(levels - 1) - level : level) /
               static_cast<double>(levels - 1);
    }

    int allocated;
    int stored;
    int shift;
    bool is_signed;
    bool planar;
    Raster::Size size{};
    double slope = 1;
    double intercept = 0;
    OFString colours;
};

struct RegisteredCodecs {
    RegisteredCodecs() {
        OFLog::configure(OFLogger::OFF_LOG_LEVEL);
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

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    static const RegisteredCodecs codecs;
    [[maybe_unused]] static const bool has_own_dictionary = load_own_dictionary();
    DcmFileFormat file;
    check(file.loadFile(std::filesystem::absolute(path).c_str()));
    DcmDataset& data = *file.getDataset();
    const Raster::Size declared = Samples(data).size;
    // DCMTK holds every frame at once, in words of up to 4 bytes.
    Raster::require_room(declared, options, 4 * static_cast<double>(declared.pages));
    if (data.chooseRepresentation(EXS_LittleEndianExplicit, nullptr).bad()) {
        refuse_form("this compression, or with damaged frames,");
    }
    const Samples samples(data);  // Decompressing can change how they are arranged.
    samples.require_supported(data);
    const Raster::Size size = samples.size;
    const Uint8* bytes = nullptr;
    unsigned long length = 0;
    check(data.findAndGetUint8Array(DCM_PixelData, bytes, &length));
    const Index width = samples.allocated / 8;
    const Index pixels = size.rows * size.columns;
    if (bytes == nullptr || static_cast<Index>(length) < size.pages * size.channels * pixels * width) {
        refuse_damaged("DICOM", "it has too few pixels");
    }
    Raster raster(size, Raster::upright, options);
    for (Index page = 0; page < size.pages; ++page, bytes += size.channels * pixels * width) {
        raster.turn_to_page(page, size, Raster::upright);
        for (Index row = 0; row < size.rows; ++row) {
            raster.set_row(row, [&](Index column, Index channel) {
                const Index pixel = row * size.columns + column;
                return samples.value(
                    bytes +
                    (samples.planar ? channel * pixels + pixel : pixel * size.channels + channel) * width);
            });
        }
    }
    return raster.finish(fmt::format("DICOM, {}-bit{}", samples.stored, samples.is_signed ? " signed" : ""));
}

}  // namespace
}  // namespace scatterscope

void scatterscope_decode(const std::filesystem::path& path, const scatterscope::InputOptions& options,
                         scatterscope::Image& image) {
    image = scatterscope::decode(path, options);
}
