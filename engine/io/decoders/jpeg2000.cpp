#include "engine/io/decoders/jpeg2000.h"

#include <openjpeg.h>

#include <algorithm>
#include <span>

namespace scatterscope {
namespace {

using namespace std::string_view_literals;

void require(bool condition) {
    if (!condition) {
        refuse_damaged("DICOM", "a JPEG 2000 frame could not be decoded");
    }
}

struct Source {
    std::string_view bytes;
    OPJ_OFF_T position = 0;
};

auto open_stream(Source& source) {
    std::unique_ptr<opj_stream_t, decltype(&opj_stream_destroy)> stream(opj_stream_default_create(OPJ_TRUE),
                                                                        opj_stream_destroy);
    opj_stream_set_user_data(stream.get(), &source, nullptr);
    opj_stream_set_user_data_length(stream.get(), source.bytes.size());
    opj_stream_set_read_function(stream.get(), [](void* target, OPJ_SIZE_T most, void* user) {
        auto& [bytes, position] = *static_cast<Source*>(user);
        if (position < 0 || position >= std::ssize(bytes)) {
            return static_cast<OPJ_SIZE_T>(-1);
        }
        const std::size_t count = bytes.copy(static_cast<char*>(target), most, position);
        position += static_cast<OPJ_OFF_T>(count);
        return count;
    });
    opj_stream_set_skip_function(stream.get(), [](OPJ_OFF_T count, void* user) {
        static_cast<Source*>(user)->position += count;
        return count;
    });
    opj_stream_set_seek_function(stream.get(), [](OPJ_OFF_T position, void* user) {
        static_cast<Source*>(user)->position = position;
        return OPJ_BOOL{OPJ_TRUE};
    });
    return stream;
}

void require_size(const opj_image_t& image, const Raster::Size& size) {
    const auto fits = [&](const opj_image_comp_t& part) {
        return std::cmp_equal(part.h, size.rows) && std::cmp_equal(part.w, size.columns);
    };
    const std::span parts(image.comps, image.numcomps);
    require(!parts.empty());
    require_as_declared("DICOM", size, {size.pages, std::ssize(parts), parts.front().h, parts.front().w});
    if (!std::ranges::all_of(parts, fits)) {
        refuse_unsupported("DICOM", "subsampled JPEG 2000 colours");
    }
}

}  // namespace

bool starts_jpeg2000(std::string_view bytes) {
    return bytes.starts_with(jpeg2000_start) || bytes.starts_with("\0\0\0\x0CjP  "sv);
}

std::vector<double> decode_jpeg2000(std::string_view bytes, const Raster::Size& size, bool is_signed) {
    Source source{bytes};
    const auto stream = open_stream(source);
    const std::unique_ptr<opj_codec_t, decltype(&opj_destroy_codec)> codec(
        opj_create_decompress(bytes.starts_with(jpeg2000_start) ? OPJ_CODEC_J2K : OPJ_CODEC_JP2),
        opj_destroy_codec);
    opj_dparameters_t parameters{};
    opj_set_default_decoder_parameters(&parameters);
    opj_image_t* header = nullptr;
    const bool opened = opj_setup_decoder(codec.get(), &parameters) != 0 &&
                        opj_read_header(stream.get(), codec.get(), &header) != 0;
    const std::unique_ptr<opj_image_t, decltype(&opj_image_destroy)> image(header, opj_image_destroy);
    require(opened);
    require_size(*image, size);
    require(opj_decode(codec.get(), stream.get(), image.get()) != 0 &&
            opj_end_decompress(codec.get(), stream.get()) != 0);
    require_size(*image, size);  // A JP2 palette can add channels.

    std::vector<double> levels(size.channels * size.rows * size.columns);
    for (Index channel = 0; channel < size.channels; ++channel) {
        const opj_image_comp_t& part = image->comps[channel];
        require(part.data != nullptr);
        const double range = std::ldexp(1, static_cast<int>(part.prec));
        const double least = is_signed ? -range / 2 : 0;
        for (Index pixel = 0; pixel < size.rows * size.columns; ++pixel) {
            const double level = part.data[pixel];
            levels[pixel * size.channels + channel] = level - range * std::floor((level - least) / range);
        }
    }
    return levels;
}

}  // namespace scatterscope
