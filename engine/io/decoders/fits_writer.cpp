#include <fmt/format.h>

#include <cmath>
#include <map>
#include <regex>

#include "engine/core/uncopyable.h"
#include "engine/io/decoders/fits_handle.h"
#include "engine/io/fits.h"

namespace scatterscope {
namespace {

/// The new file's axes, and where each lies on the source's.
struct FitsAxes {
    explicit FitsAxes(const FitsResult& result)
        : lengths{result.images.columns(), result.images.rows()},
          placements{result.placements[1], result.placements[0]} {
        const Shape& source = result.source.lengths;
        if (result.flipped && !source.empty()) {
            Placement& rows = placements[1];
            const double last = std::round(static_cast<double>(source[1]) / rows.spacing) - 1;
            rows.first = static_cast<double>(source[1] - 1) - rows.at(last);
        }
        Index planes = result.images.plane_count();
        Index first = result.first_plane;
        for (std::size_t axis = 2; axis < source.size(); ++axis) {
            planes = ceil_div(planes, lengths.emplace_back(std::min(planes, source[axis])));
            placements.push_back({static_cast<double>(first % source[axis])});
            first /= source[axis];
        }
        if (planes > 1) {
            lengths.push_back(planes);
        }
    }

    std::vector<LONGLONG> lengths;
    std::vector<Placement> placements;
};

/// The kind of matrix of each system of coordinates, by the system's letter. PC has precedence over CD.
std::map<std::string, std::string> matrices_of(const FitsResult& result, const FitsAxes& axes) {
    static const std::regex of_a_system(R"((CTYPE|CRPIX|CRVAL|CDELT)\d([A-Z]?) .*)");
    static const std::regex of_a_matrix(R"((CD|PC)\d_\d([A-Z]?) .*)");
    static const std::regex of_a_distortion("(A_ORDER|C[PQ]DIS|D2IM|CNPIX|(PC|CD)0).*");
    const bool resized = axes.placements[0].spacing != 1 || axes.placements[1].spacing != 1;
    std::map<std::string, std::string> matrices;
    for (const std::string& card : result.source.cards) {
        std::smatch found;
        if (std::regex_match(card, found, of_a_system)) {
            matrices.try_emplace(found[2]);
        } else if (std::regex_match(card, found, of_a_matrix) && matrices[found[2]] != "PC") {
            matrices[found[2]] = found[1];
        } else if (resized && std::regex_match(card, of_a_distortion)) {
            throw Refusal(
                "its coordinates have a distortion or an old form of matrix, which would be wrong at another "
                "size; leave out the resizing");
        }
    }
    return matrices;
}

/// Moves the reference pixel and scales the axis, in one system of coordinates. Axes count from 1.
void move_axis(fitsfile* file, const FitsAxes& axes, std::size_t axis, const std::string& letter,
               const std::string& matrix, int& status) {
    const auto update = [&](const std::string& key, double value) {
        fits_update_key_dbl(file, key.c_str(), value, -17, nullptr, &status);
    };
    const Placement& placement = axes.placements[axis - 1];
    if (placement.first != 0 || placement.spacing != 1) {
        const std::string key = fmt::format("CRPIX{}{}", axis, letter);
        update(key, placement.sample_at(keyword(file, key.c_str(), 0) - 1) + 1);
    }
    if (placement.spacing == 1) {
        return;
    }
    const std::string step = fmt::format("CDELT{}{}", axis, letter);
    for (std::size_t world = 1; world <= axes.placements.size(); ++world) {
        const std::string key = matrix.empty() ? step : fmt::format("{}{}_{}{}", matrix, world, axis, letter);
        const double value = keyword(file, key.c_str(), world == axis && matrix != "CD" ? 1 : 0);
        if (value != 0 && (world == axis || !matrix.empty())) {
            update(key, value * placement.spacing);
        }
    }
    // Some files give both, for programs that do not read a matrix.
    if (matrix == "CD" && keyword(file, step.c_str(), 0) != 0) {
        update(step, keyword(file, step.c_str(), 0) * placement.spacing);
    }
}

void move_coordinates(fitsfile* file, const FitsResult& result, const FitsAxes& axes, int& status) {
    for (const auto& [letter, matrix] : matrices_of(result, axes)) {
        for (std::size_t axis = 1; axis <= axes.placements.size(); ++axis) {
            move_axis(file, axes, axis, letter, matrix, status);
        }
    }
}

/// Planes that a stopped run did not reach are NaN.
void write_pixels(fitsfile* file, const FitsResult& result, const FitsAxes& axes, int& status) {
    const Tensor& images = result.images;
    const double white = result.source.white;
    std::vector<double> line(images.columns());
    const Index lines = element_count({axes.lengths.begin() + 1, axes.lengths.end()});
    with_type(images.dtype(), [&]<class T>(T) {
        // A sample that was only divided by the white level gets its whole number back.
        const auto in_source_units = [white](T value) {
            const double whole = std::round(value * white);
            return static_cast<T>(whole / white) == value && white != 1 ? whole : value * white;
        };
        for (Index number = 0; number < lines; ++number) {
            const Index row =
                result.flipped ? images.rows() - 1 - number % images.rows() : number % images.rows();
            std::ranges::fill(line, NAN);
            if (number / images.rows() < images.plane_count()) {
                std::ranges::transform(
                    images.plane<T>(number / images.rows()).subspan(row * line.size(), line.size()),
                    line.begin(), in_source_units);
            }
            fits_write_img(file, TDOUBLE, 1 + number * images.columns(), images.columns(), line.data(),
                           &status);
        }
    });
}

/// The memory that CFITSIO grows for a file.
struct FitsMemory : Uncopyable {
    ~FitsMemory() { std::free(bytes); }

    void* bytes = nullptr;
    std::size_t size = 0;
};

}  // namespace
}  // namespace scatterscope

void scatterscope_encode_fits(const scatterscope::FitsResult& result, std::string& file) {
    using namespace scatterscope;
    FitsAxes axes(result);
    FitsMemory memory;
    int status = 0;
    fitsfile* created = nullptr;
    fits_create_memfile(&created, &memory.bytes, &memory.size, result.images.bytes().size(), std::realloc,
                        &status);
    FitsHandle handle(created);
    fits_create_imgll(created, result.images.dtype() == DType::Float64 ? DOUBLE_IMG : FLOAT_IMG,
                      static_cast<int>(axes.lengths.size()), axes.lengths.data(), &status);
    for (const std::string& card : result.source.cards) {
        fits_write_record(created, card.c_str(), &status);
    }
    for (std::string_view rest : result.history) {
        // CFITSIO would break a long line in the middle of a word.
        constexpr std::size_t width = 72;
        while (!rest.empty()) {
            const std::size_t end = rest.size() > width
                                        ? std::min(rest.find_last_of(" ,", width - 1), width - 1) + 1
                                        : rest.size();
            fits_write_history(created, std::string(rest.substr(0, end)).c_str(), &status);
            rest.remove_prefix(end);
        }
    }
    LONGLONG end = 0;
    if (status == 0) {
        move_coordinates(created, result, axes, status);
        write_pixels(created, result, axes, status);
        fits_get_hduaddrll(created, nullptr, nullptr, &end, &status);
        fits_close_file(handle.release(), &status);
    }
    if (status != 0) {
        throw Refusal("it cannot be written as FITS: " + fits_failure(status));
    }
    file.assign(static_cast<const char*>(memory.bytes), end);
}
