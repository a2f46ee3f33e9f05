#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/io/decoders/raster.h"
#include "engine/io/input.h"

namespace scatterscope {
namespace {

void require(bool condition, std::string_view detail) {
    if (!condition) {
        refuse_damaged("PNM", detail);
    }
}

void skip_comment(std::istream& file) {
    while (file.peek() != '\n' && file.peek() != '\r' && file.get() != std::istream::traits_type::eof()) {
    }
}

Index read_number(std::istream& file, int most_digits = 10) {
    while ((file >> std::ws).peek() == '#') {
        skip_comment(file);
    }
    require(std::isdigit(file.peek()) != 0, "a number is missing");
    Index number = 0;
    for (int digits = 0; digits < most_digits && std::isdigit(file.peek()) != 0; ++digits) {
        number = 10 * number + (file.get() - '0');
    }
    require(most_digits == 1 || std::isdigit(file.peek()) == 0, "a number is too long");
    return number;
}

/// `bits` for each sample, or 0 for text.
void read_row(std::istream& file, int bits, bool bitmap, std::vector<Index>& samples) {
    std::string bytes(ceil_div(std::ssize(samples) * bits, 8), '\0');
    require(bits == 0 || file.read(bytes.data(), std::ssize(bytes)), "pixels are missing");
    const auto byte = [&](Index at) { return static_cast<unsigned char>(bytes[at]); };
    for (Index at = 0; at < std::ssize(samples); ++at) {
        if (bits == 0) {
            samples[at] = read_number(file, bitmap ? 1 : 10);
        } else if (bits == 1) {
            samples[at] = (byte(at / 8) >> (7 - at % 8)) % 2;
        } else {
            samples[at] = bits == 8 ? byte(at) : 256 * byte(2 * at) + byte(2 * at + 1);
        }
    }
}

}  // namespace

Image read_pnm(std::istream& file, const InputOptions& options) {
    const int kind = file.ignore().get() - '1';
    require(kind >= 0 && kind < 6, "it does not start with P1 to P6");
    const bool bitmap = kind % 3 == 0;
    const Index columns = read_number(file);
    const Raster::Size size{1, kind % 3 == 2 ? 3 : 1, read_number(file), columns};
    const Index white = bitmap ? 1 : read_number(file);
    require(white >= 1 && white <= 65535, "its maximum is not from 1 to 65535");
    int bits = 0;
    if (kind >= 3) {
        if (file.peek() == '#') {
            skip_comment(file);
        }
        require(std::isspace(file.get()) != 0, "no blank ends its header");
        bits = bitmap ? 1 : 8 * (1 + static_cast<int>(white > 255));
    }
    // Only one row waits at a time, with 8 bytes for each sample and up to 2 more as it was stored.
    Raster raster(size, Raster::upright, options, 10.0 / static_cast<double>(std::max<Index>(size.rows, 1)));
    std::vector<Index> samples(size.columns * size.channels);
    for (Index row = 0; row < size.rows; ++row) {
        read_row(file, bits, bitmap, samples);
        raster.set_row(row, [&](Index column, Index channel) {
            const Index sample = samples[column * size.channels + channel];
            require(sample <= white, "a sample is over its maximum");
            return static_cast<double>(bitmap && !options.as_stored ? 1 - sample : sample) /
                   static_cast<double>(white);
        });
    }
    while (bits == 0 && (file >> std::ws).peek() == '#') {
        skip_comment(file);
    }
    std::string rest(3, '\0');
    rest.resize(file.read(rest.data(), std::ssize(rest)).gcount());
    if (trim(rest).starts_with(fmt::format("P{}", kind + 1))) {
        refuse_unsupported("PNM", "several images");
    }
    // Any other surplus is more pixels than were declared, or pixels shifted by Windows line ends.
    require(rest.empty() || rest == "\n" || (bits == 0 && std::isdigit(rest.front() & 0xFF) == 0),
            "it goes on after its last pixel");
    raster.storage = storage_of(static_cast<double>(white));
    return raster.finish(fmt::format("PNM, maximum {}", white));
}

}  // namespace scatterscope
