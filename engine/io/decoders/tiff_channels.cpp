#include "engine/io/decoders/tiff_channels.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "engine/core/text.h"
#include "engine/io/decoders/raster.h"

namespace scatterscope {
namespace {

/// A run of planes, with the channels and the depth among its axes.
struct Series {
    Index planes = 1;
    Index channels = 1;
    Index channel_stride = 1;
    Index depth = 1;
    Index depth_stride = 1;
    Index times = 1;
    VoxelSize voxels;

    /// From the fastest axis to the slowest.
    void add_axis(char letter, Index length) {
        constexpr Index most_planes = Index{1} << 30;
        length = std::clamp<Index>(length, 1, most_planes);
        if (letter == 'C') {
            channels = length;
            channel_stride = planes;
        } else if (letter == 'Z' || ((letter == 'Q' || letter == 'I') && depth == 1)) {  // Those are unnamed.
            depth = length;
            depth_stride = planes;
        } else if (letter == 'T') {
            times = std::min(times * length, most_planes);
        }
        planes = std::min(planes * length, most_planes);
    }
};

/// The planes that a description gives to this file's pages.
struct Description {
    std::string_view dialect;
    std::vector<Series> series;
    std::map<Index, std::pair<Index, Index>> planes;  ///< By page: a series, and a plane of it.
};

Index number_or(std::optional<std::string_view> text, Index fallback) {
    return std::clamp<Index>(parse_number<int>(text.value_or("")).value_or(fallback), 0, INT32_MAX);
}

Index number_or(const pugi::xml_node& element, const std::string& attribute, Index fallback) {
    return std::max<Index>(element.attribute(attribute.c_str()).as_int(static_cast<int>(fallback)), 0);
}

/// Whatever their namespace's prefix.
pugi::xpath_node_set descendants(const pugi::xml_node& parent, std::string_view name) {
    return parent.select_nodes(fmt::format(".//*[local-name()='{}']", name).c_str());
}

/// Of a Pixels element. It also sets the distance between planes along each axis.
Series ome_series(const pugi::xml_node& pixels, Index samples, std::map<char, Index>& strides) {
    Series series;
    for (const char axis : std::string_view(pixels.attribute("DimensionOrder").as_string("XYCZT"))) {
        const Index length = number_or(pixels, fmt::format("Size{}", axis), 1);
        strides[axis] = series.planes;
        series.add_axis(axis, axis == 'X' || axis == 'Y' ? 1 : length / (axis == 'C' ? samples : 1));
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::string key = fmt::format("PhysicalSize{}", "ZYX"[axis]);
        series.voxels.set(axis, pixels.attribute(key.c_str()).as_double(),
                          pixels.attribute((key + "Unit").c_str()).as_string("µm"));
    }
    return series;
}

/// Each Pixels element is a series, and its TiffData elements say which pages hold which of its planes.
Description ome_description(std::string_view text, Index pages, Index samples) {
    Description found{"OME"};
    pugi::xml_document document;
    document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    const std::string_view own_id = document.document_element().attribute("UUID").value();
    for (const pugi::xpath_node& pixels : descendants(document, "Pixels")) {
        std::map<char, Index> strides;
        found.series.push_back(ome_series(pixels.node(), samples, strides));
        for (const pugi::xpath_node& each : descendants(pixels.node(), "TiffData")) {
            const pugi::xml_node data = each.node();
            const std::string_view id = trim(descendants(data, "UUID").first().node().child_value());
            if (!own_id.empty() && !id.empty() && id != own_id) {
                continue;  // They are in another file.
            }
            Index plane = 0;
            for (const char axis : {'C', 'Z', 'T'}) {
                plane += strides[axis] * number_or(data, fmt::format("First{}", axis), 0);
            }
            const Index count = number_or(
                data, "PlaneCount", number_or(data, "NumPlanes", data.attribute("IFD").empty() ? pages : 1));
            for (Index done = 0; done < std::min(count, pages + 1); ++done) {
                found.planes[number_or(data, "IFD", 0) + done] = {std::ssize(found.series) - 1, plane + done};
            }
        }
    }
    return found;
}

/// Pixels for each unit along the rows and along the columns, or 0.
std::array<double, 2> resolutions(const TiffFile& file) {
    return {file.field<float>(TIFFTAG_YRESOLUTION), file.field<float>(TIFFTAG_XRESOLUTION)};
}

Series imagej_series(const TiffFile& file, std::string_view text, Index pages) {
    const auto value = [&](std::string_view key) {
        return text_after(text, fmt::format("\n{}=", key), "\r\n");
    };
    Series series;
    series.add_axis('C', number_or(value("channels"), 1));
    const Index images = number_or(value("images"), pages) / series.channels;
    const Index times = std::max<Index>(number_or(value("frames"), 1), 1);
    series.add_axis('Z', images % times == 0 ? images / times : images);
    series.add_axis('T', images % times == 0 ? times : 1);
    const auto [down, across] = resolutions(file);
    const std::string_view unit = value("unit").value_or("pixel");
    const auto named = [&](std::string_view key) {
        const std::string_view own = value(key).value_or(unit);
        return own.starts_with("pixel") ? "" : own;
    };
    // ImageJ leaves out a spacing of 1.
    const double spacing = parse_number<double>(value("spacing").value_or("1")).value_or(0);
    if (!named("unit").empty() || value("spacing") || down != across) {
        series.voxels.set(0, spacing, named("zunit"));
        series.voxels.set(1, down > 0 ? 1 / down : 1, named("yunit"));
        series.voxels.set(2, across > 0 ? 1 / across : 1, named("unit"));
    }
    return series;
}

Description describe(const TiffFile& file, Index pages) {
    const std::string_view text = file.text(TIFFTAG_IMAGEDESCRIPTION);
    if (text.starts_with("ImageJ=")) {
        return {"ImageJ", {imagej_series(file, text, pages)}};
    }
    if (const TifffileArray array(text); !array.axes.empty()) {
        Series series;
        for (std::size_t axis = std::min({array.axes.find('Y'), array.axes.size(), array.shape.size()});
             axis-- > 0;) {
            series.add_axis(array.axes[axis], array.shape[axis]);
        }
        // The last of those axes may be a page's own samples.
        return {"tifffile", {series.planes == pages ? series : Series()}};
    }
    const Index samples = std::max<Index>(file.field(TIFFTAG_SAMPLESPERPIXEL), 1);
    return ome_description(text, pages, samples);
}

/// Whether the array that tifffile wrote, if any, is one page or has one axis for all the pages.
bool is_one_run(const TiffFile& file, Shape shape, Index pages) {
    std::erase(shape, 1);
    const Index outer_axes = std::ssize(shape) - (file.field(TIFFTAG_SAMPLESPERPIXEL) > 1 ? 3 : 2);
    return outer_axes < 1 || (outer_axes == 1 && shape.front() == pages);
}

/// Refuses pages that are said to be anything but slices, unless the user says that they are. Returns the
/// warning for that.
std::string require_slices(const TiffFile& file, const Description& found, Index pages,
                           const InputOptions& options) {
    const Series first = found.series.empty() ? Series() : found.series.front();
    for (const Series& own : found.series) {
        if (own.depth != first.depth || own.voxels != first.voxels) {
            refuse_unsupported("TIFF", "OME series of several depths or voxel sizes");
        }
    }
    std::string doubt;
    if (first.depth == 1 && (first.planes > 1 || found.series.size() > 1)) {
        const char* const others = first.channels > 1 ? "channels" : "separate images";
        doubt = fmt::format("says in its {} description that its pages are {}", found.dialect,
                            first.times > 1 ? "times" : others);
    } else if (const Shape shape = TifffileArray(file.text(TIFFTAG_IMAGEDESCRIPTION)).shape;
               first.depth == 1 && !is_one_run(file, shape, pages)) {
        doubt =
            fmt::format("holds a {} array, and does not say which axis is the depth", format_shape(shape));
    }
    if (!doubt.empty() && !options.names_depth()) {
        throw Refusal("it " + doubt, Remedy{"axes", {"dhw"}, " to take its pages as slices"});
    }
    return doubt.empty() ? "" : doubt + ", but they were taken as slices";
}

/// The right way up. A bare resolution is for printing, and counts only if it shows that pixels are not
/// square.
VoxelSize upright_voxels(const TiffFile& file, VoxelSize voxels) {
    if (const auto [down, across] = resolutions(file);
        !voxels.known() && !VoxelSize::same_side(down, across)) {
        voxels.set(1, 1 / down, "");
        voxels.set(2, 1 / across, "");
    }
    if (file.field(TIFFTAG_ORIENTATION) >= ORIENTATION_LEFTTOP) {
        std::swap(voxels.sides[1], voxels.sides[2]);
        std::swap(voxels.units[1], voxels.units[2]);
    }
    return voxels;
}

/// Numbers the images and the channels that this file holds, which may be some of a larger set. With a
/// `depth` over 1, the slices of each volume come together. Empty if the pages do not fill them evenly.
std::vector<TiffChannels::Place> places_of(const Description& found, Index pages, Index depth) {
    std::map<std::array<Index, 3>, std::map<Index, Index>> images;
    for (const auto& [page, place] : found.planes) {
        const Series& own = found.series[place.first];
        const Index channel = place.second / own.channel_stride % own.channels;
        const Index slice = place.second / own.depth_stride % depth;
        const Index rest = place.second - channel * own.channel_stride - slice * own.depth_stride;
        images[{place.first, rest, slice}][channel] = page;
    }
    const Index count = images.empty() ? 0 : std::ssize(images.begin()->second);
    if (std::ssize(found.planes) != pages || found.planes.rbegin()->first != pages - 1 ||
        count * std::ssize(images) != pages || std::ssize(images) % depth != 0) {
        return {};
    }
    std::vector<TiffChannels::Place> places(pages);
    for (Index image = 0; const auto& [key, held] : images) {
        if (std::ssize(held) != count || key[2] != image % depth) {
            return {};
        }
        for (Index channel = 0; const auto& entry : held) {
            places[entry.second] = {image, channel++};
        }
        ++image;
    }
    return places;
}

}  // namespace

TiffChannels::TiffChannels(const TiffFile& file, Index pages, const InputOptions& options) {
    Description found = describe(file, pages);
    const std::vector<Series>& series = found.series;
    Index described = 0;
    for (const Series& own : series) {
        described += own.planes;
    }
    if (described > pages) {
        warning = fmt::format("describes a stack of {} pages, but holds only {}", described, pages);
    }
    bool has_channels = std::ranges::any_of(series, [](const Series& own) { return own.channels > 1; });
    if (options.reads_volumes() && pages > 1) {
        const Series first = series.empty() ? Series() : series.front();
        if (const std::string doubt = require_slices(file, found, pages, options); !doubt.empty()) {
            warning += (warning.empty() ? "" : "; it ") + doubt;
        }
        has_channels = has_channels && first.channels != pages;
        slices.depth = first.depth > 1 ? first.depth : 0;
        voxels = upright_voxels(file, first.voxels);
    }
    if (pages == 1 || (!has_channels && slices.depth == 0)) {
        for (Index page = 0; page < pages; ++page) {
            places.push_back({page, 0});
        }
        return;
    }
    for (Index page = 0;
         page < pages && series.size() == 1 && described == pages && std::ssize(found.planes) == page;
         ++page) {
        found.planes.try_emplace(page, 0, page);  // With nothing said, they come in order.
    }
    places = places_of(found, pages, std::max<Index>(slices.depth, 1));
    if (places.empty() && slices.depth > 0) {
        refuse_damaged("TIFF",
                       fmt::format("its {} pages do not fill the volumes of {} slices in its {} description",
                                   pages, slices.depth, found.dialect));
    }
    if (places.empty()) {
        refuse_unsupported(
            "TIFF", fmt::format("{} channels that its {} pages do not fill evenly", found.dialect, pages));
    }
    count = std::ranges::max(places, {}, &Place::channel).channel + 1;
}

}  // namespace scatterscope
