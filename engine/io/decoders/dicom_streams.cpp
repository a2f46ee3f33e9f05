#include "engine/io/decoders/dicom_streams.h"

#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dcmtk/oflog/appender.h>
#include <dcmtk/oflog/spi/logevent.h>
#include <fmt/format.h>

#include <functional>
#include <map>

#include "engine/core/text.h"
#include "engine/core/uncopyable.h"
#include "engine/io/decoders/dicom_values.h"
#include "engine/io/decoders/jpeg2000.h"

namespace scatterscope {
namespace {

using namespace std::string_view_literals;

enum class DicomCoding : std::uint8_t { Plain, RunLengths, Jpeg, Jpeg2000 };

/// What a compressed frame says of itself.
struct FrameHeader {
    Raster::Size size{};
    Index bits = 0;
    std::optional<bool> luma;  ///< Whether its channels come out as luma and chroma, if it says.
};

/// Big-endian.
Index number_at(std::string_view bytes, Index at, Index length) {
    if (at + length > std::ssize(bytes)) {
        refuse_damaged("DICOM", "a compressed frame ends early");
    }
    Index number = 0;
    for (const char byte : bytes.substr(at, length)) {
        number = 256 * number + static_cast<unsigned char>(byte);
    }
    return number;
}

/// Calls `visit(marker, content)` for each segment of a JPEG or JPEG 2000 header, until it meets `last`.
/// Returns where.
template <class Visit>
Index for_each_segment(std::string_view bytes, Index last, Visit visit) {
    for (Index at = 2;;) {
        const Index marker = number_at(bytes, at, 2);
        if (marker == last) {
            return at;
        }
        if (marker <= 0xFF00 || marker == 0xFFFF) {  // Filler.
            ++at;
            continue;
        }
        const Index length = std::max<Index>(number_at(bytes, at + 2, 2), 2);
        visit(marker, bytes.substr(at + 4, length - 2));
        at += 2 + length;
    }
}

FrameHeader jpeg_header(std::string_view bytes) {
    FrameHeader header;
    bool lossless = false;
    std::optional<bool> named_luma;
    for_each_segment(bytes, 0xFFDA, [&](Index marker, std::string_view content) {
        const bool tables = marker == 0xFFC4 || marker == 0xFFCC;
        if (marker == 0xFFF7 || (marker / 16 == 0xFFC && !tables)) {
            header.bits = number_at(content, 0, 1);
            header.size = {1, number_at(content, 5, 1), number_at(content, 1, 2), number_at(content, 3, 2)};
            lossless = marker % 4 == 3;
            if (header.size.channels == 3 && number_at(content, 7, 1) != number_at(content, 10, 1)) {
                named_luma = true;  // Only chroma is subsampled.
            } else if (header.size.channels == 3 && content[6] == 'R' && content[9] == 'G') {
                named_luma = false;
            }
        } else if (marker == 0xFFE0 && content.starts_with("JFIF")) {
            header.luma = header.luma.value_or(true);
        } else if (marker == 0xFFEE && content.starts_with("Adobe")) {
            header.luma = number_at(content, 11, 1) != 0;
        }
    });
    // Lossless coders write these markers by habit, and convert nothing.
    header.luma = named_luma ? named_luma : header.luma;
    header.luma = lossless ? std::nullopt : header.luma;
    return header;
}

/// OpenJPEG leaves black the tiles that a stream lacks, so this also counts them.
FrameHeader jpeg2000_header(std::string_view bytes) {
    bytes.remove_prefix(std::min(bytes.find(jpeg2000_start), bytes.size()));
    constexpr Index tile_start = 0xFF90;
    FrameHeader header;
    Index tiles = 0;
    Index at = for_each_segment(bytes, tile_start, [&](Index marker, std::string_view content) {
        const auto word = [&](Index number) { return number_at(content, 2 + 4 * number, 4); };
        if (marker == 0xFF51) {
            header.size = {1, number_at(content, 34, 2), word(1) - word(3), word(0) - word(2)};
            header.bits = number_at(content, 36, 1) % 128 + 1;
            const auto along = [&](Index axis) {
                return std::clamp<Index>(
                    ceil_div(word(axis) - word(6 + axis), std::max<Index>(word(4 + axis), 1)), 1, 65536);
            };
            tiles = along(0) * along(1);
        } else if (marker == 0xFF52 && number_at(content, 4, 1) != 0) {
            header.luma = false;  // The decoder undoes the stream's own transform.
        }
    });
    std::map<Index, std::pair<Index, Index>> parts;  // Of each tile: how many were found, and announced.
    for (Index length = 1; length > 0 && at + 2 < std::ssize(bytes) && number_at(bytes, at, 2) == tile_start;
         at += length) {
        auto& [found, announced] = parts[number_at(bytes, at + 4, 2)];
        ++found;
        announced = std::max(announced, number_at(bytes, at + 11, 1));
        length = number_at(bytes, at + 6, 4);
    }
    // Some writers announce one part too few.
    if (std::ranges::count_if(
            parts, [](const auto& tile) { return tile.second.first >= tile.second.second; }) < tiles) {
        refuse_damaged("DICOM", "a JPEG 2000 frame lacks some of its tiles");
    }
    return header;
}

/// Run lengths have no header but their segments' offsets. Each must unpack to a byte for every pixel.
void require_whole_segments(std::string_view bytes, const Raster::Size& declared) {
    const auto word = [&](Index number) {
        Index value = 0;
        for (Index byte = 3; byte >= 0; --byte) {
            value = 256 * value + number_at(bytes, 4 * number + byte, 1);
        }
        return std::min(value, std::ssize(bytes));
    };
    for (Index segment = 1; segment <= std::min<Index>(word(0), 15); ++segment) {
        const Index end = segment < word(0) ? word(segment + 1) : std::ssize(bytes);
        Index unpacked = 0;
        for (Index at = word(segment); at + 1 < end;) {
            const Index code = number_at(bytes, at++, 1);
            if (code < 128) {
                unpacked += std::min(code + 1, end - at);
                at += code + 1;
            } else if (code > 128) {
                unpacked += 257 - code;
                ++at;
            }
        }
        require_as_declared("DICOM", {1, 1, declared.rows, declared.columns},
                            declared.rows * declared.columns, unpacked);
    }
}

bool starts_frame(std::string_view bytes, DicomCoding coding) {
    if (coding == DicomCoding::RunLengths) {
        return bytes.size() >= 64 && bytes.substr(1, 7) == "\0\0\0\x40\0\0\0"sv;
    }
    return coding == DicomCoding::Jpeg ? bytes.starts_with("\xFF\xD8\xFF") : starts_jpeg2000(bytes);
}

std::vector<std::string> joined_fragments(DcmDataset& data, DicomCoding coding) {
    DcmElement* element = nullptr;
    DcmPixelSequence* fragments = nullptr;
    check_dicom(data.findAndGetElement(DCM_PixelData, element));
    auto* const pixels = dynamic_cast<DcmPixelData*>(element);
    if (pixels == nullptr ||
        pixels->getEncapsulatedRepresentation(data.getOriginalXfer(), nullptr, fragments).bad()) {
        refuse_damaged("DICOM", "its pixels are not compressed, as its header declares");
    }
    std::vector<std::string> frames;
    // The first item holds offsets.
    for (DcmObject* next = fragments->nextInContainer(nullptr);
         next != nullptr && (next = fragments->nextInContainer(next)) != nullptr;) {
        Uint8* address = nullptr;
        check_dicom(dynamic_cast<DcmPixelItem&>(*next).getUint8Array(address));
        const std::string_view bytes(reinterpret_cast<const char*>(address), next->getLength());
        if (frames.empty() || starts_frame(bytes, coding)) {
            frames.emplace_back();
        }
        frames.back() += bytes;
    }
    return frames;
}

/// Each compressed frame, with its fragments joined and its header held against the file's.
std::vector<std::string> compressed_frames(DcmDataset& data, DicomCoding coding,
                                           const Raster::Size& declared) {
    std::vector<std::string> frames = joined_fragments(data, coding);
    require_as_declared("DICOM", declared,
                        {std::ssize(frames), declared.channels, declared.rows, declared.columns});
    const std::string model = colour_model(data);
    const Index allocated = dicom_number(data, DCM_BitsAllocated, 0);
    for (const std::string& frame : frames) {
        if (coding == DicomCoding::RunLengths) {
            require_whole_segments(frame, declared);
            continue;
        }
        FrameHeader header = coding == DicomCoding::Jpeg ? jpeg_header(frame) : jpeg2000_header(frame);
        header.size.pages = declared.pages;
        if (coding == DicomCoding::Jpeg2000) {
            header.size.channels = declared.channels;  // A palette may add some, so its decoder counts them.
        }
        require_as_declared("DICOM", declared, header.size);
        if (header.bits > allocated) {
            refuse_damaged("DICOM", fmt::format("its samples have {} bits, not the {} declared", header.bits,
                                                allocated));
        }
        if (declared.channels == 3 && header.luma && *header.luma != model.starts_with("YBR_FULL")) {
            refuse_damaged("DICOM", fmt::format("its frames' colour model is {}, not the {} declared",
                                                *header.luma ? "YBR" : "RGB", model));
        }
    }
    return frames;
}

/// DCMTK fills in a JPEG frame that ends early, and says so only in its log.
class JpegLog : public dcmtk::log4cplus::Appender, Uncopyable {
public:
    ~JpegLog() override { destructorImpl(); }

    void close() override {}

    /// Of the call that it is given.
    static std::vector<std::string> warnings_of(const std::function<void()>& decode) {
        std::vector<std::string> found;
        const std::unique_ptr<void, void (*)(void*)> listening(listener = &found,
                                                               [](void*) { listener = nullptr; });
        decode();
        return found;
    }

protected:
    void append(const dcmtk::log4cplus::spi::InternalLoggingEvent& event) override {
        if (listener != nullptr) {
            listener->emplace_back(event.getMessage().begin(), event.getMessage().end());
        }
    }

private:
    // Only a pointer, since MinGW frees a thread's variables before it destroys them.
    static inline thread_local std::vector<std::string>* listener = nullptr;
};

struct RegisteredCodecs : Uncopyable {
    RegisteredCodecs() {
        OFLog::configure(OFLogger::OFF_LOG_LEVEL);
        jpeg_logger.setLogLevel(dcmtk::log4cplus::WARN_LOG_LEVEL);
        jpeg_logger.setAdditivity(false);
        jpeg_logger.addAppender(dcmtk::log4cplus::SharedAppenderPtr(new JpegLog));
        // Otherwise a number whose type was saved as unknown would be read as its bytes in hexadecimal.
        dcmEnableUnknownVRConversion.set(OFTrue);
        DcmRLEDecoderRegistration::registerCodecs();
        DJDecoderRegistration::registerCodecs();
        DJLSDecoderRegistration::registerCodecs();
    }
    ~RegisteredCodecs() {
        DJLSDecoderRegistration::cleanup();
        DJDecoderRegistration::cleanup();
        DcmRLEDecoderRegistration::cleanup();
        jpeg_logger.removeAllAppenders();
    }

    dcmtk::log4cplus::Logger jpeg_logger = dcmtk::log4cplus::Logger::getInstance("dcmtk.dcmjpeg");
};

DicomCoding coding_of(const DcmXfer& syntax) {
#if OFFIS_DCMTK_VERSION_NUMBER >= 369
    const bool compressed = syntax.usesEncapsulatedFormat();
#else
    const bool compressed = syntax.isEncapsulated();
#endif
    if (!compressed) {
        return DicomCoding::Plain;
    }
    if (syntax.getXfer() == EXS_JPEG2000LosslessOnly || syntax.getXfer() == EXS_JPEG2000) {
        return DicomCoding::Jpeg2000;
    }
    if (!DcmCodecList::canChangeCoding(syntax.getXfer(), EXS_LittleEndianExplicit)) {
        refuse_unsupported("DICOM", fmt::format("the compression '{}'", syntax.getXferName()));
    }
    return syntax.getXfer() == EXS_RLELossless ? DicomCoding::RunLengths : DicomCoding::Jpeg;
}

/// Whether libjpeg warned of lost pixels. Spare bytes are harmless in a header, or as padding after a frame.
bool tells_of_loss(std::string_view warning, const std::vector<std::string>& frames) {
    constexpr std::string_view corrupt = "Corrupt JPEG data: ";
    if (!warning.starts_with(corrupt)) {
        return warning.starts_with("Premature end");
    }
    const std::optional spare = parse_number<std::size_t>(split(warning.substr(corrupt.size()), ' ').front());
    const auto is_padded = [&](std::string_view frame) {
        const std::size_t end = frame.rfind("\xFF\xD9");
        return end != std::string_view::npos && end > *spare &&
               frame.find_first_not_of(frame[end - 1], end - *spare) >= end;
    };
    const bool among_pixels =
        warning.ends_with("0xd9") || (warning.find("0xd") != std::string_view::npos && warning.back() < '8');
    return !spare || (among_pixels && std::ranges::none_of(frames, is_padded));
}

}  // namespace

void start_dcmtk() {
    static const RegisteredCodecs codecs;
}

std::vector<std::string> decompress(DcmDataset& data, const Raster::Size& declared) {
    const DicomCoding coding = coding_of(data.getOriginalXfer());
    std::vector<std::string> frames;
    if (coding != DicomCoding::Plain) {
        frames = compressed_frames(data, coding, declared);
    }
    if (coding == DicomCoding::Jpeg2000) {
        return frames;
    }
    const auto decode = [&] { check_dicom(data.chooseRepresentation(EXS_LittleEndianExplicit, nullptr)); };
    for (const std::string& warning : JpegLog::warnings_of(decode)) {
        if (tells_of_loss(warning, frames)) {
            refuse_damaged("DICOM", warning);
        }
    }
    return {};
}

}  // namespace scatterscope
